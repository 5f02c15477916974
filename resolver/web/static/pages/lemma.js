// A noun's place in the knowledge graph.

import { address, amend, go } from "../address.js";
import { note, options } from "../dom.js";
import { drawGraph } from "../graph.js";
import { fill, form, outdate } from "../results.js";
import { get } from "../server.js";
import { state } from "../state.js";

const fields = form("lemma");

export function lemmaAddress(node) {
  const [language, ...word] = node.id.split(":");
  return node.label === "Lemma" && address("lemma", { language, word: word.join(":") });
}

async function page(values) {
  for (const name of ["word", "language"])
    fields[name].value = values.get(name) ?? fields[name].value;
  amend("lemma", new FormData(fields));
  const graph = await get("lemma/graph", new FormData(fields));
  const legend =
    "Its lexicons, its strongest connections with their scores, and what stored documents bridge it to.";
  return [drawGraph(graph, lemmaAddress), note(legend)];
}

export const lemma = {
  start() {
    options(fields.language, state.info.languages);
    fields.addEventListener("input", () => outdate("lemma"));
  },
  show: (values) => fill("lemma", () => page(values)),
  submit: () => go("lemma", new FormData(fields)),
};
