// DOM builders shared by the form and the progress chart. Strings are always inserted as text.

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Return an object with an empty `<div class="hml-NAME">` under each word of `names`. */
export function createSections(names) {
  const createSection = (name) => [name, createElement("div", { className: `hml-${name}` })];
  return Object.fromEntries(names.split(" ").map(createSection));
}

/** Convert a string, `{code}` or `{text, notebook, heading}`. The host supplies `createLink`. */
export function createInline(item, createLink) {
  if (typeof item === "string") return item;
  return item.code ? createElement("code", {}, item.code) : createLink(item);
}

export function createTable({ caption, header, rows }, createLink) {
  const createCell = (tag) => (cell) => createElement(tag, {}, createInline(cell, createLink));
  const createRow = (tag, cells) => createElement("tr", {}, ...cells.map(createCell(tag)));
  const table = createElement(
    "table",
    {},
    createElement("caption", {}, caption),
    createElement("thead", {}, createRow("th", header)),
    createElement("tbody", {}, ...rows.map((row) => createRow("td", row))),
  );
  return createElement("div", { className: "hml-table" }, table);
}

/** Return `update(value)`, which calls `render(value)` only if the value has changed. */
export function renderOnChange(render) {
  let previousJson;
  return (value) => {
    const json = JSON.stringify(value);
    if (json !== previousJson) render(value);
    previousJson = json;
  };
}
