// Shows the routes that leave the question after which the new one is asked.

const routes = document.querySelector("#routes");
const { elements } = document.querySelector("#form");
let shownFor = elements.after.value;

elements.after.addEventListener("change", async () => {
  const after = elements.after.value;
  if (after === shownFor) return;
  const answer = await fetch(`${routes.dataset.source}?after=${after}`, { redirect: "manual" }).catch(() => null);
  const html = answer?.ok && await answer.text();
  // Without them, the server shows the routes when the form is saved.
  if (!html || after !== elements.after.value) return;
  routes.innerHTML = html;
  shownFor = after;
});
