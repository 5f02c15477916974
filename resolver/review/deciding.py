"""Check what a person asks for, and make it a decision."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from kg.languages.base import PREPOSITIONS
from kg.rules.files import RELATIONS, default_preposition
from kg.support.errors import InputError
from kg.support.wording import opening
from resolver.analysis.document import Offsets
from resolver.results import ACCEPTED, Outcome, Proposal
from resolver.review.anchoring import version_of
from resolver.review.applying import Reviewed
from resolver.review.decisions import (
    ACCEPT,
    ADD,
    DONE,
    MERGE,
    REJECT,
    SPAN,
    SPLIT,
    UNDO,
    Decision,
    GivenSpan,
    described,
    in_force,
    not_undone,
)

MAX_NAME = 100


class TextChanged(InputError):  # noqa: N818
    """A decision was made on another text than the stored one."""


class Desk:
    """One annotator at one document, who sees no one else's decisions.

    Each method adds to `new`, and tells in `said` what it did.
    """

    def __init__(self, base: Outcome, log: Sequence[Decision], annotator: str) -> None:
        name = annotator.strip() if isinstance(annotator, str) else ""
        if not name or len(name) > MAX_NAME or not name.isprintable():
            raise InputError(f"An annotator needs a name of 1 to {MAX_NAME} printable characters.")
        self.base, self.log, self.annotator = base, list(log), name
        self.document, self.new = base.analysis.document, list[Decision]()
        self.said: list[str] = []
        self.look(in_force(log, name))

    def look(self, decisions: Sequence[Decision]) -> None:
        """Take spans and entities as they are under these decisions."""
        self.view = Reviewed(self.base, decisions)
        self.phrases = self.view.phrases

    @cached_property
    def _output(self) -> Reviewed:
        """What a run writes. A command may name a span or a link that it has from there."""
        return Reviewed(self.base, in_force(self.log))

    def check_version(self, version: str | None) -> None:
        if version is not None and version != version_of(self.document.text):
            raise TextChanged(
                f"{self.document.id}: its text has changed since this decision was made on it."
            )

    def settle(
        self,
        anaphor: GivenSpan,
        antecedent: GivenSpan | None,
        relation: str | None = None,
        preposition: str | None = None,
    ) -> None:
        """Have the last word on an anaphor: this link, or none."""
        self.look([])  # Its spans stand as they are given, whoever has mended them.
        span = self._trimmed(anaphor)
        position = self.phrases.at(span)
        if antecedent is None:
            self._add(REJECT, position, None)
        else:
            poll, target = self._output.poll, self._trimmed(antecedent)
            held = [
                opinion.link
                for opinion in poll.opinions.get(poll.anaphor_at(span), {}).values()
                if opinion.link and opinion.spans == (span, target)
            ]
            if held and relation in (None, held[-1].relation):
                relation = held[-1].relation
                preposition = preposition or held[-1].preposition or "none"
            self.link(ADD, anaphor, antecedent, relation, preposition)
        self.new[-1].details["settles"] = True
        self.said = [f"Settled: {self._words(position)} has {'this' if antecedent else 'no'} link."]

    def link(
        self,
        verdict: str,
        anaphor: GivenSpan,
        antecedent: GivenSpan | None,
        relation: str | None = None,
        preposition: str | None = None,
    ) -> None:
        """Accept, reject or add. `preposition` may be "none"."""
        relations = dict.fromkeys([*RELATIONS, *(x.relation for x in self.base.chosen)])
        if relation not in (None, *relations):
            raise InputError(f"The relations are {', '.join(relations)}, not {relation!r}.")
        if preposition not in (None, "none", *PREPOSITIONS):
            raise InputError(
                f"The prepositions are {', '.join(PREPOSITIONS)} and none, not {preposition!r}."
            )
        position = self._position(anaphor, may_be_new=verdict == ADD)
        other = self._position(antecedent, verdict != REJECT) if antecedent else None
        if verdict == REJECT:
            self._add(REJECT, position, other)
            return
        known = [
            x
            for x in self._links_from(position)
            if other is None or self.view.are_one(x.antecedent, other)
        ]
        if other is None and verdict == ACCEPT and not known:
            known = self._links_in_output(position)
        if other is None and (verdict == ADD or not known):
            raise InputError(f"{self._quoted(position)} has no link yet; name its antecedent.")
        other = known[0].antecedent if other is None else other
        if other == position:
            raise InputError(f"{self._quoted(position)} cannot be its own antecedent.")
        if self.view.groups.has_merged(position, other):
            raise InputError(
                f"{self._quoted(position)} and {self._words(other)} are one entity, as you merged "
                "them. Split them or undo the merge, and then link them."
            )
        if self.view.are_one(position, other):
            self.said.append(f"{self._words(position)} has left the entity of its antecedent.")
        relation = relation or (known[0].relation if known else "associative")
        if preposition is None and known and relation == known[0].relation:
            preposition = known[0].preposition
        elif preposition is None:
            usual = default_preposition(relation)
            preposition = usual and ((known and known[0].preposition) or usual)
        twin = self.phrases.same_head(position)
        is_systems = any(
            x.anaphor == twin and self.view.are_one(x.antecedent, other) for x in self.base.chosen
        )
        was_accepted = any(x.status == ACCEPTED for x in known)
        self._add(
            ACCEPT if is_systems or was_accepted else ADD,
            position,
            other,
            relation=relation,
            preposition=None if preposition == "none" else preposition,
        )

    def _links_from(self, position: int) -> list[Proposal]:
        """The annotator's own link first, and then the system's."""
        twin = self.phrases.same_head(position)
        links = (*self.view.outcome.chosen, *self.base.chosen)
        return [link for link in links if self.phrases.same_head(link.anaphor) == twin]

    def _links_in_output(self, position: int) -> list[Proposal]:
        theirs, span = self._output.phrases.markables, self.phrases.markables[position].offsets
        return [
            replace(link, antecedent=self.phrases.at(theirs[link.antecedent].offsets))
            for link in self._output.outcome.chosen
            if theirs[link.anaphor].offsets == span
        ]

    def mend(self, phrase: GivenSpan, to: GivenSpan) -> None:
        position, span = self._position(phrase, may_be_new=False), self._trimmed(to)
        if self.phrases.by_span.get(span, position) != position:
            raise InputError(
                f"{self._quoted(self.phrases.by_span[span])} is a phrase of its own already."
            )
        self._add(SPAN, position, span)
        words = opening(self.document.text[span.start : span.end])
        self.said.append(f"{self._words(position)} is now {words}.")

    def merge(self, one: GivenSpan, other: GivenSpan) -> None:
        ends = [self._position(span, may_be_new=True) for span in (one, other)]
        if ends[0] == ends[1]:
            raise InputError(f"{self._quoted(ends[0])} cannot be merged with itself.")
        self._add(MERGE, *ends)
        names = " and ".join(map(self._words, ends))
        was_one, after = (
            self.view.are_one(*ends),
            Reviewed(self.base, in_force(self.log, self.annotator)),
        )
        self.said.append(f"{names} were one entity already." if was_one else f"Merged {names}.")
        if len(after.outcome.chosen) < len(self.view.outcome.chosen):
            self.said.append("The link between them is gone.")

    def split(self, mention: GivenSpan) -> None:
        position = self._position(mention, may_be_new=False)
        self._add(SPLIT, position, None)
        group = self.view.groups.groups[self.view.groups.number(position)]
        others = sorted(group.keys() - {position})
        self.said.append(
            f"Split {self._words(position)} from {self._words(others[0])}."
            if others
            else f"{self._words(position)} was an entity by itself already."
        )

    def identify(self, verdict: str, mention: GivenSpan, tie: dict[str, Any]) -> None:
        """One half of a decision on an identity. `tie` is what the halves share."""
        span = self.phrases.original[self._position(mention, may_be_new=False)]
        details = {"anaphor": self.phrases.words.anchor(span), **tie}
        self._add(verdict, self.phrases.at(span), None, details=details)

    def done(self) -> None:
        self._add(DONE, None, None, details={"digest": self.phrases.words.digest})

    def undo(self, anaphor: GivenSpan | None) -> None:
        """The annotator's latest decision, on this phrase if one is named."""
        undoable = [d for d in not_undone(self.log) if d.annotator == self.annotator]
        if anaphor:
            span: Offsets | None = Offsets(anaphor[0], anaphor[1])
            if not any(d.anaphor == span for d in undoable):
                # The decisions on a mended phrase name it by the span that it had at first.
                position = self.phrases.by_span.get(self._trimmed(anaphor), -1)
                span = self.phrases.original.get(position)
            undoable = [d for d in undoable if d.anaphor and d.anaphor == span]
        if not undoable:
            there = " there" if anaphor else ""
            raise InputError(
                f"{self.document.id}: {self.annotator} has no decision{there} to undo."
            )
        self.take_back(undoable[-1])

    def take_back(self, decision: Decision) -> None:
        self._add(UNDO, None, None, undoes=decision.id)
        self.said.append(f"Undone: {described(decision)}.")

    def undo_by_id(self, id_: str) -> None:
        for decision in not_undone(self.log):
            if (decision.id, decision.annotator) == (id_, self.annotator):
                return self.take_back(decision)
        raise InputError(f"{self.document.id}: {self.annotator} has no such decision to undo.")

    def _trimmed(self, given: GivenSpan) -> Offsets:
        """Check a user's span, and leave out the spaces at its edges."""
        text = self.document.text
        no_span = f"is no span of its {len(text):,} characters"
        if not isinstance(given, tuple | list) or list(map(type, given)) != [int, int]:
            raise InputError(f"{self.document.id}: {given!r} {no_span}")
        start, end = given
        if not 0 <= start < end <= len(text):
            raise InputError(f"{self.document.id}: {start}:{end} {no_span}")
        words = text[start:end]
        if not words.strip() or not self.document.tokens:
            raise InputError(f"{self.document.id}: there are no words at {start}:{end}")
        return Offsets(end - len(words.lstrip()), start + len(words.rstrip()))

    def _position(self, given: GivenSpan, may_be_new: bool) -> int:
        span = self._trimmed(given)
        is_known = may_be_new or span in self.phrases.by_span
        if not is_known and span not in self._output.phrases.by_span:
            start, end = span
            near = [m for m in self.phrases.markables if start <= m.head_start < end]
            hint = "".join(
                f"; {opening(m.text)} is at {m.start_char}:{m.end_char}" for m in near[:2]
            )
            words = opening(self.document.text[start:end])
            raise InputError(
                f"{self.document.id}: {words} at {start}:{end} is not a markable{hint}"
            )
        return self.phrases.at(span)

    def _words(self, position: int) -> str:
        return opening(self.phrases.markables[position].text)

    def _quoted(self, position: int) -> str:
        return f"{self.document.id}: {self._words(position)}"

    def _add(
        self, verdict: str, anaphor: int | None, antecedent: int | Offsets | None, **more: Any
    ) -> None:
        ends = {"anaphor": anaphor, "antecedent": antecedent}
        spans = {
            end: self.phrases.original[at] if isinstance(at, int) else at
            for end, at in ends.items()
            if at is not None
        }
        anchors = {end: self.phrases.words.anchor(span) for end, span in spans.items()}
        plain_spans = {end: tuple(span) for end, span in spans.items()}
        values: dict[str, Any] = {"details": anchors} | plain_spans | more
        decision = Decision(
            uuid.uuid4().hex,
            self.document.id,
            self.annotator,
            verdict,
            datetime.now(UTC).isoformat(timespec="seconds"),
            1 + max((d.sequence for d in self.log), default=0),
            **values,
        )
        self.log.append(decision)
        self.new.append(decision)
