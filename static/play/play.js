// Remembers a game's answers for as long as the tab lives, and lists them at the end. None is sent anywhere.

function follow(phone, next, answers, keep) {
  const inputs = [...phone.querySelectorAll("[name=answer]")];
  const output = phone.querySelector("output");
  const isChoice = (input) => ["radio", "checkbox"].includes(input.type);
  const id = `question ${phone.dataset.question}`; // a bare number would reorder the answers

  function show() {
    const given = answers[id]?.given ?? [];
    next.textContent = given.length ? "Next" : "Skip";
    if (!output) return;
    const [{ type, value, maxLength }] = inputs;
    if (type === "range") output.value = given.join();
    else if (maxLength > 0) output.value = `${value.length} of ${maxLength}`;
  }

  const earlier = answers[id]?.given ?? [];
  for (const input of inputs) {
    if (isChoice(input)) input.checked = earlier.includes(input.value);
    else if (earlier.length) [input.value] = earlier;
  }
  show();

  phone.addEventListener("input", () => {
    const given = inputs.filter((input) => (isChoice(input) ? input.checked : input.value.trim())).map((input) => input.value);
    if (given.length) answers[id] = { asked: phone.querySelector("#asked").textContent, url: location.href, given };
    else delete answers[id];
    keep();
    show();
  });
  phone.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.type !== "textarea") next.click();
  });
}

function recap(panel, answers) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  for (const { asked, url, given } of Object.values(answers)) {
    const row = make("li");
    row.append(make("a", { href: url, textContent: asked }), make("strong", { textContent: given.join(", ") }));
    panel.querySelector("ul").append(row);
    panel.hidden = false;
  }
}

const game = document.querySelector("[data-game]");
if (game) {
  const key = `play ${game.dataset.game}`;
  const answers = JSON.parse(sessionStorage.getItem(key)) ?? {};
  const phone = game.querySelector("[data-question]");
  // On a small screen, each turn would otherwise begin with scrolling down to the phone.
  if (new URLSearchParams(location.search).has("at")) game.querySelector(".handset").scrollIntoView({ block: "nearest" });
  if (phone) {
    follow(phone, game.querySelector("[data-next]"), answers, () => sessionStorage.setItem(key, JSON.stringify(answers)));
  } else {
    recap(game.querySelector("[data-recap]"), answers);
    game.querySelector("[data-again]").addEventListener("click", () => sessionStorage.removeItem(key));
  }
}
