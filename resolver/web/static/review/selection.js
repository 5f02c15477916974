// The words that the annotator has selected, by mouse, key or touch.

const covers = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
const size = (span) => span.end - span.start;
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

export class Selection {
  span = null;
  held = null; // the first of two phrases that are to be linked
  dragged = null; // the span, if it is still as the mouse left it

  // `phrases` gives the markables, and `origin` the span at which a selection starts.
  constructor(words, phrases, origin) {
    Object.assign(this, { words, phrases, origin });
  }

  set(span) {
    this.span = span ? { start: span.start, end: span.end } : this.span;
    this.dragged = null;
  }

  clear() {
    Object.assign(this, { span: null, held: null, dragged: null });
  }

  // Returns whether there was none, so that the first key only shows where it starts.
  begin() {
    const isNew = !this.span;
    if (isNew) this.set(this.origin() ?? this.words[0]);
    return isNew;
  }

  get #edges() {
    const first = this.words.findIndex((word) => word.end > this.span.start);
    const last = this.words.findLastIndex((word) => word.start < this.span.end);
    return [first, last];
  }

  stepByWord(by) {
    if (this.begin()) return;
    const [first, last] = this.#edges;
    this.set(this.words[by < 0 ? first - 1 : last + 1]);
  }

  stepByPhrase(by) {
    if (this.begin()) return;
    const order = (a, b) => a.start - b.start || b.end - a.end;
    const phrases = this.phrases().sort(order);
    this.set(
      by < 0
        ? phrases.findLast((each) => order(each, this.span) < 0)
        : phrases.find((each) => order(each, this.span) > 0),
    );
  }

  // `edge` is "start" or "end". At least one word stays.
  moveEdge(edge, by) {
    this.begin();
    let [first, last] = this.#edges;
    if (edge === "start") first += by;
    else last += by;
    if (first <= last && this.words[first] && this.words[last]) {
      this.set({ start: this.words[first].start, end: this.words[last].end });
    }
  }

  // To the smallest markable around it.
  widen() {
    this.begin();
    const around = this.phrases().filter(
      (each) => covers(each, this.span) && size(each) > size(this.span),
    );
    this.set(around.sort((a, b) => size(a) - size(b))[0]);
  }

  // A tap selects a word, and each further tap on it a larger phrase.
  tap(word) {
    const before = this.span;
    if (before && covers(before, word)) this.widen();
    if (this.span === before) this.set(word);
  }
}
