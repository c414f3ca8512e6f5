// Typed text survives leaving the page, a closed tab and an expired sign-in.

const form = document.querySelector("form[data-unsaved]");
const key = `closer-unsaved:${form?.dataset.unsaved}:${location.pathname}${location.search}`;
// A form that is mostly a preview names the fields that are typed. They start out empty.
const only = form?.dataset.typedFields?.split(" ");
let opened;
let isSending = false;

const fields = () => [...form.elements].filter((field) =>
  field.name && !field.name.startsWith("rjf§") && field.name !== "csrfmiddlewaretoken"
  && !["file", "password", "submit", "button"].includes(field.type)
  && (!only || only.includes(field.name)));
const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);
const typed = () => JSON.stringify(Object.fromEntries(
  fields().map((field) => [nameOf(field), isTick(field) ? field.checked : field.value])));
const isChanged = () =>
  (only ? fields().some((field) => field.value) : "refused" in form.dataset || typed() !== opened);

function remember() {
  localStorage.removeItem(key);
  try {
    if (isChanged()) localStorage.setItem(key, typed());
  } catch {
    // More than the browser will store. The form must still be sent, and leaving it still warns.
  }
}

function notice(text, ...controls) {
  form.querySelector("[data-unsaved-notice]")?.remove();
  const box = Object.assign(document.createElement("div"), { className: "notice warning buttons", role: "alert" });
  box.dataset.unsavedNotice = "";
  box.append(text, ...controls);
  form.prepend(box);
  box.scrollIntoView({ block: "nearest" });
  return box;
}

function button(textContent, onclick) {
  return Object.assign(document.createElement("button"), { type: "button", className: "button", textContent, onclick });
}

// The old stamp comes back too, so that a save still notices what others did meanwhile.
function restore(values) {
  for (const field of fields().filter((field) => nameOf(field) in values)) {
    const value = values[nameOf(field)];
    field[isTick(field) ? "checked" : "value"] = value;
    if ("djangoJsonform" in field.dataset) {
      window.reactJsonForm.getFormInstance(`${field.id}_jsonform`).update({ data: JSON.parse(value) });
    }
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

function offer(kept) {
  const box = notice(
    "You typed something here that was not saved.",
    button("Bring it back", () => { restore(JSON.parse(kept)); box.remove(); }),
    button("Discard it", () => { localStorage.removeItem(key); box.remove(); }),
  );
}

async function send(event) {
  if (isSending) return;
  event.preventDefault();
  remember();
  const answer = await fetch(form.dataset.session, { redirect: "manual" }).catch(() => null);
  if (answer?.ok) {
    form.elements.csrfmiddlewaretoken.value = (await answer.json()).csrfToken;
    sessionStorage.setItem("closer-sent", key);
    isSending = true;
    form.requestSubmit(event.submitter);
  } else if (answer?.type === "opaqueredirect") {
    const link = Object.assign(document.createElement("a"), {
      href: document.querySelector("#site-name a").href, target: "_blank", className: "button", textContent: "Sign in, in a new tab",
    });
    notice("Not saved: your sign-in has expired. What you typed is still here. Sign in, then save again.", link);
  } else {
    notice("Not saved: the server cannot be reached. What you typed is still here. Try again in a moment.");
  }
}

function guard() {
  opened = typed();
  const kept = localStorage.getItem(key);
  if ("refused" in form.dataset) remember();
  else if (kept && kept !== opened) offer(kept);
  form.addEventListener("input", remember);
  form.addEventListener("submit", send);
  addEventListener("pageshow", () => { isSending = false; });
  addEventListener("beforeunload", (event) => { if (isChanged() && !isSending) event.preventDefault(); });
}

if (document.querySelector(".messagelist .saved")) localStorage.removeItem(sessionStorage.getItem("closer-sent"));
sessionStorage.removeItem("closer-sent");
if (form) guard();
