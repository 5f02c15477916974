// What the explorer tells its user, above whichever page is shown.

import { button, byId, element } from "./dom.js";

// An error belongs to the page in view. Its later lines quote a query and mark a place in it.
export function complain(message) {
  const [first, ...quotation] = (message ?? "").split("\n");
  const lines = quotation.length ? [element("pre", { tabindex: 0 }, quotation.join("\n"))] : [];
  byId("error").replaceChildren(first, ...lines);
  byId("error").hidden = !message;
  if (lines.length) {
    const share = quotation.at(-1).length / Math.max(...quotation.map((line) => line.length));
    lines[0].scrollLeft = share * lines[0].scrollWidth - lines[0].clientWidth / 2;
  }
}

// How a piece of work ended. It stays on every page, until it is dismissed or the next one starts.
export function announce(...content) {
  const dismiss = button("Dismiss", () => announce());
  byId("outcome").replaceChildren(
    ...(content.length ? [element("span", {}, ...content), dismiss] : []),
  );
}

const tasks = new Set();

// Shows that work goes on, until the function that it returns is called.
export function busy(text) {
  const task = { text };
  const show = () => {
    byId("busy").textContent = [...tasks].at(-1)?.text ?? "";
  };
  tasks.add(task);
  show();
  return () => {
    tasks.delete(task);
    show();
  };
}
