// Draws a decision table as an editable grid, and keeps it as JSON in one hidden field.

import { conditionCell, element, outcomeCell } from "./cells.js";
import { preview } from "./preview.js";

const { decision, variables, faultyCells } = JSON.parse(document.querySelector("#grid-setup").textContent);
const named = new Map(variables.map((variable) => [variable.name, variable]));
const field = document.querySelector("#id_grid");
const host = document.querySelector("#grid");
const faults = new Map(); // by row, so that a mark moves with its row
let rows; // the last is the "otherwise" row
let columns;

function load() {
  rows = JSON.parse(field.value);
  for (const row of rows) row.when = Object.assign(Object.create(null), row.when); // a name may be "constructor"
  columns = [...new Set(rows.flatMap((row) => Object.keys(row.when)))].sort();
}

function store() {
  field.value = JSON.stringify(rows);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Makes a change to the grid's shape, and puts the focus where the editor would go on. */
function reshape(change, focus) {
  change();
  store();
  draw();
  (host.querySelector(`[aria-label="${CSS.escape(focus)}"]:enabled`) ?? host.querySelector("#add-row")).focus();
}

function button(text, ariaLabel, onclick, disabled = false) {
  return element("button", { type: "button", className: "button small", ariaLabel, title: ariaLabel, onclick, disabled }, text);
}

function columnHead(name) {
  const remove = () => reshape(() => {
    columns = columns.filter((column) => column !== name);
    for (const row of rows) delete row.when[name];
  }, "Add a column");
  return element("th", { scope: "col" }, `If ${name} `, button("×", `Remove the column ${name}`, remove));
}

function rowButtons(index) {
  const move = (to, word) => () =>
    reshape(() => rows.splice(to, 0, ...rows.splice(index, 1)), `Move row ${to + 1} ${word}`);
  return [
    button("↑", `Move row ${index + 1} up`, move(index - 1, "up"), index === 0),
    button("↓", `Move row ${index + 1} down`, move(index + 1, "down"), index === rows.length - 2),
    button("×", `Remove row ${index + 1}`, () => reshape(() => rows.splice(index, 1), `Remove row ${index + 1}`)),
  ];
}

function drawRow(row, index) {
  const isOtherwise = index === rows.length - 1;
  const title = isOtherwise ? "Otherwise" : `Row ${index + 1}`;
  const cell = (name, ...controls) => {
    const className = faults.get(row)?.has(name) ? "faulty" : "";
    return element("td", { className }, element("div", {}, ...controls));
  };
  const outcome = cell(null, ...outcomeCell(row, named.get(decision), variables, title));
  outcome.classList.add("outcome");
  if (isOtherwise) {
    const head = element("th", { scope: "row", colSpan: columns.length + 1 }, title);
    return element("tr", {}, head, outcome, element("td", { colSpan: 2 }));
  }
  const note = element("input", { value: row.note, ariaLabel: `${title}, note`, oninput: () => { row.note = note.value; } });
  return element("tr", {},
    element("th", { scope: "row" }, `${index + 1}`),
    ...columns.map((name) => cell(name, conditionCell(row, name, named.get(name), `${title}, ${name}`))),
    outcome,
    element("td", {}, note),
    element("td", { className: "row-buttons" }, ...rowButtons(index)));
}

function columnPicker() {
  const unused = variables.filter(({ name }) => name !== decision && !columns.includes(name));
  const groups = ["input", "helper", "question"].map((role) => element("optgroup", { label: `${role}s` },
    ...unused.filter((variable) => variable.role === role).map(({ name }) => new Option(name, name))));
  const picker = element("select", { ariaLabel: "Add a column", disabled: !unused.length },
    new Option("Add a column…", ""), ...groups.filter((group) => group.children.length));
  const add = () => picker.value && reshape(() => {
    columns.push(picker.value);
    if (rows.length === 1) addRow();
  }, "Add a column");
  const confirm = element("button", { type: "button", className: "button", hidden: true, onclick: add }, "Add it");

  // In a closed list, each arrow key or letter is a change. That is browsing, and Enter chooses.
  let isBrowsing = false;
  picker.onkeydown = (event) => {
    isBrowsing = event.key !== "Enter";
    if (isBrowsing || !picker.value) return;
    event.preventDefault();
    add();
  };
  picker.onkeyup = picker.onpointerdown = () => { isBrowsing = false; };
  picker.onchange = () => { if (isBrowsing) confirm.hidden = !picker.value; else add(); };
  return [picker, confirm];
}

function addRow() {
  rows.splice(-1, 0, { when: Object.create(null), then: "", input: "", days: "", note: "" });
}

function draw() {
  const head = (text, className = "") => element("th", { scope: "col", className }, text);
  const table = element("table", { className: "decision-table" },
    element("thead", {}, element("tr", {},
      head("Row"), ...columns.map(columnHead), head(`Then ${decision} is`, "outcome"), head("Note"), head("Order"))),
    element("tbody", {}, ...rows.map(drawRow)));
  const onclick = () => reshape(addRow, `Row ${rows.length}, ${columns[0] ?? "outcome"}`);
  const add = element("button", { type: "button", className: "button", id: "add-row", onclick }, "Add a row");
  host.replaceChildren(element("div", { className: "scroll" }, table), element("div", { className: "buttons" }, add, ...columnPicker()));
  preview();
}

load();
for (const [part, index, , name = null] of faultyCells) {
  const row = part === "otherwise" ? rows.at(-1) : rows[index];
  faults.set(row, (faults.get(row) ?? new Set()).add(name));
}
draw();
host.addEventListener("input", () => { store(); preview(); });
field.addEventListener("change", () => { load(); draw(); }); // unsaved.js has brought back what was typed
