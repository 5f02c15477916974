"""Set a judge's confidence and threshold from its predictions on annotated documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from resolver.evaluation import scoring
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold
from resolver.systems.hybrid.decoding import Decoder, Probabilities
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Choice, Judge, choices
from resolver.systems.hybrid.links import linked

EXAMPLE_WEIGHT = 3  # against the default penalty on large coefficients
THRESHOLDS = np.arange(2, 90) / 100  # those that are tried
SMOOTHING = 5  # the score of a threshold is summed over this many neighbouring ones
RESOLUTION_WEIGHT = 2  # a right link counts this many times as much as a right anaphor
AS_GOOD = 0.98  # of the best score, which is less than a point of F1


class Checked(NamedTuple):
    """A markable that may be an anaphor, held against the annotation."""

    is_anaphor: bool
    choices: list[tuple[Choice, bool]]  # each with whether it is right


class BestLinks(NamedTuple):
    """For each markable that may be an anaphor, its most confident choice."""

    confidence: np.ndarray
    is_anaphor: np.ndarray
    is_right: np.ndarray


class Predicted:
    """A document's choices, checked against its annotation."""

    def __init__(self, gold: Gold, features: Features, probabilities: Probabilities) -> None:
        decoder = Decoder(None, set(features.by_anaphor))
        decoder.add(probabilities, features.candidates)
        self.gold, self.features, self.choices = gold, features, choices(decoder, features)
        alignment = Alignment(gold, features.analysis.document.text)
        mentions = [alignment.of(markable) for markable in features.analysis.markables]
        self.checked: list[Checked] = []
        for alternatives in self.choices:
            anaphor = mentions[alternatives[0].judgement.anaphor]
            if gold.covers(anaphor):
                verdicts = [
                    (choice, alignment.is_right(anaphor, mentions[choice.option.antecedent]))
                    for choice in alternatives
                ]
                self.checked.append(Checked(anaphor in gold.antecedents, verdicts))


def calibrate(judge: Judge, *corpora: Sequence[Predicted]) -> None:
    """Each corpus counts the same, whatever its size."""
    largest = max(map(_anaphor_count, corpora))
    signals, labels, weights = [], [], []
    for corpus in corpora:
        weight = EXAMPLE_WEIGHT * largest / _anaphor_count(corpus)
        for markable in _checked(corpus):
            for choice, is_right in markable.choices:
                signals.append(choice.signals())
                labels.append(is_right)
                weights.append(weight)
    if len(set(labels)) < 2:
        return
    judge.card.calibration = coefficients(LogisticRegression().fit(signals, labels, weights))
    judge.card.threshold = _best_threshold(judge, corpora)


def coefficients(fitted: LogisticRegression) -> list[float]:
    """As a model file has them, with the bias last."""
    return [round(float(value), 4) for value in (*fitted.coef_[0], *fitted.intercept_)]


def _best_threshold(judge: Judge, corpora: Sequence[Sequence[Predicted]]) -> float:
    """By F1 for resolution and recognition together, on a smoothed curve."""
    scores = np.zeros(len(THRESHOLDS))
    for corpus in corpora:
        links = _best_links(judge, corpus)
        is_made = links.confidence >= THRESHOLDS[:, None]
        credit = links.is_anaphor + RESOLUTION_WEIGHT * links.is_right
        scores += is_made @ credit / (is_made.sum(axis=1) + _anaphor_count(corpus))
    smoothed = np.convolve(scores, np.ones(SMOOTHING), "same")
    # The curve is flat on top. Of thresholds that are as good, the highest makes fewest mistakes.
    return float(THRESHOLDS[smoothed >= AS_GOOD * smoothed.max()][-1])


def _checked(corpus: Sequence[Predicted]) -> list[Checked]:
    return [markable for document in corpus for markable in document.checked]


def _anaphor_count(corpus: Sequence[Predicted]) -> int:
    """At least one, as it is divided by."""
    return max(sum(len(document.gold.antecedents) for document in corpus), 1)


def _best_links(judge: Judge, corpus: Sequence[Predicted]) -> BestLinks:
    markables = _checked(corpus)
    best = [
        max((judge.confidence(choice), is_right) for choice, is_right in markable.choices)
        for markable in markables
    ]
    return BestLinks(
        confidence=np.array([confidence for confidence, _ in best], dtype=float),
        is_anaphor=np.array([markable.is_anaphor for markable in markables], dtype=float),
        is_right=np.array([is_right for _, is_right in best], dtype=float),
    )


def figures(judge: Judge, corpus: Sequence[Predicted]) -> dict[str, Any]:
    scored = []
    for document in corpus:
        outcome = linked(judge, document.features, document.choices, judge.card.threshold)
        scored.append(scoring.judge(document.gold, outcome.resolution()))
    return scoring.summary(scored)


def average_precision(judge: Judge, corpus: Sequence[Predicted]) -> float:
    """It needs no threshold, and so varies less between seeds than F1 does."""
    links = _best_links(judge, corpus)
    is_right = links.is_right[np.argsort(-links.confidence)]
    precisions = is_right.cumsum() / np.arange(1, len(is_right) + 1)
    return round(100 * float(precisions @ is_right) / _anaphor_count(corpus), 1)
