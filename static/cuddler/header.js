// Keeps the preview of the instructions up to date. The server renders it, with HTML switched off.

const preview = document.querySelector("[data-preview]");
const { instructions, csrfmiddlewaretoken } = document.querySelector("#form").elements;
let timer;

async function show() {
  const text = instructions.value;
  const body = new URLSearchParams({ instructions: text, csrfmiddlewaretoken: csrfmiddlewaretoken.value });
  const answer = await fetch(preview.dataset.preview, { method: "POST", body, redirect: "manual" }).catch(() => null);
  const html = answer?.ok ? await answer.text() : "The preview is not available just now.";
  if (text === instructions.value) preview.innerHTML = html;
}

instructions.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(show, 250);
});
