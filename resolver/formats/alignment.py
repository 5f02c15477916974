"""Match the spans of a system with the mentions of the annotation."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from kg.support.errors import InputError
from resolver.analysis.document import Extent, Markable
from resolver.formats.record import Gold


def _nonspace_counts(text: str) -> list[int]:
    """For each offset, how many characters before it are not spaces."""
    return [0, *accumulate(not character.isspace() for character in text)]


class Alignment:
    """Spaces are not counted, so the system's text may be spaced and tokenised in any way."""

    def __init__(self, gold: Gold, text: str) -> None:
        document = gold.document
        if "".join(text.split()) != "".join(document.text.split()):
            raise InputError(f"{document.id}: the predicted document's text is not the gold text")
        self.gold, self.entity = gold, gold.entities()
        self._nonspace_counts = _nonspace_counts(text)
        theirs, tokens = _nonspace_counts(document.text), document.tokens or ()
        self._starts = [theirs[token.start] for token in tokens]
        self._exact = {
            (theirs[tokens[mention.first].start], theirs[tokens[mention.stop - 1].end]): mention
            for mention in sorted(gold.mentions)
        }
        self._smallest: dict[int, Extent] = {}
        for mention in sorted(gold.mentions, key=lambda m: (m.stop - m.first, m), reverse=True):
            self._smallest.update(dict.fromkeys(range(*mention), mention))

    def exact(self, start: int, end: int) -> Extent | None:
        return self._exact.get((self._nonspace_counts[start], self._nonspace_counts[end]))

    def mention(self, start: int, end: int, head: int) -> Extent | None:
        """The gold mention with this span, or else the smallest that holds the head."""
        token = bisect_right(self._starts, self._nonspace_counts[head]) - 1
        return self.exact(start, end) or self._smallest.get(token)

    def of(self, markable: Markable) -> Extent | None:
        return self.mention(markable.start_char, markable.end_char, markable.head_start)

    def standing(self, markables: Sequence[Markable]) -> dict[Extent | None, int]:
        """Several markables may stand for one gold mention. This is the one whose link counts."""
        positions: dict[Extent | None, int] = {}
        for markable in markables:
            mention = self.of(markable)
            if mention not in positions or self.exact(markable.start_char, markable.end_char):
                positions[mention] = markable.position
        return positions

    def is_right(self, anaphor: Extent | None, antecedent: Extent | None) -> bool:
        """Whether this is an earlier mention of an entity to which the anaphor is bridged."""
        if anaphor is None or antecedent is None:
            return False
        wanted = self.gold.antecedents.get(anaphor, [])
        in_time = antecedent.first <= anaphor.first or antecedent in wanted
        return in_time and any(self.entity[antecedent] == self.entity[one] for one in wanted)
