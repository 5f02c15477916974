// The address after # says what is shown, so Back, reloads and bookmarks work.

import { element } from "./dom.js";

export const address = (page, values) => `#${page}?${new URLSearchParams(values)}`;
export const link = (page, values, text) => element("a", { href: address(page, values) }, text);

export function shown() {
  const [page, ...query] = location.hash.slice(1).split("?");
  return { page, values: new URLSearchParams(query.join("?")) };
}

export function go(page, values) {
  if (location.hash === address(page, values)) dispatchEvent(new Event("hashchange"));
  else location.hash = address(page, values);
}

// Changes the address without adding to the history, unless the user has gone to another page.
export function amend(page, values) {
  if ((shown().page || "resolve") === page)
    history.replaceState(history.state, "", address(page, values));
}

// The filters of a document's view, kept in the address.
export function filtersIn(page, values, changed = () => {}) {
  return {
    hidden: values.getAll("hide"),
    least: Number(values.get("min")) || 0,
    changed(hidden, least, isShown) {
      values.delete("hide");
      values.delete("min");
      for (const rule of hidden) values.append("hide", rule);
      if (least) values.set("min", least);
      amend(page, values);
      changed(isShown);
    },
  };
}
