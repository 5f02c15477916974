// Puts line numbers beside a text area, as errors cite lines.

import { element } from "./dom.js";

// Returns the function that sets its text.
export function numbered(area) {
  const gutter = element("pre", { class: "gutter", "aria-hidden": "true" });
  const update = () => {
    gutter.textContent = area.value
      .split("\n")
      .map((_, at) => at + 1)
      .join("\n");
    gutter.scrollTop = area.scrollTop;
  };
  const box = element("div", { class: "editor" });
  area.replaceWith(box);
  box.append(gutter, area);
  for (const event of ["input", "scroll"]) area.addEventListener(event, update);
  update();
  return (text) => {
    area.value = text;
    update();
  };
}
