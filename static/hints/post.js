export async function post(url, fields = [], signal = null) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const answer = await fetch(url, {
    method: "POST", body: new URLSearchParams(fields), headers: { "X-CSRFToken": token }, redirect: "error", signal,
  });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.json();
}
