// The page of one document's entity.

import { link } from "../address.js";
import { element, note, quoted, section } from "../dom.js";
import { fill } from "../results.js";
import { get } from "../server.js";
import { aliasLine, whatIsSaid } from "./said.js";

async function page(values) {
  const id = values.get("id") ?? "";
  const about = await get("entity", { id, entity: values.get("entity") ?? "" });
  const tied = (title, ties) =>
    section(
      title,
      ["entity", "preposition", "confidence", "status"],
      ties.map((tie) => [
        link("entity", { id, entity: tie.entity }, tie.name),
        tie.preposition ?? "",
        String(tie.confidence),
        tie.status,
      ]),
    );
  return [
    element(
      "h2",
      {},
      about.name,
      element("small", {}, ` ${about.type}, in `, link("document", { id }, id)),
    ),
    ...aliasLine(about.aliases),
    ...(about.identity
      ? [
          element(
            "p",
            {},
            "In all documents: ",
            link("identity", { id: about.identity.id }, about.identity.name),
          ),
        ]
      : []),
    ...about.concepts.map((concept) =>
      element("p", {}, "In your knowledge: ", link("concept", { id: concept.id }, concept.label)),
    ),
    ...section(
      "Mentions",
      ["in its sentence"],
      about.mentions.map((m) => [quoted(m)]),
    ),
    ...whatIsSaid([[id, about]], false),
    ...tied("What hangs on it", about.hanging_on),
    ...tied("What it belongs to", about.belongs_to),
    ...section(
      `Other documents with this name (${about.same_name_total})`,
      ["document", "as", "mentions"],
      about.same_name.map((e) => [
        link("document", { id: e.document }, e.document),
        link("entity", { id: e.document, entity: e.id }, e.name),
        String(e.mentions),
      ]),
    ),
    note("The same name need not be the same thing."),
  ];
}

export const entity = { show: (values) => fill("entity", () => page(values)) };
