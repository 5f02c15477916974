// The pages of an entity, of an identity, and of the list of identities.
"use strict";

const ENTITIES_A_PAGE = 20;
const section = (title, columns, rows) => [element("h3", {}, title), rows.length ? table(columns, rows) : note("None.")];
const quoted = (m) => [m.before, element("mark", {}, m.text), m.after];
const aliasLine = (aliases) => (aliases.length ? [element("p", {}, `Also called: ${aliases.join("; ")}`)] : []);
const STATEMENT_COLUMNS = ["verb", "arguments", "modality", "in its sentence"];

function statementCells(id, statement) {
  const verb = [statement.lemma, statement.state].filter(Boolean).join(" ");
  const roles = statement.arguments.flatMap((a, at) => [`${at ? "; " : ""}${a.role}: `, link("entity", { id, entity: a.entity }, a.name)]);
  return [[statement.negated ? element("strong", {}, "not ") : "", verb], roles, statement.modality, quoted(statement.sentence)];
}

// `entities` are pairs of a document's id and what the server says of one of its entities.
function whatIsSaid(entities, withDocuments) {
  const first = (id) => (withDocuments ? [link("document", { id }, id)] : []);
  const heading = withDocuments ? ["document"] : [];
  const said = entities.flatMap(([id, e]) => e.statements.map((s) => [...first(id), ...statementCells(id, s)]));
  const ofParts = entities.flatMap(([id, e]) => e.parts.flatMap((part) =>
    part.statements.map((s) => [...first(id), link("entity", { id, entity: part.entity }, part.name), ...statementCells(id, s)])));
  const denied = entities.flatMap(([id, e]) => [...e.mentions.filter((m) => m.negated), ...e.statements.filter((s) => s.negated).map((s) => s.sentence)]
    .map((m) => [...first(id), quoted(m)]));
  return [element("h3", {}, "What is said of it"),
    said.length ? table([...heading, ...STATEMENT_COLUMNS], said) : note("No statements. They are found only with --statements."),
    ...section("What is said of its parts", [...heading, "part", ...STATEMENT_COLUMNS], ofParts),
    ...section("What is denied", [...heading, "in its sentence"], denied)];
}

pages.entity = (values) => fill("entity", async () => {
  const id = values.get("id") ?? "";
  const about = await call(`entity?${new URLSearchParams({ id, entity: values.get("entity") ?? "" })}`);
  const tied = (title, ties) => section(title, ["entity", "preposition", "confidence", "status"],
    ties.map((tie) => [link("entity", { id, entity: tie.entity }, tie.name), tie.preposition ?? "", String(tie.confidence), tie.status]));
  return [element("h2", {}, about.name, element("small", {}, ` ${about.type}, in `, link("document", { id }, id))),
    ...aliasLine(about.aliases),
    ...(about.identity ? [element("p", {}, "In all documents: ", link("identity", { id: about.identity.id }, about.identity.name))] : []),
    ...about.concepts.map((concept) => element("p", {}, "In your knowledge: ", link("concept", { id: concept.id }, concept.label))),
    ...section("Mentions", ["in its sentence"], about.mentions.map((m) => [quoted(m)])),
    ...whatIsSaid([[id, about]], false),
    ...tied("What hangs on it", about.hanging_on), ...tied("What it belongs to", about.belongs_to),
    ...section(`Other documents with this name (${about.same_name_total})`, ["document", "as", "mentions"],
      about.same_name.map((e) => [link("document", { id: e.document }, e.document), link("entity", { id: e.document, entity: e.id }, e.name), String(e.mentions)])),
    note("The same name need not be the same thing.")];
});

pages.identities = (values) => fill("identities", async () => {
  const search = values.get("search") ?? "";
  form("identities").search.value = search;
  if (values.has("unify")) {
    history.replaceState(null, "", address("identities", { search }));
    await call("unify", {});
  }
  const { identities } = await call(`identities?${new URLSearchParams({ search })}`);
  if (!identities.length) return [note(search.trim() ? "No identity has this name." : "There are no identities yet. Store documents, and then unify.")];
  return [table(["name", "type", "documents", "also called", "id"],
    identities.map((i) => [link("identity", { id: i.id }, i.name), i.type, String(i.documents), i.aliases.join("; "), i.id]))];
});
actions.identities = (fields) => go(address("identities", { search: fields.search.value.trim() }));
form("identities").unify.addEventListener("click", () => go(address("identities", { search: form("identities").search.value.trim(), unify: "" })));

pages.identity = (values) => fill("identity", async () => {
  const id = values.get("id") ?? "";
  const offset = Math.max(Math.floor(Number(values.get("offset"))) || 0, 0);
  const about = await call(`identity?${new URLSearchParams({ id, offset })}`);
  const by = element("input", { name: "by", maxlength: 100, value: localStorage.annotator ?? "" });
  const other = element("input", { name: "other", placeholder: "its id, from the list" });
  // Afterwards this identity may have another id, so the list of those with its name is shown.
  async function decide(body) {
    try {
      await call("identity", { by: by.value, ...body });
      localStorage.annotator = by.value;
      go(address("identities", { search: about.name }));
    } catch (error) {
      complain(error.message);
    }
  }
  const button = (label, body) => element("button", { type: "button", click: () => decide(body()) }, label);
  const step = (label, to) => (to >= 0 && to < about.total ? link("identity", { id, offset: to }, label) : "");
  return [element("h2", {}, about.name, element("small", {}, ` ${about.type}, ${about.id}`)), ...aliasLine(about.aliases),
    ...section(`Its entities (${about.total})`, ["document", "as", "confidence", "why", "first mention", ""], about.entities.map((e) => [
      link("document", { id: e.document }, e.document), link("entity", { id: e.document, entity: e.entity }, e.name), String(e.confidence), e.evidence,
      quoted(e.mentions[0]), about.total > 1 ? button("Split off", () => ({ verdict: "split", one: `${e.document}#${e.entity}` })) : ""])),
    element("div", { class: "row" }, step("Previous", offset - ENTITIES_A_PAGE), step("Next", offset + ENTITIES_A_PAGE),
      element("label", {}, "Your name ", by), element("label", {}, "The same as ", other),
      button("Merge", () => ({ verdict: "merge", one: id, other: other.value.trim() }))),
    ...whatIsSaid(about.entities.map((e) => [e.document, e]), true)];
});
