// The review page: it opens a desk, and joins it to the keyboard and to the outbox.

import { shown } from "../address.js";
import { note } from "../dom.js";
import { nameIs } from "../name.js";
import { fill, form, isInView } from "../results.js";
import { get } from "../server.js";
import { annotator } from "../state.js";
import { Desk } from "./desk.js";
import { actionFor } from "./keys.js";
import { outbox, send } from "./outbox.js";
import { isSameSpan } from "./queue.js";
import { Screen } from "./screen.js";
import { watchUnsaved } from "./unsaved.js";

let screen = null;

const listFor = (id, settle) => get("review", { id, by: annotator.get(), settle });

async function open(values, then, said = "") {
  screen = null;
  form("review").by.value = annotator.get();
  const isSettling = values.has("settle");
  // The list must not be older than the decisions that were sent while it came.
  const stored = [];
  const collect = ({ detail }) => stored.push(detail);
  outbox.addEventListener("stored", collect);
  const list = await listFor(values.get("id") ?? "", isSettling).finally(() =>
    outbox.removeEventListener("stored", collect),
  );
  if (!annotator.get()) {
    then(() => form("review").by.focus());
    return [note("Enter your name to start. Each decision is stored under it.")];
  }
  const opened = new Screen(new Desk(list, isSettling));
  then(() => {
    screen = opened;
    for (const each of stored) takeIn(each);
    document.activeElement.blur();
    screen.run((desk) => {
      desk.said = said;
      desk.queue.goTo(values.get("at"));
      if (!desk.queue.current) desk.queue.goToNextOpen();
    });
  });
  return opened.nodes;
}

function isOurs({ body }) {
  const desk = screen?.desk;
  return (
    desk?.queue.list.id === body.id && desk.by === body.by && desk.queue.isSettling === body.settle
  );
}

function takeIn({ entry, list }) {
  if (!isOurs(entry) || list.version !== screen.desk.queue.list.version) return;
  const { desk } = screen;
  const { queue } = desk;
  queue.list = list;
  if (list.said) desk.said = list.said;
  // Only now is a new link listed. The card goes to it, unless the annotator has gone on.
  const isNew = entry.body.verdict === "add" && !queue.unsaved.length;
  if (isNew) desk.said = `Stored: ${entry.label}. ${list.said}`;
  if (isNew && (queue.key === entry.shownItem || !queue.current) && !desk.selection.span) {
    queue.goTo(list.items.find((item) => isSameSpan(item.anaphor, entry.body.anaphor))?.key);
  }
  if (!queue.current) queue.goToNextOpen();
}

// The text or the system's links may have changed under the page.
async function catchUp(entry) {
  if (!isOurs(entry)) return;
  const { queue } = screen.desk;
  const list = await listFor(queue.list.id, queue.isSettling).catch(() => null);
  if (!list || screen?.desk.queue !== queue || !isInView("review")) return;
  if (list.version !== queue.list.version) {
    const { values } = shown();
    values.delete("at");
    fill("review", (then) => open(values, then, "The text has changed, and this is the new one."));
  }
}

function start() {
  nameIs(annotator.get());
  watchUnsaved();
  outbox.addEventListener("stored", ({ detail }) => takeIn(detail));
  outbox.addEventListener("refused", ({ detail }) => catchUp(detail));
  outbox.addEventListener("change", () => screen?.draw());
  addEventListener("keydown", (event) => {
    const action = screen && isInView("review") && actionFor(event, screen.desk);
    if (!action) return;
    event.preventDefault();
    // Enter would otherwise press the button that was clicked last.
    if (event.target.matches("button")) screen.card.node.focus({ preventScroll: true });
    screen.run(action);
  });
  send();
}

function submit(fields) {
  nameIs(fields.by.value);
  send();
  const { values } = shown();
  values.delete("at");
  fill("review", (then) => open(values, then));
}

export const review = {
  start,
  submit,
  show: (values) => fill("review", (then) => open(values, then)),
};
