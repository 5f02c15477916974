// Fills a page with a result, so that an old one never passes for a new one.

import { byId } from "./dom.js";
import { busy, complain } from "./messages.js";

export const form = (page) => byId(`page-${page}`).querySelector("form");
export const isInView = (page) => !byId(`page-${page}`).hidden;
const result = (page) => byId(`page-${page}`).querySelector(".result");
const latest = {}; // by page, the one piece of work whose answer may still be shown

// Takes a page's result and error away, and drops any answer that is on its way there.
export function outdate(page) {
  result(page).replaceChildren();
  if (isInView(page)) complain(null);
  latest[page] = {};
  return latest[page];
}

// `work` returns the nodes to show. Its first argument takes what to do once they are shown, and its
// second tells whether they still will be.
export async function fill(page, work) {
  const [turn, afterwards, finished] = [outdate(page), [], busy("Working…")];
  try {
    const nodes = await work(
      (step) => afterwards.push(step),
      () => latest[page] === turn,
    );
    if (latest[page] !== turn) return;
    result(page).replaceChildren(...nodes);
    for (const step of afterwards) step();
  } catch (error) {
    if (latest[page] === turn && isInView(page)) complain(error.message);
  } finally {
    finished();
  }
}
