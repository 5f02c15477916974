"""Documents as the judge's network sees them in training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from kg.support.progress import progress
from resolver.analysis.spacing import running_text
from resolver.formats.record import Gold
from resolver.systems.hybrid import network
from resolver.systems.hybrid.decoding import Probabilities, average_probabilities
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.features import Features, matrix
from resolver.systems.hybrid.judge import Card, Judge, Tensors
from resolver.training.encoding import ATTENTION_STEP, cached_candidates

NEW, ELSEWHERE = 0, 1  # the first two classes; then come bridging and coreference, by candidate


class Layers(NamedTuple):
    """What a judge reads of its encoder."""

    states: list[int]
    attention: list[int]


LAYERS = {
    "small": Layers([4], [1, 2, 3, 4]),
    "base": Layers([9], [4, 5, 6, 7, 8, 9]),
    "large": Layers([12, 18], [9, 11, 13, 14, 15, 16, 17, 18]),
}


class Labelled(NamedTuple):
    """A document with its targets, for any encoder."""

    features: Features
    # Markables x (2 + 2 * candidates). Booleans allow any of the classes; shares ask for all.
    classes: np.ndarray
    relations: np.ndarray  # each anaphor's relation, or -1
    gold: Gold | None = None


@dataclass
class Example:
    labels: Labelled
    vectors: np.ndarray  # standardised, in half precision
    unary: np.ndarray
    named: np.ndarray  # the features of pairs that have names, in half precision
    attention: np.ndarray  # in steps of `ATTENTION_STEP`

    @property
    def candidates(self) -> np.ndarray:
        return self.labels.features.candidates

    def pairs(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        joined = np.concatenate([self.named[rows], self.attention[rows]], axis=2, dtype=np.float32)
        joined[..., self.named.shape[2] :] *= ATTENTION_STEP
        return joined

    def probabilities(self, members: Sequence[Tensors]) -> Probabilities:
        vectors, pairs, scores = self.vectors.astype(np.float32), self.pairs(), []
        for weights in members:
            anaphors, antecedents = network.project(weights, vectors, self.unary)
            scores.append(network.score(weights, anaphors, antecedents[self.candidates], pairs))
        return average_probabilities(scores, self.candidates)


@dataclass
class Maker:
    """Makes examples for one judge."""

    judge: Judge
    encoder: Encoder

    @classmethod
    def for_new_judge(
        cls, name: str, layers: Layers, training: Sequence[Labelled], tuned: Tensors | None = None
    ) -> Self:
        """The judge has no networks yet. It knows the features that occur in `training`."""
        encoder = Encoder(name, *layers, tuned=tuned)
        own = [labels.features for labels in training]
        encoder.calibrate(running_text(own[0].analysis.document)[0])
        rules = sorted({proposal.rule for features in own for proposal in features.proposals})
        unary = sorted({name for features in own for row in features.unary() for name in row})
        pairs = list(own[0].pairs(0, 1, rules))
        card = Card(name, encoder.signature, *layers, rules, unary, pairs, [1, 0, 0, 0, 0], 0.5)
        sample = own[:: max(len(own) // 60, 1)]
        seen = np.vstack([cached_candidates(encoder, features)[0] for features in sample])
        mean, deviation = seen.mean(0, dtype=np.float32), seen.std(0, dtype=np.float32) + 1e-4
        return cls(Judge(card, [], mean, deviation, encoder.input_scales, encoder.tuned), encoder)

    def example(self, labels: Labelled) -> Example:
        judge, card = self.judge, self.judge.card
        vectors, attention = cached_candidates(self.encoder, labels.features)
        named = labels.features.pairs(0, len(vectors), card.rules)
        return Example(
            labels,
            ((vectors - judge.mean) / judge.deviation).astype(np.float16),
            matrix(labels.features.unary(), card.unary),
            np.stack([named[name] for name in card.pairs], axis=2).astype(np.float16),
            attention,
        )

    def examples(self, documents: Sequence[Labelled]) -> list[Example]:
        made = []
        with progress("Encoding", len(documents)) as advance:
            for labels in documents:
                made.append(self.example(labels))
                advance(1)
        return made
