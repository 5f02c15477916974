// The list of decisions that could not be stored, above every page.

import { button, byId, element, plural } from "../dom.js";
import { unsavedDecisions } from "../state.js";
import { discard, outbox, retry, send, unsaved, waiting } from "./outbox.js";

function line(entry) {
  const text = `${entry.body.id}: ${entry.label}`;
  if (!entry.refusal) return element("li", {}, text);
  return element(
    "li",
    {},
    `${text} was refused. ${entry.refusal}`,
    entry.isOutdated ? " Make it again on the new text." : button("Try again", () => retry(entry)),
    button("Discard", () => discard(entry)),
  );
}

function show() {
  const isStuck = outbox.trouble && waiting().length > 0;
  const listed = unsaved().filter((entry) => entry.refusal || isStuck);
  const ours = new Set(unsaved().map((entry) => entry.body.by));
  const others = new Set(
    unsavedDecisions()
      .filter((entry) => !ours.has(entry.body.by) && entry.order < performance.timeOrigin)
      .map((entry) => entry.body.by),
  );
  const nodes = [];
  if (listed.length) {
    nodes.push(`${plural(listed.length, "decision")} could not be stored. `);
    if (isStuck) nodes.push(outbox.trouble, button("Retry", send));
    nodes.push(element("ul", {}, ...listed.map(line)));
  }
  if (others.size)
    nodes.push(
      `This browser holds unsaved decisions of ${[...others].join(", ")}. Review under that name to store them.`,
    );
  // Its buttons would lose the focus if they were made anew at each change.
  const next = element("div", {}, ...nodes);
  if (next.textContent !== byId("unsaved").textContent)
    byId("unsaved").replaceChildren(...next.childNodes);
}

export function watchUnsaved() {
  outbox.addEventListener("change", show);
  addEventListener("storage", show);
  addEventListener("online", send);
  addEventListener("beforeunload", (event) => waiting().length && event.preventDefault());
}
