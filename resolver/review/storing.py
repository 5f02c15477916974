"""Keep the graph as the decisions have it: after a new decision, and after a new run."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

from kg.store import Store, Transaction, documents
from kg.store.changes import Rows, write_changes
from kg.store.reading import StoredDocument, read_some
from kg.support.errors import InputError
from kg.support.wording import counted
from resolver.analysis.analyser import Analyser
from resolver.analysis.batch import markable_id
from resolver.formats.record import Record
from resolver.results import Outcome
from resolver.review.anchoring import moved
from resolver.review.applying import Reviewed
from resolver.review.deciding import Desk
from resolver.review.decisions import (
    DONE,
    Decision,
    in_force,
    not_undone,
    read_decisions,
    write_decisions,
)
from resolver.review.unreviewed import pack_outcome, unreviewed
from resolver.storage.backfill import add_parse
from resolver.storage.reading import exactly_as_stored
from resolver.storage.writing import markable_rows, outcome_rows

log = logging.getLogger("bridgegraph")
Log = list[Decision]
_KEEP_BASE = (
    "MATCH (d:Document {id: $id}) "
    "SET d.unreviewed = $packed, d.metadata = coalesce(d.metadata, '{}')"
)


def _rows(outcome: Outcome, batch: int) -> Rows:
    return markable_rows(outcome.analysis, batch) | outcome_rows(outcome, batch)


def read_for_review(store: Store, id_: str) -> tuple[Outcome, Log]:
    """The system's outcome and the decisions. Nothing is written."""
    documents.stored(store, [id_])
    [stored] = read_some(store.read, [id_])
    if "parse" not in stored.properties:
        add_parse(store, stored, Analyser(), keep=False)
    logs = read_decisions(store.read, [id_]) if store.format > 1 else {}
    return unreviewed(stored), logs.get(id_, [])


def decide_at_a_desk(
    store: Store, id_: str, by: str, decide: Callable[[Desk], None], version: str | None = None
) -> Desk:
    """Store what one annotator does, and its effect, at once."""
    documents.stored(store, [id_])
    query = "MATCH (d:Document {id: $id}) WHERE d.parse IS NULL RETURN d.id"
    if store.read(query, {"id": id_}).rows:
        add_parse(store, read_some(store.read, [id_])[0], Analyser(), keep=True)

    def work(tx: Transaction) -> tuple[Desk, list[str]]:
        # A write first, so that two annotators take turns with a document.
        tx.run("MATCH (d:Document {id: $id}) SET d.batch = d.batch", {"id": id_})
        [stored] = read_some(tx.run, [id_])
        _check_whole(stored)
        now, earlier = exactly_as_stored(stored), read_decisions(tx.run, [id_]).get(id_, [])
        base = unreviewed(stored, now)
        desk = Desk(base, earlier, by)
        desk.check_version(version)
        decide(desk)
        if not (new := desk.new):
            return desk, []
        if "unreviewed" not in stored.properties:
            tx.run(_KEEP_BASE, {"id": id_, "packed": pack_outcome(base)})
        batch, wanted = stored.properties["batch"], Reviewed(base, in_force(earlier + new)).outcome
        before, after = _rows(now, batch), _rows(wanted, batch)
        write_changes(tx, before, after)
        write_decisions(tx, new)
        names = {row["id"] for row in before["Name"]} - {row["id"] for row in after["Name"]}
        return desk, sorted(names)

    desk, names = store.write(work)
    documents.drop_unused_names(store, names)
    return desk


def _check_whole(stored: StoredDocument) -> None:
    id_ = stored.properties["id"]
    if list(stored.markables) != [markable_id(id_, at) for at in range(len(stored.markables))]:
        raise InputError(
            f"{id_}: its markables were added to or removed in Cypher. Resolve it again first."
        )


def write_reviewed(
    tx: Transaction, batch: int, base: Outcome, reviewed: Outcome, decisions: Log
) -> None:
    """For a document that a run has just put into the graph, with the system's markables."""
    tx.run(_KEEP_BASE, {"id": base.analysis.document.id, "packed": pack_outcome(base)})
    write_changes(tx, markable_rows(base.analysis, batch), _rows(reviewed, batch))
    write_decisions(tx, decisions)


def under_stored_decisions(
    store: Store, results: Iterable[tuple[Record, Outcome]]
) -> Iterator[tuple[Record, Outcome]]:
    """For a run that stores nothing: the decisions on the same file's document still stand."""
    reviewed = documents.decision_counts(store)
    for item, outcome in results:
        d = item.document
        if d.id in reviewed and documents.stored(store, [d.id])[0]["source"] == d.source:
            decisions = moved(read_decisions(store.read, [d.id])[d.id], d.text)
            report_unplaced(d.id, decisions)
            outcome = Reviewed(outcome, in_force(decisions)).outcome
        yield item, outcome


def report_unplaced(id_: str, decisions: Sequence[Decision]) -> None:
    if lost := [d for d in not_undone(decisions) if not d.placed and d.verdict != DONE]:
        log.warning(
            "%s: %s cannot be placed in its present text; see `resolve review list`.",
            id_,
            counted(len(lost), "decision"),
        )
