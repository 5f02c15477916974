"""Which markables are one entity, under merges and splits."""

from dataclasses import replace

from resolver.analysis.entities import Chain, chain, has_proper_name, is_like_a_name
from resolver.analysis.entity_types import entity_type
from resolver.analysis.naming import naming_mention
from resolver.results import Outcome
from resolver.review.phrases import Phrases


class Groups:
    """It starts from the system's entities. Markables are known by their positions."""

    def __init__(self, base: Outcome, phrases: Phrases) -> None:
        self.base, self.phrases = base, phrases
        self.groups = {
            e.number: dict(zip(e.mentions, e.confidences, strict=True)) for e in base.entities
        }
        self.numbers = {p: number for number, group in self.groups.items() for p in group}
        self._last_number = max(self.groups, default=0)
        self.merged: list[tuple[int, int]] = []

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

    def has_merged(self, one: int, other: int) -> bool:
        """Whether they are one entity by a merge, and were two for the system."""
        return self.are_one(one, other) and not Groups(self.base, self.phrases).are_one(one, other)

    def split(self, position: int) -> None:
        group = self.groups[self.number(position)]
        if len(group) > 1:
            del group[position]
            self._last_number += 1
            self.numbers[position] = self._last_number
            self.groups[self._last_number] = {position: 1.0}
        self.merged = [pair for pair in self.merged if position not in pair]

    def entities(self, linked: set[int]) -> list[Chain]:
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
