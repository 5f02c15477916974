// Draws a desk: the progress, the text with its colours, and the card.

import { amend, link } from "../address.js";
import { button, element, note, row, warning } from "../dom.js";
import { Card } from "./card.js";
import { actionsOf, keyName } from "./keys.js";

const PLACE_PAUSE = 300; // milliseconds

function keyHelp(desk) {
  const numbers = ["1–9", desk.queue.isSettling ? "Take that position" : "Link to that option"];
  const keys = [numbers, ...actionsOf(desk).map((action) => [keyName(action), action.label])];
  const help = keys.map(([key, label]) =>
    element("span", {}, element("kbd", {}, key), ` ${label}`),
  );
  const pointing = note(
    desk.queue.isSettling ? "" : "Drag over two phrases to link them. ",
    "Tap a word to select it, and again for the phrase around it.",
  );
  return element(
    "details",
    matchMedia("(pointer: fine)").matches ? { open: "" } : {},
    element("summary", {}, "Keys"),
    element("div", { class: "row keys note" }, ...help),
    pointing,
  );
}

function colourOf({ state, settlement }) {
  if (state !== "settled") return state;
  return settlement.antecedent ? "accepted" : "rejected";
}

function unplaced(list) {
  const lost = list.unplaced
    .map((decision) => `${decision.verdict} “${decision.anaphor}”`)
    .join("; ");
  return (
    lost &&
    warning(
      `The text has changed, and these decisions of yours are kept but cannot be placed: ${lost}.`,
    )
  );
}

export class Screen {
  constructor(desk) {
    this.desk = desk;
    this.card = new Card(desk, (action) => this.run(action));
    this.bar = element("progress");
    this.progress = element("span", { role: "status" });
    const { id } = desk.queue.list;
    const controls = desk.queue.isSettling
      ? [link("review", { id }, "Back to your own review")]
      : this.#controls();
    this.nodes = [
      element(
        "h2",
        {},
        link("document", { id }, id),
        desk.queue.isSettling ? element("small", {}, " disputes") : "",
      ),
      row(this.bar, this.progress, ...controls),
      keyHelp(desk),
      unplaced(desk.queue.list),
      element("div", { class: "reader review" }, desk.sheet.node, this.card.node),
    ];
    this.#followThePointer();
  }

  #controls() {
    const { queue } = this.desk;
    const setting = (change) => (event) =>
      this.run(() => {
        change(event.target);
        if (!queue.current) queue.goToNextOpen();
      });
    const withMisses = setting((box) => {
      queue.withMisses = box.checked;
    });
    const byDoubt = setting((select) => {
      Object.assign(queue, { byDoubt: select.value === "doubt", key: null });
    });
    this.misses = element("input", { type: "checkbox", change: withMisses });
    this.done = button("", () => this.run((desk) => desk.finish()));
    const order = element(
      "select",
      { change: byDoubt },
      element("option", {}, "text"),
      element("option", {}, "doubt"),
    );
    const count = queue.list.items.filter((item) => item.is_miss).length;
    return [
      element("label", {}, this.misses, ` Likely misses too (${count})`),
      element("label", {}, "Order by ", order),
      this.done,
    ];
  }

  #followThePointer() {
    const { sheet } = this.desk;
    sheet.node.addEventListener("mouseup", (event) => {
      const span = sheet.dragged();
      const word = span ? null : sheet.wordAt(event.clientX, event.clientY);
      getSelection().removeAllRanges();
      // The second click of a double click has selected the word, and means the phrase around it.
      if (span && event.detail > 1) this.run((desk) => desk.selection.tap(span), false);
      else if (span) this.run((desk) => desk.drag(span), false);
      else if (word) this.run((desk) => desk.tap(word), false);
    });
  }

  run(action, scrolls = true) {
    this.desk.said = "";
    action(this.desk);
    this.draw(scrolls);
    // A button that has just been hidden would take the focus to the top of the page.
    const focused = document.activeElement;
    if (!focused.checkVisibility()) this.card.node.focus({ preventScroll: true });
  }

  #showProgress(items) {
    const { queue } = this.desk;
    const saving = queue.unsaved.length;
    this.bar.max = items.length || 1;
    this.bar.value = items.filter((item) => item.state !== "open" && !item.isSaving).length;
    const verb = queue.isSettling ? "settled" : "decided";
    this.progress.textContent = `${this.bar.value} of ${items.length} ${verb}${saving ? `, ${saving} saving` : ""}`;
    if (queue.isSettling) return;
    this.misses.checked = queue.withMisses;
    this.done.textContent = queue.list.done ? "Done" : "Mark as done";
    this.done.disabled = queue.list.done;
  }

  draw(scrolls = false) {
    const { queue, sheet, selection } = this.desk;
    const items = queue.items;
    const item = items.find((each) => each.key === queue.key);
    const anaphors = (...states) =>
      items.filter((each) => states.includes(colourOf(each))).map((each) => each.anaphor);
    sheet.highlight("open", anaphors("open"));
    sheet.highlight("confirmed", anaphors("accepted", "added"));
    sheet.highlight("rejected", anaphors("rejected"));
    sheet.highlight("antecedent", item?.positions ? item.options : [item?.antecedent], 1);
    sheet.highlight("anaphor", [item?.anaphor], 2);
    sheet.highlight("held", [selection.held], 3);
    sheet.highlight("picked", [selection.span], 4);
    this.#showProgress(items);
    this.card.draw(item);
    this.#keepThePlace();
    if (scrolls && selection.span) sheet.reveal(selection.span, null, this.card.node);
    else if (scrolls && item) sheet.reveal(item.anaphor, item.antecedent, this.card.node);
  }

  // Browsers limit how often an address may change, so this waits for a pause.
  #keepThePlace() {
    const { entry } = history.state ?? {};
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      const { list, isSettling, key } = this.desk.queue;
      if (!this.card.node.isConnected || history.state?.entry !== entry) return;
      amend("review", { id: list.id, ...(isSettling && { settle: "" }), ...(key && { at: key }) });
    }, PLACE_PAUSE);
  }
}
