"""Documents as the judge's network sees them in training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from kg.support.progress import progress
from resolver.analysis.spacing import running_text
from resolver.formats.record import Gold
from resolver.systems.hybrid import network
from resolver.systems.hybrid.decoding import Probabilities, average_probabilities
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.features import Features, matrix
from resolver.systems.hybrid.judge import Judge, JudgeCard, Tensors
from resolver.training.encoding import ATTENTION_STEP, cached_candidates

ENCODER_PREFIX = "encoder."  # of the names of an encoder's tensors, among those of a network
SCALING_DOCUMENTS = 60  # about so many give the mean and deviation of the encoder's vectors
MIN_DEVIATION = 1e-4
# Until a judge is calibrated, its confidence follows the first signal alone.
UNCALIBRATED, UNCALIBRATED_THRESHOLD = (1, 0, 0, 0, 0), 0.5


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
    # A row for each markable, with the columns of `hybrid.classes`. Any that is true is allowed.
    classes: np.ndarray
    relations: np.ndarray  # each anaphor's relation, or `NO_RELATION`
    gold: Gold | None = None
    # For a model's labels, each markable's probability of being an anaphor. `classes` then has both
    # what it bridges to if it is one, and what it is otherwise.
    anaphoricity: np.ndarray | None = None
    # A teacher's probability of each class, which a student learns besides the labels.
    opinion: np.ndarray | None = None

    def taught(self, teacher: Probabilities) -> Self:
        linked = np.hstack([teacher.elsewhere[:, None], teacher.bridging, teacher.coreference])
        new = (1 - linked.sum(axis=1, keepdims=True)).clip(min=0)
        return self._replace(opinion=np.hstack([new, linked]).astype(np.float16))

    @property
    def width(self) -> int:
        """The number of columns for candidates."""
        return int(self.features.candidates.shape[1])

    @property
    def text(self) -> str:
        text, _ = running_text(self.features.analysis.document)
        return text


@dataclass
class JudgeExample:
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
class ExampleMaker:
    """Makes examples for one judge."""

    judge: Judge
    encoder: Encoder

    @classmethod
    def for_new_judge(
        cls, name: str, layers: Layers, training: Sequence[Labelled], tuned: Tensors | None = None
    ) -> Self:
        """The judge has no networks yet. It knows the features that occur in `training`."""
        encoder = _quantised_encoder(name, layers, tuned, training[0].text)
        documents = [labels.features for labels in training]
        rules = sorted({proposal.rule for features in documents for proposal in features.proposals})
        card = JudgeCard(
            encoder=name,
            encoder_signature=encoder.signature,
            state_layers=layers.states,
            attention_layers=layers.attention,
            rules=rules,
            unary=sorted(
                {feature for features in documents for row in features.unary() for feature in row}
            ),
            pairs=list(documents[0].pairs(0, 1, rules)),
            calibration=list(UNCALIBRATED),
            threshold=UNCALIBRATED_THRESHOLD,
        )
        sample = documents[:: max(len(documents) // SCALING_DOCUMENTS, 1)]
        mean, deviation = scaling([cached_candidates(encoder, features)[0] for features in sample])
        return cls(Judge(card, [], mean, deviation, encoder.input_scales, encoder.tuned), encoder)

    def with_tuned(self, tensors: Tensors, text: str) -> "ExampleMaker":
        """For the judge that `tuning.tune` made. Its encoder is quantised anew, on `text`."""
        tuned = {
            name: values for name, values in tensors.items() if name.startswith(ENCODER_PREFIX)
        }
        member = {name: values for name, values in tensors.items() if name not in tuned}
        card = self.judge.card
        encoder = _quantised_encoder(card.encoder, Layers(*self.encoder.layers), tuned, text)
        judge = replace(
            self.judge,
            card=replace(card, encoder_signature=encoder.signature),
            members=[member],
            input_scales=encoder.input_scales,
            tuned=tuned,
        )
        return ExampleMaker(judge, encoder)

    def example(self, labels: Labelled) -> JudgeExample:
        judge, card = self.judge, self.judge.card
        vectors, attention = cached_candidates(self.encoder, labels.features)
        named = labels.features.pairs(0, len(vectors), card.rules)
        return JudgeExample(
            labels,
            ((vectors - judge.mean) / judge.deviation).astype(np.float16),
            matrix(labels.features.unary(), card.unary),
            np.stack([named[name] for name in card.pairs], axis=2).astype(np.float16),
            attention,
        )

    def examples(self, documents: Sequence[Labelled]) -> list[JudgeExample]:
        examples = []
        with progress("Encoding", len(documents)) as advance:
            for labels in documents:
                examples.append(self.example(labels))
                advance(1)
        return examples


def _quantised_encoder(name: str, layers: Layers, tuned: Tensors | None, text: str) -> Encoder:
    encoder = Encoder(name, layers.states, layers.attention, tuned=tuned)
    encoder.calibrate(text)
    return encoder


def scaling(vectors: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the deviation over all rows of these matrices."""
    rows = np.vstack(vectors)
    return rows.mean(axis=0, dtype=np.float32), rows.std(axis=0, dtype=np.float32) + MIN_DEVIATION
