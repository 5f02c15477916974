"""From the network's scores to each markable's likeliest antecedent."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from resolver.systems.coreference import Coreferent
from resolver.systems.hybrid.network import Scores
from resolver.systems.rules import LEARNED

MIN_ANAPHORICITY = 0.02  # below this, no threshold would make a link
MIN_COREFERENCE = 0.3  # below this, none would join two mentions


class Probabilities(NamedTuple):
    """Probabilities, averaged over the members of an ensemble. Shaped like `Scores`."""

    elsewhere: np.ndarray
    bridging: np.ndarray
    coreference: np.ndarray
    relations: np.ndarray


class Option(NamedTuple):
    antecedent: int  # the likeliest mention of an entity
    probability: float  # summed over the entity's mentions
    relation: int


class Judgement(NamedTuple):
    anaphor: int
    anaphoricity: float  # that it bridges to anything
    options: list[Option]  # the likeliest first


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def average_probabilities(members: Sequence[Scores], candidates: np.ndarray) -> Probabilities:
    padding, width = np.where(candidates < 0, -1e4, 0), candidates.shape[1]
    classes = np.mean(
        [
            softmax(
                np.hstack(
                    [0 * s.elsewhere, s.elsewhere, s.bridging + padding, s.coreference + padding]
                )
            )
            for s in members
        ],
        axis=0,
    )
    relations = np.mean([s.relations for s in members], axis=0).argmax(axis=-1)
    return Probabilities(
        classes[:, 1], classes[:, 2 : 2 + width], classes[:, 2 + width :], relations
    )


def blended(opinions: Sequence[Probabilities]) -> Probabilities:
    """The mean of several judges' probabilities, with the first one's relations."""
    *classes, relations = zip(*opinions, strict=True)
    elsewhere, bridging, coreference = (np.mean(own, axis=0) for own in classes)
    return Probabilities(elsewhere, bridging, coreference, relations[0])


class Decoder:
    """Takes a document's markables in order, and groups them into entities as it goes."""

    def __init__(self, given: frozenset[int] | None = None, proposed: Collection[int] = ()) -> None:
        self.given = given  # the anaphors, where they are known
        self.proposed = proposed  # those of the rules
        self.entities: list[int] = []  # for each markable, the first of its entity
        self.judgements: list[Judgement] = []
        self.coreferent: list[Coreferent] = []

    def add(self, probabilities: Probabilities, candidates: np.ndarray) -> None:
        anaphoricity = probabilities.elsewhere + probabilities.bridging.sum(axis=1)
        for row, others in enumerate(candidates.tolist()):
            position = len(self.entities)
            entity = position
            if (is_old := probabilities.coreference[row].sum()) > MIN_COREFERENCE:
                column, total = self._by_entity(others, probabilities.coreference[row])[0]
                self.coreferent.append(Coreferent(position, [others[column]], total, LEARNED))
                entity = self.entities[others[column]] if is_old > 0.5 else entity
            self.entities.append(entity)
            possible = anaphoricity[row] > MIN_ANAPHORICITY or position in self.proposed
            wanted = possible if self.given is None else position in self.given
            if wanted and others[0] >= 0:
                options = [
                    Option(others[column], total, int(probabilities.relations[row, column]))
                    for column, total in self._by_entity(others, probabilities.bridging[row])
                ]
                self.judgements.append(Judgement(position, float(anaphoricity[row]), options))

    def _by_entity(self, others: list[int], shares: np.ndarray) -> list[tuple[int, float]]:
        """For each entity, the column of its likeliest mention and the sum over all of them."""
        values = shares.tolist()
        columns = defaultdict(list)
        for column, other in enumerate(others):
            if other >= 0:
                columns[self.entities[other]].append(column)
        found = [
            (max(own, key=values.__getitem__), sum(values[c] for c in own))
            for own in columns.values()
        ]
        return sorted(found, key=lambda item: -item[1])
