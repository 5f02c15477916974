// The list of identities, and the page on which one is read, split and merged.

import { amend, go, link } from "../address.js";
import { button, element, note, quoted, section, table } from "../dom.js";
import { announce, complain } from "../messages.js";
import { nameIs } from "../name.js";
import { fill, form } from "../results.js";
import { get, post } from "../server.js";
import { annotator } from "../state.js";
import { aliasLine, whatIsSaid } from "./said.js";

const ENTITIES_A_PAGE = 20;

async function list(values) {
  const search = values.get("search") ?? "";
  form("identities").search.value = search;
  if (values.has("unify")) {
    amend("identities", { search });
    await post("unify", {});
  }
  const { identities } = await get("identities", { search });
  if (!identities.length)
    return [
      note(
        search.trim()
          ? "No identity has this name."
          : "There are no identities yet. Store documents, and then unify.",
      ),
    ];
  return [
    table(
      ["name", "type", "documents", "also called", "id"],
      identities.map((i) => [
        link("identity", { id: i.id }, i.name),
        i.type,
        String(i.documents),
        i.aliases.join("; "),
        i.id,
      ]),
    ),
  ];
}

async function page(values) {
  const id = values.get("id") ?? "";
  const offset = Math.max(Math.floor(Number(values.get("offset"))) || 0, 0);
  const about = await get("identity", { id, offset });
  const by = element("input", {
    name: "by",
    maxlength: 100,
    value: annotator.get(),
    input: () => complain(null),
  });
  const other = element("input", {
    name: "other",
    placeholder: "its id, from the list",
    input: () => complain(null),
  });
  // Afterwards this identity may have another id, so the list of those with its name is shown.
  async function decide(body) {
    try {
      await post("identity", { by: by.value, ...body });
      nameIs(by.value);
      announce(
        body.verdict === "split"
          ? `Split ${body.name} (${body.one}) from ${about.name}.`
          : `Merged ${about.name} with ${body.other}.`,
      );
      go("identities", { search: about.name });
    } catch (error) {
      complain(error.message);
    }
  }
  const deciding = (label, body) => button(label, () => decide(body()));
  const step = (label, to) =>
    to >= 0 && to < about.total ? link("identity", { id, offset: to }, label) : "";
  return [
    element("h2", {}, about.name, element("small", {}, ` ${about.type}, ${about.id}`)),
    ...aliasLine(about.aliases),
    ...section(
      `Its entities (${about.total})`,
      ["document", "as", "confidence", "why", "", "first mention"],
      about.entities.map((e) => [
        link("document", { id: e.document }, e.document),
        link("entity", { id: e.document, entity: e.entity }, e.name),
        String(e.confidence),
        e.evidence,
        about.total > 1
          ? deciding("Split off", () => ({
              verdict: "split",
              one: `${e.document}#${e.entity}`,
              name: e.name,
              version: e.version,
            }))
          : "",
        quoted(e.mentions[0]),
      ]),
    ),
    element(
      "div",
      { class: "row" },
      step("Previous", offset - ENTITIES_A_PAGE),
      step("Next", offset + ENTITIES_A_PAGE),
      element("label", {}, "Your name ", by),
      element("label", {}, "The same as ", other),
      deciding("Merge", () => ({ verdict: "merge", one: id, other: other.value.trim() })),
    ),
    ...whatIsSaid(
      about.entities.map((e) => [e.document, e]),
      true,
    ),
  ];
}

const search = () => form("identities").search.value.trim();

export const identities = {
  start: () =>
    form("identities").unify.addEventListener("click", () =>
      go("identities", { search: search(), unify: "" }),
    ),
  show: (values) => fill("identities", () => list(values)),
  submit: () => go("identities", { search: search() }),
};
export const identity = { show: (values) => fill("identity", () => page(values)) };
