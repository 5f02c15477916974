"""Fit one network, with PyTorch, which only training needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from kg.rules.files import RELATIONS
from resolver.systems.hybrid import network
from resolver.systems.hybrid.classes import (
    IMPOSSIBLE,
    NEW,
    NO_RELATION,
    anaphoric_columns,
    bridging_columns,
)
from resolver.systems.hybrid.judge import Tensors
from resolver.training.examples import JudgeExample, Labelled

INITIAL_SPREAD = 0.5  # of a matrix's random weights, times the root of its number of inputs
WARM_UP = 0.05  # the share of steps over which the learning rate rises
# Thousands of dense inputs move a unit much faster than a few dozen sparse ones.
VECTOR_DAMPING = 4
DROPOUT_MASKS = 16  # the markables of a document share so many
RELATION_WEIGHT = 0.5  # of the loss for a link's relation, against that for its antecedent
TEACHER_WEIGHT = 0.5  # of a teacher's opinion, against the labels
# Links of these relations are few, so a network that weighed all alike would call most of them
# associative, and a query for parts would miss them.
RARE_RELATIONS = {"part": 2.0, "attribute": 2.0}
CLASS_WEIGHTS = [RARE_RELATIONS.get(relation, 1.0) for relation in RELATIONS]
LOSS_SCALE = 100  # a document's summed loss is divided by this


@dataclass(frozen=True)
class Hyperparameters:
    epochs: int = 10
    rate: float = 3.5e-3
    decay: float = 0.3
    input_dropout: float = 0.5
    hidden_dropout: float = 0.4
    sample: float = 0.4  # the share of markables that are no anaphors which one epoch sees
    anaphor_weight: float = 1.5
    encoder_rate: float = 0.0


# This is gentle, so that a few documents add to what a judge knows and do not replace it.
CONTINUING = Hyperparameters(epochs=6, rate=6e-4, decay=0.0)


def fit(
    examples: Sequence[JudgeExample],
    seed: int,
    hyperparameters: Hyperparameters,
    start: Tensors | None = None,
) -> Tensors:
    """From random weights, or on from `start`."""
    random, first = np.random.default_rng(seed), examples[0]
    pair_inputs = first.named.shape[2] + first.attention.shape[2]
    shapes = network.shapes(first.vectors.shape[1], first.unary.shape[1], pair_inputs)

    def loss(weights: network.Weights, step: int) -> torch.Tensor:
        return _loss(weights, examples[step], random, hyperparameters)

    return optimise(shapes, loss, len(examples), seed, random, hyperparameters, start)


def optimise(
    shapes: Mapping[str, tuple[int, ...]],
    loss: Callable[[network.Weights, int], torch.Tensor],
    steps_per_epoch: int,
    seed: int,
    random: np.random.Generator,
    hyperparameters: Hyperparameters,
    start: Tensors | None = None,
    encoder: Sequence[torch.Tensor] = (),
) -> Tensors:
    """An epoch takes the `loss` of each step once, in random order. `encoder` changes in place."""
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("medium")  # bfloat16, on processors that have it
    weights = {
        name: (torch.tensor(start[name]) if start else _initial(shape)).requires_grad_()
        for name, shape in shapes.items()
    }
    optimiser = _optimiser(weights, encoder, hyperparameters)
    steps = hyperparameters.epochs * steps_per_epoch
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / (WARM_UP * steps), 1 - done / steps)
    )
    for _ in range(hyperparameters.epochs):
        for step in random.permutation(steps_per_epoch):
            optimiser.zero_grad()
            loss(weights, int(step)).backward()
            optimiser.step()
            schedule.step()
    # They are rounded as the model file will have them.
    return {
        name: values.detach().numpy().astype(np.float16).astype(np.float32)
        for name, values in weights.items()
    }


def _initial(shape: tuple[int, ...]) -> torch.Tensor:
    """A bias starts at zero. It draws numbers all the same, or a seed would give other weights."""
    is_bias = len(shape) == 1
    spread = 0.0 if is_bias else INITIAL_SPREAD
    return torch.randn(shape) * spread / shape[0] ** 0.5


def _optimiser(
    weights: network.Weights, encoder: Sequence[torch.Tensor], hyperparameters: Hyperparameters
) -> torch.optim.Optimizer:
    rate, decay = hyperparameters.rate, hyperparameters.decay
    groups = [
        {
            "params": [weights["vector"]],
            "lr": rate / VECTOR_DAMPING,
            "weight_decay": decay * VECTOR_DAMPING,
        },
        {"params": [values for name, values in weights.items() if name != "vector"], "lr": rate},
        {"params": list(encoder), "lr": hyperparameters.encoder_rate, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, weight_decay=decay, fused=True)


def tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array).float()


def gathered(rows: torch.Tensor, indices: np.ndarray) -> torch.Tensor:
    """As `rows[indices]`, with a quicker gradient."""
    return functional.embedding(torch.from_numpy(indices), rows)


def with_dropout(
    vectors: np.ndarray, share: float, mask_count: int, random: np.random.Generator
) -> torch.Tensor:
    """The rows share a few masks, as one for each would cost more than the product that follows."""
    masks = tensor(random.random((mask_count, vectors.shape[1])) > share)
    return tensor(vectors) * (masks[random.integers(0, mask_count, len(vectors))] / (1 - share))


def hidden_dropout(hyperparameters: Hyperparameters) -> Callable[[torch.Tensor], torch.Tensor]:
    return partial(functional.dropout, p=hyperparameters.hidden_dropout)


def loss_of_any(logits: torch.Tensor, is_right: torch.Tensor) -> torch.Tensor:
    """For each row, where any of the right classes will do, so that their likelihoods add up."""
    return logits.logsumexp(1) - logits.masked_fill(~is_right, IMPOSSIBLE).logsumexp(1)


def emphasis(
    labels: Labelled, rows: slice, hyperparameters: Hyperparameters
) -> tuple[np.ndarray, np.ndarray]:
    """Each markable's chance of being seen in an epoch, and its weight if it is."""
    classes, sample = labels.classes[rows], hyperparameters.sample
    anaphoric = classes[:, anaphoric_columns(labels.width)]
    if labels.anaphoricity is not None:
        likely = labels.anaphoricity[rows]
        chance = np.where(likely > 0, 1, sample)
        # An unsure anaphor is seen in every epoch, so it weighs as much less for not being one.
        return chance, likely * hyperparameters.anaphor_weight + (1 - likely) * sample / chance
    is_anaphor, has_label = anaphoric.any(axis=1) & ~classes[:, NEW], ~classes.all(axis=1)
    chance = np.where(is_anaphor, 1, sample) * has_label
    return chance, np.where(is_anaphor, hyperparameters.anaphor_weight, 1)


def _loss(
    weights: network.Weights,
    example: JudgeExample,
    random: np.random.Generator,
    hyperparameters: Hyperparameters,
) -> torch.Tensor:
    chance, importance = emphasis(example.labels, slice(None), hyperparameters)
    rows = np.flatnonzero(random.random(len(chance)) < chance)
    if not len(rows):
        return 0 * weights["output"].sum()  # a zero from which a gradient can be taken
    # Only these rows and their candidates are projected, as sparse labels need few.
    needed, places = np.unique(
        np.hstack([rows[:, None], example.candidates[rows].clip(min=0)]), return_inverse=True
    )
    places = places.reshape(len(rows), -1)
    anaphor_places, candidate_places = places[:, 0], places[:, 1:]
    anaphors, antecedents = network.project(
        weights,
        with_dropout(example.vectors[needed], hyperparameters.input_dropout, DROPOUT_MASKS, random),
        tensor(example.unary[needed]),
        hidden_dropout(hyperparameters),
    )
    candidates = gathered(antecedents, candidate_places)
    pairs = tensor(example.pairs(rows))
    scores = network.score(weights, anaphors[anaphor_places], candidates, pairs)
    return cost(scores, example.labels, rows, tensor(importance[rows]))


def cost(
    scores: network.Scores, labels: Labelled, rows: np.ndarray | slice, importance: torch.Tensor
) -> torch.Tensor:
    """Of the `scores` that a network gave to some `rows` of a document."""
    padding = tensor(labels.features.candidates[rows] < 0) * IMPOSSIBLE
    new = torch.zeros_like(scores.elsewhere)
    logits = torch.cat(
        [new, scores.elsewhere, scores.bridging + padding, scores.coreference + padding], dim=1
    )
    is_right = torch.from_numpy(labels.classes[rows])
    if labels.anaphoricity is None:
        losses = loss_of_any(logits, is_right)
    else:
        losses = _loss_in_doubt(logits, is_right, tensor(labels.anaphoricity[rows]), labels.width)
    if labels.opinion is not None:
        from_teacher = -(logits.log_softmax(1) * tensor(labels.opinion[rows])).sum(1)
        losses = (1 - TEACHER_WEIGHT) * losses + TEACHER_WEIGHT * from_teacher
    for_classes = (losses * importance).sum()
    return (for_classes + RELATION_WEIGHT * _relation_loss(scores, labels, rows)) / LOSS_SCALE


def _loss_in_doubt(
    logits: torch.Tensor, is_right: torch.Tensor, anaphoricity: torch.Tensor, width: int
) -> torch.Tensor:
    """The loss of each row as an anaphor and as none, in the shares that its label gives them."""
    is_anaphoric = torch.zeros(logits.shape[1], dtype=torch.bool)
    is_anaphoric[anaphoric_columns(width)] = True
    as_anaphor = loss_of_any(logits, is_right & is_anaphoric)
    as_none = loss_of_any(logits, is_right & ~is_anaphoric)
    return anaphoricity * as_anaphor + (1 - anaphoricity) * as_none


def _relation_loss(
    scores: network.Scores, labels: Labelled, rows: np.ndarray | slice
) -> torch.Tensor:
    """An anaphor's loss is the mean over the mentions of its antecedent."""
    width = labels.width
    is_antecedent = torch.from_numpy(labels.classes[rows, bridging_columns(width)])
    relations = torch.from_numpy(labels.relations[rows])[:, None].expand(-1, width)
    known = is_antecedent & (relations != NO_RELATION)
    losses = functional.cross_entropy(scores.relations[known], relations[known], reduction="none")
    mentions = known.sum(1, keepdim=True).expand(-1, width)[known]
    weights = tensor(np.array(CLASS_WEIGHTS))[relations[known]]
    if labels.anaphoricity is not None:
        weights *= tensor(labels.anaphoricity[rows])[:, None].expand(-1, width)[known]
    return (losses * weights / mentions).sum()
