// Redraws the preview and its hints as the editor types. The server draws it, so review shows the same.

import "../closer/jsonform.js";

const form = document.getElementById("form");
const preview = document.getElementById("preview");
let timer;
let latest;

async function redraw() {
  latest?.abort();
  latest = new AbortController();
  const request = { method: "POST", body: new FormData(form), redirect: "manual", signal: latest.signal };
  const html = await fetch(preview.dataset.url + location.search, request)
    .then((answer) => answer.ok && answer.text())
    .catch(() => false);  // the last preview stays
  if (html) preview.innerHTML = html;
}

const addButton = form.querySelector("[data-field=options] .rjf-add-button");
addButton.title = addButton.firstChild.data = "Add an option";

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(redraw, 200);
});
redraw();
