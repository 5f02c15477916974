"""A second network on the encoder's pass: by which preposition, if any, two phrases relate."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from kg.languages.base import PREPOSITIONS
from kg.rules.calibration import check_model
from kg.support.files import replacing
from kg.support.formats import MODEL
from resolver.analysis.document import Analysis, Markable
from resolver.systems.hybrid import network
from resolver.systems.hybrid.decoding import softmax
from resolver.systems.hybrid.features import Named, describe, matrix
from resolver.systems.hybrid.windows import Window
from resolver.systems.words import WordKnowledge

CLASSES = (None, *PREPOSITIONS)
REACH = 60  # markables between the two ends of a fact; a document of TNE has about that many
_NO_KNOWLEDGE = WordKnowledge()


@dataclass
class Card:
    encoder_signature: str
    state_layers: list[int]
    attention_layers: list[int]
    unary: list[str]
    calibration: list[float]  # a logistic model over `facts.signals`, its bias last
    threshold: float


@dataclass
class RelationModel:
    card: Card
    weights: dict[str, np.ndarray]
    mean: np.ndarray
    deviation: np.ndarray

    def write(self, path: Path) -> None:
        tensors = {name: values.astype(np.float16) for name, values in self.weights.items()}
        tensors |= {"mean": self.mean, "deviation": self.deviation}
        about = {"format": MODEL.current, "system": "relations", **asdict(self.card)}
        with replacing(path) as scratch:
            scratch.write_bytes(save(tensors, {"bridgegraph": json.dumps(about)}))


def read_relations(path: Path) -> RelationModel:
    with safe_open(path, framework="numpy") as file:
        about = json.loads(file.metadata()["bridgegraph"])
        check_model(path, about.pop("format"), about.pop("system"), "relations")
        tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    mean, deviation = tensors.pop("mean"), tensors.pop("deviation")
    return RelationModel(Card(**about), tensors, mean, deviation)


def unary_features(analysis: Analysis) -> list[Named]:
    return [
        describe(m, _NO_KNOWLEDGE, ())
        | {f"preposition={m.preposition if m.preposition in PREPOSITIONS else None}": 1.0}
        for m in analysis.markables
    ]


def takes_part(m: Markable) -> bool:
    """TNE relates base phrases, so it says nothing of what stands inside one."""
    is_prenominal = m.role in ("modifier", "possessor")
    return not (is_prenominal or m.coordinated or m.expletive)


class Pairs:
    """The features of ordered pairs of one document's markables."""

    WIDTH = 20 + len(CLASSES)  # of `syntax`

    def __init__(self, analysis: Analysis) -> None:
        markables = analysis.markables
        codes: dict[str, int] = {}
        self.columns = {
            name: np.array([getattr(m, name) for m in markables])
            for name in ("sentence", "parent", "clause", "first_word", "last_word", "describes")
        } | {
            name: np.array([codes.setdefault(getattr(m, name), len(codes)) for m in markables])
            for name in ("lemma", "governor")
        }
        self.prepositions = np.array(
            [CLASSES.index(m.preposition) if m.preposition in CLASSES else 0 for m in markables]
        )
        self.taking_part = np.array([takes_part(m) for m in markables], dtype=bool)

    def in_view(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """The subjects and objects of the pairs for which this window is responsible."""
        visible = np.flatnonzero((window.seen >= 0) & self.taking_part)
        one, other = np.meshgrid(visible, visible, indexing="ij")
        later = np.maximum(one, other)
        own = (one != other) & (abs(one - other) <= REACH)
        own &= (window.first <= later) & (later < window.stop)
        return one[own], other[own]

    def syntax(self, subjects: np.ndarray, objects: np.ndarray) -> np.ndarray:
        s, o = ({n: column[at] for n, column in self.columns.items()} for at in (subjects, objects))
        forward, sentences = objects > subjects, abs(s["sentence"] - o["sentence"])
        is_attached = (o["parent"] == subjects) & (o["governor"] == s["lemma"])
        near = [
            np.log(np.maximum(abs(subjects - objects), 1)) / 3,
            1 / np.maximum(abs(subjects - objects), 1),
        ]
        near += [sentences == 0, sentences == 1, np.log1p(sentences) / 2]
        same_clause = (s["clause"] == o["clause"]) & (s["clause"] >= 0)
        plain = [
            *(value * side for value in (*near, same_clause) for side in (forward, ~forward)),
            is_attached,
            (s["parent"] == objects) & (s["governor"] == o["lemma"]),
            forward & (o["last_word"] <= s["last_word"]),
            ~forward & (s["last_word"] <= o["last_word"]),
            (s["parent"] == o["parent"]) & (s["parent"] >= 0),
            (s["describes"] == objects) | (o["describes"] == subjects),
            s["lemma"] == o["lemma"],
            o["governor"] == s["lemma"],
        ]
        written = np.eye(len(CLASSES), dtype=np.float32)[self.prepositions[objects]]
        closeness = np.where(is_attached, 2.0, same_clause & forward)[:, None]
        return np.hstack([np.stack(plain, axis=1), written * closeness], dtype=np.float32)


def attention(window: Window, subjects: np.ndarray, objects: np.ndarray) -> np.ndarray:
    """From subject to object and back, on a log scale; 0 where either is out of sight."""
    one, other = window.seen[subjects], window.seen[objects]
    back = window.attention[other, one, : window.attention.shape[2] // 3]
    both = np.hstack([window.attention[one, other], back], dtype=np.float32)
    return np.asarray(np.log1p(1000 * both) * ((one >= 0) & (other >= 0))[:, None])


class RelationReader:
    """Follows the windows of one document, and gives the probabilities of `CLASSES` for pairs."""

    def __init__(self, model: RelationModel, analysis: Analysis) -> None:
        self.model, self.pairs = model, Pairs(analysis)
        self.unary = matrix(unary_features(analysis), model.card.unary)
        self.subjects, self.objects = (
            np.zeros((len(self.unary), model.weights[name].shape[1]), np.float32)
            for name in ("anaphor", "antecedent")
        )

    def see(self, window: Window) -> None:
        own = slice(window.first, window.stop)
        vectors = (window.vectors - self.model.mean) / self.model.deviation
        projected = network.project(self.model.weights, vectors, self.unary[own])
        self.subjects[own], self.objects[own] = projected

    def probabilities(
        self, window: Window, subjects: np.ndarray, objects: np.ndarray
    ) -> np.ndarray:
        features = np.hstack(
            [self.pairs.syntax(subjects, objects), attention(window, subjects, objects)]
        )
        return softmax(
            network.pair_outputs(
                self.model.weights, self.subjects[subjects], self.objects[objects], features
            )
        )
