// Pages work without this, but for drafts and for a frame that gets no cookies. There the session
// lives in this script, which fetches each page itself and sends the session as a header.
import { keepDraft } from "./draft.js";
import { showTotal } from "./marking.js";

const { session, start } = document.documentElement.dataset;
delete document.documentElement.dataset.session;
const headers = session ? { Authorization: `Bearer ${session}` } : {};
let watching = new AbortController();

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.title = page.title;
  document.body.replaceWith(page.body);
  prepare();
}

function save(blob, disposition) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = decodeURIComponent(disposition.split("''")[1]);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function visit(url, { body, remember = "pushState" } = {}) {
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers });
    const disposition = response.headers.get("Content-Disposition");
    if (disposition) return save(await response.blob(), disposition);
    show(await response.text());
    if (!body || response.redirected) history[remember](null, "", response.url);
    scrollTo(0, 0);
  } catch {
    const textContent = "The server did not answer. Please try again.";
    Object.assign(document.getElementById("offline"), { textContent, hidden: false });
    scrollTo(0, 0);
  }
}

// A submission's page is held by the server until there is news. Other pages are polled.
async function watch(url, delay, signal) {
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    const response = await fetch(url, { headers, signal }).catch(() => null);
    if (response && response.status < 429) return show(await response.text());
    delay = 1500;
  }
}

async function previewFormulas(data) {
  const { rules, showReading } = await import("./formula.js");
  Object.assign(rules, data.rules);
  for (const output of document.querySelectorAll("output.reading")) {
    const field = document.getElementById(output.htmlFor.value);
    const show = () => showReading(output, field.value, data.fields[field.name]);
    for (const event of ["input", "restored"]) field.addEventListener(event, show);
    show();
  }
}

function prepare() {
  showTotal();
  watching.abort();
  watching = new AbortController();
  const live = document.querySelector("[data-live]")?.dataset;
  if (live) watch(live.live, Number(live.delay ?? 0), watching.signal);
  const form = document.querySelector("form[data-draft]");
  if (form) keepDraft(form, headers, watching.signal);
  const formulas = document.getElementById("formulas");
  if (formulas) previewFormulas(JSON.parse(formulas.textContent));
}

if (session) {
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || link.origin !== location.origin || link.hash) return;
    event.preventDefault();
    visit(link.href);
  });
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const fields = new FormData(form, event.submitter);
    if (form.method === "post") return visit(form.action, { body: fields });
    visit(`${form.action.split("?")[0]}?${new URLSearchParams(fields)}`);
  });
  addEventListener("popstate", () => {
    if (!location.hash) visit(location.href, { remember: "replaceState" });
  });
  visit(start, { remember: "replaceState" });
} else {
  prepare();
}
