// Shows the fields that the chosen type needs. The others keep their values, so switching back loses nothing.

import { editorOf } from "../closer/jsonform.js";

const PARTS = {
  noul: ["true", "false"],
  choice: ["options"],
  score: ["levels"],
  number: ["unit", "range"],
};

const textarea = document.querySelector("#id_definition");
const shipped = JSON.parse(document.querySelector("#shipped-options").textContent);
const order = Object.keys(JSON.parse(textarea.dataset.djangoJsonform).schema.properties);

function showParts() {
  const needed = ["type", "instructions", ...(PARTS[editorOf(textarea).getData().type] ?? [])];
  const fields = textarea.previousElementSibling.querySelector(".rjf-form-group-children").children;
  order.forEach((part, index) => { fields[index].hidden = !needed.includes(part); });
}

/** A row's `was` is its name when the form opened, so the lock moves with the row. */
function lockShippedNames() {
  const { options } = editorOf(textarea).getData();
  textarea.previousElementSibling.querySelectorAll("[name*='§options§'][name$='§name']").forEach((name, index) => {
    name.readOnly = shipped.includes(options[index].was) && options[index].name === options[index].was;
  });
}

for (const show of [showParts, lockShippedNames]) {
  textarea.addEventListener("input", show);
  show();
}
