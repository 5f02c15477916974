"""Intervals and significance. A document's links are not independent, so documents are drawn."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 2_000
SHUFFLES = 10_000
SEED = 0


def _matrix(counts: Sequence[Counter[str]], hits: str) -> np.ndarray:
    return np.array([[c[hits], c["predicted"], c["gold"]] for c in counts], dtype=float)


def _scores(totals: np.ndarray) -> dict[str, np.ndarray]:
    hits, predicted, gold = totals.T
    return {
        "p": 100 * hits / np.maximum(predicted, 1),
        "r": 100 * hits / np.maximum(gold, 1),
        "f1": 200 * hits / np.maximum(predicted + gold, 1),
    }


def bootstrap(counts: Sequence[Counter[str]], hits: str) -> dict[str, list[float]]:
    """The 95% percentile interval of precision, recall and F1."""
    size = len(counts)
    draws = np.random.default_rng(SEED).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return {
        name: np.percentile(values, [2.5, 97.5]).round(1).tolist()
        for name, values in _scores(draws @ _matrix(counts, hits)).items()
    }


def randomization(one: Sequence[Counter[str]], other: Sequence[Counter[str]], hits: str) -> float:
    """How likely so large a difference in F1 is if the two systems are alike (two-sided)."""
    return p_value(_matrix(one, hits), _matrix(other, hits), lambda totals: _scores(totals)["f1"])


def p_value(
    ours: np.ndarray, theirs: np.ndarray, score: Callable[[np.ndarray], np.ndarray]
) -> float:
    """Each side has a row of counts for each document. `score` takes rows of their sums."""
    swaps = np.random.default_rng(SEED).integers(0, 2, (SHUFFLES + 1, len(ours)))
    swaps[0] = 0  # what was observed
    moved = swaps @ (theirs - ours)
    gaps = np.abs(score(ours.sum(0) + moved) - score(theirs.sum(0) - moved))
    return round(float(np.mean(gaps >= gaps[0] - 1e-9)), 4)
