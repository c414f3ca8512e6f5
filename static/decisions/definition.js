// Shows the fields that the chosen type needs. The others keep their values, so switching back loses nothing.

import { editorOf } from "../closer/jsonform.js";

const PARTS = {
  noul: ["true", "false"],
  choice: ["options"],
  score: ["levels"],
  number: ["unit", "range"],
};

const textarea = document.querySelector("#id_definition");
const order = Object.keys(JSON.parse(textarea.dataset.djangoJsonform).schema.properties);

function showParts() {
  const needed = ["type", "instructions", ...(PARTS[editorOf(textarea).getData().type] ?? [])];
  const fields = textarea.previousElementSibling.querySelector(".rjf-form-group-children").children;
  order.forEach((part, index) => { fields[index].hidden = !needed.includes(part); });
}

textarea.addEventListener("input", showParts);
showParts();
