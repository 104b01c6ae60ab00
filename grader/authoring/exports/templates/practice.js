// Shows one set of questions at a time, and keeps the student's progress in localStorage.
// It follows marking.js, in the same script.
const data = JSON.parse(document.getElementById("data").textContent);
Object.assign(rules, data.rules);
// A card is one variant of a question. Its large tables are stored once, and named by their place.
const unpacked = (part) => ({ ...part, ...Object.fromEntries(Object.entries(part.tables).map(([name, at]) => [name, data.tables[at]])) });
const cards = data.cards.map((card) => ({ ...card, parts: card.parts.map(unpacked) }));
const templates = document.querySelectorAll("template");
const element = (id) => document.getElementById(id);
const storageKey = `practice ${data.key}`;

// A round is a set, after the questions that were missed in the round before it.
const tryAt = (card, again = false) => ({ card, again, texts: [], checked: [], missed: false, repeated: false });
const freshProgress = () => ({ at: 0, rounds: [data.sets[0].map((card) => tryAt(card))] });
let progress = restored();

function restored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) ?? freshProgress();
  } catch {
    return freshProgress();
  }
}

function save() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(progress));
  } catch {
    element("kept").textContent = "This browser does not let the page keep your progress.";
  }
}

const shownRound = () => progress.rounds[progress.at];
const answers = ({ card, texts }) => cards[card].parts.map((_, at) => texts[at] ?? "");

// The class and words of a verdict, and any hint as HTML.
function verdict(attempt, at) {
  const [{ parts }, texts] = [cards[attempt.card], answers(attempt)];
  if (parts[at].kind === "written") return ["needs_marking", "… Compare your answer with the worked solution."];
  if (!texts[at].trim()) return ["quiet", "– Not answered yet."];
  const judged = () => {
    const { credit, hint } = markPart(at, parts, texts);
    if (credit === 1) return ["passed", "✓ Right.", hint];
    return ["failed", credit > 1e-9 ? `✗ Partly right: ${round(100 * credit)}%.` : "✗ Not yet right.", hint];
  };
  return unlessUnclear(judged, (error) => ["unclear", `? ${error.message.replaceAll("`", "")}`]);
}

const isMarked = ({ card }) => cards[card].parts.some(({ kind }) => kind !== "written");
const isRight = ({ card, checked }) => cards[card].parts.every((_, at) => ["passed", "needs_marking"].includes(checked[at]?.[0]));
const toRepeat = () => shownRound().filter(({ missed, repeated }) => missed && !repeated);
const tally = (attempts) => `${attempts.filter(isMarked).filter(isRight).length} of ${attempts.filter(isMarked).length} right`;

function showState() {
  const [number, sets, missed] = [progress.at + 1, data.sets.length, toRepeat().length];
  const goesOn = number < max(sets, progress.rounds.length) || missed;
  element("set").textContent = number <= sets ? `Set ${number} of ${sets}` : `Review ${number - sets}`;
  element("score").textContent = tally(shownRound());
  element("previous").hidden = !progress.at;
  element("next").hidden = !goesOn;
  element("next").textContent = number < sets ? "Try another set" : "Review what you missed";
  const coming = missed ? `Questions to try again next: ${missed}.` : "";
  element("coming").textContent = goesOn ? coming : `This is the last set. In all: ${tally(progress.rounds.flat())}.`;
}

function showParts(form, attempt) {
  for (const [at, holder] of form.querySelectorAll(".part").entries()) {
    const [kind, words, hint] = attempt.checked[at] ?? [];
    const line = Object.assign(document.createElement("strong"), { className: kind, textContent: words });
    holder.lastChild.replaceChildren(...(kind ? [line] : []));
    holder.lastChild.insertAdjacentHTML("beforeend", hint ?? "");
    const reading = holder.querySelector(".reading");
    if (reading) showReading(reading, attempt.texts[at] ?? "", cards[attempt.card].parts[at]);
  }
}

function formFor(attempt, index) {
  const form = templates[attempt.card].content.firstElementChild.cloneNode(true);
  const holders = [...form.querySelectorAll(".part")];
  const judge = (at) => (attempt.checked[at] = verdict(attempt, at));
  const changed = () => {
    showParts(form, attempt);
    showState();
    save();
  };
  form.querySelector("h2").textContent = `${index + 1}. ${cards[attempt.card].title}`;
  form.querySelector(".again").hidden = !attempt.again;
  for (const named of form.querySelectorAll("[aria-label]")) named.ariaLabel = named.ariaLabel.replace(/\d+/, index + 1);
  for (const [at, text] of answers(attempt).entries()) {
    for (const control of holders[at].querySelectorAll("[name]")) {
      if (["radio", "checkbox"].includes(control.type)) control.checked = text !== "" && text.split(", ").includes(control.value);
      else control.value = text;
    }
    if (attempt.checked[at]) judge(at);
  }
  form.addEventListener("input", ({ target }) => {
    const at = holders.indexOf(target.closest(".part"));
    attempt.texts[at] = new FormData(form).getAll(target.name).join(", ");
    // A later part may have been marked from this one.
    attempt.checked = cards[attempt.card].parts.map(({ carried }, each) => (each === at || carried?.from.includes(at) ? null : attempt.checked[each]));
    changed();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt.missed = holders.map((_, at) => judge(at)[0]).includes("failed") || attempt.missed;
    changed();
  });
  form.querySelector("details").addEventListener("toggle", () => {
    attempt.missed ||= isMarked(attempt) && !isRight(attempt);
    changed();
  });
  showParts(form, attempt);
  return form;
}

function show() {
  element("paper").replaceChildren(...shownRound().map(formFor));
  showState();
}

// The variant of the same question that has been met least, and if it can be, one with other numbers.
function anotherVariant(card) {
  const met = progress.rounds.flat().map((attempt) => cards[attempt.card].numbers);
  const cost = (other) => met.filter((n) => n === cards[other].numbers).length + 99 * (cards[other].numbers === cards[card].numbers);
  const variants = [...cards.keys()].filter((other) => cards[other].question === cards[card].question);
  return variants.reverse().sort((a, b) => cost(a) - cost(b))[0];
}

function advance() {
  const next = (progress.rounds[progress.at + 1] ??= (data.sets[progress.at + 1] ?? []).map((card) => tryAt(card)));
  for (const missed of toRepeat().reverse()) {
    missed.repeated = true;
    const at = next.findIndex(({ card }) => cards[card].question === cards[missed.card].question);
    const [coming] = at < 0 ? [] : next.splice(at, 1);
    const fits = coming && (coming.texts.length || cards[coming.card].numbers !== cards[missed.card].numbers);
    next.unshift(fits ? { ...coming, again: true } : tryAt(anotherVariant(missed.card), true));
  }
  progress.at++;
}

function onPress(id, step) {
  element(id).addEventListener("click", ({ detail }) => {
    if (detail > 1) return;
    step();
    save();
    show();
    scrollTo(0, 0);
    element("set").focus();
  });
}

onPress("next", advance);
onPress("previous", () => progress.at--);
onPress("restart", () => confirm("Forget your answers, and start again at set 1?") && (progress = freshProgress()));
addEventListener("storage", ({ key }) => {
  if (key !== storageKey) return;
  progress = restored();
  show();
});
show();
