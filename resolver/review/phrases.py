"""The markables that decisions are about: the system's, mended ones, and added ones."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from resolver.analysis.document import Analysis, Extent, Markable
from resolver.analysis.markables import MAX_TEXT, describing
from resolver.analysis.spacing import token_extents
from resolver.review.anchoring import Words
from resolver.review.decisions import Decision, Offsets


class Phrases:
    """Decisions name a markable by the span that the system gave it, also once that is mended."""

    def __init__(self, analysis: Analysis) -> None:
        self.document, self.model = analysis.document, analysis.model
        self.markables = list(analysis.markables)
        self.by_span = {offsets(m): m.position for m in reversed(self.markables)}
        self.original = {m.position: offsets(m) for m in self.markables}
        # The innermost markable of each head, which is no coordination.
        self.by_head = {m.head_start: m.position for m in self.markables}

    @cached_property
    def words(self) -> Words:
        return Words(self.document.text)

    @cached_property
    def _describe(self) -> Callable[[Extent, int], Markable]:
        return describing(self.document)

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.document, self.markables, self.model)

    def at(self, span: Offsets) -> int:
        """The position of the markable with this span, which is added if there is none."""
        if span not in self.by_span:
            position = self.by_span[span] = len(self.markables)
            self.original[position] = span
            self.markables.append(replace(self.described(span, position), added=True))
        return self.by_span[span]

    def of(self, decision: Decision, end: str) -> int:
        return self.at(getattr(decision, end))

    def same_head(self, position: int) -> int:
        """The system's markable that an added one stands in for, or else the markable itself."""
        m = self.markables[position]
        return self.by_head.get(m.head_start, position) if m.added else position

    def described(self, span: Offsets, position: int) -> Markable:
        m = self._describe(token_extents(self.document, [span])[0], position)
        head = max(m.head_start, span[0]), min(m.head_end, span[1])
        head = head if head[0] < head[1] else span
        return self._within(replace(m, head_start=head[0], head_end=head[1]), span)

    def mend(self, position: int, span: Offsets) -> None:
        m = self.markables[position]
        keeps_head = span[0] <= m.head_start and m.head_end <= span[1]
        mended = self._within(m, span) if keeps_head else self.described(span, position)
        self.markables[position] = replace(mended, added=m.added)
        self.by_span.setdefault(span, position)

    def _within(self, m: Markable, span: Offsets) -> Markable:
        [(first, stop)], [(head, _)] = (
            token_extents(self.document, [own]) for own in (span, (m.head_start, m.head_end))
        )
        return replace(
            m,
            start_char=span[0],
            end_char=span[1],
            text=self.document.text[slice(*span)][:MAX_TEXT],
            first_word=first,
            last_word=stop - 1,
            sentence=bisect_right(self.document.sentences, head) - 1,
        )


def offsets(m: Markable) -> Offsets:
    return m.start_char, m.end_char
