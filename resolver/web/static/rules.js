// The rules page. Drafts are kept in the browser, under the rule that they started from.
"use strict";

const NEW_RULE = "a new rule";
const TEMPLATE = `// captures: A definite noun, and the noun before it that it is most strongly connected to.
// example: We rented a house. The roof leaked.
// relation: associative
// parameter: window = 1
MATCH (a:Markable)-[:HEAD]->(:Lemma)-[e:CONNECTED]->(y:Lemma)
WHERE a.batch = $batch
  AND a.determiner = 'definite'
  AND NOT a.repeated
WITH a, y.id AS target, e.score AS score
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.lemma = target
  AND c.end_char <= a.start_char AND c.sentence >= a.sentence - $window
RETURN a.id AS anaphor, c.id AS antecedent, score
`;
const rulesForm = form("rules");
const setRule = numbered(rulesForm.cypher);
const draftKey = () => `draft ${rulesForm.rule.value}`;
let typing;

function openRule() {
  const original = info.rules[rulesForm.rule.selectedIndex] ?? { name: "my_rule", language: info.languages[0], text: TEMPLATE };
  const draft = JSON.parse(localStorage.getItem(draftKey())) ?? original;
  [rulesForm.elements.name.value, rulesForm.language.value] = [draft.name, draft.language];
  setRule(draft.text);
  rulesForm.discard.hidden = draft === original;
  localStorage.rule = rulesForm.rule.value;
}

function startRules() {
  options(rulesForm.rule, [...info.rules.map((rule) => `${rule.language}: ${rule.name}`), NEW_RULE]);
  options(rulesForm.language, info.languages);
  rulesForm.rule.value = localStorage.rule;
  if (rulesForm.rule.selectedIndex < 0) rulesForm.rule.selectedIndex = 0;
  openRule();
}

const drafted = () => ({ name: rulesForm.elements.name.value.trim(), language: rulesForm.language.value, text: rulesForm.cypher.value });

pages.rules = () => rulesForm.discard.hidden || actions.rules();
actions.rules = () => fill("rules", async () => {
  clearTimeout(typing);
  const { name, language, text } = drafted();
  if (!/^[\p{L}\d_-]+$/u.test(name)) throw new Error("Give the rule a name of letters, digits, - and _.");
  const change = await call("rules/preview", { name, language, cypher: text, system: rulesForm.system.value });
  const verdict = { true: "right", false: "wrong", null: "" };
  const list = (title, links, total) => [element("h2", {}, `${title}: ${total}`), total > links.length ? note(`The first ${links.length} are listed.`) : "",
    total ? table(["document", "anaphor", "antecedent", "rule", "reviewed", "sentence"],
      links.map((x) => [link("document", { id: x.document }, x.document), x.anaphor, x.antecedent, x.rule, verdict[x.right], x.sentence])) : ""];
  const scope = change.stored > change.documents ? `the last ${change.documents} of ${change.stored} stored documents` : plural(change.documents, "stored document");
  return [note(`${change.replaces ? "It replaces the rule" : "It is added as"} ${name}. ${plural(change.kept, "link")} unchanged, in ${scope}.`),
    ...change.notes.map((text) => element("p", { class: "warning" }, text)),
    ...list("Gained", change.gained, change.gained_total), ...list("Lost", change.lost, change.lost_total)];
});

rulesForm.addEventListener("input", (event) => {
  if (event.target === rulesForm.rule) openRule();
  else if (event.target !== rulesForm.system) {
    localStorage.setItem(draftKey(), JSON.stringify(drafted()));
    rulesForm.discard.hidden = false;
  }
  outdate("rules");
  clearTimeout(typing);
  typing = setTimeout(actions.rules, 800);
});
rulesForm.fresh.addEventListener("click", () => {
  rulesForm.rule.value = NEW_RULE;
  openRule();
  rulesForm.elements.name.select();
  actions.rules();
});
rulesForm.discard.addEventListener("click", () => {
  if (!confirm("Discard your edits of this rule?")) return;
  localStorage.removeItem(draftKey());
  openRule();
  outdate("rules");
});
rulesForm.save.addEventListener("click", () => {
  const { name, language, text } = drafted();
  const file = new Blob([/^\/\/ ?language:/m.test(text) ? text : `// language: ${language}\n${text}`]);
  element("a", { href: URL.createObjectURL(file), download: `${name}.cypher` }).click();
});
