// Each action once: its key, its button's label, and where on the card that button stands.

const edge = (name, by) => (desk) => desk.selection.moveEdge(name, by);
const any = (key, label, group, act) => ({ key, label, group, act });
const annotating = (...values) => ({ ...any(...values), isOnlyForAnnotating: true });

const ACTIONS = [
  annotating("a", "Accept", "verdict", (desk) => desk.accept()),
  any("r", "Reject", "verdict", (desk) => desk.reject()),
  any("k", "Previous", "verdict", (desk) => desk.queue.step(-1)),
  any("j", "Skip", "verdict", (desk) => desk.queue.step(1)),
  any("u", "Undo", "verdict", (desk) => desk.undo()),
  any("v", "Select words", "start", (desk) => desk.selection.begin()),
  any("ArrowLeft", "Previous word", "keys", (desk) => desk.selection.stepByWord(-1)),
  any("ArrowRight", "Next word", "keys", (desk) => desk.selection.stepByWord(1)),
  any("p", "Previous phrase", "keys", (desk) => desk.selection.stepByPhrase(-1)),
  any("n", "Next phrase", "keys", (desk) => desk.selection.stepByPhrase(1)),
  any(",", "Start ←", "edges", edge("start", -1)),
  any(".", "Start →", "edges", edge("start", 1)),
  any("Shift+ArrowLeft", "End ←", "edges", edge("end", -1)),
  any("Shift+ArrowRight", "End →", "edges", edge("end", 1)),
  any("w", "Whole phrase", "edges", (desk) => desk.selection.widen()),
  any("l", "Make it the antecedent", "selection", (desk) => desk.linkToSelection()),
  annotating("Enter", "Hold, or link the two", "selection", (desk) => desk.holdOrLink()),
  annotating("e", "Mend the span", "selection", (desk) => desk.mend()),
  annotating("m", "Merge", "selection", (desk) => desk.merge()),
  annotating("s", "Split off", "selection", (desk) => desk.split()),
  any("Escape", "Drop the selection", "selection", (desk) => desk.selection.clear()),
];

export const actionsOf = (desk) =>
  ACTIONS.filter((action) => !(action.isOnlyForAnnotating && desk.queue.isSettling));
export const byNumber = (number) => (desk) =>
  desk.queue.isSettling ? desk.side(number) : desk.accept(number);
export const keyName = (action) => action.key.replace("ArrowLeft", "←").replace("ArrowRight", "→");

// What a key does, or nothing if the focused control needs it.
export function actionFor(event, desk) {
  const { target, key } = event;
  const isArrow = key.startsWith("Arrow");
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  if (target.matches("input:not([type=checkbox]), textarea")) return null;
  if (key === "Enter" && target.matches("a, button, summary, select")) return null;
  if (isArrow && target.matches("select")) return null;
  // A key that is held down may move on, but must not decide again and again.
  if (event.repeat && !isArrow && !"jknp,.".includes(key)) return null;
  if (/^[1-9]$/.test(key)) return byNumber(Number(key));
  const name = isArrow && event.shiftKey ? `Shift+${key}` : key;
  return actionsOf(desk).find((action) => action.key === name)?.act;
}
