"""Check what a person asks for, and make it a decision."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from kg.languages.base import PREPOSITIONS
from kg.rules.files import RELATIONS, default_preposition
from kg.support.errors import InputError
from kg.support.wording import opening
from resolver.analysis.document import Offsets
from resolver.results import ACCEPTED, Outcome, Proposal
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
    in_force,
    not_undone,
)

MAX_NAME = 100


class Desk:
    """One annotator at one document. Each method adds to `new`."""

    def __init__(self, base: Outcome, log: Sequence[Decision], annotator: str) -> None:
        name = annotator.strip() if isinstance(annotator, str) else ""
        if not name or len(name) > MAX_NAME or not name.isprintable():
            raise InputError(f"An annotator needs a name of 1 to {MAX_NAME} printable characters.")
        self.base, self.log, self.annotator = base, list(log), name
        self.document, self.new = base.analysis.document, list[Decision]()
        self.view = Reviewed(base, in_force(log))
        self.phrases = self.view.phrases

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
        if other is None and (verdict == ADD or not known):
            raise InputError(f"{self._quoted(position)} has no link yet; name its antecedent.")
        other = known[0].antecedent if other is None else other
        if other == position:
            raise InputError(f"{self._quoted(position)} cannot be its own antecedent.")
        if relation is None and known:
            relation = known[0].relation
        relation = relation or "associative"
        if preposition is None:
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
        """The annotator's own link first, then the system's, then that of other annotators."""
        twin = self.phrases.same_head(position)
        opinion = self.view.opinions.get(twin, {}).get(self.annotator)
        confirmed = [self.view.confirmed(twin, opinion.link)] if opinion and opinion.link else []
        links = (*confirmed, *self.base.chosen, *self.view.outcome.chosen)
        return [link for link in links if self.phrases.same_head(link.anaphor) == twin]

    def mend(self, phrase: GivenSpan, to: GivenSpan) -> None:
        position, span = self._position(phrase, may_be_new=False), self._trimmed(to)
        if self.phrases.by_span.get(span, position) != position:
            raise InputError(
                f"{self._quoted(self.phrases.by_span[span])} is a phrase of its own already."
            )
        self._add(SPAN, position, span)

    def merge(self, one: GivenSpan, other: GivenSpan) -> None:
        ends = [self._position(span, may_be_new=True) for span in (one, other)]
        if ends[0] == ends[1]:
            raise InputError(f"{self._quoted(ends[0])} cannot be merged with itself.")
        self._add(MERGE, *ends)

    def split(self, mention: GivenSpan) -> None:
        self._add(SPLIT, self._position(mention, may_be_new=False), None)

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
        if not may_be_new and span not in self.phrases.by_span:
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

    def _quoted(self, position: int) -> str:
        return f"{self.document.id}: {opening(self.phrases.markables[position].text)}"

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
