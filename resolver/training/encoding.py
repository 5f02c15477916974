"""Keep the encoder's output on disk, so that training resumes and is quick to repeat."""

import hashlib
from dataclasses import astuple

import numpy as np

from kg.support.files import replacing
from kg.support.paths import cache_dir
from resolver.analysis.document import Analysis
from resolver.analysis.layout import plain
from resolver.analysis.spacing import running_text
from resolver.systems.hybrid.encoder import Encoder, Window


def cached_windows(encoder: Encoder, analysis: Analysis) -> list[Window]:
    """As `Encoder.windows`, in half precision."""
    spans = [(m.first_word, m.last_word, m.head_start) for m in analysis.markables]
    key = repr((encoder.identity, running_text(analysis.document, plain), spans))
    path = cache_dir("windows") / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    if not path.exists():
        parts = [np.asarray(part) for w in encoder.windows(analysis) for part in astuple(w)]
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, *(p.astype(np.float16) if p.dtype.kind == "f" else p for p in parts))
    with np.load(path) as arrays:
        parts = [arrays[name] for name in arrays.files]
    return [
        Window(int(parts[at]), int(parts[at + 1]), *parts[at + 2 : at + 5])
        for at in range(0, len(parts), 5)
    ]
