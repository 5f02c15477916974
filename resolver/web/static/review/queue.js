// The anaphors to decide, as they stand once all unsaved decisions are stored, and the place among them.

import { waiting } from "./outbox.js";

const ABOUT_LINKS = ["accept", "add", "reject"];
export const ends = (span) => [span.start, span.end];
export const isSameSpan = (span, pair) => span.start === pair?.[0] && span.end === pair?.[1];

export class Queue {
  // `list` is the server's answer for one annotator, or for settling.
  constructor(list, isSettling) {
    Object.assign(this, { list, isSettling, withMisses: false, byDoubt: false, key: null });
  }

  get unsaved() {
    const { id, version } = this.list;
    return waiting().filter(
      ({ body }) => body.id === id && body.version === version && body.settle === this.isSettling,
    );
  }

  // The decisions that will be in force, the latest last.
  get history() {
    const stored = new Set(this.list.history.map((decision) => decision.id));
    const queued = this.unsaved
      .filter(({ body }) => !stored.has(body.key))
      .map(({ body, item }) => ({ ...body, id: body.key, item }));
    const undone = new Set(queued.map((decision) => decision.undoes));
    return [...this.list.history, ...queued].filter(
      (decision) => decision.verdict !== "undo" && !undone.has(decision.id),
    );
  }

  // Each with the `antecedent` that stands, and whether it `isSaving`.
  get items() {
    const touched = new Set(
      this.unsaved.filter(({ changesLink }) => changesLink).map(({ item }) => item),
    );
    const history = touched.size ? this.history : [];
    const items = this.list.items
      .filter((item) => this.withMisses || !item.is_miss)
      .map((item) =>
        touched.has(item.key) ? foreseen(item, history) : { ...item, antecedent: item.options[0] },
      );
    const doubt = (item) => Math.abs((item.confidence ?? 0) - 0.5);
    return this.byDoubt ? items.sort((a, b) => doubt(a) - doubt(b)) : items;
  }

  get current() {
    return this.items.find((item) => item.key === this.key);
  }

  goTo(key) {
    const item = this.list.items.find((each) => each.key === key);
    if (!item) return;
    this.key = key;
    this.withMisses ||= item.is_miss;
  }

  goToNextOpen() {
    const items = this.items;
    const after = items.findIndex((item) => item.key === this.key) + 1;
    const next = [...items.slice(after), ...items.slice(0, after)].find(
      (item) => item.state === "open",
    );
    this.key = next?.key ?? null;
  }

  step(by) {
    const items = this.items;
    const from = items.findIndex((item) => item.key === this.key);
    this.key = items.at(from < 0 ? Math.min(by, 0) : (from + by) % items.length)?.key ?? null;
  }
}

export const isAboutALink = (decision) => ABOUT_LINKS.includes(decision.verdict);

function foreseen(item, history) {
  const latest = history.findLast(
    (decision) => decision.item === item.key && isAboutALink(decision),
  );
  const proposed = item.options.find((option) => option.number === 1) ?? item.options[0];
  const open = {
    ...item,
    relation: null,
    preposition: null,
    ...item.proposal,
    antecedent: proposed,
    isSaving: true,
  };
  if (!latest) return { ...open, state: "open", settlement: null };
  if (latest.verdict === "reject") return { ...open, state: "rejected" };
  const [start, end] = latest.antecedent;
  const antecedent = item.options.find((option) => isSameSpan(option, latest.antecedent)) ?? {
    start,
    end,
  };
  return {
    ...open,
    state: "accepted",
    antecedent,
    relation: latest.relation,
    preposition: latest.preposition,
  };
}
