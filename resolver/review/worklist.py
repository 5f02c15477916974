"""What the review page shows: one annotator's anaphors, or else the disputes to settle.

An item's first option is the antecedent that stands. Its `key` and each option's `number` stay
the same whatever is decided, so that a quick key means what the page showed.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from resolver.analysis.document import Offsets
from resolver.results import Outcome, Proposal
from resolver.review.anchoring import version_of
from resolver.review.applying import Reviewed
from resolver.review.decisions import (
    ABOUT_IDENTITIES,
    DONE,
    Decision,
    in_force,
    not_undone,
)
from resolver.review.opinions import Opinion

OPTIONS = 6
Row = dict[str, Any]


def worklist(base: Outcome, log: Sequence[Decision], annotator: str, settle: bool = False) -> Row:
    """Unless it is to `settle`, nothing in it depends on what other annotators have decided."""
    view = Reviewed(base, in_force(log, None if settle else annotator))
    items = _disputes(view) if settle else _Queue(view).items()
    decided = [d for d in not_undone(log) if (d.annotator, d.settles) == (annotator, settle)]
    document = base.analysis.document
    return {
        "id": document.id,
        "language": document.language,
        "text": document.text,
        "version": version_of(document.text),
        "items": sorted(items, key=lambda x: (x["anaphor"]["start"], -x["anaphor"]["end"])),
        "markables": [[m.start_char, m.end_char] for m in view.phrases.markables],
        "done": any(d.verdict == DONE and d.placed for d in decided),
        "decisions": len(decided),
        "history": [
            _in_history(view, d) for d in decided if d.placed and d.verdict not in ABOUT_IDENTITIES
        ],
        "unplaced": [
            {"verdict": d.verdict, "annotator": d.annotator, "anaphor": d.words("anaphor")}
            for d in decided
            if not d.placed and d.verdict != DONE
        ],
    }


def _key(view: Reviewed, anaphor: int) -> str:
    return "{}:{}".format(*view.phrases.original[anaphor])


def _span(view: Reviewed, span: Offsets) -> Row:
    text = view.phrases.document.text[span.start : span.end]
    return {"start": span.start, "end": span.end, "text": text}


def _in_history(view: Reviewed, decision: Decision) -> Row:
    """With its spans as the page shows them now."""
    row = {name: getattr(decision, name) for name in ("id", "verdict", "relation", "preposition")}
    if decision.anaphor:
        row["item"] = _key(view, view.poll.anaphor_at(Offsets(*decision.anaphor)))
    if decision.settles:
        row |= {"anaphor": decision.anaphor, "antecedent": decision.antecedent}
    elif decision.antecedent and decision.relation:
        row["antecedent"] = view.phrases.markables[view.phrases.of(decision, "antecedent")].offsets
    return row


class _Queue:
    """The system's links and likely misses, with one annotator's decisions."""

    def __init__(self, view: Reviewed) -> None:
        self.view, self.links = view, {link.anaphor: link for link in view.base.chosen}
        self.entities = {p: entity for entity in view.outcome.entities for p in entity.mentions}
        self.proposals: dict[int, list[Proposal]] = defaultdict(list)
        for proposal in sorted(
            view.base.proposals, key=lambda p: -p.score if p.rule in ("learned", "llm") else 0
        ):
            self.proposals[proposal.anaphor].append(proposal)

    def items(self) -> list[Row]:
        anaphors = {*self.links, *self.view.poll.opinions, *self.proposals}
        return [item for item in map(self._item, anaphors) if item["options"]]

    def _phrase(self, position: int) -> Row:
        entity = self.entities.get(position)
        about = {"entity": entity.id, "name": entity.name} if entity else {}
        return _span(self.view, self.view.phrases.markables[position].offsets) | about

    def _options(self, anaphor: int, confirmed: Proposal | None) -> list[Row]:
        view, markables = self.view, self.view.phrases.markables
        offered = [x.antecedent for x in (self.links.get(anaphor), *self.proposals[anaphor]) if x]
        start = markables[anaphor].start_char
        before = [m for m in view.base.analysis.markables if m.end_char <= start][-3 * OPTIONS :]
        nearby = [m.position for m in reversed(before) if m.form in ("common", "name")]
        options: list[int] = []
        for other in (*offered, *nearby):
            if len(options) < OPTIONS and not any(view.are_one(other, x) for x in options):
                options.append(other)
        first = confirmed.antecedent if confirmed else None
        if first is not None:
            options = [first if view.are_one(first, x) else x for x in options]
            options += [] if first in options else [first]
        return [
            self._phrase(other) | {"proposed": other in (*offered, first), "number": number}
            for number, other in sorted(enumerate(options, 1), key=lambda pair: pair[1] != first)
        ]

    def _item(self, anaphor: int) -> Row:
        view, link = self.view, self.links.get(anaphor)
        opinion = view.poll.counting(anaphor) if anaphor in view.poll.opinions else None
        confirmed = view.confirmed(anaphor) if opinion and opinion.link else None
        labels = ("relation", "preposition")
        return {
            "key": _key(view, anaphor),
            "anaphor": self._phrase(confirmed.anaphor if confirmed else anaphor),
            "options": self._options(anaphor, confirmed),
            "state": confirmed.status if confirmed else "rejected" if opinion else "open",
            "is_miss": link is None and not opinion,
            "disputed": False,
            **{name: getattr(confirmed or link, name, None) for name in labels},
            "proposal": link and {name: getattr(link, name) for name in labels},
            **{name: getattr(link, name, None) for name in ("rule", "confidence")},
        }


def _disputes(view: Reviewed) -> list[Row]:
    """Those that are open, and those that were settled, so that a settlement can be changed."""
    poll, items = view.poll, []

    def position(opinion: Opinion) -> Row:
        if not (opinion.spans and opinion.link):
            return {"by": opinion.latest.annotator, "is_silent": opinion.latest.verdict == DONE}
        return {
            "by": opinion.latest.annotator,
            "anaphor": _span(view, opinion.spans[0]),
            "antecedent": _span(view, opinion.spans[1]),
            "relation": opinion.link.relation,
            "preposition": opinion.link.preposition,
        }

    for anaphor in {*poll.disputes, *poll.settlements}:
        positions = [position(opinion) for _, opinion in sorted(poll.opinions[anaphor].items())]
        settlement = poll.settlements.get(anaphor)
        items.append(
            {
                "key": _key(view, anaphor),
                "anaphor": _span(view, view.phrases.original[anaphor]),
                "options": [each["antecedent"] for each in positions if "antecedent" in each],
                "positions": positions,
                "settlement": settlement and position(settlement),
                "state": "settled" if settlement else "open",
                "is_miss": False,
                "disputed": not settlement,
            }
        )
    return items
