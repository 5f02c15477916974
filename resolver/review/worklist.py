"""What one annotator has to decide in a document, with the choices for each anaphor."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from resolver.results import Outcome, Proposal
from resolver.review.applying import Reviewed
from resolver.review.decisions import DONE, Decision, in_force, not_undone

OPTIONS = 6
Row = dict[str, Any]


def worklist(base: Outcome, log: Sequence[Decision], annotator: str) -> Row:
    """Other annotators' verdicts stay hidden, so that agreement means something."""
    view = Reviewed(base, in_force(log))
    outcome, markables = view.outcome, view.phrases.markables
    links = {link.anaphor: link for link in base.chosen}
    proposals: dict[int, list[Proposal]] = defaultdict(list)
    for proposal in sorted(
        base.proposals, key=lambda p: -p.score if p.rule in ("learned", "llm") else 0
    ):
        proposals[proposal.anaphor].append(proposal)
    entities = {p: entity for entity in outcome.entities for p in entity.mentions}

    def span(position: int) -> Row:
        m, entity = markables[position], entities.get(position)
        about = {"entity": entity.id, "name": entity.name} if entity else {}
        return {"start": m.start_char, "end": m.end_char, "text": m.text} | about

    def item(anaphor: int) -> Row:
        opinions, link = view.opinions.get(anaphor, {}), links.get(anaphor)
        stance = opinions.get(annotator)
        confirmed = view.confirmed(anaphor, stance.link) if stance and stance.link else None
        shown = confirmed or link
        offered = [x.antecedent for x in (confirmed, link, *proposals[anaphor]) if x]
        offered += [
            c for opinion in opinions.values() if (c := view.antecedent(opinion)) is not None
        ]
        nearby = [
            m.position
            for m in reversed(markables[max(anaphor - 3 * OPTIONS, 0) : anaphor])
            if m.form in ("common", "name") and m.end_char <= markables[anaphor].start_char
        ]
        options: list[int] = []
        for other in (*offered, *nearby):
            if len(options) < OPTIONS and not any(view.are_one(other, x) for x in options):
                options.append(other)
        return (
            {
                "anaphor": span(confirmed.anaphor if confirmed else anaphor),
                "options": [span(other) | {"proposed": other in offered} for other in options],
                "state": confirmed.status if confirmed else "rejected" if stance else "open",
                "is_miss": link is None and not opinions,
                "disputed": bool(opinions) and view.is_disputed(anaphor),
            }
            | {name: getattr(shown, name, None) for name in ("relation", "preposition")}
            | {name: getattr(link, name, None) for name in ("rule", "confidence")}
        )

    items = [item(anaphor) for anaphor in {*links, *view.opinions, *list(proposals)}]
    decided = [d for d in not_undone(log) if d.annotator == annotator]
    return {
        "id": base.analysis.document.id,
        "language": base.analysis.document.language,
        "text": base.analysis.document.text,
        "items": sorted(
            (x for x in items if x["options"]),
            key=lambda x: (x["anaphor"]["start"], -x["anaphor"]["end"]),
        ),
        "markables": [[m.start_char, m.end_char] for m in markables],
        "done": any(d.verdict == DONE and d.placed for d in decided),
        "decisions": len(decided),
        "unplaced": [
            {"verdict": d.verdict, "annotator": d.annotator, "anaphor": d.words("anaphor")}
            for d in not_undone(log)
            if not d.placed and d.verdict != DONE
        ],
    }
