// A table's top box ticks all its rows, and an output counts what is ticked.

const ticksIn = (parent) => [...parent.querySelectorAll("tbody input[type=checkbox]")];

function show() {
  for (const all of document.querySelectorAll("[data-all]")) {
    const ticks = ticksIn(all.closest("table"));
    all.checked = ticks.every((tick) => tick.checked);
    all.indeterminate = !all.checked && ticks.some((tick) => tick.checked);
  }
  for (const output of document.querySelectorAll("[data-ticks]")) {
    output.value = `${ticksIn(output.form).filter((tick) => tick.checked).length} ticked`;
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) for (const tick of ticksIn(target.closest("table"))) tick.checked = target.checked;
  show();
});
addEventListener("pageshow", show);
show();
