// Keeps what was typed into a form in the browser, with the stamps that it was typed against.

const NOT_TYPED = ["csrfmiddlewaretoken", "_page"];
const EDITED = "§edited";  // the names whose values differ from those that the page came with

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function valueOf(field) {
  if (field.type === "select-multiple") return [...field.selectedOptions].map((option) => option.value);
  return isTick(field) ? field.checked : field.value;
}

function fill(field, value) {
  if (field.type === "select-multiple") for (const option of field.options) option.selected = value.includes(option.value);
  else field[isTick(field) ? "checked" : "value"] = value;
  if ("djangoJsonform" in field.dataset) {
    window.reactJsonForm.getFormInstance(`${field.id}_jsonform`).update({ data: JSON.parse(value) });
  }
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Takes some fields out of a stored draft. Others may be there: a grid's pages share one address. */
export function forget(key, names) {
  const { [EDITED]: edited = [], ...values } = JSON.parse(localStorage.getItem(key) ?? "{}");
  for (const name of names) delete values[name];
  const left = edited.filter((name) => name in values);
  if (left.length) localStorage.setItem(key, JSON.stringify({ ...values, [EDITED]: left }));
  else localStorage.removeItem(key);
}

export class Draft {
  constructor(form) {
    this.form = form;
    // No query string: one form is reached under several.
    const { pathname } = new URL(form.getAttribute("action") ?? "", location.href);
    this.key = `closer-unsaved:${form.dataset.unsaved}:${pathname}`;
    // A form that is mostly a preview names the fields that are typed. They start out empty.
    this.only = form.dataset.typedFields?.split(" ");
    this.opened = this.values();
  }

  /** By name. Ticks that share one are told apart by their values, and other fields by their order. */
  fields() {
    const found = new Map();
    for (const field of this.form.elements) {
      if (!field.name || field.name.startsWith("rjf§") || NOT_TYPED.includes(field.name)) continue;
      if (["file", "password", "submit", "button"].includes(field.type)) continue;
      if (this.only && !this.only.includes(field.name)) continue;
      let name = isTick(field) ? `${field.name}=${field.value}` : field.name;
      while (found.has(name)) name += "'";
      found.set(name, field);
    }
    return found;
  }

  values() {
    return Object.fromEntries([...this.fields()].map(([name, field]) => [name, valueOf(field)]));
  }

  names() {
    return Object.keys({ ...this.opened, ...this.values() });
  }

  edited() {
    const values = this.values();
    if (this.only) return this.names().filter((name) => values[name]);
    return this.names().filter((name) => "refused" in this.form.dataset || !same(values[name], this.opened[name]));
  }

  stored() {
    return JSON.parse(localStorage.getItem(this.key) ?? "{}");
  }

  /** The stored values, if they hold an edit that this form lacks. */
  kept() {
    const stored = this.stored();
    const isNews = (name) => name in this.opened && name in stored && !same(stored[name], this.opened[name]);
    return (stored[EDITED] ?? Object.keys(stored)).some(isNews) ? stored : null;
  }

  forget() {
    forget(this.key, this.names());
  }

  remember() {
    this.forget();
    const [stored, edited] = [this.stored(), this.edited()];
    if (!edited.length) return;
    try {
      localStorage.setItem(this.key, JSON.stringify({ ...stored, ...this.values(), [EDITED]: [...stored[EDITED] ?? [], ...edited] }));
    } catch {
      // More than the browser will store. The form must still be sent, and leaving it still warns.
    }
  }

  /** The old stamps come back too, so that a save still notices what others did meanwhile. */
  restore(values) {
    this.isRestoring = true;
    for (const [name, field] of this.fields()) {
      if (name in values && !same(valueOf(field), values[name])) fill(field, values[name]);
    }
    this.isRestoring = false;
    this.remember();
  }
}
