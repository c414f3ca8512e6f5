// Sends the desk's requests to the page's own URL, one after another.

const desk = document.getElementById("desk");
let last = Promise.resolve();
let pending = 0;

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
  if (answer.type === "opaqueredirect") return { error: "Your sign-in has expired. Sign in, in another tab, and try again." };
  return isJson(answer) ? answer.json() : { error: "The server could not save this. Try again." };
}

/** Runs `settle` with the server's answer, after every earlier save. `makeBody` may decide to send nothing. */
export function save(makeBody, settle) {
  const announce = () => desk.dispatchEvent(new Event("saving"));
  pending += 1;
  announce();
  last = last.then(async () => {
    const body = makeBody();
    if (body) settle(await post(new URLSearchParams(body)).catch(() => ({ error: "The server cannot be reached. Try again." })));
    pending -= 1;
    announce();
  });
}

export const isSaving = () => pending > 0;
export const allSaved = () => last;

addEventListener("beforeunload", (event) => { if (pending) event.preventDefault(); });
