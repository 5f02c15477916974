"""Semantic connectivity: how strongly two nouns are tied by a preposition."""

import math
from collections import Counter, defaultdict
from collections.abc import Container

from kg.knowledge.folder import Connection


def signed_root_llr(both: int, first: int, second: int, total: int) -> float:
    """Dunning's root log-likelihood ratio, negative where a pair is rarer than by chance."""
    cells = (
        (both, first, second),
        (first - both, first, total - second),
        (second - both, total - first, second),
        (total - first - second + both, total - first, total - second),
    )
    ratio = 2 * sum(n * math.log(n * total / (row * column)) for n, row, column in cells if n)
    return math.copysign(math.sqrt(max(ratio, 0.0)), both * total - first * second)


def connections(
    triples: Counter[tuple[str, str, str]],
    prepositions: int | None,
    min_count: int,
    exempt: Container[str] = (),
) -> list[Connection]:
    """The attracted pairs, counted with each noun's commonest `prepositions`, or with all.

    The `exempt` nouns keep even their rarest pairs.
    """
    used: dict[str, Counter[str]] = defaultdict(Counter)
    for (noun, preposition, _), count in triples.items():
        used[noun][preposition] += count
    allowed = {
        noun: set(sorted(counts, key=lambda p: (-counts[p], p))[:prepositions])
        for noun, counts in used.items()
    }
    pairs: Counter[tuple[str, str]] = Counter()
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (noun, preposition, other), count in triples.items():
        if preposition in allowed[noun]:
            pairs[noun, other] += count
            firsts[noun] += count
            seconds[other] += count
    total = pairs.total()
    scored = (
        Connection(a, b, round(signed_root_llr(count, firsts[a], seconds[b], total), 2), count)
        for (a, b), count in pairs.items()
        # "Day by day" says nothing about bridging: the same head twice is coreference.
        if (count >= min_count or a in exempt) and a != b
    )
    return [connection for connection in scored if connection.score > 0]
