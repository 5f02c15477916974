"""Tune a small encoder's layers together with its network.

This repeats in PyTorch what `windows.Frame.read` does, so that gradients reach the encoder.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel

from kg.support.progress import progress
from resolver.systems.hybrid import network
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.judge import Judge, Tensors
from resolver.systems.hybrid.windows import Frame
from resolver.training.examples import Example, Maker
from resolver.training.fitting import Settings, cost, emphasis, optimise, tensor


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
        self.tensors = dict(self.model.encoder.named_parameters("encoder"))

    def read(self, frame: Frame, candidates: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors of the frame's markables, and their attention to their `candidates`."""
        ids = torch.from_numpy(frame.ids)[None]
        with torch.autocast("cpu", torch.bfloat16):
            out = self.model(ids, output_attentions=True, output_hidden_states=True)
        states = [out.hidden_states[n][0].float() for n in self.states]
        rows = torch.arange(len(frame.ids))

        def within(ranges: np.ndarray) -> torch.Tensor:
            before, last = torch.from_numpy(ranges).T[..., None]
            return ((rows > before) & (rows <= last)).float()

        in_head, in_span = within(frame.heads), within(frame.spans)
        vectors = [
            functional.normalize(in_head, p=1) @ torch.hstack(states),
            functional.normalize(in_span, p=1) @ states[-1],
            states[-1][frame.spans[:, 0] + 1],
        ]
        openings, heads, ends = frame.marks
        places = torch.from_numpy(frame.marks[:2].ravel())
        from_openings, from_heads = (
            torch.cat([out.attentions[n - 1][0].index_select(1, places) for n in self.attention])
            .float()
            .chunk(2, dim=1)
        )
        at_head = within(np.stack([heads - 1, heads], axis=1)).T
        up_to_head = within(np.stack([openings - 1, ends], axis=1)).T
        kinds = [from_heads @ at_head, from_openings @ at_head, from_heads @ up_to_head]
        between, count = torch.cat(kinds).flatten(1).T.contiguous(), len(heads)
        own = frame.seen[frame.first : frame.stop, None]
        others = np.where(candidates >= 0, frame.seen[candidates], -1)
        in_sight = (others >= 0) & (own >= 0)
        forth, back = (
            torch.from_numpy(in_sight * (a * count + b)) for a, b in ((own, others), (others, own))
        )
        both = [
            functional.embedding(forth, between),
            functional.embedding(back, between[:, : len(from_heads)]),
        ]
        attention = torch.log1p(1000 * torch.cat(both, dim=2)) * tensor(in_sight)[..., None]
        return torch.hstack(vectors), attention


def tune(maker: Maker, examples: Sequence[Example], start: Tensors, settings: Settings) -> Tensors:
    """The network's tensors, and the encoder's, whose names start with "encoder."."""
    encoder, judge = Trainable(maker.encoder), maker.judge
    frames = [(x, f) for x in examples for f in maker.encoder.frames(x.labels.features.analysis)]

    def loss(weights: network.Weights, at: int) -> torch.Tensor:
        example, frame = frames[at]
        own = slice(frame.first, frame.stop)
        candidates = example.candidates[own]
        vectors, attention = encoder.read(frame, candidates)
        vectors = (vectors - tensor(judge.mean)) / tensor(judge.deviation)
        # Markables of earlier windows keep the vectors that they got when last read.
        example.vectors[own] = vectors.detach().numpy()
        vectors = torch.cat([tensor(example.vectors[: frame.first]), vectors])
        anaphors, antecedents = network.project(
            weights,
            vectors,
            tensor(example.unary[: frame.stop]),
            lambda hidden: functional.dropout(hidden, settings.hidden_dropout),
        )
        gathered = functional.embedding(torch.from_numpy(candidates.clip(min=0)), antecedents)
        pairs = torch.cat([tensor(example.named[own]), attention], dim=2)
        chance, importance = emphasis(example.labels.classes[own], settings)
        advance(1)
        scores = network.score(weights, anaphors[own], gathered, pairs)
        return cost(scores, example.labels, own, tensor(chance * importance))

    shapes = {name: values.shape for name, values in start.items()}
    random, layers = np.random.default_rng(0), list(encoder.tensors.values())
    with progress("Tuning", settings.epochs * len(frames)) as advance:
        weights = optimise(shapes, loss, len(frames), 0, random, settings, start, layers)
    return weights | {name: w.detach().half().numpy() for name, w in encoder.tensors.items()}


def with_tuned(maker: Maker, tensors: Tensors, text: str) -> Maker:
    """For the judge that `tune` made. The encoder's quantisation is measured on `text`."""
    tuned = {name: w for name, w in tensors.items() if name.startswith("encoder.")}
    member = {name: w for name, w in tensors.items() if name not in tuned}
    encoder = Encoder(maker.judge.card.encoder, *maker.encoder.layers, tuned=tuned)
    encoder.calibrate(text)
    card = replace(maker.judge.card, encoder_signature=encoder.signature)
    scaling = maker.judge.mean, maker.judge.deviation, encoder.input_scales
    return Maker(Judge(card, [member], *scaling, tuned), encoder)
