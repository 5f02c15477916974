"""Cut a text into windows of subwords, and read its markables off the encoder's output."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from resolver.analysis.document import Analysis

WINDOW, CONTEXT = 510, 130  # subwords in a window, and how many of them repeat the one before


@dataclass(frozen=True)
class Window:
    first: int  # the markables that this window is responsible for
    stop: int
    vectors: np.ndarray  # theirs: the head in each layer; the span and its opening in the last
    attention: np.ndarray  # seen x seen x (3 * attention heads), as `_between` has them
    seen: np.ndarray  # for each markable of the document, its row in `attention`, or -1

    def attention_to(self, candidates: np.ndarray) -> np.ndarray:
        """From each markable to its candidates and back, on a log scale; 0 where out of sight."""
        own = self.seen[self.first : self.stop, None]
        others = np.where(candidates >= 0, self.seen[candidates], -1)
        back = self.attention[..., : self.attention.shape[2] // 3]
        both = np.concatenate(
            [self.attention[own, others], back[others, own]], axis=2, dtype=np.float32
        )
        return np.log1p(1000 * both) * ((others >= 0) & (own >= 0))[..., None]


@dataclass(frozen=True)
class Frame:
    """A window before the encoder has run. Rows count from its opening mark."""

    first: int
    stop: int
    ids: np.ndarray
    seen: np.ndarray
    marks: np.ndarray  # 3 x seen: the rows of a phrase's start, and of its head's start and end
    heads: np.ndarray  # for each own markable, the row before its head and the head's last row
    spans: np.ndarray  # the same for the whole phrase

    def read(self, states: np.ndarray, attention: np.ndarray, size: int) -> Window:
        """`size` is the width of one layer's state."""
        # Running sums, so that the mean over any range of subwords takes one subtraction.
        sums = np.cumsum(states, axis=0)
        vectors = [
            _means(sums, self.heads),
            _means(sums[:, -size:], self.spans),
            states[self.spans[:, 0] + 1, -size:],
        ]
        between = _between(attention, *self.marks)
        return Window(self.first, self.stop, np.hstack(vectors), between, self.seen)


def framed(
    analysis: Analysis, starts: Sequence[int], ids: Sequence[int], ends: Sequence[int]
) -> Iterator[Frame]:
    """`starts` are the offsets of the words, and `ends` those of the subwords `ids`."""
    document, markables = analysis.document, analysis.markables
    # The subwords of each word, which run up to those of the next.
    edges = np.minimum(np.searchsorted(ends, starts, side="right"), len(ids) - 1)
    edges = np.append(edges, len(ids))
    offsets = [token.start for token in document.tokens or ()]
    words = np.array([bisect_right(offsets, m.head_start) - 1 for m in markables])
    heads = np.stack([edges[words], edges[words + 1]], axis=1)
    spans = edges[np.array([(m.first_word, m.last_word + 1) for m in markables])]
    for start, own, stop in cuts(edges[list(document.sentences)].tolist(), len(ids)):
        first, last = np.searchsorted(spans[:, 0], [own, stop])
        if first == last:
            continue
        visible = np.flatnonzero((heads[:, 0] >= start) & (heads[:, 0] < stop))
        seen = np.full(len(markables), -1)
        seen[visible] = np.arange(len(visible))
        # A spare last row, for the index -1 that stands for markables outside the window.
        shown = np.append(visible, first)
        marks = np.stack([spans[shown, 0] + 1, heads[shown, 0] + 1, heads[shown, 1]]) - start
        ranges = (_within(all_[first:last] - start, stop - start) for all_ in (heads, spans))
        yield Frame(
            first, last, np.array(ids[start:stop]), seen, marks.clip(1, stop - start), *ranges
        )


def _within(ranges: np.ndarray, length: int) -> np.ndarray:
    first = np.minimum(ranges[:, 0], length - 1)
    return np.stack([first, np.clip(ranges[:, 1], first + 1, length)], axis=1)


def _means(sums: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    first, stop = ranges.T
    return (sums[stop] - sums[first]) / (stop - first)[:, None].astype(np.float32)


def _between(
    attention: np.ndarray, openings: np.ndarray, heads: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Attention from head to head, from first word to head, and from head to all up to a head.

    The first word is mostly a determiner, and "another" looks back to what it is another of.
    """
    from_openings, from_heads = np.split(attention, 2, axis=1)
    sums = np.cumsum(from_heads, axis=2)
    to_phrases = np.maximum(sums[..., ends] - sums[..., openings - 1], 0)
    kinds = [from_heads[..., heads], from_openings[..., heads], to_phrases]
    return np.concatenate(kinds).transpose(1, 2, 0)


def cuts(sentences: list[int], length: int) -> Iterator[tuple[int, int, int]]:
    """Each window's start, the start of its new part, and its end, at sentences if it can be."""
    own = 0
    while own < length:
        start = max(own - CONTEXT, 0)
        stop = min(start + WINDOW, length)
        if stop < length:
            boundary = sentences[bisect_right(sentences, stop) - 1]
            stop = boundary if boundary > own else stop
        yield start, own, stop
        own = stop
