// Fits a rule's operators and values to the answer type and the options, as those are edited.

import { editorOf } from "../closer/jsonform.js";

const form = document.querySelector("#form");
const { answerType, options, rules } = form.elements;
const answerTypes = JSON.parse(document.querySelector("#answer-types").textContent);
const widest = JSON.stringify(editorOf(rules).getSchema());
let shown;

/** The widget blanks a value that is not on offer, so those in use stay, with a remark. */
function choices(offered, inUse, remark) {
  const all = new Map(offered);
  for (const value of inUse) if (value && !all.has(value)) all.set(value, remark(value));
  return [...all].map(([value, title]) => ({ value, title }));
}

// The references are explained in questionnaires/cuddler/rules/editor.py.
const optionChoices = () => editorOf(options).getData()
  .filter(({ was, value, label }) => was || value || label)
  .map(({ was, value, label }) => [was ? `=${was}` : `+${value || label}`, label || value]);

function fittedSchema(type) {
  const schema = JSON.parse(widest);
  const fields = schema.items.properties;
  const rows = editorOf(rules).getData();
  const words = new Map(fields.operator.choices.map(({ value, title }) => [value, title]));
  fields.operator.choices = choices(
    Object.entries(type.operators), rows.map((row) => row.operator), (name) => `${words.get(name)} (does not fit)`);
  fields.options.items.choices = choices(
    optionChoices(), rows.flatMap((row) => row.options), (reference) => `${reference.slice(1)} (not an option)`);
  fields.value.placeholder = type.expected;
  // A date input would hide any other text.
  if (answerType.value === "date" && rows.every(({ value }) => /^(\d{4,}-\d\d-\d\d)?$/.test(value))) {
    fields.value.format = "date";
  }
  return schema;
}

function fit() {
  const type = answerTypes[answerType.value] ?? answerTypes["short-text"];
  form.dataset.answerType = answerType.value;
  options.closest(".field").hidden = !type.isSelect && !editorOf(options).getData().length;
  const schema = fittedSchema(type);
  if (JSON.stringify(schema) !== shown) {
    shown = JSON.stringify(schema);
    editorOf(rules).update({ schema });
  }
}

// Every list's button says "Add item".
const NEW_ROWS = { options: "an option", rules: "a rule", conversation: "a conversation", guidance: "guidance" };
const NEW_INNER_ROWS = { rules: "another option", conversation: "a message" };

function nameButtons() {
  for (const button of form.querySelectorAll(".rjf-add-button:not([data-named])")) {
    const names = button.closest(".rjf-form-row-controls + .rjf-form-group") ? NEW_INNER_ROWS : NEW_ROWS;
    button.dataset.named = "";
    button.title = button.firstChild.data = `Add ${names[button.closest(".field").dataset.field]}`;
  }
}

for (const field of [answerType, options, rules]) field.addEventListener("input", fit);
new MutationObserver(nameButtons).observe(form, { childList: true, subtree: true });
fit();
nameButtons();
