// Adds and removes the possible values of an input on the "Try it" page.

for (const guesses of document.querySelectorAll(".guesses")) {
  const add = guesses.querySelector("[data-add]");
  add.addEventListener("click", () => {
    const guess = guesses.querySelector(".guess").cloneNode(true);
    for (const field of guess.querySelectorAll("input, select")) field.value = "";
    add.before(guess);
    guess.firstElementChild.focus();
  });
  guesses.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove]")) return;
    target.closest(".guess").remove();
    const chances = guesses.querySelectorAll(".chance");
    if (chances.length === 1) chances[0].value = "";
    add.focus();
  });
}
