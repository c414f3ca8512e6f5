// Shows which cells are edited, and moves through a column by Enter, as a spreadsheet does.

const grid = document.querySelector("#grid");
const cells = [...(grid?.querySelectorAll("textarea, select") ?? [])];
const plain = (text) => text.replace(/\r\n?/g, "\n").trim();

function showEdits() {
  for (const cell of cells) {
    cell.classList.toggle("edited", plain(cell.value) !== plain(grid.elements[`initial-${cell.name}`].value));
  }
  const count = grid.querySelectorAll(".edited").length;
  grid.querySelector("output").value = count ? `${count} ${count === 1 ? "cell" : "cells"} edited` : "";
}

function moveDown(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !cells.includes(event.target)) return;
  event.preventDefault();
  const cell = event.target.closest("td");
  cell.parentElement.nextElementSibling?.cells[cell.cellIndex].querySelector("textarea, select").focus();
}

if (grid) {
  grid.addEventListener("input", showEdits);
  grid.addEventListener("keydown", moveDown);
  grid.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
  showEdits();
}
