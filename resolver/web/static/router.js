// Shows the page that the address names, and returns to where the user was on it.

import { shown } from "./address.js";
import { byId } from "./dom.js";
import { complain } from "./messages.js";
import { form } from "./results.js";
import { get } from "./server.js";
import { newKey, scrollOf, state } from "./state.js";

let starting = null;
let entry = null; // of the history, whose page is in view and has been filled

// A page may have `start()`, called once the server's choices are known, `show(values)`, which
// fills it from its address, and `submit(form)`.
export function startRouting(pages) {
  for (const [name, page] of Object.entries(pages).filter(([, page]) => page.submit)) {
    form(name).addEventListener("submit", (event) => {
      event.preventDefault();
      page.submit(form(name));
    });
    form(name).addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form(name).requestSubmit();
    });
  }
  history.scrollRestoration = "manual";
  addEventListener("pagehide", keepThePlace);
  addEventListener("hashchange", () => route(pages));
  route(pages);
}

function keepThePlace() {
  if (entry) scrollOf(entry).set(scrollY);
  entry = null;
}

async function start(pages) {
  state.info = await get("info");
  for (const page of Object.values(pages)) page.start?.();
}

async function route(pages) {
  keepThePlace();
  if (!history.state?.entry) history.replaceState({ entry: newKey() }, "");
  const [wanted, { page, values }] = [history.state.entry, shown()];
  const name = Object.hasOwn(pages, page) ? page : "resolve";
  complain(null);
  try {
    starting ??= start(pages);
    await starting; // No form works before its choices are known.
  } catch (error) {
    starting = null;
    return complain(error.message);
  }
  if (wanted !== history.state?.entry) return;
  if (byId(`page-${name}`).hidden || name !== "documents") scrollTo(0, 0);
  for (const section of document.querySelectorAll("main > section")) {
    section.hidden = section.id !== `page-${name}`;
  }
  for (const item of document.querySelectorAll("nav a")) {
    item.toggleAttribute("aria-current", item.hash.startsWith(`#${name}`));
  }
  await pages[name].show?.(values);
  if (wanted !== history.state?.entry) return;
  entry = wanted;
  const place = scrollOf(entry).get();
  if (place !== null) scrollTo(0, place);
}
