"use strict";
// Mirrors reading.py and kinds.py. The spelling rules and the messages arrive as data.
const rules = JSON.parse(document.getElementById("reading").textContent);
class Unclear extends Error {}
const refuse = (message = rules.unreadable) => { throw new Unclear(message); };

function applied(rewrites, text) {
  for (const [pattern, replacement, refusal] of rewrites) {
    const regex = new RegExp(pattern, "g");
    if (!refusal) text = text.replace(regex, replacement.replace(/\\(\d)/g, "$$$1"));
    else if (regex.test(text)) refuse(refusal);
  }
  return text;
}

function rewritten(text, rewrites, unit = "") {
  const normalised = (words) => words.normalize("NFKC").toLowerCase().trim();
  if ([...text].length > rules.longest) refuse(rules.tooLong);
  text = normalised(applied(rules.before, text));
  if (text.endsWith(normalised(unit))) text = text.slice(0, text.length - normalised(unit).length);
  if (text.split(/[([{]/).length - 1 > rules.brackets) refuse(rules.tooLong);
  return applied(rewrites, text);
}

const { sqrt, abs, exp, log: ln, log2: lb, log10: lg, ceil, floor, sin, cos, tan } = Math;
const FUNCTIONS = new Map(Object.entries({ sqrt, abs, exp, ln, lb, lg, ceil, floor, sin, cos, tan }));
const CONSTANTS = new Map([["pi", Math.PI], ["e", Math.E]]);
const isArray = Array.isArray;
const shapeOf = (value) => (isArray(value) ? [value.length, ...shapeOf(value[0])] : []);
const bounded = (number) => (abs(number) <= rules.largest ? number : refuse(rules.outOfRange));
const scalar = (value) => (isArray(value) ? refuse() : value);
const mapped = (value, f) => (isArray(value) ? value.map((v) => mapped(v, f)) : bounded(f(value)));
const OPERATORS = {
  "+": (a, b) => bounded(scalar(a) + scalar(b)),
  "-": (a, b) => bounded(scalar(a) - scalar(b)),
  "*": (a, b) => (isArray(a) ? mapped(a, (v) => v * scalar(b)) : mapped(b, (v) => a * v)),
  "/": (a, b) => mapped(a, (v) => v / scalar(b)),
};

function evaluate(source) {
  const tokens = source.match(/(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|./g);
  const take = (...wanted) => wanted.includes(tokens[0]) && tokens.shift();
  const chain = (operand, ...signs) => () => {
    let value = operand();
    for (let sign; (sign = take(...signs)); ) value = OPERATORS[sign](value, operand());
    return value;
  };
  const sum = chain(chain(signed, "*", "/"), "+", "-");
  function signed() {
    if (take("+")) return signed();
    if (take("-")) return mapped(signed(), (v) => -v);
    const base = atom();
    return take("^") ? bounded(scalar(base) ** scalar(signed())) : base;
  }
  function tuple() {
    const entries = [sum()];
    while (take(",")) entries.push(sum());
    if (entries.some((entry) => `${shapeOf(entry)}` !== `${shapeOf(entries[0])}`)) refuse();
    return entries.length > 1 ? entries : entries[0];
  }
  function atom() {
    const token = tokens.shift() ?? refuse();
    if (FUNCTIONS.has(token) && tokens[0] === "(") return mapped(scalar(atom()), FUNCTIONS.get(token));
    if (token !== "(") return CONSTANTS.get(token) ?? (/^\.?\d/.test(token) ? bounded(+token) : refuse());
    const value = tuple();
    return take(")") ? value : refuse();
  }
  const value = tuple();
  return tokens.length ? refuse() : value;
}

// The entries, row by row.
function readNumbers(text, { shape, unit, whole, expectation }) {
  const rewrites = [...(whole ? rules.counts : []), ...rules.numbers[shape.length]];
  const value = evaluate(rewritten(text, rewrites, unit));
  if (`${shapeOf(value)}` !== `${shape.filter((size) => size !== 1)}`) refuse(expectation);
  return [value].flat(2);
}

// The vectors that may flip, scale or move.
function vectors(entries, { shape, compare, each }) {
  const byRow = compare.endsWith("permutation") || each;
  if (!byRow) return [entries];
  const width = shape[1] ?? 1;
  if (each === "column") {
    return Array.from({ length: width }, (_, j) => entries.filter((_, at) => at % width === j));
  }
  return Array.from({ length: shape[0] }, (_, i) => entries.slice(i * width, (i + 1) * width));
}

function same(entries, expected, part) {
  const { compare, room } = part;
  const times = (vector, factor) => vector.map((v) => v * factor);
  const unit = (vector) => times(vector, 1 / (Math.hypot(...vector) || 1));
  const close = (a, b) => a.every((v, at) => abs(v - b[at]) <= room);
  const alike = (a, b) => {
    if (compare !== "up_to_scale") return close(a, b) || (/sign/.test(compare) && close(a, times(b, -1)));
    const [mine, right] = [unit(a), unit(b)];
    const along = mine.reduce((total, v, at) => total + v * right[at], 0);
    return (a.some(Boolean) || !b.some(Boolean)) && close(mine, times(right, along));
  };
  const left = vectors([expected].flat(2), part);
  return vectors(entries, part).every((mine) => {
    const at = left.findIndex((right, i) => (!i || /permutation/.test(compare)) && alike(mine, right));
    return at >= 0 && left.splice(at, 1);
  });
}

function markLetters(text, { options, counts, order, expectation }) {
  const chosen = [...rewritten(text, rules.letters)].map((letter) => letter.codePointAt(0) - 97);
  const valid = chosen.every((at) => at in options) && new Set(chosen).size === chosen.length;
  if (!valid || !counts.includes(chosen.length)) refuse(expectation);
  if (order) return { credit: +(`${chosen}` === `${order}`) };
  const misjudged = options.filter(({ share }, at) => share > 0 !== chosen.includes(at));
  if (!misjudged.length) return { credit: 1 };
  const credit = Math.max(0, chosen.reduce((total, at) => total + options[at].share, 0));
  return { credit, hint: misjudged.sort((a, b) => a.share - b.share).find((o) => o.hint)?.hint };
}

function mark(text, part) {
  if (part.options) return markLetters(text, part);
  const entries = readNumbers(text, part);
  if (same(entries, part.expected, part)) return { credit: 1 };
  return { credit: 0, hint: part.mistakes.find(([value]) => same(entries, value, part))?.[1] };
}

// The class, sign and words of a verdict, and any hint as HTML.
function verdict(text, part) {
  if (!part) return ["needs_marking", "… Compare your answer with the worked solution."];
  if (!text.trim()) return ["quiet", "– Not answered yet."];
  try {
    const { credit, hint } = mark(text, part);
    if (credit === 1) return ["passed", "✓ Right."];
    const partly = credit > 1e-9 && `✗ Partly right: ${Math.round(100 * credit)}%.`;
    return ["failed", partly || "✗ Not yet right.", hint];
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
    return ["unclear", `? ${error.message.replaceAll("`", "")}`];
  }
}

const paper = document.getElementById("paper");
const sets = document.querySelectorAll("template");
let shown = 0;

function showScore() {
  const forms = [...paper.children].filter((form) => JSON.parse(form.dataset.parts).some(Boolean));
  const right = forms.filter((form) => form.dataset.right === "true").length;
  document.getElementById("score").textContent = `${right} of ${forms.length} right`;
}

function showNextSet() {
  paper.replaceChildren(sets[shown++ % sets.length].content.cloneNode(true));
  showScore();
  scrollTo(0, 0);
}

paper.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const kinds = JSON.parse(form.dataset.parts).map((part, at) => {
    const holder = form.querySelectorAll(".part")[at];
    const text = new FormData(form).getAll(holder.querySelector("[name]").name).join(", ");
    const [kind, words, hint] = verdict(text, part);
    const line = Object.assign(document.createElement("strong"), { className: kind, textContent: words });
    holder.lastChild.replaceChildren(line);
    holder.lastChild.insertAdjacentHTML("beforeend", hint ?? "");
    return kind;
  });
  form.dataset.right = kinds.every((kind) => kind === "passed" || kind === "needs_marking");
  showScore();
});
document.getElementById("next").addEventListener("click", showNextSet);
showNextSet();
