// The pages of the user's own concepts.
"use strict";

pages.concepts = (values) => fill("concepts", async () => {
  const search = values.get("search") ?? "";
  form("concepts").search.value = search;
  const { concepts } = await call(`concepts?${new URLSearchParams({ search })}`);
  if (!concepts.length) return [note(search.trim() ? "No concept has this label." : "No concepts are loaded. `kg load FILE` loads a parts list or an ontology.")];
  return [table(["concept", "source", "documents"], concepts.map((c) => [link("concept", { id: c.id }, c.label), c.source, String(c.documents)]))];
});
actions.concepts = (fields) => go(address("concepts", { search: fields.search.value.trim() }));

pages.concept = (values) => fill("concept", async () => {
  const about = await call(`concept?${new URLSearchParams({ id: values.get("id") ?? "" })}`);
  const related = (title, concepts) => section(title, ["concept", "documents"], concepts.map((c) => [link("concept", { id: c.id }, c.label), String(c.documents)]));
  return [element("h2", {}, about.label, element("small", {}, ` from ${about.source}`)), note(about.iri), ...aliasLine(about.aliases),
    ...section("Documents that mention it", ["document", "as", "mentions"],
      about.entities.map((e) => [link("document", { id: e.document }, e.document), link("entity", { id: e.document, entity: e.id }, e.name), String(e.mentions)])),
    ...related("Its parts", about.parts), ...related("It is part of", about.wholes),
    ...related("Its kinds", about.kinds), ...related("It is a kind of", about.kind_of)];
});
