// Builds elements. All text goes in through text nodes, never as mark-up.

const SVG = "http://www.w3.org/2000/svg";

// An attribute whose value is a function listens to the event of its name.
export function element(tag, attributes = {}, ...children) {
  const isSvg = ["svg", "g", "path"].includes(tag);
  const node = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children) node.append(child);
  return node;
}

export const byId = (id) => document.getElementById(id);
export const note = (...content) => element("p", { class: "note" }, ...content);
export const warning = (...content) => element("p", { class: "warning" }, ...content);
export const row = (...content) => element("div", { class: "row" }, ...content);
export const button = (label, click, attributes = {}) =>
  element("button", { type: "button", click, ...attributes }, label);
export const quoted = (match) => [match.before, element("mark", {}, match.text), match.after];
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

export function options(select, labels) {
  select.replaceChildren(...labels.map((label) => element("option", {}, label)));
}

export function table(columns, rows) {
  const line = (tag, cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, ...[cell].flat())));
  const head = element("thead", {}, line("th", columns));
  const body = element("tbody", {}, ...rows.map((cells) => line("td", cells)));
  return element("div", { class: "scroll", tabindex: 0 }, element("table", {}, head, body));
}

export function section(title, columns, rows) {
  return [element("h3", {}, title), rows.length ? table(columns, rows) : note("None.")];
}
