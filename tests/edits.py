"""Seeded edits of real texts, and where anchors land after them."""

import random
import re
from collections import Counter

from resolver.analysis.document import Offsets
from resolver.review.anchoring import Words

# How many sentences each edit takes out, and how many from another text it puts in their place.
EDITS = {"insertion": (0, 3), "deletion": (3, 0), "sentence": (1, 1), "passage": (6, 6)}
_PHRASE = re.compile(r"(?i:\b(?:the|a|an|der|die|das|ein|eine) )?\w+")


def sentences(text):
    return re.findall(r".+?(?:[.!?]\s+|\n+|$)", text, re.DOTALL)


def outcomes(texts, edit, rounds):
    """Counts of `right`, `unplaced` and `misplaced`.

    An insertion is judged by phrases from all over the text. The other edits are judged by the
    phrases that they take out, for which any place is a wrong one.
    """
    rng, counts, (taken, put) = random.Random(1), Counter(), EDITS[edit]
    parts = [sentences(text) for text in texts]
    for number, text in enumerate(texts):
        old, phrases = Words(text), [Offsets(*m.span()) for m in _PHRASE.finditer(text)]
        for _ in range(rounds):
            other = parts[(number + rng.randrange(1, len(texts))) % len(texts)]
            at, source = rng.randrange(len(parts[number])), rng.randrange(len(other))
            start = len("".join(parts[number][:at]))
            end = start + len("".join(parts[number][at : at + taken]))
            passage = "".join(other[source : source + put]) + " "
            new = Words(text[:start] + passage + text[end:])
            inside = [span for span in phrases if start <= span.start < end]
            for span in inside if taken else rng.sample(phrases, min(len(phrases), 30)):
                shift = len(passage) if span.start >= start else 0
                right = None if taken else (span.start + shift, span.end + shift)
                place = new.find(old.anchor(span))
                counts["right" if place == right else "misplaced" if place else "unplaced"] += 1
    return counts
