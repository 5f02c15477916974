"""Lay a document's decisions over a system's outcome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kg.store.reading import REVIEW
from resolver.analysis.document import Offsets
from resolver.analysis.entities import Chain, chain, has_proper_name, is_like_a_name, text_order
from resolver.analysis.entity_types import entity_type
from resolver.analysis.naming import naming_mention
from resolver.results import ACCEPTED, ADDED, PROPOSED, Outcome, Proposal
from resolver.results.layers import LAYERS
from resolver.review.decisions import (
    ABOUT_IDENTITIES,
    ABOUT_LINKS,
    ACCEPT,
    MERGE,
    REJECT,
    SPAN,
    SPLIT,
    Decision,
)
from resolver.review.phrases import Phrases


@dataclass
class Opinion:
    """Where one annotator has come to stand on one anaphor."""

    latest: Decision
    link: Decision | None = None  # the link that they confirm
    wrong: set[int] = field(default_factory=set)  # antecedents that they reject
    is_no_anaphor: bool = False


class Reviewed:
    """An outcome under the decisions that are in force."""

    def __init__(self, base: Outcome, decisions: Sequence[Decision]) -> None:
        self.base, self.phrases = base, Phrases(base.analysis)
        self.groups = {
            e.number: dict(zip(e.mentions, e.confidences, strict=True)) for e in base.entities
        }
        self.numbers = {p: number for number, group in self.groups.items() for p in group}
        self._last_number = max(self.groups, default=0)
        self.merged: list[tuple[int, int]] = []
        # By anaphor, then by annotator in the order in which they came to it.
        self.opinions: dict[int, dict[str, Opinion]] = defaultdict(dict)
        for decision in (d for d in decisions if d.anaphor and d.verdict not in ABOUT_IDENTITIES):
            self._take(decision, self.phrases.of(decision, "anaphor"))
        self.opinions = dict(self.opinions)

    def _take(self, decision: Decision, position: int) -> None:
        if decision.verdict == SPAN and decision.antecedent:
            self.phrases.mend(position, Offsets(*decision.antecedent))
        elif decision.verdict == MERGE:
            self.merge(position, self.phrases.of(decision, "antecedent"))
        elif decision.verdict == SPLIT:
            self._split(position)
        elif decision.verdict in ABOUT_LINKS:
            by_annotator = self.opinions[self.phrases.same_head(position)]
            self._update(by_annotator.setdefault(decision.annotator, Opinion(decision)), decision)

    def _update(self, opinion: Opinion, decision: Decision) -> None:
        opinion.latest = decision
        other = self.phrases.of(decision, "antecedent") if decision.antecedent else None
        if decision.verdict != REJECT:
            opinion.link, opinion.is_no_anaphor = decision, False
        elif other is None:
            opinion.link, opinion.is_no_anaphor = None, True
        else:
            opinion.wrong.add(other)
            if opinion.link and self.are_one(self.phrases.of(opinion.link, "antecedent"), other):
                opinion.link = None

    def number(self, position: int) -> int:
        """Of a markable's entity, which is made if it has none."""
        if position not in self.numbers:
            twin = self.phrases.same_head(position)
            if twin != position and twin in self.numbers:
                # A phrase drawn anew around the same head takes the old one's place in its entity.
                self.numbers[position] = self.numbers[twin]
                group = self.groups[self.numbers[twin]]
                group[position] = group.pop(twin, 1.0)
            else:
                self._last_number += 1
                self.numbers[position] = self._last_number
                self.groups[self._last_number] = {}
        self.groups[self.numbers[position]].setdefault(position, 1.0)
        return self.numbers[position]

    def are_one(self, one: int, other: int) -> bool:
        def entity(position: int) -> object:
            twin = self.phrases.same_head(position)
            return self.numbers.get(position) or self.numbers.get(twin) or ("alone", twin)

        return entity(one) == entity(other)

    def merge(self, one: int, other: int) -> None:
        kept, gone = sorted((self.number(one), self.number(other)))
        if kept != gone:
            self.groups[kept] |= self.groups.pop(gone)
            self.numbers |= {p: kept for p, number in self.numbers.items() if number == gone}
        self.groups[kept] |= {one: 1.0, other: 1.0}
        self.merged.append((one, other))

    def _split(self, position: int) -> None:
        group = self.groups[self.number(position)]
        if len(group) > 1:
            del group[position]
            self._last_number += 1
            self.numbers[position] = self._last_number
            self.groups[self._last_number] = {position: 1.0}
        self.merged = [pair for pair in self.merged if position not in pair]

    def antecedent(self, opinion: Opinion) -> int | None:
        return self.phrases.of(opinion.link, "antecedent") if opinion.link else None

    def agree(self, one: Opinion, other: Opinion) -> bool:
        ours, theirs = self.antecedent(one), self.antecedent(other)
        return ours == theirs if ours is None or theirs is None else self.are_one(ours, theirs)

    def is_disputed(self, anaphor: int) -> bool:
        """Two annotators differ, and no third has decided."""
        opinions = list(self.opinions[anaphor].values())
        return len(opinions) == 2 and not self.agree(*opinions)

    def counting(self, anaphor: int) -> Opinion:
        """Of one or two annotators, the latest opinion. Of more, that of whoever came last."""
        opinions = list(self.opinions[anaphor].values())
        return (
            opinions[-1]
            if len(opinions) > 2
            else max(opinions, key=lambda opinion: opinion.latest.sequence)
        )

    @cached_property
    def outcome(self) -> Outcome:
        links = self._links()
        for link in links:
            if link.status != PROPOSED and self.are_one(link.anaphor, link.antecedent):
                self._split(link.anaphor)
        layers = {
            layer.name: [
                item for item in self.base.items(layer) if layer.survives_review(item, self.are_one)
            ]
            for layer in LAYERS
        }
        outcome = Outcome(self.phrases.analysis, self.base.proposals, links, [], layers)
        for position in sorted(outcome.linked()):
            self.number(position)
        return replace(outcome, entities=self._entities(outcome.linked()))

    def _links(self) -> list[Proposal]:
        links = []
        for link in self.base.chosen:
            opinion = self.counting(link.anaphor) if link.anaphor in self.opinions else None
            is_overruled = opinion and (
                opinion.link
                or opinion.is_no_anaphor
                or any(self.are_one(link.antecedent, wrong) for wrong in opinion.wrong)
            )
            if not is_overruled and not self.are_one(link.anaphor, link.antecedent):
                links.append(link)
        for anaphor in self.opinions:
            if decision := self.counting(anaphor).link:
                links.append(self.confirmed(anaphor, decision))
        markables = self.phrases.markables
        return sorted(links, key=lambda x: (text_order(markables[x.anaphor]), str(x.antecedent)))

    def confirmed(self, anaphor: int, decision: Decision) -> Proposal:
        ends = self.phrases.of(decision, "anaphor"), self.phrases.of(decision, "antecedent")
        same = [link for link in self.base.chosen if (link.anaphor, link.antecedent) == ends]
        evidence: dict[str, Any] = {"annotator": decision.annotator, "time": decision.time}
        evidence |= {"disputed": True} if self.is_disputed(anaphor) else {}
        return Proposal(
            *ends,
            same[0].rule if same else REVIEW,
            0.0,
            decision.relation or "associative",
            1.0,
            same[0].evidence | evidence if same else evidence,
            decision.preposition,
            ACCEPTED if decision.verdict == ACCEPT else ADDED,
        )

    def _entities(self, linked: set[int]) -> list[Chain]:
        analysis = self.phrases.analysis
        before = {entity.number: entity for entity in self.base.entities}
        entities = []
        for number, group in sorted(self.groups.items()):
            mentions = [analysis.markables[position] for position in group]
            if len(group) < 2 and not any(
                m.position in linked or has_proper_name(m) or is_like_a_name(m) for m in mentions
            ):
                continue
            old = before.get(number)
            if old and self._is_unchanged(old, group):
                entities.append(old)
                continue
            new = chain(number, analysis, group, naming_mention(mentions).position, {})
            entities.append(
                replace(new, type=old.type) if old and self._keeps_type(old, new) else new
            )
        return entities

    def _keeps_type(self, old: Chain, new: Chain) -> bool:
        """The system knew more than is at hand here, so its type stays unless the vote changed."""
        analysis = self.base.analysis
        voters = [analysis.markables[position] for position in (old.naming, *old.mentions)]
        return new.type in ("other", entity_type(analysis, voters, {}))

    def _is_unchanged(self, old: Chain, group: dict[int, float]) -> bool:
        now, were = self.phrases.markables, self.base.analysis.markables
        is_same = group == dict(zip(old.mentions, old.confidences, strict=True))
        return is_same and all(now[position] is were[position] for position in group)
