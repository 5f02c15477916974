"""Where one annotator has come to stand, whatever the others have decided."""

from dataclasses import dataclass, field

from resolver.analysis.document import Offsets
from resolver.results import Outcome
from resolver.review.decisions import ABOUT_LINKS, DONE, MERGE, REJECT, SPAN, SPLIT, Decision
from resolver.review.grouping import Groups
from resolver.review.phrases import Phrases


@dataclass
class Opinion:
    """On one anaphor."""

    latest: Decision
    link: Decision | None = None  # the link that is confirmed
    ends: tuple[int, int] | None = None  # the positions of its anaphor and antecedent
    spans: tuple[Offsets, Offsets] | None = None  # their spans, as this annotator has mended them
    wrong: set[int] = field(default_factory=set)  # antecedents that are rejected
    is_no_anaphor: bool = False

    def withdraw_link(self) -> None:
        self.link = self.ends = self.spans = None


class Stance:
    """One annotator's spans, entities and opinions. `phrases` is shared, and is not mended here."""

    def __init__(self, base: Outcome, phrases: Phrases) -> None:
        self.base, self.phrases, self.groups = base, phrases, Groups(base, phrases)
        self.mended: dict[int, Offsets] = {}
        self.split_off: set[int] = set()
        self.opinions: dict[int, Opinion] = {}
        self.done: Decision | None = None

    def take(self, decision: Decision) -> None:
        if decision.verdict == DONE:
            self.done = decision
            return
        position = self.phrases.of(decision, "anaphor")
        if decision.verdict == SPAN and decision.antecedent:
            self.mended[position] = Offsets(*decision.antecedent)
            for opinion in self.opinions.values():
                self._measure(opinion)
        elif decision.verdict == MERGE:
            self._merge(decision, position, self.phrases.of(decision, "antecedent"))
        elif decision.verdict == SPLIT:
            self.groups.split(position)
            self.split_off.add(position)
        elif decision.verdict in ABOUT_LINKS:
            self._judge(decision, position)

    def _opinion(self, position: int, decision: Decision) -> Opinion:
        opinion = self.opinions.setdefault(self.phrases.same_head(position), Opinion(decision))
        opinion.latest = decision
        return opinion

    def _measure(self, opinion: Opinion) -> None:
        if opinion.ends:
            one, other = (self.mended.get(end, self.phrases.original[end]) for end in opinion.ends)
            opinion.spans = one, other

    def _judge(self, decision: Decision, position: int) -> None:
        opinion = self._opinion(position, decision)
        other = self.phrases.of(decision, "antecedent") if decision.antecedent else None
        if other is None:
            opinion.withdraw_link()
            opinion.is_no_anaphor = True
        elif decision.verdict != REJECT:
            opinion.link, opinion.ends, opinion.is_no_anaphor = decision, (position, other), False
            self._measure(opinion)
            if self.groups.are_one(position, other):
                self.groups.split(position)
        else:
            opinion.wrong.add(other)
            if opinion.ends and self.groups.are_one(opinion.ends[1], other):
                opinion.withdraw_link()

    def _merge(self, decision: Decision, one: int, other: int) -> None:
        """Two mentions of one thing have no bridging link, so this is an opinion on that too."""
        self.groups.merge(one, other)
        links = [opinion.ends for opinion in self.opinions.values() if opinion.ends]
        links += [
            (link.anaphor, link.antecedent)
            for link in self.base.chosen
            if link.anaphor not in self.opinions
        ]
        for anaphor, antecedent in links:
            if self.groups.are_one(anaphor, antecedent) and self.groups.are_one(anaphor, one):
                opinion = self._opinion(anaphor, decision)
                opinion.withdraw_link()
                opinion.wrong.add(antecedent)
