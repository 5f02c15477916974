// The page that resolves a text, and stores it if it is given a name.

import { filtersIn, link, shown } from "../address.js";
import { byId, element, options } from "../dom.js";
import { announce, complain } from "../messages.js";
import { fill, form, isInView, outdate } from "../results.js";
import { post } from "../server.js";
import { state } from "../state.js";
import { showDocuments } from "../view/documents.js";

const fields = form("resolve");

function showWhereTextGoes() {
  byId("llm-notice").hidden = !(state.info.llm_host && fields.system.value === "llm");
  byId("llm-notice").textContent = `This system sends your text to ${state.info.llm_host}.`;
}

async function storeOrAsk(body) {
  try {
    return await post("resolve", { ...body, replace: false });
  } catch (error) {
    if (error.status !== 409) throw error;
    if (confirm(`${error.message}\n\nReplace it?`))
      return post("resolve", { ...body, replace: true });
    throw new Error("Nothing was stored. Choose another name to keep both.");
  }
}

// The user may have typed on or left the page, and must still learn how it ended.
async function store(body, isStillWanted) {
  try {
    const resolved = await storeOrAsk(body);
    announce(`Stored “${body.id}”. `, link("review", { id: body.id }, "Review it"));
    return resolved;
  } catch (error) {
    if (!isStillWanted()) announce(`“${body.id}” was not stored. ${error.message}`);
    throw error;
  }
}

function submit() {
  const id = fields.elements.name.value.trim() || null;
  const language = fields.language.value || null;
  const body = {
    text: fields.text.value,
    system: fields.system.value,
    language,
    id,
    store: id !== null,
  };
  announce();
  return fill("resolve", async (then, isLatest) => {
    const resolved = await (id
      ? store(body, () => isLatest() && isInView("resolve"))
      : post("resolve", body));
    const view = element("div");
    const values = shown().page === "resolve" ? shown().values : new URLSearchParams();
    then(() => showDocuments(view, [resolved], filtersIn("resolve", values)));
    return [view];
  });
}

function start() {
  options(fields.system, state.info.systems);
  fields.system.value = state.info.system;
  fields.language.append(...state.info.languages.map((code) => element("option", {}, code)));
  fields.system.addEventListener("change", showWhereTextGoes);
  fields.addEventListener("input", (event) =>
    event.target.name === "name" ? complain(null) : outdate("resolve"),
  );
  showWhereTextGoes();
}

export const resolve = { start, submit };
