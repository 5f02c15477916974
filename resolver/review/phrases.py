"""The markables that decisions are about: the system's, mended ones, and added ones."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from resolver.analysis.document import MAX_TEXT, Analysis, Extent, Markable, Offsets
from resolver.analysis.markables import describing
from resolver.analysis.spacing import token_extents
from resolver.review.anchoring import Words
from resolver.review.decisions import Decision


class Phrases:
    """Decisions name a markable by the span that the system gave it, also once that is mended."""

    def __init__(self, analysis: Analysis) -> None:
        self.document, self.model = analysis.document, analysis.model
        self.markables = list(analysis.markables)
        self.by_span = {m.offsets: m.position for m in reversed(self.markables)}
        self.original = {m.position: m.offsets for m in self.markables}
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
        return self.at(Offsets(*getattr(decision, end)))

    def exactly(self, span: Offsets) -> int:
        """As `at`, but a markable that was mended no longer answers to its old span."""
        if self.markables[self.at(span)].offsets != span:
            del self.by_span[span]
        return self.at(span)

    def same_head(self, position: int) -> int:
        """The system's markable that an added one stands in for, or else the markable itself."""
        m = self.markables[position]
        return self.by_head.get(m.head_start, position) if m.added else position

    def described(self, span: Offsets, position: int) -> Markable:
        m = self._describe(token_extents(self.document, [span])[0], position)
        head = Offsets(max(m.head_start, span.start), min(m.head_end, span.end))
        if head.start >= head.end:
            head = span
        return self._within(replace(m, head_start=head.start, head_end=head.end), span)

    def mend(self, position: int, span: Offsets) -> None:
        m = self.markables[position]
        keeps_head = span.start <= m.head_start and m.head_end <= span.end
        mended = self._within(m, span) if keeps_head else self.described(span, position)
        self.markables[position] = replace(mended, added=m.added)
        self.by_span.setdefault(span, position)

    def _within(self, m: Markable, span: Offsets) -> Markable:
        extent, head = token_extents(self.document, [span, m.head_offsets])
        return replace(
            m,
            start_char=span.start,
            end_char=span.end,
            text=self.document.text[span.start : span.end][:MAX_TEXT],
            first_word=extent.first,
            last_word=extent.stop - 1,
            sentence=bisect_right(self.document.sentences, head.first) - 1,
        )
