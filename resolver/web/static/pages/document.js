// A stored document with its links, their graph, and its entities.

import { address, filtersIn, link } from "../address.js";
import { element, row } from "../dom.js";
import { drawGraph, linkGraph } from "../graph.js";
import { fill } from "../results.js";
import { get } from "../server.js";
import { showDocuments } from "../view/documents.js";

function entityList({ id, entities }) {
  const links = entities
    .toSorted((a, b) => b.mentions.length - a.mentions.length)
    .map((each) =>
      link("entity", { id, entity: each.id }, `${each.name} (${each.mentions.length})`),
    );
  return element(
    "details",
    {},
    element("summary", {}, `Its entities (${entities.length})`),
    row(...links),
  );
}

async function page(values, then) {
  const id = values.get("id") ?? "";
  const doc = await get("document", { id });
  const [view, drawing] = [element("div"), element("div")];
  const entityAddress = (entity) => address("entity", { id, entity });
  let isShown = () => true;
  const redraw = () => {
    const addressOf = (node) => node.entity && entityAddress(node.entity);
    if (graph.open) drawing.replaceChildren(drawGraph(linkGraph(doc, isShown), addressOf));
  };
  const graph = element(
    "details",
    { toggle: redraw },
    element("summary", {}, "The graph of its links"),
    drawing,
  );
  const filters = filtersIn("document", values, (test) => {
    isShown = test;
    redraw();
  });
  const [, start, end] = /^(\d+):(\d+)$/.exec(values.get("match") ?? "")?.map(Number) ?? [];
  const match = start < end && end <= Array.from(doc.text).length ? { start, end } : null;
  then(() => {
    showDocuments(view, [doc], { entityAddress, match, ...filters });
    view.querySelector(".match")?.scrollIntoView({ block: "center" });
  });
  return [
    element("p", {}, link("review", { id }, "Review these links")),
    graph,
    entityList(doc),
    view,
  ];
}

export const documentPage = { show: (values) => fill("document", (then) => page(values, then)) };
