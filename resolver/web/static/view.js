// Shows documents with their links. All text goes in through text nodes, never as mark-up.
"use strict";

function element(tag, attributes = {}, ...children) {
  const isSvg = ["svg", "g", "path"].includes(tag);
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children) node.append(child);
  return node;
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// Cuts the text wherever a span or a head starts or ends, so that spans may nest and overlap.
function pieces(doc) {
  const characters = Array.from(doc.text); // offsets count code points
  const cuts = new Set([0, characters.length]);
  for (const span of doc.links.flatMap((link) => [link.anaphor, link.antecedent])) {
    for (const offset of [span.start, span.end, span.head_start, span.head_end]) cuts.add(offset);
  }
  const edges = [...cuts].sort((a, b) => a - b);
  const index = new Map(edges.map((offset, at) => [offset, at]));
  const parts = edges.slice(1).map((end, at) => ({
    node: element("span", {}, characters.slice(edges[at], end).join("")),
    anaphor: [],
    antecedent: [],
  }));
  const heads = new Map();
  for (const link of doc.links) {
    heads.set(link, {});
    for (const role of ["anaphor", "antecedent"]) {
      const span = link[role];
      for (let at = index.get(span.start); at < index.get(span.end); at++) parts[at][role].push(link);
      heads.get(link)[role] = parts[index.get(span.head_start)].node;
    }
  }
  return { parts, heads };
}

function arc(from, to, origin) {
  const [x1, y1] = [from.left + from.width / 2 - origin.left, from.top - origin.top];
  const sameLine = Math.abs(from.top - to.top) < 8;
  const x2 = to.left + to.width / 2 - origin.left;
  // To an earlier line, the arc arrives from below, so it crosses as little text as it can.
  const below = !sameLine && to.top < from.top;
  const y2 = (below ? to.bottom + 3 : to.top) - origin.top;
  const rise = sameLine ? Math.min(12 + Math.abs(x1 - x2) / 12, 26) : Math.min(Math.abs(y1 - y2) / 2 + 6, 40);
  const side = below ? 1 : -1;
  return element("g", {},
    element("path", { class: "arc", d: `M${x1},${y1} C${x1},${y1 - rise} ${x2},${y2 + side * rise} ${x2},${y2 + side * 3}` }),
    element("path", { class: "tip", d: `M${x2},${y2} l-4,${side * 7} h8 z` }));
}

function details(link, names, entityAddress) {
  const short = (text) => (text.length > 160 ? `${text.slice(0, 159)}…` : text);
  // A pronoun says little by itself, so its entity's name stands beside it.
  const name = names.get(link.antecedent.entity);
  const isNamed = !name || link.antecedent.text.toLowerCase().includes(name.toLowerCase());
  const linked = (span, text) => (entityAddress && span.entity ? element("a", { href: entityAddress(span.entity) }, text) : text);
  const rows = [["anaphor", linked(link.anaphor, short(link.anaphor.text))], ...(link.preposition ? [["preposition", link.preposition]] : []),
    ["antecedent", linked(link.antecedent, short(link.antecedent.text) + (isNamed ? "" : ` (${name})`))],
    ["status", link.status], ["rule", link.rule], ["relation", link.relation], ["confidence", link.confidence], ...Object.entries(link.evidence)];
  return element("dl", {}, ...rows.flatMap(([name, value]) => [
    element("dt", {}, name.replaceAll("_", " ")),
    element("dd", {}, typeof value === "string" || value instanceof Node ? value : JSON.stringify(value))]));
}

function documentView(doc, isShown, entityAddress) {
  const { parts, heads } = pieces(doc);
  const text = element("div", { class: "text", lang: doc.language });
  const arcs = element("svg", { class: "arcs", "aria-hidden": "true" });
  const evidence = element("aside", { class: "evidence", "aria-live": "polite" });
  const count = element("small");
  const names = new Map(doc.entities.map((entity) => [entity.id, entity.name]));
  let chosen = [];

  function draw() {
    const origin = text.getBoundingClientRect();
    const drawn = doc.links.filter(isShown).map((link) => {
      const [from, to] = ["anaphor", "antecedent"].map((role) => heads.get(link)[role].getClientRects()[0]);
      const shape = from && to ? arc(from, to, origin) : element("g");
      shape.classList.toggle("chosen", chosen.includes(link));
      return shape;
    });
    arcs.replaceChildren();
    for (const shape of drawn) arcs.append(shape);
  }

  function refresh() {
    chosen = chosen.filter(isShown);
    for (const part of parts) {
      const antecedents = new Set(part.antecedent.filter(isShown).map((link) => `${link.antecedent.start}-${link.antecedent.end}`));
      part.node.classList.toggle("anaphor", part.anaphor.some(isShown));
      part.node.classList.toggle("inner", part.anaphor.filter(isShown).length > 1);
      part.node.classList.toggle("antecedent", antecedents.size > 0);
      part.node.classList.toggle("nested", antecedents.size > 1);
      part.node.classList.toggle("chosen", [...part.anaphor, ...part.antecedent].some((link) => chosen.includes(link)));
    }
    for (const link of doc.links) heads.get(link).anaphor.tabIndex = -1;
    const shown = doc.links.filter(isShown);
    for (const link of shown) heads.get(link).anaphor.tabIndex = 0;
    const total = plural(doc.links.length, "link");
    count.textContent = ` ${doc.language}, ${shown.length < doc.links.length ? `${shown.length} of ${total}` : total}`;
    evidence.replaceChildren(...(chosen.length ? chosen.map((link) => details(link, names, entityAddress)) : [element("p", { class: "note" },
      "An arrow leads from an ", element("span", { class: "anaphor" }, "anaphor"), " to its ",
      element("span", { class: "antecedent" }, "antecedent"), ". Click one, or use Tab, for the evidence.")]));
    draw();
  }

  function choose(links) {
    chosen = links;
    refresh();
    // On a narrow screen the panel lies over the text, and must not hide what it describes.
    const [phrase, panel] = [links.length && heads.get(links[0]).anaphor, evidence.getBoundingClientRect()];
    if (phrase !== document.activeElement || panel.left >= text.getBoundingClientRect().right) return;
    const below = phrase.getBoundingClientRect().bottom + 24 - (innerHeight - panel.height);
    if (below > 0) scrollBy(0, below);
  }

  const length = (link) => link.anaphor.end - link.anaphor.start;
  for (const part of parts) {
    text.append(part.node);
    part.node.addEventListener("click", () => {
      const innermost = part.anaphor.filter(isShown).sort((a, b) => length(a) - length(b)).slice(0, 1);
      choose(innermost.length ? innermost : part.antecedent);
    });
  }
  for (const link of doc.links) {
    const node = heads.get(link).anaphor;
    node.setAttribute("role", "button");
    node.setAttribute("aria-label", `${link.anaphor.text}, linked to ${link.antecedent.text}`);
    node.addEventListener("focus", () => choose(doc.links.filter((other) => heads.get(other).anaphor === node)));
  }
  text.addEventListener("keydown", (event) => event.key === "Escape" && choose([]));
  new ResizeObserver(draw).observe(text);
  const node = element("article", {}, element("h2", {}, doc.id, count),
    element("div", { class: "reader" }, element("div", { class: "sheet" }, text, arcs), evidence));
  return { node, refresh };
}

// `settings` may hold the filters to start with, and a function that hears of changes.
function showDocuments(container, docs, settings = {}) {
  const rules = new Map();
  for (const link of docs.flatMap((doc) => doc.links)) rules.set(link.rule, (rules.get(link.rule) ?? 0) + 1);
  const hidden = new Set(settings.hidden);
  const slider = element("input", { type: "range", min: 0, max: 1, step: 0.01, value: settings.least ?? 0, input: () => refresh() });
  const least = element("output");
  const isShown = (link) => !hidden.has(link.rule) && link.confidence >= slider.value;
  const views = docs.map((doc) => documentView(doc, isShown, settings.entityAddress));

  function refresh() {
    least.textContent = Number(slider.value).toFixed(2);
    for (const view of views) view.refresh();
    settings.changed?.(hidden, Number(slider.value), isShown);
  }

  function checkbox(rule) {
    const change = (event) => {
      hidden[event.target.checked ? "delete" : "add"](rule);
      refresh();
    };
    return element("label", {}, element("input", { type: "checkbox", ...(hidden.has(rule) ? {} : { checked: "" }), change }), `${rule} (${rules.get(rule)})`);
  }

  container.replaceChildren(element("fieldset", { class: "filters", "aria-label": "Filters" },
    element("label", {}, "Confidence from", slider, least), ...[...rules.keys()].sort().map(checkbox)));
  for (const view of views) container.append(view.node);
  refresh();
}
