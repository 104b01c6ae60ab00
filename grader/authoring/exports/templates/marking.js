// Marks answers as course/questions/kinds does, from what each scheme's `for_browser` gives.
// It follows formula.js, in the same script.
const unreadable = () => refuse(rules.unreadable);

// typed_numbers.py

const FUNCTIONS = new Map(Object.entries({ ln: Math.log, lb: Math.log2, lg: Math.log10 }));
for (const name of ["sqrt", "abs", "exp", "ceil", "floor", "sin", "cos", "tan"]) FUNCTIONS.set(name, Math[name]);
const CONSTANTS = new Map([["pi", Math.PI], ["e", Math.E]]);
const shapeOf = (value) => (isArray(value) ? [value.length, ...shapeOf(value[0])] : []);
const bounded = (number) => (abs(number) <= rules.largest ? number : refuse(rules.outOfRange));
const scalar = (value) => (isArray(value) ? unreadable() : value);
const mapped = (value, f) => (isArray(value) ? value.map((v) => mapped(v, f)) : bounded(f(value)));
const OPERATORS = {
  "+": (a, b) => bounded(scalar(a) + scalar(b)),
  "-": (a, b) => bounded(scalar(a) - scalar(b)),
  "*": (a, b) => (isArray(a) ? mapped(a, (v) => v * scalar(b)) : mapped(b, (v) => a * v)),
  "/": (a, b) => mapped(a, (v) => v / scalar(b)),
};

function arithmetic(source) {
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
    if (entries.some((entry) => `${shapeOf(entry)}` !== `${shapeOf(entries[0])}`)) unreadable();
    return entries.length > 1 ? entries : entries[0];
  }
  function atom() {
    const token = tokens.shift() ?? unreadable();
    if (FUNCTIONS.has(token) && tokens[0] === "(") return mapped(scalar(atom()), FUNCTIONS.get(token));
    if (token !== "(") return CONSTANTS.get(token) ?? (/^\.?\d/.test(token) ? bounded(+token) : unreadable());
    const value = tuple();
    return take(")") ? value : unreadable();
  }
  const value = tuple();
  return tokens.length ? unreadable() : value;
}

// The entries, row by row.
function readNumbers(text, { shape, spelling, tolerance, expectation }) {
  if ([...text].length > rules.longest) refuse(rules.messages.long);
  const sides = text.replace(new RegExp(rules.label), "").split(new RegExp(rules.equals));
  const read = (side) => {
    const value = arithmetic(rewritten(side, spelling));
    return `${shapeOf(value)}` === `${shape.filter((n) => n !== 1)}` ? [value].flat(2) : refuse(expectation);
  };
  if (sides.length > 1 && !unlessUnclear(() => read(sides[0]))) sides.shift();
  const [first, ...others] = sides.map(read);
  const gap = max(tolerance, ...(sides.at(-1).match(/(?<=\.)\d+/g) ?? []).map((digits) => 10 ** -digits.length));
  return others.some((other) => other.some((v, at) => abs(v - first[at]) > gap)) ? refuse(rules.unequal) : first;
}

// kinds/numbers.py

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

function same(entries, expected, part, tolerance = part.tolerance) {
  const { compare } = part;
  const stretched = (vector, factor) => vector.map((v) => v * factor);
  const unit = (vector) => stretched(vector, 1 / (Math.hypot(...vector) || 1));
  const close = (a, b) => a.every((v, at) => abs(v - b[at]) <= tolerance);
  const alike = (a, b) => {
    if (compare !== "up_to_scale") return close(a, b) || (/sign/.test(compare) && close(a, stretched(b, -1)));
    const [mine, right] = [unit(a), unit(b)];
    const along = mine.reduce((total, v, at) => total + v * right[at], 0);
    return (a.some(Boolean) || !b.some(Boolean)) && close(mine, stretched(right, along));
  };
  const [mine, right] = [entries, [expected].flat(2)].map((each) => vectors(each, part));
  if (!compare.endsWith("permutation")) return mine.every((vector, at) => alike(vector, right[at]));
  // Each of my vectors needs one of its own, which an earlier one may have to give up.
  const holders = [];
  const place = (row, tried) =>
    right.some((vector, at) => {
      if (tried.has(at) || !alike(mine[row], vector)) return false;
      tried.add(at);
      return (!(at in holders) || place(holders[at], tried)) && ((holders[at] = row), true);
    });
  return mine.every((_, row) => place(row, new Set()));
}

const peak = (value) => max(...[value].flat(2).map(abs));
const mistakeIn = (entries, part) => part.mistakes.find(([value, tolerance]) => same(entries, value, part, tolerance));

const numbers = {
  mark(text, part) {
    const entries = readNumbers(text, part);
    if (same(entries, part.expected, part)) return { credit: 1 };
    const hasPercent = part.withoutPercent && new RegExp(rules.percent).test(text.toLowerCase());
    if (hasPercent && same(entries.map((v) => 100 * v), part.expected, part)) refuse(part.withoutPercent);
    return { credit: 0, hint: mistakeIn(entries, part)?.[2] };
  },
  carriedFrom(text, part) {
    const entries = readNumbers(text, part);
    const [mine, right, far] = [peak(entries), peak(part.expected), rules.farthestSlip];
    const trivial = entries.every((v) => [-1, 0, 1].includes(v)) || (right && (mine < right / far || mine > right * far));
    if (trivial && !same(entries, part.expected, part) && !(mine && mistakeIn(entries, part))) return null;
    const tree = (like) => (isArray(like) ? [",", ...like.map(tree)] : entries.shift());
    return tree(part.expected);
  },
  withAnswer(tree, part) {
    const expected = valuesOf(tree, rules.noVariables)[0].row.map(([v]) => v);
    if (expected.length !== [part.expected].flat(2).length || expected.some(isNaN)) return null;
    const tolerance = expected.every((v) => abs(v - round(v)) <= rules.exact) ? part.tolerance : part.fractionTolerance;
    return peak(expected) <= tolerance && tolerance < peak(part.expected) ? null : { ...part, expected, tolerance, mistakes: [] };
  },
};

// kinds/formula.py

const matches = (values, patterns, { samples }) => patterns.some(([tree, how]) => equal(values, valuesOf(tree, samples), how));

const formula = {
  mark(text, part) {
    const right = valuesOf(part.tree, part.samples);
    const accepted = [part.tree, ...(part.eitherSign ? [["-", part.tree]] : [])].map((tree) => [tree, part.leeway]);
    const { values } = readFormula(text, part, right);
    if (matches(values, accepted, part)) return { credit: 1 };
    const isRight = (reading) => matches(checkedValues(parse(text, part.vocabulary, reading), part.samples, right), accepted, part);
    if (rules.readings.slice(1).some((reading) => unlessUnclear(() => isRight(reading)))) refuse(rules.messages.ambiguous);
    return { credit: 0, hint: part.mistakes.find(([patterns]) => matches(values, patterns, part))?.[1] };
  },
  carriedFrom(text, part) {
    const { tree, values } = readFormula(text, part, valuesOf(part.tree, part.samples));
    return matches(values, part.trivial, part) ? null : tree;
  },
  withAnswer(tree, part) {
    const values = checkedValues(tree, part.samples, valuesOf(part.tree, part.samples));
    return matches(values, part.trivial, part) ? null : { ...part, tree, mistakes: [] };
  },
};

// kinds/phrase.py and kinds/choices.py

const phrase = {
  mark(text, { spelling, accepted, mistakes, expectation }) {
    const plain = rewritten(text, spelling) || refuse(expectation);
    if (accepted.includes(plain)) return { credit: 1 };
    return { credit: 0, hint: mistakes.find(([wrong]) => wrong === plain)?.[1] };
  },
};

function readLetters(text, { spelling, letters, counts, expectation }) {
  const chosen = [...rewritten(text, spelling)].map((letter) => letter.codePointAt(0) - 97);
  const valid = chosen.every((at) => at >= 0 && at < letters) && new Set(chosen).size === chosen.length;
  return valid && counts.includes(chosen.length) ? chosen : refuse(expectation);
}

const ordering = { mark: (text, part) => ({ credit: +(`${readLetters(text, part)}` === `${part.order}`) }) };

const choices = {
  mark(text, part) {
    const [chosen, options] = [readLetters(text, part), part.options];
    const misjudged = options.filter(({ share }, at) => share > 0 !== chosen.includes(at));
    if (!misjudged.length) return { credit: 1 };
    const credit = max(0, chosen.reduce((sum, at) => sum + options[at].share, 0));
    return { credit, hint: misjudged.sort((a, b) => a.share - b.share).find((o) => o.hint)?.hint };
  },
};

const KINDS = { numbers, formula, phrase, ordering, choices };
const mark = (text, part) => KINDS[part.kind].mark(text, part);

// carrying.py. `texts` are the answers to all of a question's `parts`.
function markPart(at, parts, texts) {
  const [part, judgement] = [parts[at], mark(texts[at], parts[at])];
  if (judgement.credit === 1 || !part.carried) return judgement;
  const own = (earlier) => unlessUnclear(() => KINDS[parts[earlier].kind].carriedFrom(texts[earlier], parts[earlier]));
  const given = part.carried.from.filter((earlier) => own(earlier) !== null);
  const values = part.carried.from.map((earlier) => [parts[earlier].name, own(earlier) ?? parts[earlier].tree]);
  const tree = substituted(substituted(part.carried.tree, Object.fromEntries(values)), part.carried.at);
  const follows = () => {
    const scheme = KINDS[part.kind].withAnswer(tree, part);
    if (!scheme || mark(texts[at], scheme).credit < 1) return null;
    return { credit: 1, hint: given.some((earlier) => mark(texts[earlier], parts[earlier]).credit < 1) ? rules.carried : "" };
  };
  return (given.length && unlessUnclear(follows)) || judgement;
}
