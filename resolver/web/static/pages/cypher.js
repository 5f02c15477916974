// Read-only Cypher. The user's own query is kept while they look at a named one.

import { amend, go } from "../address.js";
import { element, note, options, plural, table } from "../dom.js";
import { numbered } from "../editor.js";
import { drawGraph } from "../graph.js";
import { fill, form, outdate } from "../results.js";
import { post } from "../server.js";
import { ownQuery, state } from "../state.js";
import { lemmaAddress } from "./lemma.js";

const fields = form("cypher");
const setQuery = numbered(fields.cypher);
let ran = null; // the values of the address whose result is shown

function start() {
  options(fields.named, Object.keys(state.info.queries));
  fields.named.prepend(element("option", { value: "" }, "your own query"));
  fields.named.value = "";
  if (!ownQuery.get()) ownQuery.set(fields.cypher.value);
  setQuery(ownQuery.get());
  fields.addEventListener("input", () => {
    ran = null;
    outdate("cypher");
  });
  fields.cypher.addEventListener("input", () => {
    if (!fields.named.value) ownQuery.set(fields.cypher.value);
  });
  fields.named.addEventListener("change", () =>
    setQuery(state.info.queries[fields.named.value] ?? ownQuery.get()),
  );
  fields.shape.addEventListener("change", () => fields.requestSubmit());
}

async function run() {
  const answer = await post("query", { cypher: fields.cypher.value });
  const count =
    plural(answer.rows.length, "row") + (answer.truncated ? "; the rest were cut off" : "");
  const isGraph = fields.shape.value === "graph";
  return [
    note(count),
    isGraph ? drawGraph(answer.graph, lemmaAddress) : table(answer.columns, answer.cells),
  ];
}

function show(values) {
  if (!values.has("query")) return ran && amend("cypher", ran);
  ran = values;
  setQuery(values.get("query"));
  fields.named.value = Object.hasOwn(state.info.queries, values.get("from"))
    ? values.get("from")
    : "";
  fields.shape.value = values.get("shape") === "graph" ? "graph" : "table";
  return fill("cypher", run);
}

export const cypher = {
  start,
  show,
  submit: () =>
    go("cypher", {
      query: fields.cypher.value,
      shape: fields.shape.value,
      from: fields.named.value,
    }),
};
