// The team's pieces. Each works without this script, by leading to a page of its own; only company does not.

const REPORT_EVERY = 20_000;

if (document.querySelector("[data-threads]")) import("./threads.js");

/** Posts a form's values with the token in a header, so that each request acts. */
function post(form, values = {}) {
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  return fetch(form.action, { method: "POST", headers, body: new URLSearchParams(values), redirect: "manual" });
}

// Opening a line of the inbox marks it as read.
const inbox = document.querySelector("[data-inbox]");
for (const type of ["click", "auxclick"]) {
  inbox?.addEventListener(type, async (event) => {
    const link = event.target.closest("[data-line]");
    if (!link || event.button > 1) return;
    const staysHere = event.button || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!staysHere) event.preventDefault();
    await post(inbox, { line: link.dataset.line }).catch(() => null);
    if (!staysHere) location.assign(link.href);
  });
}

// The desk says that it is open, and shows who else has the batch open.
const company = document.querySelector("[data-company]");
async function report() {
  if (document.hidden) return;
  const answer = await post(company).then((got) => (got.ok ? got.json() : null)).catch(() => null);
  if (answer) Object.assign(company.querySelector("p"), { textContent: answer.company, hidden: !answer.company });
}
if (company) {
  report();
  setInterval(report, REPORT_EVERY);
  document.addEventListener("visibilitychange", report);
}
