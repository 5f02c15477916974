// The list of stored documents, with a search.

import { address, go, link } from "../address.js";
import { element, note, plural, quoted, row, table } from "../dom.js";
import { fill, form } from "../results.js";
import { get } from "../server.js";
import { state } from "../state.js";

const PAGE_SIZE = 20;

function reviewCell({ id, decisions, done, done_by, disputes, unplaced }) {
  const progress = done ? "done" : decisions ? plural(decisions, "decision") : "start";
  const cell = [link("review", { id }, progress)];
  if (done_by.length)
    cell.push(element("div", { class: "note" }, `Finished: ${done_by.join(", ")}`));
  if (unplaced) cell.push(element("div", { class: "note" }, `${unplaced} unplaced`));
  if (disputes)
    cell.push(
      element("div", {}, link("review", { id, settle: "" }, plural(disputes, "open dispute"))),
    );
  return cell;
}

function cells(doc) {
  const { id, match } = doc;
  const values = match ? { id, match: `${match.start}:${match.end}` } : { id };
  return [
    link("document", values, id),
    doc.language,
    doc.system,
    reviewCell(doc),
    match ? quoted(match) : doc.opening,
  ];
}

function paging(search, offset, total, then) {
  const step = (label, to) => {
    const click = () => {
      state.pagingLink = label;
    };
    return element("a", { href: address("documents", { search, offset: to }), click }, label);
  };
  const steps = {
    Previous: offset > 0 && step("Previous", Math.max(offset - PAGE_SIZE, 0)),
    Next: offset + PAGE_SIZE < total && step("Next", offset + PAGE_SIZE),
  };
  const followed = state.pagingLink;
  state.pagingLink = null;
  if (followed) then(() => (steps[followed] || steps.Previous || steps.Next).focus?.());
  const place = `${offset + 1} to ${Math.min(offset + PAGE_SIZE, total)} of ${total}`;
  return row(steps.Previous || "", place, steps.Next || "");
}

async function list(values, then) {
  const search = values.get("search") ?? "";
  const offset = Math.min(Math.max(Math.floor(Number(values.get("offset"))) || 0, 0), 1e9);
  form("documents").search.value = search;
  const { total, documents } = await get("documents", { search, offset, limit: PAGE_SIZE });
  if (!total && search.trim()) return [note("No stored document has all these words.")];
  if (!total) return [note("No documents are stored yet. Resolve one and give it a name.")];
  if (offset >= total) {
    const last = Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE;
    then(() => location.replace(address("documents", { search, offset: last })));
    return [];
  }
  return [
    table(["id", "language", "system", "review", "text"], documents.map(cells)),
    paging(search, offset, total, then),
  ];
}

export const documents = {
  show: (values) => fill("documents", (then) => list(values, then)),
  submit: (fields) => go("documents", { search: fields.search.value.trim() }),
};
