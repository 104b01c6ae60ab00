// Reads, evaluates and compares formulas as course/questions/formulas does, and shows how one was
// read. Every word, message, limit and sample point arrives from there as data.
export const rules = {};
export class Unclear extends Error {}
export const refuse = (message) => { throw new Unclear(message); };
const filled = (layout, values) => layout.replace(/\{(\d)\}/g, (_, at) => values[at]);
const isArray = Array.isArray;
const { abs, hypot, max, round } = Math;

// The result of `attempt`, or `otherwise` of the error if the answer is unclear.
export function unlessUnclear(attempt, otherwise = () => null) {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Unclear) return otherwise(error);
    throw error;
  }
}

export function rewritten(text, { before, after, keeps_case }) {
  const apply = (text, [pattern, replacement, refusal]) => {
    const regex = new RegExp(pattern, "g");
    if (!refusal) return text.replace(regex, replacement.replace(/\\(\d)/g, "$$$1"));
    return regex.test(text) ? refuse(refusal) : text;
  };
  if ([...text].length > rules.longest) refuse(rules.messages.long);
  text = before.reduce(apply, text).normalize("NFKC").trim();
  return after.reduce(apply, keeps_case ? text : text.toLowerCase());
}

export function substituted(tree, values) {
  if (isArray(tree)) return [tree[0], ...tree.slice(1).map((each) => substituted(each, values))];
  return Object.hasOwn(values, tree) ? values[tree] : tree;
}

// parsing.py

function tokensOf(text, { pattern, tokens, refusals, unknown }) {
  const found = [...rewritten(text, rules.spelling).matchAll(new RegExp(pattern, "g"))];
  const all = found.flatMap(([, number, word]) => {
    if (number) return +number;
    const each = (token) => (refusals[token] ? refuse(refusals[token]) : /^\d$/.test(token) ? +token : token);
    return word ? tokens[word].split(" ").map(each) : refuse(unknown);
  });
  return all.length > rules.mostTokens ? refuse(rules.messages.long) : all;
}

export function parse(text, vocabulary, reading = "usual") {
  const { names, arity, sets } = vocabulary;
  const rest = [...tokensOf(text, vocabulary), "end"];
  const closing = { "(": ")", "[": "]", "{": "}" };
  let [depth, height, inBars] = [0, 0, false];
  const take = (...wanted) => wanted.includes(rest[0]) && rest.shift();
  const expect = (...wanted) => take(...wanted) || refuse(rules.messages[sets ? "set" : "unreadable"]);
  const atomFollows = () => typeof rest[0] === "number" || names.includes(rest[0]);
  const callFollows = () => Object.hasOwn(arity, rest[0]);
  const implied = () => (rest[0] === "|" ? !inBars : atomFollows() || callFollows() || closing[rest[0]]) && "*";
  const stacked = (items) => (items.length > 1 ? [",", ...items] : items[0]);
  const entries = () => stacked(list(() => stacked(list(sum)), ";"));
  function list(item, separator = ",") {
    const items = [item()];
    while (take(separator)) items.push(item());
    return items;
  }
  function nested(inner, bars = false) {
    if (depth === rules.deepest) refuse(rules.messages.long);
    const outer = [depth, inBars];
    [depth, inBars] = [depth + 1, bars];
    const tree = inner();
    [depth, inBars] = outer;
    return tree;
  }
  function union() {
    const pieces = [];
    do {
      const opening = expect("(", "[", "{");
      if (opening !== "{") {
        const [low, , high] = [sum(), expect(","), sum()];
        pieces.push([opening + expect(")", "]"), low, high]);
      } else if (!take("}")) {
        pieces.push(...list(() => ["{}", rest[0] === "{" ? nested(union) : sum()]));
        expect("}");
      }
    } while (take("∪"));
    return ["∪", ...pieces];
  }
  function sum() {
    let tree = product();
    for (let sign; (sign = take("+", "-")); ) tree = [sign, tree, product()];
    return tree;
  }
  function product() {
    let tree = signed(power);
    for (let sign; (sign = take("*", "·", "⊙", "/", "./") || implied()); ) {
      let factor = signed(power);
      for (let inner; sign === "/" && reading === "divisor" && (inner = take("·") || implied()); ) {
        factor = [inner, factor, power()];
      }
      tree = [sign, tree, factor];
    }
    return tree;
  }
  function signed(operand) {
    let negative = false;
    for (let sign; (sign = take("+", "-")); ) negative = negative !== (sign === "-");
    return negative ? ["-", operand()] : operand();
  }
  function power() {
    let tree = primary();
    for (let sign; (sign = take("^", ".^", "'", "!")); ) {
      tree = "'!".includes(sign) ? [sign, tree] : [sign, tree, exponent()];
    }
    return tree;
  }
  function exponent() {
    if (++height > rules.tallestTower) refuse(rules.messages.tower);
    let tree = signed(raised);
    while (reading === "exponent" && atomFollows()) tree = ["*", tree, raised()];
    height--;
    return tree;
  }
  function raised() {
    const base = primary();
    return take("^") ? ["^", base, exponent()] : base;
  }
  function primary() {
    if (atomFollows()) return rest.shift();
    if (callFollows()) return nested(call, inBars);
    const opening = expect("|", "(", "[", "{");
    const tree = opening === "|" ? nested(sum, true) : nested(entries);
    expect(closing[opening] ?? "|");
    if (opening !== "|") return tree;
    if (!(isArray(tree) && tree[0] === "|")) return ["|", tree];
    return ["‖", tree[1], /^_\d$/.test(rest[0]) ? +rest.shift()[1] : 2];
  }
  function call() {
    const name = rest.shift();
    const raisedTo = take("^") ? primary() : null;
    const opening = take("(", "[");
    let given;
    if (opening) {
      inBars = false;
      given = list(sum);
      expect(closing[opening]);
    } else if (rest[0] === "{" || arity[name] > 1) given = Array.from({ length: arity[name] }, primary);
    else given = [bareArgument(name)];
    if (given.length !== arity[name]) refuse(rules.messages.arguments);
    const operation = rules.operations[name];
    const tree = operation ? substituted(operation, { x: given[0], y: given[1] }) : [name, ...given];
    return raisedTo === null ? tree : ["^", tree, raisedTo];
  }
  function bareArgument(name) {
    let tree = signed(power);
    const runsOn = ["sqrt", "cbrt"].includes(name) === (reading === "argument");
    while (runsOn && (atomFollows() || (typeof tree === "number" && rest[0] === "("))) tree = ["*", tree, power()];
    return tree;
  }
  const tree = sets ? union() : entries();
  expect("end");
  return tree;
}

// evaluation.py. A number is [real, imaginary], and a value is an array of rows of numbers.

const NAN = [NaN, NaN];
const size = ([a, b]) => hypot(a, b);
const add = ([a, b], [c, d]) => [a + c, b + d];
const subtract = ([a, b], [c, d]) => [a - c, b - d];
const multiply = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const divide = (z, [c, d]) => (d ? multiply(z, [c, -d]).map((v) => v / (c * c + d * d)) : z.map((v) => v / c));
const exp = ([a, b]) => [Math.exp(a) * Math.cos(b), Math.exp(a) * Math.sin(b)];
const ln = (z) => [Math.log(size(z)), Math.atan2(z[1], z[0])];
const real = (z) => (abs(z[1]) <= 1e-9 * size(z) ? z[0] : NaN);
const whole = (z) => (size(subtract(z, [round(z[0]), 0])) < 1e-6 ? round(z[0]) : NaN);
const ofReals = (f) => (...numbers) => [f(...numbers.map(real)), 0];
const factorial = (n) => (n >= 0 && n < 70 ? (n ? n * factorial(n - 1) : 1) : NaN);
const realPower = ([a], [b]) => [abs(a) ** b * (a < 0 ? 1 - 2 * abs(whole([15 * b, 0]) % 2) : 1) + 0 * (a + b), 0];
const complexPower = (z, w) => (size(z) === 0 ? [0 ** w[0], 0] : exp(multiply(w, ln(z))));
const ENTRYWISE = {
  "+": add, "*": multiply, "·": multiply, "⊙": multiply, "/": divide, "./": divide, exp, ln,
  "-": (z, w) => (w ? subtract(z, w) : [-z[0], -z[1]]),
  "!": (z) => [factorial(whole(z)), 0],
  sin: ([a, b]) => [Math.sin(a) * Math.cosh(b), Math.cos(a) * Math.sinh(b)],
  cos: ([a, b]) => [Math.cos(a) * Math.cosh(b), -Math.sin(a) * Math.sinh(b)],
  abs: (z) => [size(z), 0],
  conj: ([a, b]) => [a, -b],
  floor: ofReals((a) => Math.floor(a + 1e-8)),
  ...Object.fromEntries(["asin", "acos", "atan", "sign", "max"].map((name) => [name, ofReals(Math[name])])),
};

const shape = (a) => [a.length, a[0].length];
const isNumber = (a) => a.length * a[0].length === 1;
const isSquare = (a) => a.length === a[0].length;
const isVector = (a) => !isNumber(a) && shape(a).includes(1);
const sameShape = (a, b) => `${shape(a)}` === `${shape(b)}`;
const transposed = (a) => a[0].map((_, j) => a.map((row) => row[j]));
const total = (numbers) => numbers.reduce(add);
const diagonal = (numbers) => numbers.map((z, i) => numbers.map((_, j) => multiply(z, [+(i === j), 0])));
const identity = (a) => diagonal(a.map(() => [1, 0]));
const times = (a, b) => a.map((row) => b[0].map((_, j) => total(row.map((z, k) => multiply(z, b[k][j])))));
const norm = (a, p) => [[[a.flat().reduce((sum, z) => sum + size(z) ** p, 0) ** (1 / p), 0]]];

function entrywise(f, values) {
  const widest = values.find((each) => !isNumber(each)) ?? values[0];
  return widest.map((row, i) => row.map((_, j) => f(...values.map((a) => (isNumber(a) ? a[0][0] : a[i][j])))));
}

// The determinant and the inverse, by Gauss-Jordan elimination.
function eliminated(a) {
  let rows = identity(a).map((unit, i) => [...a[i], ...unit]);
  let det = [1, 0];
  for (let k = 0; k < a.length && size(det) !== 0; k++) {
    const best = rows.reduce((at, row, i) => (i > k && size(row[k]) > size(rows[at][k]) ? i : at), k);
    [rows[k], rows[best]] = [rows[best], rows[k]];
    det = multiply(det, multiply(rows[k][k], [best === k ? 1 : -1, 0]));
    const pivot = rows[k].map((z) => divide(z, rows[k][k]));
    rows = rows.map((row, i) => (i === k ? pivot : row.map((z, j) => subtract(z, multiply(row[k], pivot[j])))));
  }
  const regular = size(det) > a.reduce((bound, row) => bound * hypot(...row.flat()), 1e-13);
  return { det, inverse: rows.map((row) => row.slice(a.length).map((z) => (regular ? z : NAN))) };
}

function matrixPower(a, exponent) {
  if (!(abs(exponent) <= rules.highestMatrixPower)) return entrywise(() => NAN, [a]);
  return Array(abs(exponent)).fill(exponent < 0 ? eliminated(a).inverse : a).reduce(times, identity(a));
}

function asOneNumber(a) {
  if (isNumber(a) && !isNaN(real(a[0][0]))) return a[0][0][0];
  return a.flat().reduce((sum, [x, y], at) => sum + Math.sin((at + 2) ** 0.5 * x + 1) + (at + 2) ** 0.5 * y, Math.E);
}

// sets.py
function united(pieces) {
  const meet = (a, b) => abs(a - b) <= 1e-9 * max(1, abs(a));
  const end = (number, closed) => (abs(number) < rules.constants.inf / 1e9 ? [number, 1 + closed] : [0, 3]);
  const merged = [];
  for (const [low, high, ...closed] of pieces.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const [hasLow, hasHigh, last] = [...closed.map(round), merged.at(-1)];
    if (!(meet(low, high) ? hasLow && hasHigh : low < high)) continue;
    if (last && (meet(low, last[1]) ? last[3] || hasLow : low < last[1])) {
      last[2] = max(last[2], hasLow * meet(low, last[0]));
      if (meet(high, last[1]) || high > last[1]) [last[1], last[3]] = [high, max(hasHigh, last[3] * meet(high, last[1]))];
    } else merged.push([low, high, hasLow, hasHigh]);
  }
  if (merged.length > rules.mostPieces) refuse(rules.messages.long);
  const rows = merged.map(([low, high, a, b]) => [...end(low, a), ...end(high, b)]);
  const row = (_, at) => (rows[at] ?? [0, 0, 0, 0]).map((v) => (pieces.flat().some(isNaN) ? NAN : [v, 0]));
  return Array.from({ length: rules.mostPieces }, row);
}

function described([rows, columns], { sizes }) {
  const layout = rules.shapes[+(rows > 1) + 2 * (columns > 1)];
  return filled(layout, [sizes[rows] ?? rows, sizes[columns] ?? columns]);
}

function applied(tree, values, samples) {
  const [sign, [a, b]] = [tree[0], values];
  const words = (value) => described(shape(value), samples);
  const misfit = (other = b) => refuse(filled(rules.messages.shapes, [rules.verbs[sign] ?? "combines", words(a), words(other)]));
  if (sign === "∪") return united(values.map(([row]) => row.map(([v]) => v)));
  if (/^[([{][)\]}]$/.test(sign)) {
    if (b && !values.every(isNumber)) refuse(rules.messages.set);
    const ends = b ? values.map(([[z]]) => real(z)) : [asOneNumber(a), asOneNumber(a)];
    return [[...ends, ...[...sign].map((bracket) => +!"()".includes(bracket))].map((v) => [v, 0])];
  }
  if (sign === ",") {
    for (const each of values) if (!sameShape(each, a) || each[0].length > 1) misfit(each);
    if (values.length > rules.longestVector) refuse(rules.messages.long);
    return values.map((each) => each.flat());
  }
  if (sign === "'") return transposed(a);
  if (sign === "sum") return [[total(a.flat())]];
  if (sign === "‖" || (sign === "|" && isVector(a))) return norm(a, b ? b[0][0][0] : 2);
  if (sign === "|") return applied([isSquare(a) && !isNumber(a) ? "det" : "abs"], values, samples);
  if (sign === "diag" && shape(a).includes(1)) return diagonal(a.flat());
  if (["tr", "det", "diag"].includes(sign)) {
    if (!isSquare(a)) refuse(filled(rules.messages.square, [words(a)]));
    const along = a.map((row, i) => [row[i]]);
    return sign === "diag" ? along : [[sign === "tr" ? total(along.flat()) : eliminated(a).det]];
  }
  if (b && sign === "/" && isNumber(a) && !isNumber(b) && typeof tree[1] !== "number") misfit();
  if (b && sign === "^" && isSquare(a) && !isNumber(a) && isNumber(b)) return matrixPower(a, whole(b[0][0]));
  if (b && sign === "·" && isVector(a) && sameShape(a, b)) return [[total(entrywise(multiply, values).flat())]];
  if (b && !isNumber(a) && !isNumber(b)) {
    if ("*·".includes(sign)) return a[0].length === b.length ? times(a, b) : misfit();
    if (!sameShape(a, b)) misfit();
  }
  const f = sign.endsWith("^") ? (samples.is_complex ? complexPower : realPower) : ENTRYWISE[sign];
  return entrywise(f ?? refuse(rules.messages.undefined), values);
}

function evaluate(tree, point, samples, nudge) {
  let steps = 0;
  function value(tree, names) {
    let found;
    if (isArray(tree)) {
      const values = tree.slice(1).map((each) => value(each, names));
      const [definition, [x, y, z]] = [samples.definitions[tree[0]], values];
      found = definition ? value(definition, { x, y, z }) : applied(tree, values, samples);
    } else if (Object.hasOwn(names, tree)) found = names[tree];
    else found = [[[typeof tree === "number" ? tree : (rules.constants[tree] ?? refuse(rules.messages.undefined)), 0]]];
    const factor = 1 + nudge * Math.sin(((++steps % 512) + 1) ** 2);
    const isDefined = (z) => size(z) <= rules.largest && (samples.is_complex || !z[1]);
    return found.map((row) => row.map((z) => (isDefined(z) ? z.map((v) => v * factor + 0) : NAN)));
  }
  const rows = (table) => table.map((row) => row.map((z) => (isArray(z) ? z : [z, 0])));
  return value(tree, Object.fromEntries(Object.entries(point).map(([name, table]) => [name, rows(table)])));
}

// equality.py. For each point: the entries, a bound on their rounding error, and the shape.

const largest = (row) => max(...row.map(size));
const minus = (row, other) => row.map((z, at) => subtract(z, other[at]));

export function valuesOf(tree, samples) {
  return samples.points.map((point) => {
    const [plain, nudged] = [0, rules.nudge].map((nudge) => evaluate(tree, point, samples, nudge));
    const upright = plain.length === 1 && !samples.has_arrays ? transposed(plain) : plain;
    return { row: plain.flat(), error: largest(minus(nudged.flat(), plain.flat())), shape: shape(upright) };
  });
}

const sameShapes = (mine, right) => mine.every((each, at) => `${each.shape}` === `${right[at].shape}`);

function differences(values) {
  const step = (a, b) => ({ row: minus(a.row, b.row), error: a.error + b.error });
  return values.flatMap((each, at) => (at % 2 ? [step(values[at - 1], each)] : []));
}

function scaled(mine, right, group) {
  const fits = right.map(({ row, error }, at) => {
    const entry = max(0, row.findIndex((z) => size(z) === largest(row)));
    const [own, theirs] = [mine[at].row[entry], row[entry]];
    return { length: size(own), factor: divide(theirs, own), doubt: mine[at].error / size(own) + error / size(theirs) };
  });
  return mine.map(({ row, error }, at) => {
    const usable = fits.slice(at - (at % group), at - (at % group) + group).filter((fit) => fit.doubt < rules.roughest);
    const { factor, doubt } = usable.sort((a, b) => a.doubt - b.doubt)[0] ?? { factor: [1, 0], doubt: 0 };
    return { row: row.map((z) => multiply(z, factor)), error: size(factor) * (error + doubt * fits[at].length) };
  });
}

export function equal(mine, right, [constant, factor, paired, share]) {
  if (!sameShapes(mine, right)) return false;
  if (constant) [mine, right] = [differences(mine), differences(right)];
  if (factor) mine = scaled(mine, right, paired ? 2 : right.length);
  let deciding = 0;
  for (const [at, { row, error }] of right.entries()) {
    const errors = error + mine[at].error;
    if (largest(minus(mine[at].row, row)) > share * largest(row) + errors + rules.tiniest) return false;
    deciding += errors <= rules.roughest * (largest(row) > error ? largest(row) : 1);
  }
  return deciding / right.length >= rules.decidingShare;
}

// kinds/formula.py

// A formula's values. With the values of the `right` answer, it must be defined and have their shape.
export function checkedValues(tree, samples, right) {
  const values = valuesOf(tree, samples);
  if (right && !sameShapes(values, right)) {
    refuse(filled(rules.messages.result, [values, right].map(([first]) => described(first.shape, samples))));
  }
  return right && values.every(({ error }) => isNaN(error)) ? refuse(rules.messages.undefined) : values;
}

export function readFormula(text, { vocabulary, samples }, right) {
  const read = (tree) => ({ tree, values: checkedValues(tree, samples, right) });
  const tree = parse(text, vocabulary);
  const otherwise = (usual) => unlessUnclear(() => read(parse(text, vocabulary, "divisor"))) ?? refuse(usual.message);
  return unlessUnclear(() => read(tree), otherwise);
}

// writing.py. No typed text gets into the markup: only numbers, and what the tables hold.
function mathml(tree, symbols) {
  if (!isArray(tree)) return symbols[tree] ?? `<mn>${tree}</mn>`;
  const [sign, ...given] = tree;
  const each = (trees, between = "") => trees.map((one) => mathml(one, symbols)).join(between);
  const fenced = (inside, fences) => `<mrow><mo>${fences[0]}</mo>${inside}<mo>${fences[1]}</mo></mrow>`;
  if (sign === ",") {
    const cells = (row) => each(isArray(row) && row[0] === "," ? row.slice(1) : [row], "</mtd><mtd>");
    return fenced(`<mtable>${given.map((row) => `<mtr><mtd>${cells(row)}</mtd></mtr>`).join("")}</mtable>`, "[]");
  }
  if (sign === "∪") return `<mrow>${each(given, "<mo>∪</mo>") || "<mi>∅</mi>"}</mrow>`;
  const startsWithDigit = (one) => typeof one === "number" || (isArray(one) && /^(\.?[/^]|!)$/.test(one[0]) && startsWithDigit(one[1]));
  const name = sign === "-" && given.length === 1 ? "negative" : sign === "*" && startsWithDigit(given[1]) ? "·" : sign;
  if (!rules.layouts[name]) return `<mrow>${symbols[sign] ?? `<mi>${sign}</mi>`}${fenced(each(given, "<mo>,</mo>"), "()")}</mrow>`;
  const [layout, least] = rules.layouts[name];
  const loose = (one, at) => isArray(one) && (one.length === 2 && one[0] === "-" ? 1 : rules.binding[one[0]]) < least[at];
  return filled(layout, given.map((one, at) => (loose(one, at) ? fenced(each([one]), "()") : each([one]))));
}

// Says in `output` how `text` is read, or why it cannot be.
export function showReading(output, text, question) {
  const show = () => {
    const { tree } = readFormula(text, question);
    output.innerHTML = `Read as <math displaystyle="true">${mathml(tree, question.symbols)}</math>`;
  };
  if (text.trim()) unlessUnclear(show, (error) => (output.textContent = error.message.replaceAll("`", "")));
  else output.replaceChildren();
}
