// Review by keyboard. A key moves on at once; its decision shows as saving until it is stored.
"use strict";

const KEYS = [["a", "accept"], ["r", "reject"], ["1–6", "link to that option"], ["j k", "next, previous"], ["u", "undo"],
  ["select two phrases", "add a link"], ["l", "link this anaphor to the selection"], ["e", "make the selection this anaphor's span"],
  ["m", "merge the selection with the antecedent"], ["s", "split the selection from its entity"], ["Esc", "drop the selection"]];
const unsaved = []; // decisions in the order in which they were made
let desk = null; // of the document that is open

// Offsets count code points, and the browser counts UTF-16 units.
function unitsOf(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return units;
}

async function save() {
  while (unsaved.length) {
    const { body, then } = unsaved[0];
    try {
      const state = await call("review", body);
      unsaved.shift();
      if (desk?.id === body.id && desk.by === body.by) desk.update(state, then);
    } catch (error) {
      // Those that follow may build on it, so none of them is sent.
      const count = unsaved.splice(0).length;
      complain(`${plural(count, "decision")} could not be stored, and ${count > 1 ? "are" : "is"} open again. ${error.message}`);
      desk?.update(null, "back");
    }
  }
}

function openDesk(first, by) {
  const units = unitsOf(first.text);
  const words = document.createTextNode(first.text);
  const text = element("div", { class: "text plain", lang: first.language, tabindex: -1 }, words);
  const card = element("aside", { class: "card", "aria-live": "polite" });
  const [bar, progress] = [element("progress"), element("span", { role: "status" })];
  const misses = element("input", { type: "checkbox", change: () => { misses.blur(); settle(); } });
  const order = element("select", { change: () => { order.blur(); at = null; settle(); } }, element("option", {}, "text"), element("option", {}, "doubt"));
  const done = element("button", { type: "button", click: () => finish() });
  const keyOf = (span) => `${span.start}:${span.end}`;
  const ends = (span) => [span.start, span.end];
  let [state, at, picked] = [first, null, null]; // `at` is the key of the present anaphor

  const waiting = () => unsaved.filter(({ body }) => body.id === first.id);
  const isSaving = (item) => waiting().some(({ body }) => body.anaphor?.join(":") === keyOf(item.anaphor));
  const isOpen = (item) => item.state === "open" && !isSaving(item);
  const items = () => {
    const listed = state.items.filter((item) => misses.checked || !item.is_miss);
    const doubt = (item) => Math.abs((item.confidence ?? 0) - 0.5);
    return order.value === "doubt" ? listed.toSorted((a, b) => doubt(a) - doubt(b)) : listed;
  };
  const current = () => items().find((item) => keyOf(item.anaphor) === at);
  const slice = (from, to) => first.text.slice(units[Math.max(from, 0)], units[Math.min(to, units.length - 1)]);

  function range(span) {
    const found = new Range();
    found.setStart(words, units[span.start]);
    found.setEnd(words, units[span.end]);
    return found;
  }

  const mark = (name, spans, priority = 0) => CSS.highlights.set(name, Object.assign(new Highlight(...spans.map(range)), { priority }));
  const quoted = (span, kind) => element("p", { class: "quote" }, `…${slice(span.start - 45, span.start)}`,
    element("span", { class: kind }, span.text.length > 120 ? `${span.text.slice(0, 119)}…` : span.text), `${slice(span.end, span.end + 45)}…`);

  function describe(item) {
    const [antecedent] = item.options;
    const named = (span) => (span.name && !span.text.toLowerCase().includes(span.name.toLowerCase()) ? ` (${span.name})` : "");
    const choice = (name, values) => {
      const select = element("select", { change: () => decide({ verdict: "accept", antecedent: ends(antecedent), [name]: select.value }, "stay") },
        ...values.map((value) => element("option", {}, value)));
      select.value = item[name] ?? (name === "relation" ? "associative" : item.relation ? "none" : "of");
      return element("label", {}, `${name} `, select);
    };
    const status = isSaving(item) ? "saving…" : item.state === "open" && item.is_miss ? "a likely miss" : item.state;
    const button = (label, click) => element("button", { type: "button", click }, label);
    return [element("p", { class: "note" }, element("b", { class: "state" }, status), item.disputed ? ", disputed" : "", item.rule ? ` · ${item.rule}, ${item.confidence}` : ""),
      quoted(antecedent, "antecedent"), quoted(item.anaphor, "anaphor"),
      element("div", { class: "row" }, button("Accept", keys.a), button("Reject", keys.r), button("Skip", keys.j), button("Undo", keys.u)),
      element("ol", {}, ...item.options.map((span, index) => element("li", { class: span.proposed ? "" : "note" },
        element("button", { type: "button", class: "option", click: () => pick(index) }, span.text.slice(0, 70) + named(span))))),
      element("div", { class: "row" }, choice("relation", [...new Set([...info.relations, item.relation ?? "part"])]), choice("preposition", [...info.prepositions, "none"]))];
  }

  function draw(scroll) {
    const [all, item] = [items(), current()];
    const spans = (test) => all.filter(test).map((x) => x.anaphor);
    mark("open", spans(isOpen));
    mark("confirmed", spans((x) => ["accepted", "added"].includes(x.state)));
    mark("rejected", spans((x) => x.state === "rejected"));
    mark("antecedent", item ? item.options.slice(0, 1) : [], 1);
    mark("anaphor", item ? [item.anaphor] : [], 2);
    mark("picked", picked ? [picked] : [], 3);
    [bar.max, bar.value] = [all.length || 1, all.filter((x) => x.state !== "open").length];
    progress.textContent = `${bar.value} of ${all.length} decided${waiting().length ? `, ${waiting().length} saving` : ""}`;
    done.textContent = state.done ? "Done" : "Mark as done";
    done.disabled = state.done;
    card.replaceChildren(picked ? element("p", { class: "warning" }, `Selected: ${picked.text}. Select a second phrase to link them.`) : "",
      ...(item ? describe(item) : [element("p", {}, "Nothing is left to decide. Look at the likely misses, add links by selecting two phrases, or mark the document as done.")]));
    if (item && scroll) reveal(item);
  }

  // Both ends if they fit in the free part of the window, or else the anaphor.
  function reveal(item) {
    const [own, other] = [item.anaphor, item.options[0]].map((span) => range(span).getBoundingClientRect());
    const panel = card.getBoundingClientRect();
    const free = innerHeight - (panel.left < text.getBoundingClientRect().right ? panel.height : 0);
    const fits = own.bottom - other.top < free - 80;
    const top = fits ? Math.min(own.top, other.top) : own.top;
    if (top < 40 || own.bottom > free - 40) scrollBy(0, (top + own.bottom - free) / 2);
  }

  function nextOpen() {
    const all = items();
    const from = all.findIndex((item) => keyOf(item.anaphor) === at);
    const found = [...all.slice(from + 1), ...all.slice(0, from + 1)].find(isOpen);
    at = found ? keyOf(found.anaphor) : null;
  }

  function settle() {
    if (!current()) nextOpen();
    draw(true);
  }

  function step(by) {
    const all = items();
    const from = all.findIndex((item) => keyOf(item.anaphor) === at);
    if (all.length) at = keyOf(all.at(from < 0 ? Math.min(by, 0) : (from + by) % all.length).anaphor);
    draw(true);
  }

  // `then` says where to go: on at once, to stay, or to the anaphor that the decision changes.
  function decide(decision, then) {
    const anaphor = "anaphor" in decision ? decision.anaphor : current() && ends(current().anaphor);
    if (anaphor === undefined) return;
    complain(null);
    picked = null;
    if (unsaved.push({ body: { id: first.id, by, ...decision, anaphor }, then }) === 1) save();
    if (then === "on") nextOpen();
    draw(then === "on");
  }

  function pick(index) {
    const span = current()?.options[index];
    if (span) decide({ verdict: "accept", antecedent: ends(span) }, "on");
  }

  function finish() {
    const open = state.items.filter((item) => !item.is_miss && isOpen(item)).length;
    if (!open || confirm(`${plural(open, "link")} undecided will not be gold. Mark the document as done?`)) decide({ verdict: "done", anaphor: null }, "stay");
  }

  const withPicked = (make) => () => (picked ? decide(make(ends(picked), current()), "stay") : complain("Select a phrase in the text first."));
  const keys = {
    a: () => pick(0), r: () => decide({ verdict: "reject" }, "on"), j: () => step(1), k: () => step(-1),
    u: () => decide({ verdict: "undo", anaphor: null }, "changed"),
    l: withPicked((span) => ({ verdict: "add", antecedent: span })),
    e: withPicked((span) => ({ verdict: "mend", antecedent: span })),
    m: withPicked((span, item) => ({ verdict: "merge", anaphor: item && ends(item.options[0]), antecedent: span })),
    s: withPicked((span) => ({ verdict: "split", anaphor: span })),
    Escape: () => { picked = null; draw(); },
  };

  // A selection takes in whole words. One word stands for the smallest markable that ends in it.
  function selected() {
    const selection = getSelection();
    if (selection.anchorNode !== words || selection.focusNode !== words) return null;
    let [from, to] = [selection.anchorOffset, selection.focusOffset].sort((a, b) => a - b);
    const isLetter = (index) => /[\p{L}\p{N}]/u.test(first.text[index] ?? "");
    const isClick = from === to;
    while (from < to && /\s/.test(first.text[from])) from++;
    while (from < to && /\s/.test(first.text[to - 1])) to--;
    while (isLetter(from - 1) && isLetter(from)) from--;
    while (isLetter(to - 1) && isLetter(to)) to++;
    let [start, end] = [from, to].map((unit) => units.findIndex((other) => other >= unit));
    const phrase = !/\s/.test(slice(start, end)) && state.markables.filter(([a, b]) => a <= start && b === end).sort((a, b) => b[0] - a[0])[0];
    if (phrase) [start, end] = phrase;
    return { start, end, text: slice(start, end), isClick };
  }

  text.addEventListener("mouseup", () => {
    const span = selected();
    if (!span) return;
    if (span.isClick) {
      const found = items().findLast(({ anaphor }) => anaphor.start <= span.start && span.end <= anaphor.end);
      if (found && !picked) at = keyOf(found.anaphor);
      return draw();
    }
    getSelection().removeAllRanges();
    if (!picked || keyOf(picked) === keyOf(span)) {
      picked = span.text ? span : null;
      return draw();
    }
    const [antecedent, anaphor] = [picked, span].sort((a, b) => a.start - b.start);
    decide({ verdict: "add", anaphor: ends(anaphor), antecedent: ends(antecedent) }, "changed");
  });

  const lost = state.unplaced.map((d) => `${d.verdict} “${d.anaphor}” by ${d.annotator}`).join("; ");
  const nodes = [element("h2", {}, link("document", { id: first.id }, first.id)),
    element("div", { class: "row" }, bar, progress, element("label", {}, misses, ` Likely misses too (${state.items.filter((x) => x.is_miss).length})`),
      element("label", {}, "Order by ", order), done),
    note(...KEYS.flatMap(([key, what]) => [element("kbd", {}, key), ` ${what}  `])),
    lost ? element("p", { class: "warning" }, `The text has changed, and these decisions are kept but cannot be placed: ${lost}.`) : "",
    element("div", { class: "reader review" }, text, card)];
  return {
    id: first.id, by, nodes, settle,
    press: (key) => (/^[1-9]$/.test(key) ? () => pick(key - 1) : keys[key]),
    update(next, then) {
      const print = (item) => JSON.stringify([item.anaphor.start, item.anaphor.end, item.state, item.options[0].start, item.relation, item.preposition]);
      const [before, start] = [new Set(state.items.map(print)), current()?.anaphor.start];
      state = next ?? state;
      const changed = then === "changed" && !waiting().length && state.items.find((item) => !before.has(print(item)));
      if (changed?.is_miss) misses.checked = true;
      if (changed || then === "back") at = changed ? keyOf(changed.anaphor) : null;
      if (then === "stay" && at && !current()) at = keyOf((items().find((item) => item.anaphor.end > start) ?? { anaphor: {} }).anaphor);
      if (!current()) nextOpen();
      draw(Boolean(changed) || then === "back");
    },
  };
}

pages.review = (values) => fill("review", async (then) => {
  desk = null;
  const [id, by] = [values.get("id") ?? "", localStorage.annotator ?? ""];
  form("review").by.value = by;
  const state = await call(`review?${new URLSearchParams({ id, by })}`);
  if (!by) {
    then(() => form("review").by.focus());
    return [note("Enter your name to start. Each decision is stored under it.")];
  }
  const opened = openDesk(state, by);
  then(() => {
    desk = opened;
    document.activeElement.blur();
    desk.settle();
  });
  return opened.nodes;
});
actions.review = (fields) => {
  localStorage.annotator = fields.by.value.trim();
  route();
};
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (!desk || byId("page-review").hidden || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = desk.press(event.key);
  if (!act || (event.repeat && !"jk".includes(event.key))) return;
  event.preventDefault();
  act();
});
addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());
