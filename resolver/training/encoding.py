"""Keep the encoder's output on disk, so that training resumes and is quick to repeat."""

import hashlib
from dataclasses import astuple

import numpy as np

from kg.support.files import replacing
from kg.support.paths import cache_dir
from resolver.analysis.document import Analysis
from resolver.analysis.layout import plain
from resolver.analysis.spacing import running_text
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.windows import Window

ATTENTION_STEP = 7 / 255  # attention on its log scale stays below 7, and is kept as a byte


def cached_windows(encoder: Encoder, analysis: Analysis) -> list[Window]:
    """As `Encoder.windows`, in half precision."""
    path = cache_dir("windows") / f"{_key(encoder, analysis)}.npz"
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


def cached_candidates(encoder: Encoder, features: Features) -> tuple[np.ndarray, np.ndarray]:
    """Each markable's vector, and its attention to its candidates."""
    key = _key(encoder, features.analysis, features.candidates.tobytes())
    paths = [cache_dir("windows") / f"{key}-{part}.npy" for part in ("vectors", "attention")]
    if not all(path.exists() for path in paths):
        vectors, attention = [], []
        for w in encoder.windows(features.analysis):
            vectors.append(w.vectors.astype(np.float16))
            steps = w.attention_to(features.candidates[w.first : w.stop]) / ATTENTION_STEP
            attention.append(steps.round().astype(np.uint8))
        for path, parts in zip(paths, (vectors, attention), strict=True):
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, np.vstack(parts))
    return np.load(paths[0]), np.load(paths[1])


def _key(encoder: Encoder, analysis: Analysis, more: bytes = b"") -> str:
    spans = [(m.first_word, m.last_word, m.head_start) for m in analysis.markables]
    key = repr((encoder.identity, running_text(analysis.document, plain), spans))
    return hashlib.sha256(key.encode() + more).hexdigest()[:32]
