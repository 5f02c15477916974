"""Join markables into entities, from what rules and a judge say corefers."""

import math
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from resolver.analysis.document import Analysis
from resolver.analysis.entities import Chain, chain, has_proper_name, is_like_a_name, is_pronoun
from resolver.analysis.names import agree
from resolver.analysis.naming import naming_mention

SHARPNESS = 2.0  # a rival that scores one point less has e^-2 of the winner's weight
MENTIONS_IN_VIEW = 50  # of an entity, before a name that may be its own
LATER = 0.1  # the weight of a mention after that name, against one as far before it


Values = Mapping[str, tuple[str, ...]]  # by the name of the constraint that gave them


class Coreferent(NamedTuple):
    anaphor: int
    antecedents: list[int]  # the best first
    confidence: float
    rule: str
    scores: Sequence[float] = ()  # of the antecedents, where a rule chose among them


def all_agree(one: Values, other: Values) -> bool:
    return all(agree(words, other[name]) for name, words in one.items() if name in other)


class Chains:
    """Entities that grow by joining. Two are joined only if each fits all of the other."""

    def __init__(
        self, analysis: Analysis, values: Mapping[int, Values], distinct: Iterable[tuple[int, int]]
    ) -> None:
        """`values` are the constraints', by markable. `distinct` are pairs that stay apart."""
        self.analysis, markables = analysis, analysis.markables
        # For each markable, the one that stands for its entity. The next three are by that root.
        self.roots = list(range(len(markables)))
        self.members = {markable.position: [markable.position] for markable in markables}  # sorted
        self.values = dict(values)  # of each constraint, the one that says the most
        self.apart: dict[int, set[int]] = defaultdict(set)
        for one, other in distinct:
            self.apart[one].add(other)
            self.apart[other].add(one)
        self.joins: dict[int, dict[int, float]] = defaultdict(dict)  # their confidence, both ways
        self.resolved: set[int] = set()

    def add(self, join: Coreferent) -> None:
        """Join with the best antecedent that can be joined. A pronoun takes only one."""
        anaphor = self.analysis.markables[join.anaphor]
        if join.anaphor in self.resolved and is_pronoun(anaphor):
            return
        possible = [
            candidate for candidate in join.antecedents if self._may_join(join.anaphor, candidate)
        ]
        if not possible:
            return
        if anaphor.name and join.scores:
            chosen, share = self._likeliest(join, possible)
        else:
            chosen, share = possible[0], self._share(join, possible)
        self._join(join.anaphor, chosen, join.confidence * share)
        self.resolved.add(join.anaphor)

    def _likeliest(self, join: Coreferent, possible: list[int]) -> tuple[int, float]:
        """Of the entities that a name fits equally well, the one most in view, and its share."""
        scores = dict(zip(join.antecedents, join.scores, strict=True))
        best = [candidate for candidate in possible if scores[candidate] == scores[possible[0]]]
        # A German first name shows a gender too, though not surely enough for a constraint.
        markables = self.analysis.markables
        if markables[join.anaphor].titled:
            gender = markables[join.anaphor].gender
            best = [other for other in best if markables[other].gender == gender] or best
        by_root = {self.roots[candidate]: candidate for candidate in reversed(best)}
        if len(by_root) == 1:
            return best[0], 1.0
        in_view = {root: self._in_view(root, join.anaphor) for root in sorted(by_root)}
        winner = max(in_view, key=in_view.__getitem__)
        return by_root[winner], in_view[winner] / sum(in_view.values())

    def _in_view(self, root: int, position: int) -> float:
        """Each earlier mention counts, and the more the nearer it is. The next counts a little."""
        members, markables = self.members[root], self.analysis.markables

        def nearness(other: int) -> float:
            return 1 / (1 + abs(markables[other].sentence - markables[position].sentence))

        at = bisect_left(members, position)
        earlier, later = members[max(at - MENTIONS_IN_VIEW, 0) : at], members[at : at + 1]
        return sum(map(nearness, earlier)) + LATER * sum(map(nearness, later))

    def _share(self, join: Coreferent, possible: list[int]) -> float:
        """For a pronoun, how clearly the chosen entity won. Its rivals make the join less sure."""
        if not join.scores or not is_pronoun(self.analysis.markables[join.anaphor]):
            return 1.0
        scores = dict(zip(join.antecedents, join.scores, strict=True))
        winner = possible[0]
        weights = {
            candidate: math.exp(SHARPNESS * (scores[candidate] - scores[winner]))
            for candidate in possible
        }
        for_winner = sum(
            weight
            for candidate, weight in weights.items()
            if self.roots[candidate] == self.roots[winner]
        )
        return for_winner / sum(weights.values())

    def _may_join(self, one: int, other: int) -> bool:
        first, second = self.roots[one], self.roots[other]
        if first == second:
            return True
        fewer, other_root = sorted((first, second), key=lambda root: len(self.apart.get(root, ())))
        if any(self.roots[position] == other_root for position in self.apart.get(fewer, ())):
            return False
        return all_agree(self.values.get(first, {}), self.values.get(second, {}))

    def _join(self, one: int, other: int, confidence: float) -> None:
        small, large = sorted(
            (self.roots[one], self.roots[other]), key=lambda root: len(self.members[root])
        )
        if small != large:
            for position in self.members[small]:
                self.roots[position] = large
                insort(self.members[large], position)
            del self.members[small]
            self.values[large] = _fullest(self.values.get(large, {}), self.values.pop(small, {}))
            self.apart[large] |= self.apart.pop(small, set())
        best = max(confidence, self.joins[one].get(other, 0))
        self.joins[one][other] = self.joins[other][one] = best

    def entities(self, wanted: Iterable[int], categories: Mapping[str, str]) -> list[Chain]:
        """Those with several mentions, a name or a `wanted` mention, by their first mentions."""
        markables, listed = self.analysis.markables, {self.roots[position] for position in wanted}
        entities: list[Chain] = []
        for root, members in sorted(self.members.items(), key=lambda item: min(item[1])):
            is_named = has_proper_name(markables[root]) or is_like_a_name(markables[root])
            if len(members) > 1 or root in listed or is_named:
                naming = naming_mention([markables[position] for position in members]).position
                reached = self._reach(naming)
                entities.append(
                    chain(len(entities) + 1, self.analysis, reached, naming, categories)
                )
        return entities

    def _reach(self, start: int) -> dict[int, float]:
        """For each mention, the weakest join on its surest way to `start`."""
        best, pending = {start: 1.0}, [start]
        while pending:
            position = pending.pop()
            for other, confidence in self.joins.get(position, {}).items():
                if (value := min(confidence, best[position])) > best.get(other, -1):
                    best[other] = value
                    pending.append(other)
        return best


def _fullest(one: Values, other: Values) -> Values:
    def length(words: tuple[str, ...]) -> tuple[int, int]:
        return len(words), len("".join(words))

    return {
        name: max(one.get(name, ()), other.get(name, ()), key=length) for name in {*one, *other}
    }
