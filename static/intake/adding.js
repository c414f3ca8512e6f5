// Add questions: a file can be dropped anywhere, and the preview follows its own choices.

const form = document.querySelector("#adding");
const upload = form.elements.upload;
const SETTLE_MS = 300;
let timer;
let request;

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
const preview = () => form.requestSubmit(form.querySelector("#show-preview"));

function take(files) {
  const first = new DataTransfer();
  first.items.add(files[0]);
  upload.files = first.files;
  preview();
}

addEventListener("dragover", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  form.classList.add("dropping");
});
addEventListener("dragleave", () => form.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dropping");
  const { files } = event.dataTransfer;
  form.querySelector("#one-file").hidden = files.length === 1;
  if (files.length === 1) take(files);
});

// Where no preview comes back, as after a sign-in has expired, the form is sent the ordinary way.
async function refresh() {
  const own = (request = new AbortController());
  const body = new FormData(form);
  const response = await fetch(location.href, { method: "POST", body, signal: own.signal }).catch(() => null);
  const text = await response?.text().catch(() => "");
  if (own.signal.aborted) return;
  const fresh = new DOMParser().parseFromString(text ?? "", "text/html").querySelector("#preview");
  const shown = form.querySelector("#preview");
  shown.removeAttribute("aria-busy");
  if (!fresh || upload.files.length) {
    preview();
    return;
  }
  const focused = document.activeElement.id;
  for (const part of shown.querySelectorAll("details[id]")) {
    const same = fresh.querySelector(`#${part.id}`);
    if (same) same.open ||= part.open;
  }
  shown.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  form.querySelector("#status").textContent = fresh.querySelector("#outcome p")?.textContent ?? "";
}

form.addEventListener("change", (event) => {
  const shown = event.target.closest("#preview");
  if (!shown || event.target.name === "overwrite") return;
  shown.setAttribute("aria-busy", "true");
  request?.abort();
  clearTimeout(timer);
  timer = setTimeout(refresh, SETTLE_MS);
});
form.addEventListener("submit", () => {
  request?.abort();
  clearTimeout(timer);
});
form.classList.add("live");
