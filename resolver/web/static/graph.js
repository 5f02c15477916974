// Draws nodes and edges with vis-network. A graph opens with all its nodes in view.

import { button, element, note, plural, shortened } from "./dom.js";

const MAX_SCALE = 1.1;
const GAP = 14;

// A document's entities, joined by those of its links that the filters let through.
export function linkGraph(doc, isShown) {
  const names = new Map(doc.entities.map((entity) => [entity.id, entity.name]));
  const nodes = new Map();
  const node = (span) => {
    const key = span.entity ?? `${span.start}-${span.end}`;
    const name = names.get(span.entity) ?? span.text;
    nodes.set(key, {
      key,
      id: key,
      entity: span.entity,
      label: "Entity",
      caption: shortened(name, 40),
    });
    return key;
  };
  const edges = doc.links.filter(isShown).map((x) => ({
    source: node(x.anaphor),
    target: node(x.antecedent),
    caption: x.preposition ?? x.relation,
  }));
  return { nodes: [...nodes.values()], edges };
}

// The layout takes nodes for circles, so wide labels may still touch. This moves them apart.
function separate(network, keys) {
  const boxes = keys
    .map((key) => {
      const box = network.getBoundingBox(key);
      return {
        key,
        ...network.getPosition(key),
        width: box.right - box.left,
        height: box.bottom - box.top,
      };
    })
    .sort((a, b) => a.y - b.y);
  boxes.forEach((box, at) => {
    const touches = (other) =>
      Math.abs(other.x - box.x) < (other.width + box.width) / 2 + GAP &&
      Math.abs(other.y - box.y) < (other.height + box.height) / 2 + GAP;
    const placed = boxes.slice(0, at);
    for (let other = placed.find(touches); other; other = placed.find(touches)) {
      box.y = other.y + (other.height + box.height) / 2 + GAP + 1;
    }
    network.moveNode(box.key, box.x, box.y);
  });
}

// `addressOf` says where a node leads, if anywhere.
export function drawGraph(graph, addressOf) {
  if (!graph.nodes.length) return note("There are no nodes to draw.");
  const canvas = element("div", { class: "network", role: "img", "aria-label": "Graph" });
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const [ink, paper] = isDark ? ["#e4e8ee", "#1f252e"] : ["#1d2430", "#f3f5f8"];
  const colours = isDark
    ? { Lemma: "#59451a", other: "#1d3f63" }
    : { Lemma: "#ffe9b8", other: "#d3e7fc" };
  const byKey = new Map(graph.nodes.map((node) => [node.key, node]));

  function draw() {
    const network = new vis.Network(
      canvas,
      {
        nodes: graph.nodes.map((node) => ({
          id: node.key,
          label: node.caption,
          color: colours[node.label] ?? colours.other,
        })),
        edges: graph.edges.map((edge) => ({
          from: edge.source,
          to: edge.target,
          label: edge.caption,
        })),
      },
      {
        layout: { randomSeed: 1, improvedLayout: false },
        nodes: { shape: "box", widthConstraint: { maximum: 150 }, font: { size: 15, color: ink } },
        edges: {
          arrows: "to",
          smooth: false,
          color: "#8792a2",
          font: { size: 13, color: ink, strokeColor: paper, strokeWidth: 4 },
        },
        physics: {
          barnesHut: {
            springLength: 150,
            springConstant: 0.06,
            centralGravity: 0.25,
            gravitationalConstant: -3500,
            avoidOverlap: 0.6,
          },
          stabilization: { iterations: 300, fit: false },
        },
        interaction: { keyboard: { enabled: true, bindToWindow: false } },
      },
    );
    canvas.network = network;
    network.once("stabilizationIterationsDone", () => {
      network.setOptions({ physics: false });
      network.redraw();
      separate(network, [...byKey.keys()]);
      network.redraw(); // The boxes by which it fits are measured as they are drawn.
      network.fit({ maxZoomLevel: MAX_SCALE });
      canvas.dataset.ready = "";
    });
    network.on("doubleClick", ({ nodes: [key] }) => {
      const to = key !== undefined && addressOf(byKey.get(key));
      if (to) location.hash = to;
    });
  }

  // It is drawn once it has a size, and taken down when it leaves the page.
  const watcher = new ResizeObserver(() => {
    if (canvas.clientWidth && !canvas.network) draw();
    if (canvas.isConnected || !canvas.network) return;
    canvas.network.destroy();
    watcher.disconnect();
  });
  watcher.observe(canvas);
  const zoom = (factor) => () =>
    canvas.network.moveTo({ scale: canvas.network.getScale() * factor });
  const listed = graph.nodes.map((node) =>
    addressOf(node)
      ? element("a", { href: addressOf(node) }, node.caption)
      : element("span", {}, node.caption),
  );
  return element(
    "div",
    { class: "graph" },
    canvas,
    element(
      "div",
      { class: "row" },
      button("Zoom in", zoom(1.3)),
      button("Zoom out", zoom(1 / 1.3)),
      button("Show all", () => canvas.network.fit()),
      element(
        "span",
        { class: "note" },
        `Drag to move, and double-click a node to open it.${graph.truncated ? " Only the first nodes are drawn." : ""}`,
      ),
    ),
    element(
      "details",
      {},
      element(
        "summary",
        {},
        `As a list: ${plural(graph.nodes.length, "node")}, ${plural(graph.edges.length, "edge")}`,
      ),
      element("div", { class: "row" }, ...listed),
    ),
  );
}
