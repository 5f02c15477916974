"""A decision, and a document's log of them in the graph. The log only grows."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from kg.store import Row, Run, Transaction
from kg.support.wording import opening

ACCEPT, REJECT, ADD = "accept", "reject", "add"
SPAN, MERGE, SPLIT, DONE, UNDO = "span", "merge", "split", "done", "undo"
ABOUT_LINKS = (ACCEPT, REJECT, ADD)
SAME, APART = "same", "apart"
ABOUT_IDENTITIES = (SAME, APART)
ENDS = ("anaphor", "antecedent")
# A `(start, end)` as a user gives it. `Desk` checks it, and makes `Offsets` of it.
GivenSpan = tuple[int, int] | list[int]


@dataclass(frozen=True)
class Decision:
    """What a person decided. `anaphor` and `antecedent` are offsets into the document's text.

    For `span` they are a phrase and its mended extent, and for `merge` two mentions. A decision
    that is not `placed` has the offsets of an earlier text, and no effect.
    """

    id: str
    document: str
    annotator: str
    verdict: str
    time: str
    sequence: int
    # These are plain tuples and not `Offsets`, because users print them.
    anaphor: tuple[int, int] | None = None
    antecedent: tuple[int, int] | None = None
    relation: str | None = None
    preposition: str | None = None
    undoes: str | None = None
    placed: bool = True
    # For each end its words and their surroundings, by which it is found in a changed text.
    details: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def settles(self) -> bool:
        """Whether it was made to settle a dispute, and so is nobody's own opinion."""
        return bool(self.details.get("settles"))

    def words(self, end: str) -> str | None:
        """The text of the `anaphor` or the `antecedent`."""
        return self.details.get(end, {}).get("text")


def described(decision: Decision) -> str:
    ends = decision.details.get("pair") or filter(None, map(decision.words, ENDS))
    verdict = f"settle, {decision.verdict}" if decision.settles else decision.verdict
    return f"{verdict} {' -> '.join(map(opening, ends))}".strip()


_PLAIN = [f.name for f in fields(Decision) if f.name not in ("document", "details", *ENDS)]


def _row(decision: Decision) -> Row:
    row = {name: getattr(decision, name) for name in _PLAIN}
    for end in ENDS:
        row[f"{end}_start"], row[f"{end}_end"] = getattr(decision, end) or (None, None)
    details = json.dumps(decision.details, ensure_ascii=False)
    return row | {"doc": decision.document, "details": details}


def _decision(row: Row) -> Decision:
    values: Row = {name: row.get(name) for name in _PLAIN}
    for end in ENDS:
        values[end] = (row[f"{end}_start"], row[f"{end}_end"]) if f"{end}_start" in row else None
    return Decision(document=row["doc"], details=json.loads(row["details"]), **values)


def read_decisions(run: Run, ids: Sequence[str]) -> dict[str, list[Decision]]:
    """The logs of those documents that have one."""
    query = "MATCH (x:Decision) WHERE x.doc IN $ids AND x.details IS NOT NULL RETURN x"
    logs = defaultdict(list)
    rows = [row["x"].properties for row in run(query, {"ids": list(ids)})] if ids else []
    for row in sorted(rows, key=lambda row: (row["sequence"], row["id"])):
        logs[row["doc"]].append(_decision(row))
    return dict(logs)


def write_decisions(tx: Transaction, decisions: Sequence[Decision]) -> None:
    """Store new decisions, or old ones for a document whose node is new."""
    tx.set_nodes("Decision", [_row(decision) for decision in decisions])
    tx.add_edges("HAS_DECISION", [{"source": d.document, "target": d.id} for d in decisions])


def not_undone(log: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes for decision in log}
    return [d for d in log if d.verdict != UNDO and d.id not in undone]


def in_force(log: Sequence[Decision], annotator: str | None = None) -> list[Decision]:
    """All that have an effect, or those that are one annotator's own opinion."""
    placed = [d for d in not_undone(log) if d.placed]
    return [d for d in placed if annotator is None or (d.annotator == annotator and not d.settles)]
