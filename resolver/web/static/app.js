// The explorer's plain pages. The address after # says which one shows, so Back and bookmarks work.
"use strict";

const PAGE_SIZE = 20;
const setCypher = numbered(form("cypher").cypher);
const openLemma = (node) => {
  const [language, ...word] = node.id.split(":");
  return node.label === "Lemma" && address("lemma", { language, word: word.join(":") });
};

// The filters of a document's view, kept in the address without adding to the history.
function filtersIn(page, values, changed = () => {}) {
  return {
    hidden: values.getAll("hide"),
    least: Number(values.get("min")) || 0,
    changed(hidden, least, isShown) {
      values.delete("hide");
      for (const rule of hidden) values.append("hide", rule);
      least ? values.set("min", least) : values.delete("min");
      history.replaceState(null, "", address(page, values));
      changed(isShown);
    },
  };
}

pages.documents = (values) => fill("documents", async (then) => {
  const search = values.get("search") ?? "";
  const offset = Math.min(Math.max(Math.floor(Number(values.get("offset"))) || 0, 0), 1e9);
  form("documents").search.value = search;
  const pressed = sessionStorage.paging;
  delete sessionStorage.paging;
  const found = await call(`documents?${new URLSearchParams({ search, offset, limit: PAGE_SIZE })}`);
  if (!found.total) return [note(search.trim() ? "No stored document has all these words." : "No documents are stored yet. Resolve one and give it a name.")];
  if (offset >= found.total) {
    then(() => location.replace(address("documents", { search, offset: Math.floor((found.total - 1) / PAGE_SIZE) * PAGE_SIZE })));
    return [];
  }
  const step = (label, to, is) => (is ? element("a", { href: address("documents", { search, offset: to }), click: () => { sessionStorage.paging = label; } }, label) : "");
  const steps = { Previous: step("Previous", Math.max(offset - PAGE_SIZE, 0), offset > 0), Next: step("Next", offset + PAGE_SIZE, offset + PAGE_SIZE < found.total) };
  if (pressed) then(() => (steps[pressed] || steps.Previous || steps.Next)?.focus?.());
  const rows = found.documents.map((d) => [link("document", { id: d.id }, d.id), d.language, d.system,
    link("review", { id: d.id }, d.done ? "done" : d.decisions ? plural(d.decisions, "decision") : "start"), d.opening]);
  return [table(["id", "language", "system", "review", "text"], rows),
    element("div", { class: "row" }, steps.Previous, `${offset + 1} to ${offset + rows.length} of ${found.total}`, steps.Next)];
});

pages.document = (values) => fill("document", async (then) => {
  const id = values.get("id") ?? "";
  const doc = await call(`document?${new URLSearchParams({ id })}`);
  const [view, drawing] = [element("div"), element("div")];
  const entityAddress = (entity) => address("entity", { id, entity });
  let shown = () => true;
  const redraw = () => graph.open && drawing.replaceChildren(drawGraph(linkGraph(doc, shown), (node) => node.entity && entityAddress(node.entity)));
  const graph = element("details", { toggle: redraw }, element("summary", {}, "The graph of its links"), drawing);
  const entities = element("details", {}, element("summary", {}, `Its entities (${doc.entities.length})`), element("div", { class: "row" },
    ...doc.entities.toSorted((a, b) => b.mentions.length - a.mentions.length).map((e) => link("entity", { id, entity: e.id }, `${e.name} (${e.mentions.length})`))));
  then(() => showDocuments(view, [doc], { entityAddress, ...filtersIn("document", values, (isShown) => { shown = isShown; redraw(); }) }));
  return [element("p", {}, link("review", { id }, "Review these links")), graph, entities, view];
});

pages.lemma = (values) => fill("lemma", async () => {
  const fields = form("lemma");
  for (const name of ["word", "language"]) fields[name].value = values.get(name) ?? fields[name].value;
  const graph = await call(`lemma/graph?${new URLSearchParams(new FormData(fields))}`);
  return [drawGraph(graph, openLemma), note("Its lexicons, its strongest connections with their scores, and what stored documents bridge it to.")];
});

actions.resolve = (fields) => fill("resolve", async (then) => {
  const id = fields.elements.name.value.trim() || null;
  const body = { text: fields.text.value, system: fields.system.value, language: fields.language.value || null, id, store: id !== null };
  const found = await call("resolve", { ...body, replace: false }).catch((error) => {
    if (error.status !== 409) throw error;
    if (confirm(`${error.message}\n\nReplace it?`)) return call("resolve", { ...body, replace: true });
    throw new Error("Nothing was stored. Choose another name to keep both.");
  });
  const view = element("div");
  const values = new URLSearchParams(location.hash.startsWith("#resolve?") ? location.hash.slice("#resolve?".length) : "");
  then(() => byId("page-resolve").hidden ? showDocuments(view, [found]) : showDocuments(view, [found], filtersIn("resolve", values)));
  return [id ? note("Stored. ", link("review", { id }, "Review it")) : "", view];
});

function go(to) {
  if (location.hash === to) route();
  else location.hash = to;
}

actions.documents = (fields) => go(address("documents", { search: fields.search.value.trim() }));
actions.lemma = (fields) => go(address("lemma", new FormData(fields)));
actions.cypher = (fields) => fill("cypher", async () => {
  const found = await call("query", { cypher: fields.cypher.value });
  const shown = fields.shape.value === "graph" ? drawGraph(found.graph, openLemma) : table(found.columns, found.cells);
  return [note(plural(found.rows.length, "row") + (found.truncated ? "; the rest were cut off" : "")), shown];
});

function showWhereTextGoes() {
  const notice = document.getElementById("llm-notice");
  notice.hidden = !(info.llm_host && form("resolve").system.value === "llm");
  notice.textContent = `This system sends your text to ${info.llm_host}.`;
}

async function start() {
  info = await call("info");
  options(form("resolve").system, info.systems);
  form("resolve").system.value = info.system;
  form("resolve").system.addEventListener("change", showWhereTextGoes);
  showWhereTextGoes();
  options(form("lemma").language, info.languages);
  form("resolve").language.append(...info.languages.map((code) => element("option", {}, code)));
  options(form("cypher").named, ["", ...Object.keys(info.queries)]);
  startRules();
}

let starting = null;
async function route() {
  const hash = location.hash;
  const [wanted, ...query] = hash.slice(1).split("?");
  const page = byId(`page-${wanted}`) ? wanted : "resolve";
  complain(null);
  try {
    await (starting ??= start()); // no form works before its choices are known
  } catch (error) {
    starting = null;
    return complain(error.message);
  }
  if (hash !== location.hash) return;
  if (byId(`page-${page}`).hidden || page !== "documents") scrollTo(0, 0);
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== `page-${page}`;
  for (const item of document.querySelectorAll("nav a")) item.toggleAttribute("aria-current", item.hash.startsWith(`#${page}`));
  pages[page]?.(new URLSearchParams(query.join("?")));
}

for (const [page, action] of Object.entries(actions)) {
  form(page).addEventListener("submit", (event) => {
    event.preventDefault();
    action(form(page));
  });
  form(page).addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form(page).requestSubmit());
}
for (const page of ["resolve", "cypher", "lemma"]) {
  form(page).addEventListener("input", (event) => event.target.name !== "name" && outdate(page));
}
form("cypher").named.addEventListener("change", (event) => setCypher(info.queries[event.target.value] ?? ""));
form("cypher").shape.addEventListener("change", () => form("cypher").requestSubmit());
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.token = event.target.token.value.trim();
  route();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
