// The explorer's pages. The address after # says which one shows, so Back and bookmarks work.
"use strict";

const PAGE_SIZE = 20;
const byId = (id) => document.getElementById(id);
const form = (page) => byId(`page-${page}`).querySelector("form");
const result = (page) => byId(`page-${page}`).querySelector(".result");
const address = (page, values) => `#${page}?${new URLSearchParams(values)}`;
const note = (text) => element("p", { class: "note" }, text);
const openLemma = (id) => {
  const [language, ...word] = id.split(":");
  location.hash = address("lemma", { language, word: word.join(":") });
};
let info = null;

async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
  const response = await fetch(`api/${path}`, { headers, method: body ? "POST" : "GET", body: body && JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  byId("login").hidden = response.status !== 401;
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

async function attempt(work) {
  byId("error").hidden = true;
  byId("busy").textContent = "Working…";
  try {
    await work();
  } catch (error) {
    byId("error").textContent = error.message;
    byId("error").hidden = false;
  }
  byId("busy").textContent = "";
}

function table(columns, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("div", { class: "scroll" }, element("table", {},
    element("thead", {}, row("th", columns)), element("tbody", {}, ...rows.map((cells) => row("td", cells)))));
}

const pages = {
  async documents(values) {
    const [search, offset] = [values.get("search") ?? "", Number(values.get("offset") ?? 0)];
    form("documents").search.value = search;
    const found = await call(`documents?${new URLSearchParams({ search, offset, limit: PAGE_SIZE })}`);
    const step = (label, to) => (to >= 0 && to < found.total ? element("a", { href: address("documents", { search, offset: to }) }, label) : "");
    const rows = found.documents.map((d) => [element("a", { href: address("document", { id: d.id }) }, d.id), d.language, d.system, d.opening]);
    result("documents").replaceChildren(...(found.total ? [table(["id", "language", "system", "text"], rows),
      element("div", { class: "row" }, step("Previous", offset - PAGE_SIZE),
        `${offset + 1} to ${offset + rows.length} of ${found.total}`, step("Next", offset + PAGE_SIZE))]
      : [note(search ? "No stored document has these words." : "No documents are stored yet. Resolve one and give it a name.")]));
  },
  async document(values) {
    const query = new URLSearchParams({ id: values.get("id") });
    const [doc, graph] = [await call(`document?${query}`), await call(`document/graph?${query}`)];
    const view = element("div");
    result("document").replaceChildren(element("details", { class: "row" }, element("summary", {}, "The graph of its links"), drawGraph(graph, openLemma)), view);
    showDocuments(view, [doc]);
  },
  async lemma(values) {
    const fields = form("lemma");
    for (const name of ["word", "language"]) fields[name].value = values.get(name) ?? fields[name].value;
    const graph = await call(`lemma/graph?${new URLSearchParams(new FormData(fields))}`);
    result("lemma").replaceChildren(drawGraph(graph, openLemma),
      note("Its lexicons, its strongest connections with their scores, and what stored documents bridge it to."));
  },
};

const actions = {
  async resolve(fields) {
    const id = fields.elements.name.value.trim() || null;
    const body = { text: fields.text.value, system: fields.system.value, language: fields.language.value || null, id, store: id !== null };
    const found = await call("resolve", { ...body, replace: false }).catch((error) => {
      if (error.status !== 409) throw error;
      if (confirm(`${error.message}\n\nReplace it?`)) return call("resolve", { ...body, replace: true });
      throw new Error("Nothing was stored. Choose another name to keep both.");
    });
    showDocuments(result("resolve"), [found]);
  },
  async documents(fields) {
    location.hash = address("documents", { search: fields.search.value });
  },
  async lemma(fields) {
    location.hash = address("lemma", new FormData(fields));
  },
  async cypher(fields) {
    result("cypher").replaceChildren();
    const found = await call("query", { cypher: fields.cypher.value });
    const shown = fields.shape.value === "graph" ? drawGraph(found.graph, openLemma) : table(found.columns, found.cells);
    result("cypher").replaceChildren(note(plural(found.rows.length, "row") + (found.truncated ? "; the rest were cut off" : "")), shown);
  },
  async rules(fields) {
    const { name, language } = info.rules[fields.rule.selectedIndex];
    const cypher = fields.cypher.value;
    const change = await call("rules/preview", { name, language, cypher });
    if (cypher !== fields.cypher.value) return; // a later edit is on its way
    const list = (title, links) => [element("h2", {}, `${title}: ${links.length}`), links.length ? table(["document", "anaphor", "antecedent"],
      links.map((link) => [element("a", { href: address("document", { id: link.document }) }, link.document), link.anaphor, link.antecedent])) : ""];
    result("rules").replaceChildren(note(`${plural(change.kept, "link")} unchanged, in ${plural(change.documents, "stored document")}.`),
      ...list("Gained", change.gained), ...list("Lost", change.lost));
  },
};

async function start() {
  info = await call("info");
  const options = (select, labels) => select.replaceChildren(...labels.map((label) => element("option", {}, label)));
  options(form("resolve").system, info.systems);
  options(form("lemma").language, info.languages);
  form("resolve").language.append(...info.languages.map((code) => element("option", {}, code)));
  options(form("cypher").named, ["", ...Object.keys(info.queries)]);
  options(form("rules").rule, info.rules.map((rule) => `${rule.language}: ${rule.name}`));
  form("rules").cypher.value = info.rules[0].text;
}

function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const page = byId(`page-${wanted}`) ? wanted : "resolve";
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== `page-${page}`;
  for (const link of document.querySelectorAll("nav a")) link.toggleAttribute("aria-current", link.hash.startsWith(`#${page}`));
  return attempt(async () => {
    if (!info) await start();
    await pages[page]?.(new URLSearchParams(query));
  });
}

for (const [page, action] of Object.entries(actions)) {
  form(page).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(() => action(form(page)));
  });
  form(page).addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form(page).requestSubmit());
}
form("cypher").named.addEventListener("change", (event) => { form("cypher").cypher.value = info.queries[event.target.value] ?? ""; });
form("cypher").shape.addEventListener("change", () => form("cypher").requestSubmit());
form("rules").rule.addEventListener("change", (event) => {
  form("rules").cypher.value = info.rules[event.target.selectedIndex].text;
  form("rules").requestSubmit();
});
let typing;
form("rules").cypher.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => form("rules").requestSubmit(), 800);
});
form("rules").save.addEventListener("click", () => {
  const { name, language } = info.rules[form("rules").rule.selectedIndex];
  const text = form("rules").cypher.value;
  const file = new Blob([/^\/\/ language:/m.test(text) ? text : `// language: ${language}\n${text}`]);
  element("a", { href: URL.createObjectURL(file), download: `${name}.cypher` }).click();
});
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.token = event.target.token.value;
  route();
});
addEventListener("hashchange", route);
route();
