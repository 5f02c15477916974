"""How far the review of a stored document has come."""

from kg.store import Row, Store
from resolver.review.anchoring import version_of
from resolver.review.applying import Reviewed
from resolver.review.decisions import DONE, in_force, not_undone, read_decisions
from resolver.review.storing import read_for_review


def progress(store: Store, id_: str) -> Row:
    """It is `done` only if its gold would be complete."""
    log = read_decisions(store.read, [id_]).get(id_, []) if store.format > 1 else []
    decisions = in_force(log)
    annotators = sorted({d.annotator for d in decisions if not d.settles})
    done_by = sorted({d.annotator for d in decisions if d.verdict == DONE})
    disputes = 0
    if len(annotators) > 1:
        disputes = len(Reviewed(read_for_review(store, id_)[0], decisions).poll.disputes)
    return {
        "decisions": len(decisions),
        "unplaced": sum(not d.placed and d.verdict != DONE for d in not_undone(log)),
        "annotators": annotators,
        "done_by": done_by,
        "disputes": disputes,
        "done": bool(done_by) and not disputes,
    }


def stored_version(store: Store, id_: str) -> str:
    [row] = store.read("MATCH (d:Document {id: $id}) RETURN d.text AS text", {"id": id_})
    return version_of(row["text"] or "")
