// The rule editor. Drafts are kept in the browser, under the rule that they started from.

import { amend, link } from "../address.js";
import { element, note, options, plural, table, warning } from "../dom.js";
import { numbered } from "../editor.js";
import { fill, form, outdate } from "../results.js";
import { post } from "../server.js";
import { draftOf, lastRule, state } from "../state.js";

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
const LANGUAGE_LINE = /^\/\/ ?language: *(\w*)/m;
const TYPING_PAUSE = 800; // milliseconds
const fields = form("rules");
const setRule = numbered(fields.cypher);
let typing;

const labelOf = (rule) => `${rule.language}: ${rule.name}`;
const isPaper = () => fields.system.value === "paper";
const available = () => (isPaper() ? state.info.paper_rules : state.info.rules);
const drafted = () => ({
  name: fields.elements.name.value.trim(),
  language: fields.language.value,
  text: fields.cypher.value,
});

// The two systems have different rules of one name.
function storedDraft() {
  return draftOf(
    isPaper() && fields.rule.value !== NEW_RULE ? `paper ${fields.rule.value}` : fields.rule.value,
  );
}

// It opens the first rule if the system has none with this label.
function open(label) {
  options(fields.rule, [...available().map(labelOf), NEW_RULE]);
  fields.rule.value = label;
  if (fields.rule.selectedIndex < 0) fields.rule.selectedIndex = 0;
  const fresh = { name: "my_rule", language: state.info.languages[0], text: TEMPLATE };
  const draft = storedDraft().get();
  const { name, language, text } = draft ?? available()[fields.rule.selectedIndex] ?? fresh;
  fields.elements.name.value = name;
  fields.language.value = language;
  setRule(text);
  fields.discard.hidden = !draft;
  lastRule.set(fields.rule.value);
  amend("rules", { rule: fields.rule.value, system: fields.system.value });
}

function keepDraft() {
  storedDraft().set(drafted());
  fields.discard.hidden = false;
}

// A rule's header outranks the choice, so the two are kept the same.
function changeLanguage() {
  const counterpart = labelOf(drafted());
  const isUnedited = fields.discard.hidden && fields.rule.value !== NEW_RULE;
  if (isUnedited && available().map(labelOf).includes(counterpart)) return open(counterpart);
  setRule(fields.cypher.value.replace(LANGUAGE_LINE, `// language: ${fields.language.value}`));
  keepDraft();
}

function edited({ target }) {
  if (target === fields.rule || target === fields.system) {
    open(fields.rule.value);
  } else if (target === fields.language) {
    changeLanguage();
  } else {
    const stated = LANGUAGE_LINE.exec(fields.cypher.value)?.[1];
    if (state.info.languages.includes(stated)) fields.language.value = stated;
    keepDraft();
  }
  outdate("rules");
  clearTimeout(typing);
  typing = setTimeout(submit, TYPING_PAUSE);
}

function changedLinks(title, links, total) {
  const verdict = { true: "right", false: "wrong", null: "" };
  const rows = links.map((x) => [
    link("document", { id: x.document }, x.document),
    x.anaphor,
    x.antecedent,
    x.rule,
    verdict[x.right],
    x.sentence,
  ]);
  return [
    element("h2", {}, `${title}: ${total}`),
    total > links.length ? note(`The first ${links.length} are listed.`) : "",
    total ? table(["document", "anaphor", "antecedent", "rule", "reviewed", "sentence"], rows) : "",
  ];
}

async function compare() {
  const { name, language, text } = drafted();
  if (!/^[\p{L}\d_-]+$/u.test(name))
    throw new Error("Give the rule a name of letters, digits, - and _.");
  const change = await post("rules/preview", {
    name,
    language,
    cypher: text,
    system: fields.system.value,
  });
  const scope =
    change.stored > change.documents
      ? `the last ${change.documents} of ${change.stored} stored documents`
      : plural(change.documents, "stored document");
  const effect = change.replaces ? "It replaces the rule" : "It is added as";
  return [
    note(`${effect} ${name}. ${plural(change.kept, "link")} unchanged, in ${scope}.`),
    ...change.notes.map((text) => warning(text)),
    ...changedLinks("Gained", change.gained, change.gained_total),
    ...changedLinks("Lost", change.lost, change.lost_total),
  ];
}

function submit() {
  clearTimeout(typing);
  return fill("rules", compare);
}

function download() {
  const { name, language, text } = drafted();
  const file = new Blob([LANGUAGE_LINE.test(text) ? text : `// language: ${language}\n${text}`]);
  element("a", { href: URL.createObjectURL(file), download: `${name}.cypher` }).click();
}

function start() {
  options(fields.language, state.info.languages);
  fields.addEventListener("input", edited);
  fields.save.addEventListener("click", download);
  fields.fresh.addEventListener("click", () => {
    open(NEW_RULE);
    fields.elements.name.select();
    submit();
  });
  fields.discard.addEventListener("click", () => {
    if (!confirm("Discard your edits of this rule?")) return;
    storedDraft().forget();
    open(fields.rule.value);
    outdate("rules");
  });
}

function show(values) {
  if (values.has("system"))
    fields.system.value = values.get("system") === "paper" ? "paper" : "rules";
  open(values.get("rule") ?? lastRule.get());
  return fields.discard.hidden ? outdate("rules") : submit();
}

export const rules = { start, show, submit };
