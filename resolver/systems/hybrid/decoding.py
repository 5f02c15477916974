"""From the network's scores to each markable's likeliest antecedent."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from resolver.systems.coreference import Coreferent
from resolver.systems.hybrid.classes import (
    ELSEWHERE,
    IMPOSSIBLE,
    bridging_columns,
    coreference_columns,
)
from resolver.systems.hybrid.network import Scores
from resolver.systems.rules import LEARNED

MIN_ANAPHORICITY = 0.02  # below this, no threshold would make a link
MIN_COREFERENCE = 0.3  # below this, none would join two mentions
SURE_COREFERENCE = 0.5  # above this, two mentions pool their probability as antecedents
_LOGIT_MARGIN = 1e-3  # from 0 and 1, whose logits are infinite


class Probabilities(NamedTuple):
    """Probabilities, averaged over the members of an ensemble. Shaped like `Scores`."""

    elsewhere: np.ndarray
    bridging: np.ndarray
    coreference: np.ndarray
    relations: np.ndarray
    types: np.ndarray | None = None  # markables x `TYPES`, from a judge that has learned them


class Option(NamedTuple):
    antecedent: int  # the likeliest mention of an entity
    probability: float  # summed over the entity's mentions
    relation: int  # an index into `RELATIONS`, or `NO_RELATION`


class Judgement(NamedTuple):
    anaphor: int
    anaphoricity: float  # that it bridges to anything
    options: list[Option]  # the likeliest first


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def logit(probability: float) -> float:
    probability = min(max(float(probability), _LOGIT_MARGIN), 1 - _LOGIT_MARGIN)
    return math.log(probability / (1 - probability))


def logistic(calibration: Sequence[float], signals: Sequence[float]) -> float:
    """`calibration` has a weight for each signal, and then the bias."""
    *weights, bias = calibration
    margin = bias + sum(weight * signal for weight, signal in zip(weights, signals, strict=True))
    return 0.5 + 0.5 * math.tanh(margin / 2)


def average_probabilities(members: Sequence[Scores], candidates: np.ndarray) -> Probabilities:
    padding, width = np.where(candidates < 0, IMPOSSIBLE, 0), candidates.shape[1]

    def class_probabilities(scores: Scores) -> np.ndarray:
        new = np.zeros_like(scores.elsewhere)
        logits = [new, scores.elsewhere, scores.bridging + padding, scores.coreference + padding]
        return softmax(np.hstack(logits))

    classes = np.mean([class_probabilities(scores) for scores in members], axis=0)
    return Probabilities(
        elsewhere=classes[:, ELSEWHERE],
        bridging=classes[:, bridging_columns(width)],
        coreference=classes[:, coreference_columns(width)],
        relations=np.mean([scores.relations for scores in members], axis=0).argmax(axis=-1),
    )


def blended(opinions: Sequence[Probabilities]) -> Probabilities:
    """The mean of several judges' probabilities, with the first one's relations."""
    types = [opinion.types for opinion in opinions if opinion.types is not None]
    return Probabilities(
        elsewhere=np.mean([opinion.elsewhere for opinion in opinions], axis=0),
        bridging=np.mean([opinion.bridging for opinion in opinions], axis=0),
        coreference=np.mean([opinion.coreference for opinion in opinions], axis=0),
        relations=opinions[0].relations,
        types=np.mean(types, axis=0) if types else None,
    )


class Decoder:
    """Takes a document's markables in order, and groups them into entities as it goes."""

    def __init__(self, given: frozenset[int] | None = None, proposed: Collection[int] = ()) -> None:
        self.given = given  # the anaphors, where they are known
        self.proposed = proposed  # those of the rules
        self.entities: list[int] = []  # for each markable, the first of its entity
        self.judgements: list[Judgement] = []
        self.coreferent: list[Coreferent] = []
        self.types: list[np.ndarray] = []  # a row for each markable, if the judge gives any

    def add(self, probabilities: Probabilities, candidates: np.ndarray) -> None:
        if probabilities.types is not None:
            self.types.extend(probabilities.types)
        anaphoricity = probabilities.elsewhere + probabilities.bridging.sum(axis=1)
        for row, others in enumerate(candidates.tolist()):
            position = len(self.entities)
            self._corefer(position, others, probabilities.coreference[row])
            has_candidates = others[0] >= 0
            if has_candidates and self._may_be_anaphor(position, anaphoricity[row]):
                options = [
                    Option(others[column], total, int(probabilities.relations[row, column]))
                    for column, total in self._by_entity(others, probabilities.bridging[row])
                ]
                self.judgements.append(Judgement(position, float(anaphoricity[row]), options))

    def _corefer(self, position: int, others: list[int], shares: np.ndarray) -> None:
        """Give the next markable its entity."""
        entity, coreference = position, shares.sum()
        if coreference > MIN_COREFERENCE:
            column, total = self._by_entity(others, shares)[0]
            self.coreferent.append(Coreferent(position, [others[column]], total, LEARNED))
            if coreference > SURE_COREFERENCE:
                entity = self.entities[others[column]]
        self.entities.append(entity)

    def _may_be_anaphor(self, position: int, anaphoricity: float) -> bool:
        if self.given is not None:
            return position in self.given
        return anaphoricity > MIN_ANAPHORICITY or position in self.proposed

    def _by_entity(self, others: list[int], shares: np.ndarray) -> list[tuple[int, float]]:
        """For each entity, the column of its likeliest mention and the sum over all of them."""
        values = shares.tolist()
        columns_by_entity = defaultdict(list)
        for column, other in enumerate(others):
            if other >= 0:
                columns_by_entity[self.entities[other]].append(column)
        totals = [
            (max(columns, key=values.__getitem__), sum(values[column] for column in columns))
            for columns in columns_by_entity.values()
        ]
        return sorted(totals, key=lambda item: -item[1])
