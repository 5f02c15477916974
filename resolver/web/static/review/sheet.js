// The text under review. Spans count code points, and the browser counts UTF-16 units.

import { element } from "../dom.js";

const WORD = /[\p{L}\p{M}\p{N}]+|\S/gu;

export class Sheet {
  constructor(text, language) {
    this.text = text;
    this.letters = document.createTextNode(text);
    this.node = element("div", { class: "text plain", lang: language, tabindex: -1 }, this.letters);
    this.units = [0];
    for (const character of text) this.units.push(this.units.at(-1) + character.length);
    this.offsets = new Map(this.units.map((unit, offset) => [unit, offset]));
    this.words = Array.from(text.matchAll(WORD), (match) => ({
      start: this.offsets.get(match.index),
      end: this.offsets.get(match.index + match[0].length),
    }));
  }

  slice({ start, end }) {
    return this.text.slice(
      this.units[Math.max(start, 0)],
      this.units[Math.min(end, this.units.length - 1)],
    );
  }

  range(span) {
    const range = new Range();
    range.setStart(this.letters, this.units[span.start]);
    range.setEnd(this.letters, this.units[span.end]);
    return range;
  }

  highlight(name, spans, priority = 0) {
    const ranges = spans.filter(Boolean).map((span) => this.range(span));
    CSS.highlights.set(name, Object.assign(new Highlight(...ranges), { priority }));
  }

  // The whole words that the browser's own selection touches, if it lies in this text.
  dragged() {
    const selection = getSelection();
    if (
      selection.isCollapsed ||
      selection.anchorNode !== this.letters ||
      selection.focusNode !== this.letters
    )
      return null;
    const [from, to] = [selection.anchorOffset, selection.focusOffset].sort((a, b) => a - b);
    const touched = this.words.filter(
      (word) => this.units[word.end] > from && this.units[word.start] < to,
    );
    return touched.length ? { start: touched[0].start, end: touched.at(-1).end } : null;
  }

  wordAt(x, y) {
    const caret = document.caretPositionFromPoint?.(x, y);
    const unit = caret ? caret.offset : document.caretRangeFromPoint(x, y)?.startOffset;
    const beside = this.words.filter(
      (word) => this.units[word.start] <= unit && unit <= this.units[word.end],
    );
    return (
      beside.find((word) => x <= this.range(word).getBoundingClientRect().right) ?? beside.at(-1)
    );
  }

  // Scrolls to both spans if they fit in the part of the window that `card` leaves, or else to the first.
  reveal(span, partner, card) {
    const [box, other] = [span, partner ?? span].map((each) =>
      this.range(each).getBoundingClientRect(),
    );
    const panel = card.getBoundingClientRect();
    const isCovering = panel.left < this.node.getBoundingClientRect().right;
    const free = innerHeight - (isCovering ? panel.height : 0);
    const top = box.bottom - other.top < free - 80 ? Math.min(box.top, other.top) : box.top;
    if (top < 40 || box.bottom > free - 40) scrollBy(0, (top + box.bottom - free) / 2);
  }
}
