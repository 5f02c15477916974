// The arrows from anaphors to their antecedents.

import { element } from "../dom.js";

function arc(from, to, origin) {
  const [x1, y1] = [from.left + from.width / 2 - origin.left, from.top - origin.top];
  const sameLine = Math.abs(from.top - to.top) < 8;
  const x2 = to.left + to.width / 2 - origin.left;
  // To an earlier line, the arc arrives from below, so it crosses as little text as it can.
  const below = !sameLine && to.top < from.top;
  const y2 = (below ? to.bottom + 3 : to.top) - origin.top;
  const rise = sameLine
    ? Math.min(12 + Math.abs(x1 - x2) / 12, 26)
    : Math.min(Math.abs(y1 - y2) / 2 + 6, 40);
  const side = below ? 1 : -1;
  return element(
    "g",
    {},
    element("path", {
      class: "arc",
      d: `M${x1},${y1} C${x1},${y1 - rise} ${x2},${y2 + side * rise} ${x2},${y2 + side * 3}`,
    }),
    element("path", { class: "tip", d: `M${x2},${y2} l-4,${side * 7} h8 z` }),
  );
}

// `heads` has, for each link, the elements in which its two heads start.
export function drawArcs(canvas, text, links, heads, chosen) {
  const origin = text.getBoundingClientRect();
  const shapes = links.map((link) => {
    const [from, to] = ["anaphor", "antecedent"].map(
      (role) => heads.get(link)[role].getClientRects()[0],
    );
    const shape = from && to ? arc(from, to, origin) : element("g");
    shape.classList.toggle("chosen", chosen.includes(link));
    return shape;
  });
  canvas.replaceChildren();
  for (const shape of shapes) canvas.append(shape);
}
