// The controls inside a grid's cells. Each writes what is typed or picked into its row.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The choices, and any stored value that is none of them, so that it shows and can be taken out. */
function withStrays(choices, values) {
  const strays = values.filter((value) => value && !choices.some(([choice]) => choice === value));
  return [...choices, ...strays.map((value) => [value, `${value} (unknown)`])];
}

function select(choices, value, ariaLabel, set) {
  const options = withStrays(choices, [value]).map(([choice, label]) => new Option(label, choice, false, choice === value));
  return element("select", { ariaLabel, oninput: ({ target }) => set(target.value) }, ...options);
}

function input(value, ariaLabel, set, properties) {
  return element("input", { value, ariaLabel, oninput: ({ target }) => set(target.value), ...properties });
}

function ticks(choices, values, ariaLabel, set) {
  const summary = element("summary", {});
  const boxes = withStrays(choices, values).map(([value]) =>
    element("input", { type: "checkbox", value, checked: values.includes(value) }));
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const sumUp = () => { summary.textContent = ticked().join(" or ") || "any"; };
  sumUp();
  const oninput = () => { set(ticked()); sumUp(); };
  const labels = boxes.map((box) => element("label", {}, box, ` ${box.value}`));
  return element("details", { ariaLabel, oninput }, summary, ...labels);
}

export function conditionCell(row, name, variable, label) {
  const set = (test) => { row.when[name] = test; };
  const values = [row.when[name] || []].flat();
  if (variable?.type === "noul" && values.length < 2) {
    return select([["", "any"], ...variable.choices], values[0] ?? "", label, set);
  }
  if (variable?.choices.length) return ticks(variable.choices, values, label, set);
  const reading = element("small", { className: "reading" });
  reading.dataset.column = name;
  return element("div", { className: "typed" }, input(values.join(", "), label, set, { placeholder: "any" }), reading);
}

export function outcomeCell(row, decision, variables, title) {
  const setOutcome = (text) => { row.then = text; };
  if (decision.choices.length) return [select([["", ""], ...decision.choices], row.then, `${title}, outcome`, setOutcome)];

  const isDate = decision.type === "date";
  const fixed = input(row.then, `${title}, outcome`, setOutcome, isDate ? { type: "date" } : { inputMode: "decimal" });
  const days = element("span", { className: "days" },
    "+", input(row.days, `${title}, days to add`, (text) => { row.days = text; }, { placeholder: "0" }), "days");
  const showSource = (name) => {
    row.input = name;
    fixed.hidden = Boolean(name);
    days.hidden = !(name && isDate);
  };
  showSource(row.input);
  const inputs = variables.filter(({ role, type }) => role === "input" && type === decision.type);
  const sources = [["", `a fixed ${decision.type}`], ...inputs.map(({ name }) => [name, name])];
  return [select(sources, row.input, `${title}, source`, showSource), fixed, days];
}
