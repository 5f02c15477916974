// What an annotator can do with a document. A decision moves on at once, and is stored behind it.

import { plural, shortened } from "../dom.js";
import { annotator } from "../state.js";
import { discard, enqueue, refusedLast } from "./outbox.js";
import { ends, isAboutALink, Queue } from "./queue.js";
import { overlap, Selection } from "./selection.js";
import { Sheet } from "./sheet.js";

const VERBS = { accept: "link", add: "link" };

export class Desk {
  said = ""; // what the latest action did, or why it did nothing
  #chosen = {}; // the relation and preposition that were chosen for one item, and not yet stored

  constructor(list, isSettling) {
    this.by = annotator.get();
    this.queue = new Queue(list, isSettling);
    this.sheet = new Sheet(list.text, list.language);
    const phrases = () => this.queue.list.markables.map(([start, end]) => ({ start, end }));
    this.selection = new Selection(this.sheet.words, phrases, () => this.queue.current?.anaphor);
  }

  quote(span) {
    return `“${shortened(this.sheet.slice(span), 60)}”`;
  }

  // Those that the card shows, which are those that a link is stored with.
  labels(item) {
    const chosen = this.#chosen.key === item.key ? this.#chosen : {};
    const relation = chosen.relation ?? item.relation ?? "associative";
    const isAsProposed = relation === item.relation;
    const usual = relation === "comparison" ? "none" : (item.preposition ?? "of");
    return {
      relation,
      preposition: chosen.preposition ?? (isAsProposed ? (item.preposition ?? "none") : usual),
    };
  }

  choose(name, value) {
    const { key } = this.queue;
    this.#chosen = { ...(this.#chosen.key === key ? this.#chosen : {}), key, [name]: value };
    const { state, antecedent } = this.queue.current;
    if (["accepted", "added"].includes(state) && !this.queue.isSettling && !this.selection.span) {
      this.#link(antecedent);
    } else {
      this.said = `The ${name} is stored when you accept the link.`;
    }
  }

  #decide(verdict, anaphor, antecedent, more = {}, about = {}) {
    const { list, isSettling } = this.queue;
    const spans = { anaphor: anaphor && ends(anaphor), antecedent: antecedent && ends(antecedent) };
    const body = {
      id: list.id,
      version: list.version,
      by: this.by,
      settle: isSettling,
      verdict,
      ...spans,
      ...more,
    };
    const phrases = [anaphor, antecedent].filter(Boolean).map((span) => this.quote(span));
    const label = `${VERBS[verdict] ?? verdict} ${phrases.join(" → ")}`.trim();
    this.selection.clear();
    enqueue(body, { label, item: this.queue.key, changesLink: isAboutALink(body), ...about });
  }

  #link(antecedent) {
    const item = this.queue.current;
    this.#decide("accept", item.anaphor, antecedent, this.labels(item));
    this.#chosen = {};
  }

  // The page tells the user what is missing.
  #has(thing, advice) {
    if (!thing) this.said = advice;
    return Boolean(thing);
  }

  #hasItem = () => this.#has(this.queue.current, "Go to an anaphor first, with j or k.");
  #hasSelection = () => this.#has(this.selection.span, "Select a phrase in the text first.");

  accept(number) {
    const item = this.queue.current;
    const antecedent = number
      ? item?.options.find((option) => option.number === number)
      : item?.antecedent;
    if (!this.#hasItem() || !antecedent) return;
    this.#link(antecedent);
    this.queue.goToNextOpen();
  }

  // For settling: what one annotator said.
  side(number) {
    const position = this.queue.current?.positions[number - 1];
    if (!position) return;
    if (!position.antecedent) return this.reject();
    const { anaphor, antecedent, relation, preposition } = position;
    this.#decide("accept", anaphor, antecedent, { relation, preposition: preposition ?? "none" });
    this.queue.goToNextOpen();
  }

  reject() {
    if (!this.#hasItem()) return;
    this.#decide("reject", this.queue.current.anaphor);
    this.#chosen = {};
    this.queue.goToNextOpen();
  }

  undo() {
    const refused = refusedLast();
    if (refused) {
      discard(refused);
      this.said = `Discarded: ${refused.label}, which was not stored.`;
      return;
    }
    const latest = this.queue.history.at(-1);
    if (!this.#has(latest, "You have no decision to undo here.")) return;
    const about = {
      label: `undo ${latest.verdict}`,
      item: latest.item,
      changesLink: isAboutALink(latest),
    };
    this.#decide("undo", null, null, { undoes: latest.id }, about);
    this.#chosen = {};
    this.queue.goTo(latest.item);
  }

  linkToSelection() {
    if (this.#hasItem() && this.#hasSelection()) this.#link(this.selection.span);
  }

  mend() {
    if (!this.#hasItem() || !this.#hasSelection()) return;
    const { anaphor, antecedent } = this.queue.current;
    const phrase = [anaphor, antecedent].find((span) => overlap(span, this.selection.span));
    if (this.#has(phrase, "To mend a span, select some of the anaphor or of its antecedent.")) {
      this.#decide("mend", phrase, this.selection.span);
    }
  }

  // With the phrase that is held, or else with the antecedent.
  merge() {
    if (!this.#hasSelection() || !(this.selection.held || this.#hasItem())) return;
    this.#decide(
      "merge",
      this.selection.held ?? this.queue.current.antecedent,
      this.selection.span,
    );
  }

  split() {
    if (this.#hasSelection()) this.#decide("split", this.selection.span);
  }

  // The first call holds the selection, and the second links the next one to it.
  holdOrLink() {
    const { span, held } = this.selection;
    if (!this.#hasSelection()) return;
    if (!held || (held.start === span.start && held.end === span.end)) {
      this.selection.held = span;
      return;
    }
    const [antecedent, anaphor] = [held, span].sort((a, b) => a.start - b.start);
    this.#decide("add", anaphor, antecedent, {}, { item: null, shownItem: this.queue.key });
  }

  // A second drag elsewhere links the two, and one over the same words corrects the first.
  drag(span) {
    const earlier = this.selection.held ?? this.selection.dragged;
    this.selection.set(span);
    this.selection.dragged = span;
    if (!earlier || overlap(earlier, span) || this.queue.isSettling) return;
    this.selection.held = earlier;
    this.holdOrLink();
  }

  tap(word) {
    if (this.selection.span) return this.selection.tap(word);
    const item = this.queue.items.findLast(({ anaphor }) => overlap(anaphor, word));
    if (item && item.key !== this.queue.key) this.queue.goTo(item.key);
    else this.selection.tap(word);
  }

  finish() {
    const open = this.queue.items.filter((item) => !item.is_miss && item.state === "open").length;
    const question = `${plural(open, "link")} undecided will count as wrong. Mark the document as done?`;
    if (!open || confirm(question)) this.#decide("done", null, null, {}, { item: null });
  }
}
