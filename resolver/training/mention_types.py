"""Fit the network for entity types to the types that a corpus gives its mentions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from resolver.analysis.entity_types import corefud_type
from resolver.formats.alignment import Alignment
from resolver.systems.hybrid import mention_types
from resolver.systems.hybrid.judge import Tensors
from resolver.systems.hybrid.network import Weights
from resolver.training.examples import JudgeExample, Labelled
from resolver.training.fitting import (
    DROPOUT_MASKS,
    LOSS_SCALE,
    Hyperparameters,
    hidden_dropout,
    optimise,
    tensor,
    with_dropout,
)

ON_TYPES = Hyperparameters(epochs=6, rate=2e-3, decay=0.1, input_dropout=0.4, hidden_dropout=0.2)
UNKNOWN = -1


def type_targets(labels: Labelled) -> np.ndarray:
    """For each markable, an index into `TYPES`, or `UNKNOWN`."""
    assert labels.gold
    analysis, given = labels.features.analysis, labels.gold.document.types
    alignment = Alignment(labels.gold, analysis.document.text)
    indices = {name: at for at, name in enumerate(mention_types.TYPES)}
    mentions = map(alignment.of, analysis.markables)
    names = [corefud_type(given.get(mention, "")) if mention else "" for mention in mentions]
    return np.array([indices.get(name, UNKNOWN) for name in names])


def fit_types(examples: Sequence[JudgeExample], hyperparameters: Hyperparameters) -> Tensors:
    """It has no tensors if the documents have no types."""
    targets = [torch.from_numpy(type_targets(example.labels)) for example in examples]
    if all((row == UNKNOWN).all() for row in targets):
        return {}
    seed = 0
    random = np.random.default_rng(seed)

    def loss(weights: Weights, step: int) -> torch.Tensor:
        example = examples[step]
        vectors = with_dropout(
            example.vectors, hyperparameters.input_dropout, DROPOUT_MASKS, random
        )
        drop = hidden_dropout(hyperparameters)
        logits = mention_types.logits(weights, vectors, tensor(example.unary), drop)
        summed = functional.cross_entropy(
            logits, targets[step], ignore_index=UNKNOWN, reduction="sum"
        )
        return summed / LOSS_SCALE

    shapes = mention_types.shapes(examples[0].vectors.shape[1], examples[0].unary.shape[1])
    return optimise(shapes, loss, len(examples), seed, random, hyperparameters)
