// Copies the brief. Without HTTPS a page has no clipboard, so the text is left selected.

const brief = document.querySelector("#brief");
const said = document.querySelector("#copied");

document.querySelector("#copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(brief.value);
    said.textContent = "Copied.";
  } catch {
    brief.select();
    said.textContent = "It is selected. Press Ctrl+C or ⌘C.";
  }
});
