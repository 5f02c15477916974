"""Find a decision's words again in a text that has changed, or else say that they are not there.

An anchor is made once, and never changes. Its phrase is placed only where the rest of its sentence
and its wider surroundings are still there, and fit better than those of any other occurrence did.
"""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile
from typing import Any
from unicodedata import normalize

from resolver.analysis.document import Offsets
from resolver.analysis.layout import plain
from resolver.review.decisions import DONE, ENDS, Decision

CONTEXT = 25  # words and marks on either side
NEAR = 8  # words on either side, within the sentence
LEAST_NEAR = 0.7  # the share of those that must be left
ENOUGH_NEAR = 6  # or else so many, as a heading or a menu passes for a part of the sentence
LONG_FIT = 12  # unchanged words beside a phrase, with which the rest of the text does not matter
LEAST_WIDE = 0.5  # or else the share of its surroundings that the text must still have
_WORD = re.compile(r"[\w\u0300-\u036f\xad]+|\S")
_SENTENCE_ENDS = frozenset(".!?")
Anchor = dict[str, Any]


def version_of(text: str) -> str:
    """It changes with any character, as offsets do."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


class Words:
    """A text as words, so that spacing, line ends and the style of quotes make no difference."""

    def __init__(self, text: str) -> None:
        self.text, matches = text, list(_WORD.finditer(text))
        self.starts, self.ends = [m.start() for m in matches], [m.end() for m in matches]
        self.forms = [plain(normalize("NFC", m[0])) for m in matches]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(" ".join(self.forms).encode()).hexdigest()[:16]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, form in enumerate(self.forms):
            places[form].append(at)
        return places

    @cached_property
    def _triples(self) -> set[tuple[str, ...]]:
        return set(_triples(self.forms))

    def anchor(self, span: Offsets) -> Anchor:
        first, stop = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end)
        anchor = {
            "text": self.text[span.start : span.end],
            "words": self.forms[first:stop],
            "before": self.forms[max(first - CONTEXT, 0) : first],
            "after": self.forms[stop : stop + CONTEXT],
            # A span may start or end within a word.
            "inset": [span.start - self.starts[first], self.ends[stop - 1] - span.end],
            "at": first,
            "digest": self.digest,
        }
        others = [fit for at, fit in self._fits(anchor).items() if at != first]
        return anchor | {"rival": max(others, default=-1)}

    def _sides(self, anchor: Anchor, at: int) -> list[tuple[list[str], list[str]]]:
        """What stood and what stands on each side of an occurrence, from the phrase outwards."""
        stop = at + len(anchor["words"])
        return [
            (anchor["before"][::-1], self.forms[max(at - CONTEXT, 0) : at][::-1]),
            (anchor["after"], self.forms[stop : stop + CONTEXT]),
        ]

    def _fits(self, anchor: Anchor) -> dict[int, int]:
        """For each occurrence, how many of the surrounding words are as they were."""
        words = anchor["words"]
        return {
            at: sum(_shared(*side) for side in self._sides(anchor, at))
            for at in self._places.get(words[0], ())
            if self.forms[at : at + len(words)] == words
        }

    def _is_at_home(self, anchor: Anchor, at: int, fit: int) -> bool:
        """Whether this occurrence has the sentence and the surroundings that the phrase had."""
        # A text may have been cut down to less than the surroundings, as a page without its menus.
        if all(was[: len(now)] == now for was, now in self._sides(anchor, at)):
            return True
        kept = wanted = 0
        for was, now in self._sides(anchor, at):
            sentence = takewhile(lambda form: form not in _SENTENCE_ENDS, was)
            near = _without_marks(list(sentence))[:NEAR]
            matcher = SequenceMatcher(None, near, _without_marks(now)[: len(near) + NEAR // 2])
            kept += sum(block.size for block in matcher.get_matching_blocks())
            wanted += len(near)
        if kept < min(LEAST_NEAR * wanted, ENOUGH_NEAR):
            return False
        # A phrase that is a sentence by itself has only its two neighbours to vouch for it.
        if not wanted and not all(_shared(*side) for side in self._sides(anchor, at) if side[0]):
            return False
        triples = _triples([*anchor["before"], *anchor["words"], *anchor["after"]])
        left = sum(triple in self._triples for triple in triples)
        return fit >= LONG_FIT or left >= LEAST_WIDE * len(triples)

    def find(self, anchor: Anchor) -> Offsets | None:
        at = anchor["at"]
        if anchor["digest"] != self.digest:
            fits = {
                at: fit
                for at, fit in self._fits(anchor).items()
                if fit > anchor["rival"] and self._is_at_home(anchor, at, fit)
            }
            best = [at for at, fit in fits.items() if fit == max(fits.values())]
            if len(best) != 1:
                return None
            at = best[0]
        left, right = anchor["inset"]
        last = at + len(anchor["words"]) - 1
        span = Offsets(self.starts[at] + left, self.ends[last] - right)
        return span if span.start < span.end else None


def _triples(forms: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(forms, forms[1:], forms[2:], strict=False))


def _without_marks(forms: Sequence[str]) -> list[str]:
    return [form for form in forms if form[:1].isalnum()]


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """The words, not the marks, that two sequences have in common from their start."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return len(_without_marks([form for form, _ in pairs]))


def moved(log: Sequence[Decision], text: str) -> list[Decision]:
    """The decisions in this text. One that cannot be placed keeps its offsets, without effect."""
    words, decisions = Words(text), []
    for decision in log:
        places = {end: words.find(decision.details[end]) for end in ENDS if end in decision.details}
        if decision.verdict == DONE:
            decision = replace(decision, placed=decision.details["digest"] == words.digest)
        elif all(places.values()):
            spans: dict[str, Any] = {end: tuple(span or ()) for end, span in places.items()}
            decision = replace(decision, placed=True, **spans)
        else:
            decision = replace(decision, placed=False)
        decisions.append(decision)
    return decisions
