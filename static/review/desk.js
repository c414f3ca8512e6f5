// The reviewing desk. A verdict shows at once and is saved behind it, in order; a failed save is put back.

const desk = document.getElementById("desk");
const cards = [...desk.querySelectorAll(".desk-card")];
const [tally, trouble, filter, finish, markDialog, helpDialog] =
  ["tally", "trouble", "filter", "finish", "mark-dialog", "help-dialog"].map((id) => document.getElementById(id));
const markForm = markDialog.querySelector("form");

const LABELS = { waiting: "", approved: "Approved", marked: "Marked", changed: "Edited since its verdict" };
const shown = new Set();
const skipped = new Set();
const given = [];
let current;
let saving = Promise.resolve();
let unsaved = 0;

const isWaiting = (card) => card.dataset.state === "waiting";
const visible = () => cards.filter((card) => !card.hidden);
const theRest = () => visible().filter((card) =>
  isWaiting(card) && shown.has(card) && !skipped.has(card) && !("own" in card.dataset) && !problemOf(card));
const problemOf = (card) => card.querySelector("[data-problem]").textContent;

function refresh() {
  const count = (state) => cards.filter((card) => card.dataset.state === state).length;
  const counts = [`${count("marked")} marked`];
  if (desk.querySelector("[data-do=approve]") || count("approved")) {
    counts.unshift(`${count("approved")} approved`);
    counts.push(`${count("waiting")} waiting`);
  }
  tally.textContent = counts.join(" · ") + (unsaved ? " · saving…" : "");
  const failed = cards.filter(problemOf);
  trouble.hidden = !failed.length;
  trouble.textContent = failed.length ? `Not saved: ${failed.map((card) => card.ariaLabel).join(", ")}. ${problemOf(failed.at(-1))}` : "";
  document.getElementById("rest-count")?.replaceChildren(theRest().length);
}

function show(card, state, problem = "") {
  card.dataset.state = state;
  Object.assign(card.querySelector("[data-verdict]"), { textContent: LABELS[state], className: `badge ${state}` });
  Object.assign(card.querySelector("[data-problem]"), { textContent: problem, hidden: !problem });
}

function select(card) {
  current?.classList.remove("current");
  current = card;
  card.classList.add("current");
  if (card.getBoundingClientRect().top < innerHeight - 100) shown.add(card);
  for (const part of desk.querySelectorAll(".guide [data-type]")) part.hidden = part.dataset.type !== card.dataset.type;
  refresh();
}

function goTo(card) {
  if (!card) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "start" });
  select(card);
}

function moveOn() {
  const at = cards.indexOf(current);
  const onward = [...cards.slice(at + 1), ...cards.slice(0, at)];
  const next = onward.find((card) => !card.hidden && isWaiting(card) && !skipped.has(card));
  if (next) goTo(next);
  else finish.focus();
}

async function post(body) {
  const token = desk.querySelector("[name=csrfmiddlewaretoken]");
  const send = () => fetch(location.href, { method: "POST", body, redirect: "manual", headers: { "X-CSRFToken": token.value } });
  const isJson = (answer) => answer.headers.get("Content-Type") === "application/json";
  let answer = await send();
  if (answer.status === 403 && !isJson(answer)) {  // signing in again changes the token
    answer = await fetch(desk.dataset.session, { redirect: "manual" });
    if (answer.ok) {
      token.value = (await answer.json()).csrfToken;
      answer = await send();
    }
  }
  if (answer.type === "opaqueredirect") return { error: "Your sign-in has expired. Sign in, in another tab, and give the verdict again." };
  return isJson(answer) ? answer.json() : { error: "The server could not save this. Give the verdict again." };
}

/** Runs `settle` with the server's answer, after every earlier save. `makeBody` may decide to send nothing. */
function save(makeBody, settle) {
  unsaved += 1;
  refresh();
  saving = saving.then(async () => {
    const body = makeBody();
    if (body) settle(await post(body).catch(() => ({ error: "The server cannot be reached. Give the verdict again." })));
    unsaved -= 1;
    refresh();
  });
}

function decide(chosen, state, body) {
  const verdicts = chosen.map((card) => ({ card, earlier: card.dataset.state }));
  given.push(verdicts);
  for (const card of chosen) show(card, state);
  save(() => body, (answer) => {
    for (const verdict of verdicts) {
      const { card, earlier } = verdict;
      const problem = answer.error ?? answer.refused[card.dataset.item];
      if (problem) show(card, earlier, problem);
      else verdict.id = answer.given[card.dataset.item];
    }
  });
}

function approve(chosen) {
  if (chosen.length) decide(chosen, "approved", new URLSearchParams(chosen.map((card) => ["approve", card.dataset.seen])));
}

const commands = {
  approve() {
    if (!current.querySelector("[data-do=approve]")) return;
    if (!shown.has(current)) return goTo(current);  // the first card may start below a picture
    if (current.dataset.state !== "approved") approve([current]);
    moveOn();
  },
  mark() {
    if (!problemOf(current)) markForm.reset();  // after a failed save, the note is still there
    document.getElementById("mark-problem").hidden = true;
    document.getElementById("mark-subject").textContent = current.dataset.label;
    markDialog.showModal();
    markForm.focus();
  },
  skip() {
    skipped.add(current);
    moveOn();
    refresh();
  },
  undo() {
    const verdicts = "mayUndo" in desk.dataset ? given.pop() ?? [] : [];
    for (const verdict of verdicts) {
      const { card, earlier } = verdict;
      const undone = card.dataset.state;
      show(card, earlier);
      save(() => verdict.id && new URLSearchParams({ undo: verdict.id }), ({ error }) => error && show(card, undone, error));
    }
    goTo(verdicts[0]?.card);
  },
  rest: () => approve(theRest()),
  next: () => goTo(visible()[visible().indexOf(current) + 1]),
  previous: () => goTo(visible()[visible().indexOf(current) - 1]),
  help: () => helpDialog.showModal(),
};
const KEYS = { j: "next", k: "previous", "?": "help" };
if ("mayJudge" in desk.dataset) Object.assign(KEYS, { a: "approve", m: "mark", s: "skip", u: "undo" });

function markKey(event) {
  const isInNote = event.target.matches("textarea");
  const input = !isInNote && [...markForm.elements].find((field) => field.dataset.key === event.key);
  if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button")) markForm.requestSubmit();
  else if (!input) return;
  else if (input.matches("textarea")) input.focus();
  else input.click();
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || helpDialog.open) return;
  if (markDialog.open) return markKey(event);
  const command = KEYS[event.key.toLowerCase()];
  // A key that is held down may scroll, but must not approve what nobody has read.
  if (!command || !current || (event.repeat && !["next", "previous"].includes(command))) return;
  event.preventDefault();
  commands[command]();
});

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".desk-card");
  if (card) select(card);
  commands[target.closest("[data-do]")?.dataset.do]?.();
  target.closest("[data-close]")?.closest("dialog").close();
});

markForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(markForm));
  document.getElementById("mark-problem").hidden = body.has("reason");
  if (!body.has("reason")) return;
  body.set("mark", current.dataset.seen);
  markDialog.close();
  decide([current], "marked", body);
  moveOn();
});

filter.addEventListener("change", () => {
  for (const card of cards) card.hidden = Boolean(filter.value) && !card.matches(filter.value);
  current?.classList.remove("current");
  current = undefined;
  goTo(visible().find(isWaiting) ?? visible()[0]);
  refresh();
});

finish.addEventListener("click", async (event) => {
  event.preventDefault();
  const failedBefore = cards.filter(problemOf).length;
  await saving;
  if (cards.filter(problemOf).length === failedBefore) location.assign(finish.href);
});

addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

const watcher = new IntersectionObserver((entries) => {
  for (const { target, intersectionRatio, intersectionRect } of entries) {
    if (intersectionRatio >= 0.7 || intersectionRect.height > innerHeight / 2) shown.add(target);
  }
  refresh();
}, { threshold: [0.1, 0.25, 0.5, 0.75] });

for (const card of cards) {
  show(card, card.dataset.state);
  watcher.observe(card);
}
const first = cards.find(isWaiting) ?? cards[0];
if (first === cards[0] && first) select(first);
else goTo(first);
refresh();
