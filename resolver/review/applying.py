"""Lay a document's decisions over a system's outcome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from kg.store.reading import REVIEW
from resolver.analysis.document import Offsets
from resolver.analysis.entities import text_order
from resolver.results import ACCEPTED, ADDED, PROPOSED, Outcome, Proposal
from resolver.results.layers import LAYERS
from resolver.review.decisions import ACCEPT, MERGE, SPAN, SPLIT, Decision
from resolver.review.grouping import Groups
from resolver.review.phrases import Phrases
from resolver.review.voting import Poll


class Reviewed:
    """An outcome under the decisions that are in force, of one annotator or of all."""

    def __init__(self, base: Outcome, decisions: Sequence[Decision]) -> None:
        self.base, self.phrases = base, Phrases(base.analysis)
        self.poll, self.groups = Poll(base, self.phrases, decisions), Groups(base, self.phrases)
        self.are_one = self.groups.are_one
        # A link keeps the spans with which it was confirmed, whatever someone else has mended.
        confirmed: dict[int, set[Offsets]] = defaultdict(set)
        for opinion in map(self.poll.counting, self.poll.opinions):
            for position, span in zip(opinion.ends or (), opinion.spans or (), strict=True):
                confirmed[position].add(span)
        for decision in (d for d in decisions if d.verdict in (SPAN, MERGE, SPLIT)):
            position = self.phrases.of(decision, "anaphor")
            if decision.verdict == MERGE:
                self.groups.merge(position, self.phrases.of(decision, "antecedent"))
            elif decision.verdict == SPLIT:
                self.groups.split(position)
            elif decision.antecedent:
                span = Offsets(*decision.antecedent)
                is_free = self.phrases.by_span.get(span, position) == position
                if is_free and confirmed[position] <= {span}:
                    self.phrases.mend(position, span)

    @cached_property
    def outcome(self) -> Outcome:
        links = self._links()
        for link in links:
            if link.status != PROPOSED and self.are_one(link.anaphor, link.antecedent):
                self.groups.split(link.anaphor)
        layers = {
            layer.name: [
                item for item in self.base.items(layer) if layer.survives_review(item, self.are_one)
            ]
            for layer in LAYERS
        }
        outcome = Outcome(self.phrases.analysis, self.base.proposals, links, [], layers)
        for position in sorted(outcome.linked()):
            self.groups.number(position)
        return replace(outcome, entities=self.groups.entities(outcome.linked()))

    def _links(self) -> list[Proposal]:
        links, poll = [], self.poll
        for link in self.base.chosen:
            opinion = poll.counting(link.anaphor) if link.anaphor in poll.opinions else None
            is_overruled = opinion and (
                opinion.link
                or opinion.is_no_anaphor
                or any(self.are_one(link.antecedent, wrong) for wrong in opinion.wrong)
            )
            if not is_overruled and not self.are_one(link.anaphor, link.antecedent):
                links.append(link)
        links += [
            self.confirmed(anaphor) for anaphor in poll.opinions if poll.counting(anaphor).link
        ]
        markables = self.phrases.markables
        return sorted(links, key=lambda x: (text_order(markables[x.anaphor]), str(x.antecedent)))

    def confirmed(self, anaphor: int) -> Proposal:
        """The link of the opinion that counts, which must have one."""
        opinion = self.poll.counting(anaphor)
        assert opinion.link and opinion.spans
        decision, (one, other) = opinion.link, map(self.phrases.exactly, opinion.spans)
        same = [x for x in self.base.chosen if (x.anaphor, x.antecedent) == opinion.ends]
        evidence: dict[str, Any] = {"annotator": decision.annotator, "time": decision.time}
        evidence |= {"disputed": True} if self.poll.is_disputed(anaphor) else {}
        evidence |= {"settled": True} if decision.settles else {}
        return Proposal(
            one,
            other,
            same[0].rule if same else REVIEW,
            0.0,
            decision.relation or "associative",
            1.0,
            same[0].evidence | evidence if same else evidence,
            decision.preposition,
            ACCEPTED if decision.verdict == ACCEPT else ADDED,
        )
