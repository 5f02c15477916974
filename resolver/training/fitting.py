"""Fit one network, with PyTorch, which only training needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from resolver.systems.hybrid import network
from resolver.training.examples import ELSEWHERE, NEW, Example, Labelled

Tensors = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Settings:
    epochs: int = 10
    rate: float = 3.5e-3
    decay: float = 0.3
    input_dropout: float = 0.5
    hidden_dropout: float = 0.4
    sample: float = 0.4  # the share of markables that are no anaphors which one epoch sees
    anaphor_weight: float = 1.5
    encoder_rate: float = 0.0


def fit(
    examples: Sequence[Example], seed: int, settings: Settings, start: Tensors | None = None
) -> dict[str, np.ndarray]:
    """From random weights, or on from `start`."""
    random, first = np.random.default_rng(seed), examples[0]
    pairs = first.named.shape[2] + first.attention.shape[2]
    shapes = network.shapes(first.vectors.shape[1], first.unary.shape[1], pairs)

    def loss(weights: network.Weights, at: int) -> torch.Tensor:
        return _loss(weights, examples[at], random, settings)

    return optimise(shapes, loss, len(examples), seed, random, settings, start)


def optimise(
    shapes: Mapping[str, tuple[int, ...]],
    loss: Callable[[network.Weights, int], torch.Tensor],
    size: int,
    seed: int,
    random: np.random.Generator,
    settings: Settings,
    start: Tensors | None = None,
    encoder: Sequence[torch.Tensor] = (),
) -> dict[str, np.ndarray]:
    """An epoch takes the `loss` of each number below `size` once. `encoder` changes in place."""
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("medium")  # bfloat16, on processors that have it
    weights = {
        name: torch.tensor(start[name])
        if start
        else torch.randn(shape) * (len(shape) - 1) * 0.5 / shape[0] ** 0.5
        for name, shape in shapes.items()
    }
    for values in weights.values():
        values.requires_grad_()
    groups = [
        # Thousands of dense inputs move a unit much faster than a few dozen sparse ones.
        {
            "params": [weights["vector"]],
            "lr": settings.rate / 4,
            "weight_decay": settings.decay * 4,
        },
        {"params": [w for name, w in weights.items() if name != "vector"], "lr": settings.rate},
        {"params": list(encoder), "lr": settings.encoder_rate, "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
    steps = settings.epochs * size
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
    )
    for _ in range(settings.epochs):
        for index in random.permutation(size):
            optimiser.zero_grad()
            loss(weights, int(index)).backward()
            optimiser.step()
            schedule.step()
    # Rounded as the model file will have them.
    return {
        name: w.detach().numpy().astype(np.float16).astype(np.float32)
        for name, w in weights.items()
    }


def tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array).float()


def emphasis(classes: np.ndarray, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Each markable's chance of being seen in an epoch, and its weight if it is."""
    bridging = classes[:, ELSEWHERE : 1 + classes.shape[1] // 2]
    if classes.dtype != bool:
        # Likely anaphors are seen more often than the rest, as annotated ones are.
        chance = np.clip(settings.sample + 2 * bridging.sum(axis=1, dtype=np.float32), 0, 1)
        return chance * classes.any(axis=1), np.ones(len(classes))
    is_anaphor = bridging.any(axis=1) & ~classes[:, NEW]
    chance = np.where(is_anaphor, 1, settings.sample) * ~classes.all(axis=1)
    return chance, np.where(is_anaphor, settings.anaphor_weight, 1)


def _loss(
    weights: network.Weights, example: Example, random: np.random.Generator, settings: Settings
) -> torch.Tensor:
    chance, importance = emphasis(example.labels.classes, settings)
    rows = np.flatnonzero(random.random(len(chance)) < chance)
    if not len(rows):
        return 0 * weights["output"].sum()
    # Only these rows and their candidates are projected, as sparse labels need few.
    needed, places = np.unique(
        np.hstack([rows[:, None], example.candidates[rows].clip(min=0)]), return_inverse=True
    )
    places = places.reshape(len(rows), -1)
    # Drawing a mask for every number would cost more than the product that follows it.
    masks = tensor(random.random((16, example.vectors.shape[1])) > settings.input_dropout)
    masks = masks[random.integers(0, 16, len(needed))] / (1 - settings.input_dropout)
    anaphors, antecedents = network.project(
        weights,
        tensor(example.vectors[needed]) * masks,
        tensor(example.unary[needed]),
        lambda hidden: functional.dropout(hidden, settings.hidden_dropout),
    )
    gathered = functional.embedding(torch.from_numpy(places[:, 1:]), antecedents)
    scores = network.score(weights, anaphors[places[:, 0]], gathered, tensor(example.pairs(rows)))
    return cost(scores, example.labels, rows, tensor(importance[rows]))


def cost(
    scores: network.Scores, labels: Labelled, rows: np.ndarray | slice, importance: torch.Tensor
) -> torch.Tensor:
    """Of the `scores` that a network gave to some `rows` of a document."""
    candidates, classes = labels.features.candidates[rows], labels.classes[rows]
    width, padding = candidates.shape[1], tensor(candidates < 0) * -1e4
    logits = torch.cat(
        [
            0 * scores.elsewhere,
            scores.elsewhere,
            scores.bridging + padding,
            scores.coreference + padding,
        ],
        dim=1,
    )
    if classes.dtype != bool:
        return -((logits.log_softmax(1) * tensor(classes)).sum(1) * importance).sum() / 100
    right = torch.from_numpy(classes)
    # Any mention of the right entity will do, so the likelihood sums over them.
    losses = logits.logsumexp(1) - logits.masked_fill(~right, -1e4).logsumexp(1)
    relations = torch.from_numpy(labels.relations[rows])[:, None].expand(-1, width)
    known = right[:, 2 : 2 + width] & (relations >= 0)
    each = functional.cross_entropy(scores.relations[known], relations[known], reduction="none")
    mentions = known.sum(1, keepdim=True).expand(-1, width)[known]
    return ((losses * importance).sum() + 0.5 * (each / mentions).sum()) / 100
