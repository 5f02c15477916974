"""Cut a text into windows of subwords, and read its markables off the encoder's output."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from resolver.analysis.document import Analysis

WINDOW, CONTEXT = 510, 130  # subwords in a window, and how many of them repeat the one before
OUT_OF_SIGHT = -1  # the row of a markable that a window does not see
ATTENTION_KINDS = 3  # `_between` lists them; only the first is also read backwards
ATTENTION_GAIN = 1000  # on the log scale, a thousandth of a word's attention starts to count


@dataclass(frozen=True)
class Window:
    first: int  # the markables that this window is responsible for
    stop: int
    vectors: np.ndarray  # theirs: the head in each layer; the span and its opening in the last
    attention: np.ndarray  # seen x seen x (ATTENTION_KINDS * attention heads)
    seen: np.ndarray  # for each markable of the document, its row in `attention`, or OUT_OF_SIGHT

    @property
    def markables(self) -> slice:
        return slice(self.first, self.stop)

    def attention_to(self, candidates: np.ndarray) -> np.ndarray:
        """From each markable to its candidates and back."""
        return self.attention_between(*candidate_rows(self.seen, self.markables, candidates))

    def attention_between(self, rows: np.ndarray, other_rows: np.ndarray) -> np.ndarray:
        """From `rows` to `other_rows` and back, on a log scale; 0 where either is out of sight."""
        head_to_head = self.attention[..., : self.attention.shape[2] // ATTENTION_KINDS]
        forth, back = self.attention[rows, other_rows], head_to_head[other_rows, rows]
        both = np.concatenate([forth, back], axis=-1, dtype=np.float32)
        both[~in_sight(rows, other_rows)] = 0
        # This takes a third of the time of `log1p`, which most processors run a number at a time.
        both *= ATTENTION_GAIN
        both += 1
        return np.log(both, out=both)


def candidate_rows(
    seen: np.ndarray, markables: slice, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of some markables, as a column, and the rows of each one's candidates."""
    return seen[markables, None], np.where(candidates >= 0, seen[candidates], OUT_OF_SIGHT)


def in_sight(rows: np.ndarray, other_rows: np.ndarray) -> np.ndarray:
    return (rows != OUT_OF_SIGHT) & (other_rows != OUT_OF_SIGHT)


@dataclass(frozen=True)
class Frame:
    """A window before the encoder has run. Rows count from the special subword that opens it."""

    first: int
    stop: int
    ids: np.ndarray
    seen: np.ndarray
    # For each markable that it sees, the rows of its start, and of its head's start and end.
    openings: np.ndarray
    head_starts: np.ndarray
    head_ends: np.ndarray
    # For each markable that it is responsible for, the row before its head and the head's last.
    heads: np.ndarray
    spans: np.ndarray  # the same for the whole phrase

    @property
    def markables(self) -> slice:
        return slice(self.first, self.stop)

    @property
    def attending(self) -> np.ndarray:
        """The rows whose attention is read: all openings, and then all heads."""
        return np.concatenate([self.openings, self.head_starts])

    def read(self, states: np.ndarray, attention: np.ndarray, size: int) -> Window:
        """`size` is the width of one layer's state."""
        # Running sums, so that the mean over any range of subwords takes one subtraction.
        sums = np.cumsum(states, axis=0)
        vectors = [
            _means(sums, self.heads),
            _means(sums[:, -size:], self.spans),
            states[self.spans[:, 0] + 1, -size:],
        ]
        between = _between(attention, self.openings, self.head_starts, self.head_ends)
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
    for start, fresh, stop in cuts(edges[list(document.sentences)].tolist(), len(ids)):
        first, last = np.searchsorted(spans[:, 0], [fresh, stop])
        if first == last:
            continue
        visible = np.flatnonzero((heads[:, 0] >= start) & (heads[:, 0] < stop))
        seen = np.full(len(markables), OUT_OF_SIGHT)
        seen[visible] = np.arange(len(visible))
        # A spare last row is what the index OUT_OF_SIGHT finds.
        shown, length = np.append(visible, first), stop - start
        yield Frame(
            first,
            last,
            np.array(ids[start:stop]),
            seen,
            openings=(spans[shown, 0] + 1 - start).clip(1, length),
            head_starts=(heads[shown, 0] + 1 - start).clip(1, length),
            head_ends=(heads[shown, 1] - start).clip(1, length),
            heads=_within(heads[first:last] - start, length),
            spans=_within(spans[first:last] - start, length),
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
    to_phrases = np.maximum(sums.take(ends, axis=2) - sums.take(openings - 1, axis=2), 0)
    kinds = [from_heads.take(heads, axis=2), from_openings.take(heads, axis=2), to_phrases]
    return np.concatenate(kinds).transpose(1, 2, 0)


def cuts(sentences: list[int], length: int) -> Iterator[tuple[int, int, int]]:
    """Each window's start, the start of its new part, and its end, at sentences if it can be."""
    fresh = 0
    while fresh < length:
        start = max(fresh - CONTEXT, 0)
        stop = min(start + WINDOW, length)
        if stop < length:
            boundary = sentences[bisect_right(sentences, stop) - 1]
            stop = boundary if boundary > fresh else stop
        yield start, fresh, stop
        fresh = stop
