// Keys, comments on lines and the running total, for the page on which an answer is marked.
// The listeners are the document's, so that they outlast a page that `app.js` replaces.
const markForm = () => document.querySelector("form.mark");
const isTyping = (element) => element.matches("input:not([type=checkbox]), textarea, select");

function blankRow(form) {
  const last = form.querySelector(".line-row:last-of-type");
  if (!last.querySelector("[name=line_text]").value) return last;
  const row = last.cloneNode(true);
  for (const input of row.querySelectorAll("[name=line], [name=line_text]")) input.value = "";
  const place = form.querySelectorAll(".line-row").length;
  Object.assign(row.querySelector("[name=line_kept]"), { checked: false, value: place });
  last.after(row);
  return row;
}

export function showTotal() {
  const form = markForm();
  if (!form) return;
  const output = form.querySelector("output");
  const ticked = [...form.querySelectorAll("label:has(:checked) > .score")];
  const parts = [output.dataset.automatic, form.elements.points.value];
  const sum = [...parts, ...ticked.map((each) => each.textContent)].reduce((a, b) => a + +b, 0);
  output.textContent = `${+Math.max(0, sum).toFixed(2)} / ${+output.dataset.worth}`;
}

addEventListener("input", ({ target }) => {
  if (!target.closest("form.mark")) return;
  if (target.name === "line_text") blankRow(target.form);
  if (target.name === "saved_line" && target.value) {
    target.parentElement.querySelector("[name=comments]").checked = true;
  }
  showTotal();
});

addEventListener("click", ({ target }) => {
  if (!markForm() || !target.matches("[data-lines] [data-line]")) return;
  const row = blankRow(markForm());
  row.querySelector("[name=line]").value = target.dataset.line;
  row.querySelector("[name=line_text]").focus();
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const form = markForm();
  if (!form || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A key that is held down must not mark one answer after another.
  if (key === "Enter" && event.repeat) return event.preventDefault();
  if (key === "Escape") return target.blur();
  if (isTyping(target)) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (key === "Enter" && !target.matches("a, button, summary")) {
    // Before anything is ticked or typed, a stray Enter would give a zero.
    if (form.dataset.touched || form.contains(target)) form.requestSubmit();
    else form.querySelector("button").focus();
  } else if (key === "l") {
    document.querySelector("[data-lines] details")?.setAttribute("open", "");
    blankRow(form).querySelector("[name=line]").focus();
  } else if (control) {
    control.focus();
    if (isTyping(control)) control.select();
    else control.click();
  } else return;
  event.preventDefault();
});

addEventListener("change", ({ target }) => {
  if (target.form) target.form.dataset.touched = "true";
});
