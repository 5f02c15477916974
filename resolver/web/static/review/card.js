// The panel that shows the present anaphor, with a button for everything that a key does.
// Its controls are made once, so that they keep the focus.

import { button, element, note, options, row, shortened, warning } from "../dom.js";
import { state } from "../state.js";
import { actionsOf, byNumber, keyName } from "./keys.js";

const AROUND = 45; // characters on either side of a phrase

function inContext(sheet, span, role) {
  const before = sheet.slice({ start: span.start - AROUND, end: span.start });
  const after = sheet.slice({ start: span.end, end: span.end + AROUND });
  const phrase = element("span", { class: role }, shortened(sheet.slice(span), 120));
  return element("p", { class: "quote" }, `…${before}`, phrase, `${after}…`);
}

function heading(item) {
  const isMiss = item.state === "open" && item.is_miss;
  const status = item.isSaving ? `${item.state}, saving…` : isMiss ? "a likely miss" : item.state;
  const source = item.rule ? ` · ${item.rule}, ${item.confidence}` : "";
  return note(
    element("b", { class: "state" }, item.disputed && item.state === "open" ? "disputed" : status),
    source,
  );
}

function optionText(span) {
  const isNamed = !span.name || span.text.toLowerCase().includes(span.name.toLowerCase());
  return shortened(span.text, 70) + (isNamed ? "" : ` (${span.name})`);
}

function positionText(desk, position) {
  if (!position.antecedent)
    return `${position.by}: no link${position.is_silent ? " (done without one)" : ""}`;
  const labels = [position.relation, position.preposition].filter(Boolean).join(", ");
  return `${position.by}: ${desk.quote(position.anaphor)} → ${desk.quote(position.antecedent)} (${labels})`;
}

export class Card {
  // `run` carries out an action and draws the page again.
  constructor(desk, run) {
    Object.assign(this, { desk, run });
    this.about = element("div", { "aria-live": "polite" });
    this.said = element("p", { class: "said warning", "aria-live": "polite" });
    this.selected = element("div", { "aria-live": "polite" });
    this.choices = element("ol");
    this.selects = { relation: this.#select("relation"), preposition: this.#select("preposition") };
    options(this.selects.preposition, [...state.info.prepositions, "none"]);
    const labelled = Object.entries(this.selects).map(([name, select]) =>
      element("label", {}, `${name} `, select),
    );
    this.labels = row(...labelled);
    this.starting = this.#buttons("start");
    this.selecting = element(
      "div",
      {},
      this.selected,
      this.#buttons("edges"),
      this.#buttons("selection"),
    );
    const who = note(
      desk.queue.isSettling ? "Settling as " : "Reviewing as ",
      element("b", { class: "who" }, desk.by),
    );
    this.node = element(
      "aside",
      { class: "card", tabindex: 0, "aria-label": "The present anaphor" },
      who,
      this.said,
      this.selecting,
      this.about,
      this.#buttons("verdict"),
      this.choices,
      this.labels,
      this.starting,
    );
  }

  #select(name) {
    return element("select", {
      name,
      change: ({ target }) => this.run((desk) => desk.choose(name, target.value)),
    });
  }

  // A verdict moves on, so a double click would decide a link that no one has seen.
  #onClick(action, isAVerdict) {
    return (event) => {
      if (isAVerdict && event.detail === 2) return;
      this.run(action);
    };
  }

  #buttons(group) {
    const actions = actionsOf(this.desk).filter((action) => action.group === group);
    return row(
      ...actions.map((action) =>
        button(action.label, this.#onClick(action.act, ["a", "r"].includes(action.key)), {
          title: `Key: ${keyName(action)}`,
        }),
      ),
    );
  }

  #choice(number, text, attributes = {}) {
    return element(
      "li",
      attributes,
      button(text, this.#onClick(byNumber(number), true), { class: "option" }),
    );
  }

  #choicesFor(item) {
    if (item.positions) {
      return item.positions.map((position, at) =>
        this.#choice(at + 1, positionText(this.desk, position)),
      );
    }
    return item.options
      .toSorted((a, b) => a.number - b.number)
      .map((span) =>
        this.#choice(span.number, optionText(span), { class: span.proposed ? "" : "note" }),
      );
  }

  #describe(item) {
    const { desk } = this;
    if (!item && desk.queue.isSettling) return [element("p", {}, "No dispute is open.")];
    if (!item)
      return [
        element(
          "p",
          {},
          "Nothing is left to decide. Look at the likely misses, add links by selecting two phrases, or mark the document as done.",
        ),
      ];
    const anaphor = inContext(desk.sheet, item.anaphor, "anaphor");
    if (!item.positions)
      return [heading(item), inContext(desk.sheet, item.antecedent, "antecedent"), anaphor];
    return [
      heading(item),
      anaphor,
      item.settlement ? note(`Settled by ${positionText(desk, item.settlement)}`) : "",
    ];
  }

  draw(item) {
    const { desk } = this;
    const { span, held } = desk.selection;
    this.said.textContent = desk.said;
    this.selecting.hidden = !span;
    this.starting.hidden = Boolean(span);
    const holding = held ? ` Held: ${desk.quote(held)}.` : "";
    this.selected.replaceChildren(span ? warning(`Selected: ${desk.quote(span)}.${holding}`) : "");
    this.about.replaceChildren(...this.#describe(item));
    const choices = item ? this.#choicesFor(item) : [];
    if (choices.map((choice) => choice.textContent).join("") !== this.choices.textContent) {
      this.choices.replaceChildren(...choices);
    }
    this.labels.hidden = !item || (desk.queue.isSettling && !span);
    if (!item) return;
    const { relation, preposition } = desk.labels(item);
    const relations = [...new Set([...state.info.relations, item.relation ?? relation])];
    if (this.selects.relation.textContent !== relations.join(""))
      options(this.selects.relation, relations);
    this.selects.relation.value = relation;
    this.selects.preposition.value = preposition;
  }
}
