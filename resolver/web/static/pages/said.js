// What documents say of entities, for the pages of an entity and of an identity.

import { link } from "../address.js";
import { element, note, quoted, section, table } from "../dom.js";

export const aliasLine = (aliases) =>
  aliases.length ? [element("p", {}, `Also called: ${aliases.join("; ")}`)] : [];
const STATEMENT_COLUMNS = ["verb", "arguments", "modality", "in its sentence"];

function statementCells(id, statement) {
  const verb = [statement.lemma, statement.state].filter(Boolean).join(" ");
  const roles = statement.arguments.flatMap((a, at) => [
    `${at ? "; " : ""}${a.role}: `,
    link("entity", { id, entity: a.entity }, a.name),
  ]);
  return [
    [statement.negated ? element("strong", {}, "not ") : "", verb],
    roles,
    statement.modality,
    quoted(statement.sentence),
  ];
}

// `entities` are pairs of a document's id and what the server says of one of its entities.
export function whatIsSaid(entities, withDocuments) {
  const first = (id) => (withDocuments ? [link("document", { id }, id)] : []);
  const heading = withDocuments ? ["document"] : [];
  const said = entities.flatMap(([id, e]) =>
    e.statements.map((s) => [...first(id), ...statementCells(id, s)]),
  );
  const ofParts = entities.flatMap(([id, e]) =>
    e.parts.flatMap((part) =>
      part.statements.map((s) => [
        ...first(id),
        link("entity", { id, entity: part.entity }, part.name),
        ...statementCells(id, s),
      ]),
    ),
  );
  const denied = entities.flatMap(([id, e]) =>
    [
      ...e.mentions.filter((m) => m.negated),
      ...e.statements.filter((s) => s.negated).map((s) => s.sentence),
    ].map((m) => [...first(id), quoted(m)]),
  );
  return [
    element("h3", {}, "What is said of it"),
    said.length
      ? table([...heading, ...STATEMENT_COLUMNS], said)
      : note("No statements. They are found only with --statements."),
    ...section("What is said of its parts", [...heading, "part", ...STATEMENT_COLUMNS], ofParts),
    ...section("What is denied", [...heading, "in its sentence"], denied),
  ];
}
