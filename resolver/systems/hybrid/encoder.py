"""Encode the markables of a document with a pretrained transformer, in windows."""

import hashlib
import json
import logging
import os
import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from kg.support.errors import ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir
from kg.support.workers import cores
from resolver.analysis.document import Analysis
from resolver.analysis.layout import plain
from resolver.analysis.spacing import running_text

log = logging.getLogger("bridgegraph")
FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The SHA-256 of each of `FILES`, as the bundled weights were trained on them.
DIGESTS = {
    "FacebookAI/roberta-base": (
        "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    "FacebookAI/xlm-roberta-base": (
        "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    ),
    "FacebookAI/roberta-large": (
        "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    ),
    "sentence-transformers/all-MiniLM-L6-v2": (
        "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
}
GRAPH_VERSION = 2
CPU, GPUS = "CPUExecutionProvider", ("CUDAExecutionProvider", "ROCMExecutionProvider")
WINDOW, CONTEXT = 510, 130  # subwords in a window, and how many of them repeat the one before


@dataclass(frozen=True)
class Window:
    first: int  # the markables that this window is responsible for
    stop: int
    vectors: np.ndarray  # theirs: the head in each layer; the span and its opening in the last
    attention: np.ndarray  # seen x seen x (3 * attention heads), as `_between` has them
    seen: np.ndarray  # for each markable of the document, its row in `attention`, or -1

    def attention_to(self, candidates: np.ndarray) -> np.ndarray:
        """From each markable to its candidates and back, on a log scale; 0 where out of sight."""
        own = self.seen[self.first : self.stop, None]
        others = np.where(candidates >= 0, self.seen[candidates], -1)
        back = self.attention[..., : self.attention.shape[2] // 3]
        both = np.concatenate(
            [self.attention[own, others], back[others, own]], axis=2, dtype=np.float32
        )
        return np.log1p(1000 * both) * ((others >= 0) & (own >= 0))[..., None]


def encoder_folder(name: str) -> Path:
    """A folder with the encoder's files: the one named, or Hugging Face's, fetched once."""
    if Path(name).is_dir():
        if missing := [file for file in FILES if not Path(name, file).is_file()]:
            raise ModelError(f"{name}: an encoder's folder needs {missing[0]}")
        return Path(name)
    import huggingface_hub as hub

    try:
        paths = [hub.try_to_load_from_cache(name, file) for file in FILES]
        if not all(isinstance(path, str) for path in paths):
            size = hub.get_hf_file_metadata(hub.hf_hub_url(name, FILES[-1])).size or 0
            log.warning("Downloading %s (%.0f MB) from Hugging Face, once", name, size / 1e6)
            paths = [hub.hf_hub_download(name, file) for file in FILES]
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"Could not download the encoder {name}: {cause}. With a copy, use --encoder FOLDER."
        ) from error
    folder = Path(str(paths[0])).parent
    for file, expected in zip(FILES, DIGESTS.get(name, ()), strict=False):
        if _digest(folder / file) != expected:
            raise ModelError(
                f"{folder / file}: this is not the {name} that the judge was trained on. If it is "
                "damaged, delete it. If the hub's has changed, upgrade or use --encoder FOLDER."
            )
    return folder


def _digest(path: Path) -> str:
    """Remembered for as long as the file is unchanged, as the weights take seconds to read."""
    status = path.stat()
    key = repr((path.resolve(), status.st_size, status.st_mtime_ns))
    note = cache_dir("digests") / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not note.exists():
        with path.open("rb") as file, replacing(note) as scratch:
            scratch.write_text(hashlib.file_digest(file, "sha256").hexdigest())
    return note.read_text()


def _gpus() -> list[str]:
    import onnxruntime

    is_allowed = os.environ.get("BRIDGEGRAPH_DEVICE", "").lower() != "cpu"
    return [name for name in onnxruntime.get_available_providers() if name in GPUS and is_allowed]


class Encoder:
    def __init__(
        self,
        name: str,
        state_layers: Sequence[int],
        attention_layers: Sequence[int],
        input_scales: dict[str, np.ndarray] | None = None,
    ) -> None:
        from tokenizers import Tokenizer

        self.folder = encoder_folder(name)
        self.layers = list(state_layers), list(attention_layers)
        self.input_scales = input_scales or {}
        self._sessions: dict[int, Any] = {}
        try:
            self.config = json.loads((self.folder / FILES[0]).read_text("utf-8"))
            self.tokenizer = Tokenizer.from_file(str(self.folder / FILES[1]))
        except Exception as error:  # the tokenizer raises plain exceptions
            raise ModelError(f"{self.folder}: cannot read this encoder ({error})") from error
        if self.config.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
            raise ModelError(f"{name}: the encoder must be a BERT, a RoBERTa or an XLM-R")
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a text is text

    @property
    def signature(self) -> str:
        """Enough to tell that a folder holds another encoder than the judge was trained on."""
        return "/".join(
            str(self.config[key]) for key in ("model_type", "vocab_size", "hidden_size")
        )

    def _open(self, path: Path, providers: Sequence[str] = (CPU,)) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores()
        # Threads that spin between windows would take the cores from the parser and the judge.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return onnxruntime.InferenceSession(path, options, providers=providers)

    def _write(self, input_scales: dict[str, np.ndarray] | None, target: Path) -> None:
        from resolver.systems.hybrid.onnx_graph import write_graph

        weights = self.folder / FILES[2]
        try:
            write_graph(weights, self.config, *self.layers, input_scales, target)
        except OSError:
            raise
        except Exception as error:  # safetensors has an error class of its own
            raise ModelError(
                f"{weights}: damaged, or not the expected encoder ({error})"
            ) from error

    @cached_property
    def identity(self) -> str:
        weights = (self.folder / FILES[2]).resolve()
        made_from = (GRAPH_VERSION, weights, weights.stat().st_mtime, self.layers)
        digest = hashlib.sha256(repr(made_from).encode())
        for name in sorted(self.input_scales):
            digest.update(self.input_scales[name].tobytes())
        return digest.hexdigest()[:24]

    @property
    def session(self) -> Any:
        """One for each process, as a fork has none of its threads."""
        if os.getpid() not in self._sessions:
            self._sessions[os.getpid()] = self._started()
        return self._sessions[os.getpid()]

    def _started(self) -> Any:
        if gpus := _gpus():
            # The int8 products have no kernel for a GPU, which gets float32 instead.
            session = self._prepared(None, gpus)
            if (device := session.get_providers()[0]) in gpus:
                log.info("The encoder runs on the GPU (%s), in float32.", device)
                return session
            log.warning("ONNX Runtime could not start the GPU.")
        log.info("The encoder runs on the CPU, in int8.")
        return self._prepared(self.input_scales, [CPU])

    def _prepared(self, input_scales: dict[str, np.ndarray] | None, providers: list[str]) -> Any:
        path = cache_dir("encoders") / f"{self.identity}{'-float' * (input_scales is None)}.onnx"
        with FileLock(f"{path}.lock"):
            if not path.exists():
                log.warning("Preparing the encoder for this machine, once")
                with replacing(path) as scratch:
                    self._write(input_scales, scratch)
        try:
            return self._open(path, providers)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError(f"{path}: damaged; delete it and it will be made again") from error

    def calibrate(self, text: str) -> None:
        """Measure, on a text, how large the inputs of each quantised product tend to be."""
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids[:WINDOW]
        with tempfile.TemporaryDirectory() as folder:
            self._write(None, Path(folder, "float.onnx"))
            session = self._open(Path(folder, "float.onnx"))
        names = [output.name for output in session.get_outputs()[2:]]
        found = session.run(names, self._inputs(self._framed(ids), np.zeros(1, np.int64)))
        for name, values in zip(names, found, strict=True):
            sizes = np.abs(values).max(axis=0)
            self.input_scales[name] = np.sqrt(np.maximum(sizes / np.median(sizes), 1)).astype(
                np.float16
            )

    def _framed(self, ids: Sequence[int]) -> np.ndarray:
        opening, closing = self.tokenizer.encode("").ids
        return np.array([opening, *ids, closing], np.int64)

    def _inputs(self, ids: np.ndarray, places: np.ndarray) -> dict[str, np.ndarray]:
        """Only the rows that are needed are read from the table of word vectors."""
        with safe_open(self.folder / FILES[2], framework="numpy") as tensors:
            name = next(n for n in tensors.keys() if n.endswith("word_embeddings.weight"))  # noqa: SIM118
            table = tensors.get_slice(name)
            words = np.vstack([table[at : at + 1] for at in ids.tolist()], dtype=np.float32)
        return {"words": words, "places": places}

    def run(self, ids: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        states, attention = self.session.run(["states", "attention"], self._inputs(ids, places))
        return states, attention

    def windows(self, analysis: Analysis) -> Iterator[Window]:
        """In order; together they are responsible for each markable once."""
        document, markables = analysis.document, analysis.markables
        if not markables:
            return
        text, starts = running_text(document, plain)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        ids, ends = encoding.ids or [0], [end for _, end in encoding.offsets]
        # The subwords of each word, which run up to those of the next.
        edges = np.minimum(np.searchsorted(ends, starts, side="right"), len(ids) - 1)
        edges = np.append(edges, len(ids))
        offsets = [token.start for token in document.tokens or ()]
        words = np.array([bisect_right(offsets, m.head_start) - 1 for m in markables])
        heads = np.stack([edges[words], edges[words + 1]], axis=1)
        spans = edges[np.array([(m.first_word, m.last_word + 1) for m in markables])]
        size = self.config["hidden_size"]
        for start, own, stop in _frames(edges[list(document.sentences)].tolist(), len(ids)):
            first, last = np.searchsorted(spans[:, 0], [own, stop])
            if first == last:
                continue
            visible = np.flatnonzero((heads[:, 0] >= start) & (heads[:, 0] < stop))
            seen = np.full(len(markables), -1)
            seen[visible] = np.arange(len(visible))
            # A spare last row, for the index -1 that stands for markables outside the window.
            shown = np.append(visible, first)
            # In the window: each phrase's first subword, and its head's first and last.
            marks = np.stack([spans[shown, 0] + 1, heads[shown, 0] + 1, heads[shown, 1]]) - start
            marks = marks.clip(1, stop - start)
            states, attention = self.run(self._framed(ids[start:stop]), marks[:2].ravel())
            # Running sums, so that the mean over any range of subwords takes one subtraction.
            sums = np.cumsum(states, axis=0)
            vectors = [
                _means(sums, heads[first:last] - start, stop - start),
                _means(sums[:, -size:], spans[first:last] - start, stop - start),
                states[spans[first:last, 0] - start + 1, -size:],
            ]
            yield Window(first, last, np.hstack(vectors), _between(attention, *marks), seen)


def _between(
    attention: np.ndarray, openings: np.ndarray, heads: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Attention from head to head, from first word to head, and from head to all up to a head.

    The first word is mostly a determiner, and "another" looks back to what it is another of.
    """
    from_openings, from_heads = np.split(attention, 2, axis=1)
    sums = np.cumsum(from_heads, axis=2)
    to_phrases = np.maximum(sums[..., ends] - sums[..., openings - 1], 0)
    kinds = [from_heads[..., heads], from_openings[..., heads], to_phrases]
    return np.concatenate(kinds).transpose(1, 2, 0)


def _means(sums: np.ndarray, ranges: np.ndarray, length: int) -> np.ndarray:
    first = np.minimum(ranges[:, 0], length - 1)
    stop = np.clip(ranges[:, 1], first + 1, length)
    return (sums[stop] - sums[first]) / (stop - first)[:, None].astype(np.float32)


def _frames(sentences: list[int], length: int) -> Iterator[tuple[int, int, int]]:
    """Each window's start, the start of its new part, and its end, at sentences if it can be."""
    own = 0
    while own < length:
        start = max(own - CONTEXT, 0)
        stop = min(start + WINDOW, length)
        if stop < length:
            boundary = sentences[bisect_right(sentences, stop) - 1]
            stop = boundary if boundary > own else stop
        yield start, own, stop
        own = stop
