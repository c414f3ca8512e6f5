// Makes the grid behave as a spreadsheet does: keys move between cells, and a pasted block fills many.

import { readBlock } from "./block.js";

const grid = document.querySelector("#grid");
const rows = [...(grid?.querySelectorAll("[data-question]") ?? [])].map((row) => [...row.querySelectorAll("textarea, select")]);
const places = new Map(rows.flatMap((cells, row) => cells.map((cell, column) => [cell, [row, column]])));
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const plain = (text) => text.replace(/\r\n?/g, "\n").trim();
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
let beforePaste = new Map();

function show(cells) {
  const type = cells.find((cell) => cell.name.endsWith("-type")).value;
  for (const cell of cells) {
    const isEdited = plain(cell.value) !== plain(cell.nextElementSibling.value);
    cell.classList.toggle("edited", isEdited);
    cell.parentElement.classList.toggle("unused", !cell.parentElement.dataset.types.split(" ").includes(type));
  }
}

function count() {
  const edited = grid.querySelectorAll(".edited").length;
  grid.querySelector("output").value = edited ? `${counted(edited, "cell")} edited` : "";
}

/** Inside a text the arrows move the caret. They leave from its ends, or when all of it is selected. */
function staysInside(cell, key) {
  if (key === "Enter" || cell instanceof HTMLSelectElement) return false;
  const atStart = cell.selectionStart === 0;
  const atEnd = cell.selectionEnd === cell.value.length;
  return ["ArrowUp", "ArrowLeft"].includes(key) ? !atStart : !atEnd;
}

function move(event) {
  const { target: cell, key } = event;
  if (!places.has(cell) || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (key === "F2") cell.setSelectionRange?.(cell.value.length, cell.value.length);
  if (!STEPS[key] || staysInside(cell, key)) return;
  event.preventDefault();
  const [row, column] = places.get(cell);
  const next = rows[row + STEPS[key][0]]?.[column + STEPS[key][1]];
  next?.focus();
  next?.select?.();
}

/** What a cell would hold for a pasted text. A list takes one of its values or labels, in any spelling. */
function valueFor(cell, text) {
  if (!(cell instanceof HTMLSelectElement)) return text;
  const bare = (words) => words.toLowerCase().replace(/[\s_-]/g, "");
  return [...cell.options].find((option) => [option.value, option.label].map(bare).includes(bare(text)))?.value;
}

function fill(values) {
  for (const [cell, value] of values) cell.value = value;
  rows.forEach(show);
  grid.dispatchEvent(new Event("input", { bubbles: true }));
}

function report(text, canUndo) {
  grid.querySelector("#pasted").textContent = text;
  grid.querySelector("#undo-paste").hidden = !canUndo;
}

function paste(event) {
  const start = document.activeElement;
  const text = event.clipboardData.getData("text/plain");
  if (!places.has(start) || !text || (start instanceof HTMLTextAreaElement && !/[\t\r\n]/.test(text))) return;
  event.preventDefault();
  const [top, left] = places.get(start);
  const values = new Map();
  const unknown = new Set();
  let outside = 0;
  readBlock(text).forEach((texts, row) => texts.forEach((words, column) => {
    const cell = rows[top + row]?.[left + column];
    if (!cell) outside += Boolean(words);
    else if (valueFor(cell, words) === undefined) unknown.add(`“${words}” is no ${cell.parentElement.dataset.label.toLowerCase()}`);
    else values.set(cell, valueFor(cell, words));
  }));
  beforePaste = new Map([...values.keys()].map((cell) => [cell, cell.value]));
  fill(values);
  const leftOut = [...[...unknown].slice(0, 3), outside && `${counted(outside, "cell")} fell outside this page`].filter(Boolean);
  report(`Pasted ${counted(values.size, "cell")}.${leftOut.length ? ` Left out: ${leftOut.join("; ")}.` : ""}`, values.size);
  grid.querySelector("#pasted").classList.toggle("left-out", leftOut.length > 0);
}

if (grid) {
  grid.addEventListener("input", ({ target }) => {
    const row = places.get(target) ?? places.get(target.previousElementSibling);
    if (row) show(rows[row[0]]);
    count();
  });
  grid.addEventListener("keydown", move);
  document.addEventListener("paste", paste);
  grid.querySelector("#undo-paste").addEventListener("click", () => {
    fill(beforePaste);
    report("", false);
  });
  grid.querySelector(".errorlist, .option-identity")?.scrollIntoView({ block: "center" });
  rows.forEach(show);
  count();
}
