// Draws nodes and edges with a small force layout, which starts from a spiral and so is repeatable.
"use strict";

function layOut(nodes, edges) {
  nodes.forEach((node, at) => {
    node.x = 45 * Math.sqrt(at) * Math.cos(at * 2.4);
    node.y = 45 * Math.sqrt(at) * Math.sin(at * 2.4);
  });
  for (let heat = 30; heat > 0.3; heat *= 0.98) {
    for (const node of nodes) {
      [node.dx, node.dy] = [-0.03 * node.x, -0.09 * node.y];
      for (const other of nodes) {
        const [x, y] = [node.x - other.x, node.y - other.y];
        const push = 90000 / (Math.hypot(x, y) ** 3 + 1);
        node.dx += x * push;
        node.dy += y * push;
      }
    }
    for (const { from, to } of edges) {
      const [x, y] = [to.x - from.x, to.y - from.y];
      const pull = 0.4 * (1 - 200 / (Math.hypot(x, y) + 1));
      from.dx += x * pull; from.dy += y * pull; to.dx -= x * pull; to.dy -= y * pull;
    }
    for (const node of nodes) {
      const step = Math.min(1, heat / (Math.hypot(node.dx, node.dy) + 0.01));
      node.x += node.dx * step;
      node.y += node.dy * step;
    }
  }
}

function drawGraph(graph, onLemma) {
  if (!graph.nodes.length) return element("p", { class: "note" }, "There are no nodes to draw.");
  const nodes = new Map(graph.nodes.map((node) => [node.key, { ...node }]));
  const edges = graph.edges.map((edge) => ({ ...edge, from: nodes.get(edge.source), to: nodes.get(edge.target) }));
  const all = [...nodes.values()];
  layOut(all, edges);
  const [xs, ys] = [all.map((node) => node.x), all.map((node) => node.y)];
  const width = Math.max(Math.max(...xs) - Math.min(...xs) + 200, 800);
  const left = (Math.max(...xs) + Math.min(...xs) - width) / 2;
  const box = [left, Math.min(...ys) - 40, width, Math.max(...ys) - Math.min(...ys) + 80];
  const svg = element("svg", { class: "network", viewBox: box.join(" "), role: "group", "aria-label": "Graph" });
  for (const { from, to, caption } of edges) {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
    const tip = `M${to.x - 8 * x},${to.y - 8 * y} l${-9 * x - 3 * y},${-9 * y + 3 * x} l${6 * y},${-6 * x} z`;
    svg.append(element("path", { class: "edge", d: `M${from.x},${from.y} L${to.x},${to.y} ${tip}` }),
      element("text", { class: "caption", x: 0.45 * from.x + 0.55 * to.x, y: 0.45 * from.y + 0.55 * to.y }, caption));
  }
  for (const node of all) {
    const open = () => onLemma(node.id);
    const active = node.label === "Lemma" ? { tabindex: 0, role: "link", click: open, keydown: (event) => event.key === "Enter" && open() } : {};
    svg.append(element("g", active, element("title", {}, `${node.label} ${node.id}`),
      element("circle", { class: node.label, cx: node.x, cy: node.y, r: 7 }),
      element("text", { x: node.x, y: node.y - 12 }, node.caption)));
  }
  return element("div", {}, svg, element("p", { class: "note" }, graph.truncated ? "Only the first nodes are drawn." : ""));
}
