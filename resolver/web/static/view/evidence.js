// What the panel beside the text says of the chosen links.

import { element, note, shortened } from "../dom.js";

function details(link, names, entityAddress) {
  const short = (text) => shortened(text, 160);
  // A pronoun says little by itself, so its entity's name stands beside it.
  const name = names.get(link.antecedent.entity);
  const isNamed = !name || link.antecedent.text.toLowerCase().includes(name.toLowerCase());
  const linked = (span, text) =>
    entityAddress && span.entity ? element("a", { href: entityAddress(span.entity) }, text) : text;
  const rows = [
    ["anaphor", linked(link.anaphor, short(link.anaphor.text))],
    ...(link.preposition ? [["preposition", link.preposition]] : []),
    [
      "antecedent",
      linked(link.antecedent, short(link.antecedent.text) + (isNamed ? "" : ` (${name})`)),
    ],
    ["status", link.status],
    ["rule", link.rule],
    ["relation", link.relation],
    ["confidence", link.confidence],
    ...Object.entries(link.evidence),
  ];
  return element(
    "dl",
    {},
    ...rows.flatMap(([name, value]) => [
      element("dt", {}, name.replaceAll("_", " ")),
      element(
        "dd",
        {},
        typeof value === "string" || value instanceof Node ? value : JSON.stringify(value),
      ),
    ]),
  );
}

export function evidenceFor(links, doc, entityAddress) {
  const names = new Map(doc.entities.map((entity) => [entity.id, entity.name]));
  if (links.length) return links.map((link) => details(link, names, entityAddress));
  const sample = (role) => element("span", { class: role }, role);
  return [
    note(
      "An arrow leads from an ",
      sample("anaphor"),
      " to its ",
      sample("antecedent"),
      ". Click one, or use Tab, for the evidence. Enter goes into this panel, and Escape back.",
    ),
  ];
}
