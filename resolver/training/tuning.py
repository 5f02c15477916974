"""Tune a small encoder's layers together with its network.

This repeats in PyTorch what `windows.Frame.read` does, so that gradients reach the encoder.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel

from kg.support.progress import progress
from resolver.systems.hybrid import network
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.judge import Tensors
from resolver.systems.hybrid.windows import ATTENTION_GAIN, Frame, candidate_rows, in_sight
from resolver.training.examples import ENCODER_PREFIX, ExampleMaker, JudgeExample
from resolver.training.fitting import (
    Hyperparameters,
    cost,
    emphasis,
    gathered,
    hidden_dropout,
    optimise,
    tensor,
)


class Trainable:
    """An encoder whose layers can learn. Its table of word vectors stays as it is."""

    def __init__(self, encoder: Encoder) -> None:
        self.states, self.attention = encoder.layers
        self.model = AutoModel.from_pretrained(
            encoder.folder,
            num_hidden_layers=max(*self.states, *self.attention),
            attn_implementation="eager",
        ).eval()
        self.model.embeddings.requires_grad_(False)
        self.tensors = {
            name: values
            for name, values in self.model.named_parameters()
            if name.startswith(ENCODER_PREFIX)
        }

    def read(self, frame: Frame, candidates: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors of the frame's markables, and their attention to their `candidates`."""
        ids = torch.from_numpy(frame.ids)[None]
        output = self.model(ids, output_attentions=True, output_hidden_states=True)
        states = [output.hidden_states[layer][0] for layer in self.states]
        attending = torch.from_numpy(frame.attending)
        attention = torch.cat(
            [output.attentions[layer - 1][0].index_select(1, attending) for layer in self.attention]
        )
        return _vectors(frame, states), _attention_to(frame, attention, candidates)


def _within(frame: Frame, before: np.ndarray, last: np.ndarray) -> torch.Tensor:
    """For each range of the frame's rows, a mask of ones for those that are in it."""
    rows = np.arange(len(frame.ids))
    return tensor((rows > before[:, None]) & (rows <= last[:, None]))


def _vectors(frame: Frame, states: list[torch.Tensor]) -> torch.Tensor:
    in_head, in_span = _within(frame, *frame.heads.T), _within(frame, *frame.spans.T)
    head_means = functional.normalize(in_head, p=1) @ torch.hstack(states)
    span_means = functional.normalize(in_span, p=1) @ states[-1]
    openings = states[-1][frame.spans[:, 0] + 1]
    return torch.hstack([head_means, span_means, openings])


def _attention_to(frame: Frame, attention: torch.Tensor, candidates: np.ndarray) -> torch.Tensor:
    from_openings, from_heads = attention.chunk(2, dim=1)
    at_head = _within(frame, frame.head_starts - 1, frame.head_starts).T
    up_to_head = _within(frame, frame.openings - 1, frame.head_ends).T
    kinds = [from_heads @ at_head, from_openings @ at_head, from_heads @ up_to_head]
    # This has one row for each ordered pair of the markables that the frame sees.
    by_pair = torch.cat(kinds).flatten(1).T.contiguous()
    rows, other_rows = candidate_rows(frame.seen, frame.markables, candidates)
    visible, seen_count = in_sight(rows, other_rows), len(frame.head_starts)
    forth = gathered(by_pair, np.where(visible, rows * seen_count + other_rows, 0))
    head_to_head = by_pair[:, : len(from_heads)]
    back = gathered(head_to_head, np.where(visible, other_rows * seen_count + rows, 0))
    both = torch.cat([forth, back], dim=2)
    return torch.log1p(ATTENTION_GAIN * both) * tensor(visible)[..., None]


def tune(
    maker: ExampleMaker,
    examples: Sequence[JudgeExample],
    start: Tensors,
    hyperparameters: Hyperparameters,
) -> Tensors:
    """The network's tensors, and the encoder's, whose names start with `ENCODER_PREFIX`."""
    encoder, judge = Trainable(maker.encoder), maker.judge
    frames = [
        (example, frame)
        for example in examples
        for frame in maker.encoder.frames(example.labels.features.analysis)
    ]

    def loss(weights: network.Weights, step: int) -> torch.Tensor:
        example, frame = frames[step]
        rows = frame.markables
        vectors, attention = encoder.read(frame, example.candidates[rows])
        vectors = (vectors - tensor(judge.mean)) / tensor(judge.deviation)
        # Markables of earlier windows keep the vectors that they got when last read.
        example.vectors[rows] = vectors.detach().numpy()
        vectors = torch.cat([tensor(example.vectors[: frame.first]), vectors])
        anaphors, antecedents = network.project(
            weights, vectors, tensor(example.unary[: frame.stop]), hidden_dropout(hyperparameters)
        )
        candidates = gathered(antecedents, example.candidates[rows].clip(min=0))
        pairs = torch.cat([tensor(example.named[rows]), attention], dim=2)
        chance, importance = emphasis(example.labels, rows, hyperparameters)
        advance(1)
        scores = network.score(weights, anaphors[rows], candidates, pairs)
        return cost(scores, example.labels, rows, tensor(chance * importance))

    shapes = {name: values.shape for name, values in start.items()}
    seed, layers = 0, list(encoder.tensors.values())
    random = np.random.default_rng(seed)
    with progress("Tuning", hyperparameters.epochs * len(frames)) as advance:
        weights = optimise(shapes, loss, len(frames), seed, random, hyperparameters, start, layers)
    tuned = {name: values.detach().half().numpy() for name, values in encoder.tensors.items()}
    return weights | tuned
