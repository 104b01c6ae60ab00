// Saves the assignment's form as it is typed, and keeps it up to date with other tabs, other
// devices and the clock. An edit waits in localStorage until the server has it.
const PAUSE_MS = 400;
const LONGEST_UNSAVED_MS = 3000;
const FIRST_RETRY_MS = 1500;
const LONGEST_RETRY_MS = 60_000;
const LONGEST_DELAY_OF_HAND_IN_MS = 1000;
// Browsers finish no larger request once its page has gone.
const KEEPALIVE_CHARACTERS = 15_000;

const isTyped = (name) => name === "code" || name?.startsWith("answer_");
const isBox = (control) => ["radio", "checkbox"].includes(control.type);

// A frame may be denied storage, and storage may be full.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

class Unsaved extends Error {}
class SignedOut extends Unsaved {}

export function keepDraft(form, headers, signal) {
  const { draft: url, author } = form.dataset;
  const prefix = `draft ${author} ${url} `;
  const state = form.querySelector(".draft-state");
  const edits = new Map();
  let queue = Promise.resolve();
  let retryMs = FIRST_RETRY_MS;
  let saveTimer, clockTimer, unsavedSince, isChecked, isChecking;

  const controls = (name) => [...form.elements].filter((control) => control.name === name);

  function read(name) {
    const filled = controls(name).filter((control) => !isBox(control) || control.checked);
    return filled.map((control) => control.value).join(", ");
  }

  function write(name, text) {
    if (read(name) === text) return;
    for (const control of controls(name)) {
      if (isBox(control)) control.checked = text !== "" && text.split(", ").includes(control.value);
      else control.value = text;
      if (text) control.closest("details")?.setAttribute("open", "");
      control.dispatchEvent(new Event("restored"));
    }
  }

  function say(text, isBad = false) {
    state.textContent = text;
    state.className = `draft-state${isBad ? " notice bad" : ""}`;
  }

  function note(field) {
    const seen_at = edits.get(field)?.seen_at ?? read("seen_at");
    const edit = { field, text: read(field), page: read("key"), seen_at, typed: Date.now() };
    edits.set(field, edit);
    withStorage((storage) => storage.setItem(prefix + field, JSON.stringify(edit)));
    if (!state.matches(".bad")) say("Saving…");
    unsavedSince ??= Date.now();
    saveIn(Math.min(PAUSE_MS, unsavedSince + LONGEST_UNSAVED_MS - Date.now()));
  }

  function forget(edit) {
    if (edits.get(edit.field) === edit) edits.delete(edit.field);
    const key = prefix + edit.field;
    withStorage((storage) => storage.getItem(key) === JSON.stringify(edit) && storage.removeItem(key));
  }

  function saveIn(delay) {
    clearTimeout(saveTimer);
    saveTimer = setTimeout(() => inTurn(save), delay);
  }

  // Requests go one at a time, so that an older text never overtakes a newer. The result says
  // whether handing in could work.
  function inTurn(...steps) {
    queue = queue.then(async () => {
      try {
        for (const step of steps) await step();
        if (!edits.size && state.textContent) say("✓ Draft saved");
        retryMs = FIRST_RETRY_MS;
        return true;
      } catch (error) {
        fail(error);
        return error instanceof Unsaved && !(error instanceof SignedOut);
      }
    });
    return queue;
  }

  function fail(error) {
    if (signal.aborted) return;
    const cause = error instanceof Unsaved ? error.message : "The server did not answer.";
    const isStored = [...edits.keys()].every((field) => withStorage((s) => s.getItem(prefix + field)));
    const where = isStored ? "What you typed is kept in this browser." : "Keep this page open.";
    say(`${cause} ${edits.size ? where : "Your draft is saved."}`, true);
    // Forgotten tabs must not use up the sign-in allowance of a whole campus.
    if (error instanceof SignedOut && !edits.size) return;
    clearTimeout(saveTimer);
    saveTimer = setTimeout(() => inTurn(save, refresh), retryMs);
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }

  async function content(response) {
    if (response.ok) return response.json();
    if (response.status === 401) {
      throw new SignedOut("You are signed out. Sign in again in another tab, then come back here.");
    }
    if (response.status === 413) throw new Unsaved("This is too long to save. Hand in a file.");
    // A proxy answers like this while the server restarts.
    if ([502, 504].includes(response.status)) throw new Error(response.statusText);
    throw new Unsaved(`The server turned down a request (${response.status}).`);
  }

  async function fetchDraft() {
    const draft = await content(await fetch(url, { headers }));
    if (String(draft.author) !== author) throw new SignedOut("Someone else is now signed in here.");
    for (const input of document.getElementsByName("csrf")) input.value = draft.hidden.csrf;
    return draft;
  }

  function post(batch) {
    const aged = batch.map((edit) => ({ ...edit, age: Math.max(0, Date.now() - edit.typed) / 1000 }));
    const body = new FormData();
    body.set("csrf", read("csrf"));
    body.set("edits", JSON.stringify(aged));
    const keepalive = body.get("edits").length < KEEPALIVE_CHARACTERS;
    return fetch(url, { method: "POST", body, headers, keepalive });
  }

  async function send() {
    const batch = [...edits.values()];
    unsavedSince = undefined;
    let response = await post(batch);
    // After a new sign-in the form's token is out of date.
    if (response.status === 403 && (await fetchDraft())) response = await post(batch);
    const { other_texts } = await content(response);
    batch.forEach(forget);
    if (other_texts) showOtherTexts(other_texts);
  }

  const save = () => edits.size && send();

  async function refresh() {
    const draft = await fetchDraft();
    if (signal.aborted) return;
    for (const name of new Set([...form.elements].map((control) => control.name))) {
      if (isTyped(name) && !edits.has(name)) write(name, draft.values[name] ?? "");
    }
    for (const [name, value] of Object.entries(draft.hidden)) write(name, String(value));
    showOtherTexts(draft.other_texts);
    showTiming(draft.timing);
  }

  function showOtherTexts(texts) {
    for (const old of form.querySelectorAll(".other-text")) old.remove();
    for (const [name, text] of Object.entries(texts)) {
      const notice = document.getElementById("other-text").content.firstElementChild.cloneNode(true);
      notice.querySelector("pre").textContent = text;
      const field = document.getElementById(name);
      field?.after(notice);
      field?.closest("details")?.setAttribute("open", "");
    }
  }

  function showTiming({ is_open, notice, seconds }) {
    form.querySelector("fieldset").disabled = !is_open;
    for (const part of form.querySelectorAll("[data-while-open]")) part.hidden = !is_open;
    for (const part of form.querySelectorAll("[data-while-closed]")) part.hidden = is_open;
    form.querySelector(".timing").textContent = notice;
    clearTimeout(clockTimer);
    clockTimer = setTimeout(() => inTurn(save, refresh), seconds * 1000 + 250);
  }

  // Handing in while signed out would lose the chosen file, so that is looked into first.
  async function check(event) {
    if (isChecked) return;
    event.preventDefault();
    event.stopPropagation();
    if (isChecking) return;
    isChecking = true;
    const tooSlow = new Promise((go) => setTimeout(go, LONGEST_DELAY_OF_HAND_IN_MS, true));
    isChecked = await Promise.race([inTurn(send), tooSlow]);
    if (isChecked) form.requestSubmit();
    else state.prepend("Nothing was handed in. ");
    isChecked = isChecking = false;
  }

  function recover() {
    const keys = withStorage((storage) => Object.keys(storage)) ?? [];
    for (const key of keys.filter((each) => each.startsWith(prefix))) {
      const edit = withStorage((storage) => JSON.parse(storage.getItem(key)));
      if (!edit) continue;
      edits.set(edit.field, edit);
      write(edit.field, edit.text);
    }
  }

  // A refusal is the response to a POST, which Back or a reload would offer to send again.
  if (location.pathname === new URL(form.action).pathname) history.replaceState(null, "", url.replace(/\/draft$/, ""));

  const isChanged = (c) => (isBox(c) ? c.checked !== c.defaultChecked : c.value !== c.defaultValue);
  const typedAlready = [...form.elements].filter((c) => isTyped(c.name) && isChanged(c));
  for (const control of typedAlready) note(control.name);
  recover();

  const update = () => inTurn(save, refresh);
  const leave = () => edits.size && post([...edits.values()]).catch(() => null);
  form.addEventListener("input", ({ target }) => isTyped(target.name) && note(target.name));
  form.addEventListener("submit", check);
  addEventListener("focus", update, { signal });
  addEventListener("online", update, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && update(), { signal });
  addEventListener("pagehide", leave, { signal });
  document.addEventListener("visibilitychange", () => (document.hidden ? inTurn(save) : update()), { signal });
  signal.addEventListener("abort", () => {
    clearTimeout(saveTimer);
    clearTimeout(clockTimer);
    inTurn(save);
  });
  update();
}
