// One document's text, in which links can be chosen by pointer and keyboard.

import { element, plural } from "../dom.js";
import { drawArcs } from "./arcs.js";
import { evidenceFor } from "./evidence.js";

// Cuts the text wherever a span or a head starts or ends, so that spans may nest and overlap.
function pieces(doc, match) {
  const characters = Array.from(doc.text); // offsets count code points
  const cuts = new Set([0, characters.length, ...(match ? [match.start, match.end] : [])]);
  for (const span of doc.links.flatMap((link) => [link.anaphor, link.antecedent])) {
    for (const offset of [span.start, span.end, span.head_start, span.head_end]) cuts.add(offset);
  }
  const edges = [...cuts].sort((a, b) => a - b);
  const index = new Map(edges.map((offset, at) => [offset, at]));
  const parts = edges.slice(1).map((end, at) => ({
    node: element(
      "span",
      match?.start <= edges[at] && end <= match.end ? { class: "match" } : {},
      characters.slice(edges[at], end).join(""),
    ),
    anaphor: [],
    antecedent: [],
  }));
  const heads = new Map();
  for (const link of doc.links) {
    heads.set(link, {});
    for (const role of ["anaphor", "antecedent"]) {
      const span = link[role];
      for (let at = index.get(span.start); at < index.get(span.end); at++)
        parts[at][role].push(link);
      heads.get(link)[role] = parts[index.get(span.head_start)].node;
    }
  }
  return { parts, heads };
}

function colour(part, isShown, chosen) {
  const anaphors = part.anaphor.filter(isShown);
  const antecedents = new Set(
    part.antecedent
      .filter(isShown)
      .map(({ antecedent }) => `${antecedent.start}-${antecedent.end}`),
  );
  part.node.classList.toggle("anaphor", anaphors.length > 0);
  part.node.classList.toggle("inner", anaphors.length > 1);
  part.node.classList.toggle("antecedent", antecedents.size > 0);
  part.node.classList.toggle("nested", antecedents.size > 1);
  part.node.classList.toggle(
    "chosen",
    [...part.anaphor, ...part.antecedent].some((link) => chosen.includes(link)),
  );
}

// On a narrow screen the panel lies over the text, and must not hide what it describes.
function uncover(phrase, text, evidence) {
  const panel = evidence.getBoundingClientRect();
  if (panel.left >= text.getBoundingClientRect().right) return;
  const below = phrase.getBoundingClientRect().bottom + 24 - (innerHeight - panel.height);
  if (below > 0) scrollBy(0, below);
}

// Tab would pass all later phrases on its way to the panel, and each would change what it shows.
function joinByKeys(text, evidence, clear) {
  let phrase = null;
  text.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    if (event.key !== "Enter") return;
    phrase = event.target;
    evidence.focus({ preventScroll: true });
  });
  evidence.addEventListener("keydown", (event) => event.key === "Escape" && phrase?.focus());
}

export function documentView(doc, isShown, { entityAddress, match }) {
  const { parts, heads } = pieces(doc, match);
  const text = element("div", { class: "text", lang: doc.language });
  const arcs = element("svg", { class: "arcs", "aria-hidden": "true" });
  const evidence = element("aside", {
    class: "evidence",
    "aria-live": "polite",
    "aria-label": "Evidence",
    tabindex: 0,
  });
  const count = element("small");
  let chosen = [];
  const draw = () => drawArcs(arcs, text, doc.links.filter(isShown), heads, chosen);

  function refresh() {
    chosen = chosen.filter(isShown);
    for (const part of parts) colour(part, isShown, chosen);
    const shown = doc.links.filter(isShown);
    for (const link of doc.links) heads.get(link).anaphor.tabIndex = -1;
    for (const link of shown) heads.get(link).anaphor.tabIndex = 0;
    const total = plural(doc.links.length, "link");
    count.textContent = ` ${doc.language}, ${shown.length < doc.links.length ? `${shown.length} of ${total}` : total}`;
    evidence.replaceChildren(...evidenceFor(chosen, doc, entityAddress));
    draw();
  }

  function choose(links) {
    chosen = links;
    refresh();
    const phrase = links.length && heads.get(links[0]).anaphor;
    if (phrase === document.activeElement) uncover(phrase, text, evidence);
  }

  const length = (link) => link.anaphor.end - link.anaphor.start;
  for (const part of parts) {
    text.append(part.node);
    part.node.addEventListener("click", () => {
      const innermost = part.anaphor
        .filter(isShown)
        .sort((a, b) => length(a) - length(b))
        .slice(0, 1);
      choose(innermost.length ? innermost : part.antecedent);
    });
  }
  for (const link of doc.links) {
    const node = heads.get(link).anaphor;
    node.setAttribute("role", "button");
    node.setAttribute("aria-label", `${link.anaphor.text}, linked to ${link.antecedent.text}`);
    node.addEventListener("focus", () =>
      choose(doc.links.filter((other) => heads.get(other).anaphor === node)),
    );
  }
  joinByKeys(text, evidence, () => choose([]));
  new ResizeObserver(draw).observe(text);
  const node = element(
    "article",
    {},
    element("h2", {}, doc.id, count),
    element("div", { class: "reader" }, element("div", { class: "sheet" }, text, arcs), evidence),
  );
  return { node, refresh };
}
