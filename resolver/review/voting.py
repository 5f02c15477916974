"""Of the annotators' opinions on an anaphor, the one that counts."""

from collections import Counter
from collections.abc import Sequence

from resolver.analysis.document import Offsets
from resolver.results import Outcome
from resolver.review.decisions import ABOUT_IDENTITIES, DONE, REJECT, Decision
from resolver.review.opinions import Opinion, Stance
from resolver.review.phrases import Phrases


class Poll:
    """A settlement stands over all, and otherwise the majority. Without one there is a dispute."""

    def __init__(self, base: Outcome, phrases: Phrases, decisions: Sequence[Decision]) -> None:
        self.phrases, self.stances = phrases, dict[str, Stance]()
        for decision in decisions:
            if not decision.settles and decision.verdict not in ABOUT_IDENTITIES:
                if decision.annotator not in self.stances:
                    self.stances[decision.annotator] = Stance(base, phrases)
                self.stances[decision.annotator].take(decision)
        self.settlements = dict(self._settlement(d) for d in decisions if d.settles)
        anaphors = {*self.settlements, *(a for s in self.stances.values() for a in s.opinions)}
        # By anaphor, and then by annotator.
        self.opinions = {anaphor: self._opinions_on(anaphor) for anaphor in sorted(anaphors)}

    def _opinions_on(self, anaphor: int) -> dict[str, Opinion]:
        """Whoever is done has said that there are no links but those that they confirmed."""
        opinions = {}
        for name, stance in self.stances.items():
            if anaphor in stance.opinions:
                opinions[name] = stance.opinions[anaphor]
            elif stance.done:
                opinions[name] = Opinion(stance.done, is_no_anaphor=True)
        return opinions

    def _position_at(self, span: Offsets) -> int:
        """Of the markable that has this span for the system, or for any annotator."""
        mends = (mend for stance in self.stances.values() for mend in stance.mended.items())
        mended = [position for position, to in mends if to == span]
        return mended[0] if mended else self.phrases.at(span)

    def anaphor_at(self, span: Offsets) -> int:
        return self.phrases.same_head(self._position_at(span))

    def _settlement(self, decision: Decision) -> tuple[int, Opinion]:
        spans = [Offsets(*span) for span in (decision.anaphor, decision.antecedent) if span]
        if decision.verdict == REJECT:
            return self.anaphor_at(spans[0]), Opinion(decision, is_no_anaphor=True)
        ends = self._position_at(spans[0]), self._position_at(spans[1])
        return self.anaphor_at(spans[0]), Opinion(decision, decision, ends, (spans[0], spans[1]))

    def agree(self, one: Opinion, other: Opinion) -> bool:
        """On the spans too. Two mentions are one antecedent if they corefer for both annotators."""
        if not (one.spans and other.spans and one.ends and other.ends):
            return one.spans == other.spans
        ours, theirs = (self.phrases.same_head(ends[1]) for ends in (one.ends, other.ends))
        stances = (self.stances[opinion.latest.annotator] for opinion in (one, other))
        return one.spans == other.spans or (
            one.spans[0] == other.spans[0]
            and ours != theirs
            and all(stance.groups.are_one(ours, theirs) for stance in stances)
        )

    def _majority(self, anaphor: int) -> list[Opinion]:
        opinions = list(self.opinions[anaphor].values())
        return [
            one
            for one in opinions
            if 2 * sum(self.agree(one, other) for other in opinions) > len(opinions)
        ]

    def is_disputed(self, anaphor: int) -> bool:
        return anaphor not in self.settlements and not self._majority(anaphor)

    @property
    def disputes(self) -> list[int]:
        return list(filter(self.is_disputed, self.opinions))

    @property
    def is_complete(self) -> bool:
        return any(stance.done for stance in self.stances.values()) and not self.disputes

    def counting(self, anaphor: int) -> Opinion:
        """In a dispute it is the latest opinion, which shows in outputs but is not gold."""
        if anaphor in self.settlements:
            return self.settlements[anaphor]

        def labels(opinion: Opinion) -> object:
            return opinion.link and (opinion.link.relation, opinion.link.preposition)

        majority = self._majority(anaphor)
        votes = Counter(map(labels, majority))
        return max(
            majority or self.opinions[anaphor].values(),
            key=lambda one: (votes[labels(one)], one.latest.verdict != DONE, one.latest.sequence),
        )

    def upholds_merge(self, one: int, other: int) -> bool:
        """Whether more annotators have joined two mentions than have parted or linked them."""
        votes = 0
        for stance in self.stances.values():
            groups = stance.groups
            if groups.are_one(one, other):
                votes += any(groups.are_one(one, merged) for merged, _ in groups.merged)
                continue
            links = (opinion.ends for opinion in stance.opinions.values() if opinion.ends)
            votes -= bool({one, other} & stance.split_off) or any(
                groups.are_one(one, a) and groups.are_one(other, b)
                for ends in links
                for a, b in (ends, ends[::-1])
            )
        return votes > 0
