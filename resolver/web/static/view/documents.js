// Shows documents with their links, under filters.

import { element } from "../dom.js";
import { documentView } from "./text.js";

// `settings` may hold the filters to start with (`hidden`, `least`), a function that hears of their
// changes (`changed`), an `entityAddress`, and a search's `match`.
export function showDocuments(container, docs, settings = {}) {
  const rules = new Map();
  for (const link of docs.flatMap((doc) => doc.links))
    rules.set(link.rule, (rules.get(link.rule) ?? 0) + 1);
  const hidden = new Set(settings.hidden);
  const slider = element("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: settings.least ?? 0,
    input: () => refresh(),
  });
  const least = element("output");
  const isShown = (link) => !hidden.has(link.rule) && link.confidence >= slider.value;
  const views = docs.map((doc) => documentView(doc, isShown, settings));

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
    return element(
      "label",
      {},
      element("input", { type: "checkbox", ...(hidden.has(rule) ? {} : { checked: "" }), change }),
      `${rule} (${rules.get(rule)})`,
    );
  }

  container.replaceChildren(
    element(
      "fieldset",
      { class: "filters", "aria-label": "Filters" },
      element("label", {}, "Confidence from", slider, least),
      ...[...rules.keys()].sort().map(checkbox),
    ),
  );
  for (const view of views) container.append(view.node);
  refresh();
}
