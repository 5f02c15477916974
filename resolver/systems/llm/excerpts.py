"""Cut a document into the excerpts that the model reads, with their markables numbered."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from resolver.analysis.document import Analysis, Markable

MOST_WORDS = 1400  # of the part of an excerpt in which the model looks for anaphors
CONTEXT_WORDS = 200  # before that part, which it is shown too
OPENING, SALIENT = 6, 40  # the markables from before the context that it is reminded of
REMINDER_CHARACTERS = 80
# A text must not be able to forge a number, a coordination, or a chat template's special token.
_LOOKALIKES = str.maketrans("#{}|", "♯()¦")
_BEFORE_TOKEN = re.compile(r"<(?=/?\w+>|｜)|\[(?=/?[A-Z_]{4,}\])")


@dataclass(frozen=True)
class Excerpt:
    """Its numbers count from 0, and follow the order of the document."""

    message: str  # a JSON object, so that no text can pose as our own words
    positions: list[int]  # for each number, its markable's
    first_anaphor: int  # lower numbers come before the part in which anaphors are sought

    @property
    def anaphors(self) -> range:
        return range(self.first_anaphor, len(self.positions))


def excerpts(analysis: Analysis) -> Iterator[Excerpt]:
    """Each markable but the first may be an anaphor in exactly one of them."""
    markables, tokens = analysis.markables, analysis.document.tokens or ()
    if len(markables) < 2:
        return
    openings = [markable.first_word for markable in markables]
    latest: dict[str, Markable] = {}  # of each head, before the context
    passed = 0
    for first_word, stop_word in pairwise(_cuts(analysis)):
        context_word = _sentence_start(analysis, max(first_word - CONTEXT_WORDS, 0))
        context, first, stop = (
            bisect_left(openings, word) for word in (context_word, first_word, stop_word)
        )
        latest |= {m.term: m for m in markables[passed:context] if m.form != "pronoun"}
        passed = context
        if first == stop:
            continue
        reminders = _reminders(markables[: min(context, OPENING)], list(latest.values()))
        shown = [*reminders, *markables[context:stop]]
        numbers = {markable.position: number for number, markable in enumerate(shown)}
        edges = tokens[context_word].start, tokens[first_word].start, tokens[stop_word - 1].end
        text, in_text = analysis.document.text, markables[context:stop]
        parts = {
            "earlier_phrases": [_reminder(m, numbers[m.position]) for m in reminders],
            "context": _numbered(text, edges[0], edges[1], in_text, numbers),
            "text": _numbered(text, edges[1], edges[2], in_text, numbers),
        }
        message = json.dumps(
            {name: part for name, part in parts.items() if part}, ensure_ascii=False
        )
        yield Excerpt(message, list(numbers), numbers[first])


def _cuts(analysis: Analysis) -> list[int]:
    """The words at which parts of about equal length begin, and the end of the last."""
    length = len(analysis.document.tokens or ())
    count = math.ceil(length / MOST_WORDS)
    starts = [_sentence_start(analysis, part * length // count) for part in range(count)]
    return [*starts, length]


def _sentence_start(analysis: Analysis, word: int) -> int:
    """That of the word's sentence or, if that lies beyond the reach of a context, the word."""
    sentences = analysis.document.sentences
    start = sentences[bisect_right(sentences, word) - 1]
    return start if word - start <= CONTEXT_WORDS else word


def _reminders(opening: Sequence[Markable], latest: Sequence[Markable]) -> list[Markable]:
    """The title and the dateline, and the latest mentions of the commonest and the latest heads."""
    commonest = sorted(latest, key=lambda m: (-m.mentions, -m.position))[: SALIENT // 2]
    recent = sorted(latest, key=lambda m: -m.position)[: SALIENT // 2]
    by_position = {m.position: m for m in (*opening, *commonest, *recent)}
    return [by_position[position] for position in sorted(by_position)]


def _reminder(markable: Markable, number: int) -> str:
    words = markable.text if len(markable.text) <= REMINDER_CHARACTERS else markable.head
    return f"{_harmless(' '.join(words.split()))}#{number}"


def _harmless(text: str) -> str:
    return _BEFORE_TOKEN.sub(r"\g<0> ", text.translate(_LOOKALIKES))


def _numbered(
    text: str, start: int, end: int, markables: Sequence[Markable], numbers: dict[int, int]
) -> str:
    """The text from `start` to `end`, with the marks that fall within it."""
    marks = []  # each with its offset, and with its rank among the marks at that offset
    for m in markables:
        number = numbers[m.position]
        if not start <= m.start_char < end:
            continue
        if m.coordinated:
            marks.append((m.start_char, 2, number, "{"))
            marks.append((min(m.end_char, end), 1, -number, f"}}#{number}"))
        else:
            marks.append((min(m.head_end, end), 0, number, f"#{number}"))
    pieces, copied = [], start
    for offset, _, _, mark in sorted(marks):
        pieces += [_harmless(text[copied:offset]), mark]
        copied = offset
    return "".join([*pieces, _harmless(text[copied:end])]).strip()
