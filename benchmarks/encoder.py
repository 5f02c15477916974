"""The int8 encoder against the same layers in PyTorch float32: python benchmarks/encoder.py GOLD

Needs the extra `train` and `transformers`. Speed is that of the encoder alone.
"""

import sys
import time
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from bridgegraph import evaluate
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.registry import HYBRID
from resolver.systems.hybrid.encoder import Encoder

int8 = Encoder.run
models: dict[Any, Any] = {}


def float32(self: Encoder, ids: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    states, attention = self.layers
    with torch.inference_mode():
        out = models[self.folder](
            torch.from_numpy(ids)[None], output_attentions=True, output_hidden_states=True
        )
    return (
        np.hstack([out.hidden_states[n][0].numpy() for n in states]),
        np.vstack([out.attentions[n - 1][0][:, places].numpy() for n in attention]),
    )


def main(gold: str) -> None:
    words = sum(len(g.document.text.split()) for g in read_gold([gold], Reader()))
    for run in (int8, float32):
        seconds = 0.0

        def timed(self: Encoder, *arguments: Any, run: Any = run) -> Any:
            nonlocal seconds
            if run is int8:
                _ = self.session
            elif self.folder not in models:
                options = {"num_hidden_layers": max(self.layers[0]), "attn_implementation": "eager"}
                models[self.folder] = AutoModel.from_pretrained(self.folder, **options).eval()
            started = time.perf_counter()
            result = run(self, *arguments)
            seconds += time.perf_counter() - started
            return result

        Encoder.run = timed
        f1 = evaluate(gold, system=HYBRID.name)["resolution"]["f1"]
        print(
            f"{run.__name__.replace('run', 'int8'):<8}{words / seconds:6.0f} tokens/s, F1 {f1}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
