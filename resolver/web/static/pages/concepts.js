// The pages of the user's own concepts.

import { go, link } from "../address.js";
import { element, note, section, table } from "../dom.js";
import { fill, form } from "../results.js";
import { get } from "../server.js";
import { aliasLine } from "./said.js";

async function list(values) {
  const search = values.get("search") ?? "";
  form("concepts").search.value = search;
  const { concepts } = await get("concepts", { search });
  if (!concepts.length)
    return [
      note(
        search.trim()
          ? "No concept has this label."
          : "No concepts are loaded. `kg load FILE` loads a parts list or an ontology.",
      ),
    ];
  return [
    table(
      ["concept", "source", "documents"],
      concepts.map((c) => [link("concept", { id: c.id }, c.label), c.source, String(c.documents)]),
    ),
  ];
}

async function page(values) {
  const about = await get("concept", { id: values.get("id") ?? "" });
  const related = (title, concepts) =>
    section(
      title,
      ["concept", "documents"],
      concepts.map((c) => [link("concept", { id: c.id }, c.label), String(c.documents)]),
    );
  return [
    element("h2", {}, about.label, element("small", {}, ` from ${about.source}`)),
    note(about.iri),
    ...aliasLine(about.aliases),
    ...section(
      "Documents that mention it",
      ["document", "as", "mentions"],
      about.entities.map((e) => [
        link("document", { id: e.document }, e.document),
        link("entity", { id: e.document, entity: e.id }, e.name),
        String(e.mentions),
      ]),
    ),
    ...related("Its parts", about.parts),
    ...related("It is part of", about.wholes),
    ...related("Its kinds", about.kinds),
    ...related("It is a kind of", about.kind_of),
  ];
}

export const concepts = {
  show: (values) => fill("concepts", () => list(values)),
  submit: (fields) => go("concepts", { search: fields.search.value.trim() }),
};
export const concept = { show: (values) => fill("concept", () => page(values)) };
