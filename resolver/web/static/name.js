// The annotator's name, which belongs to this tab and shows on every page.

import { byId } from "./dom.js";
import { annotator } from "./state.js";

export function nameIs(name) {
  annotator.set(name.trim());
  byId("annotator").textContent = annotator.get() && `Annotator: ${annotator.get()}`;
}
