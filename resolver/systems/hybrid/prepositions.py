"""A second network on the encoder's pass: by which preposition, if any, two phrases connect."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from kg.languages import language
from kg.languages.base import PREPOSITIONS
from kg.rules.calibration import check_model
from kg.support.files import replacing
from kg.support.formats import MODEL
from resolver.analysis.document import Analysis, Markable
from resolver.systems.hybrid import network
from resolver.systems.hybrid.decoding import softmax
from resolver.systems.hybrid.features import Named, describe, matrix
from resolver.systems.hybrid.windows import OUT_OF_SIGHT, Window
from resolver.systems.words import WordKnowledge

CLASSES = (None, *PREPOSITIONS)
NO_PREPOSITION, FIRST_PREPOSITION = 0, 1  # indices into `CLASSES`
REACH = 60  # markables between the two ends of a fact; a document of TNE has about that many
_FILE_TAG = "relations"  # what the released files call themselves
_NO_KNOWLEDGE = WordKnowledge()


@dataclass
class PrepositionCard:
    encoder_signature: str
    state_layers: list[int]
    attention_layers: list[int]
    unary: list[str]
    calibration: list[
        float
    ]  # a logistic model over the signals of `candidate_facts`, its bias last
    threshold: float


@dataclass
class PrepositionModel:
    card: PrepositionCard
    weights: dict[str, np.ndarray]
    mean: np.ndarray
    deviation: np.ndarray

    def write(self, path: Path) -> None:
        tensors = {name: values.astype(np.float16) for name, values in self.weights.items()}
        tensors |= {"mean": self.mean, "deviation": self.deviation}
        about = {"format": MODEL.current, "system": _FILE_TAG, **asdict(self.card)}
        with replacing(path) as scratch:
            scratch.write_bytes(save(tensors, {"bridgegraph": json.dumps(about)}))


def read_preposition_model(path: Path) -> PrepositionModel:
    with safe_open(path, framework="numpy") as file:
        about = json.loads(file.metadata()["bridgegraph"])
        check_model(path, about.pop("format"), about.pop("system"), _FILE_TAG)
        tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    mean, deviation = tensors.pop("mean"), tensors.pop("deviation")
    return PrepositionModel(PrepositionCard(**about), tensors, mean, deviation)


def unary_features(analysis: Analysis) -> list[Named]:
    return [
        describe(m, _NO_KNOWLEDGE, ()) | {f"preposition={written}": 1.0}
        for m, written in zip(analysis.markables, _written_prepositions(analysis), strict=True)
    ]


def _written_prepositions(analysis: Analysis) -> list[str | None]:
    """The one before each markable, as one of `CLASSES`."""
    nearest = language(str(analysis.document.language)).nearest_prepositions
    written = [nearest.get(m.preposition, m.preposition) for m in analysis.markables]
    return [word if word in PREPOSITIONS else None for word in written]


def takes_part(m: Markable, markables: Sequence[Markable]) -> bool:
    """TNE connects base phrases, so it says nothing of what stands inside one."""
    follows_its_noun = m.parent >= 0 and markables[m.parent].head_start < m.head_start
    is_prenominal = m.role == "modifier" or (m.role == "possessor" and not follows_its_noun)
    return not (is_prenominal or m.coordinated or m.expletive)


class Pairs:
    """The features of ordered pairs of one document's markables."""

    SYNTAX_WIDTH = 20 + len(CLASSES)  # the number of features that `_syntax` gives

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
        self.prepositions = np.array(list(map(CLASSES.index, _written_prepositions(analysis))))
        self.taking_part = np.array([takes_part(m, markables) for m in markables], dtype=bool)

    def in_view(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """The subjects and objects of the pairs for which this window is responsible."""
        visible = np.flatnonzero((window.seen != OUT_OF_SIGHT) & self.taking_part)
        subjects, objects = np.meshgrid(visible, visible, indexing="ij")
        later = np.maximum(subjects, objects)
        is_near = (subjects != objects) & (abs(subjects - objects) <= REACH)
        wanted = is_near & (window.first <= later) & (later < window.stop)
        return subjects[wanted], objects[wanted]

    def features(self, window: Window, subjects: np.ndarray, objects: np.ndarray) -> np.ndarray:
        """A row for each pair: its syntax, and then the attention between its two ends."""
        attention = window.attention_between(window.seen[subjects], window.seen[objects])
        return np.hstack([self._syntax(subjects, objects), attention])

    def _syntax(self, subjects: np.ndarray, objects: np.ndarray) -> np.ndarray:
        subject = {name: column[subjects] for name, column in self.columns.items()}
        object_ = {name: column[objects] for name, column in self.columns.items()}
        forward, apart = objects > subjects, np.maximum(abs(subjects - objects), 1)
        sentences = abs(subject["sentence"] - object_["sentence"])
        is_attached = (object_["parent"] == subjects) & (object_["governor"] == subject["lemma"])
        same_clause = (subject["clause"] == object_["clause"]) & (subject["clause"] >= 0)
        nearness = [
            np.log(apart) / 3,
            1 / apart,
            sentences == 0,
            sentences == 1,
            np.log1p(sentences) / 2,
            same_clause,
        ]
        columns = [
            # Each measure of nearness has one column for each direction.
            *(measure * direction for measure in nearness for direction in (forward, ~forward)),
            is_attached,
            (subject["parent"] == objects) & (subject["governor"] == object_["lemma"]),
            forward & (object_["last_word"] <= subject["last_word"]),
            ~forward & (subject["last_word"] <= object_["last_word"]),
            (subject["parent"] == object_["parent"]) & (subject["parent"] >= 0),
            (subject["describes"] == objects) | (object_["describes"] == subjects),
            subject["lemma"] == object_["lemma"],
            object_["governor"] == subject["lemma"],
        ]
        # The preposition before the object counts most where it attaches it to the subject.
        written = np.eye(len(CLASSES), dtype=np.float32)[self.prepositions[objects]]
        closeness = np.select([is_attached, same_clause & forward], [2.0, 1.0])[:, None]
        return np.hstack([np.stack(columns, axis=1), written * closeness], dtype=np.float32)


class PrepositionReader:
    """Follows the windows of one document, and gives the probabilities of `CLASSES` for pairs."""

    def __init__(self, model: PrepositionModel, analysis: Analysis) -> None:
        self.model, self.pairs = model, Pairs(analysis)
        self.unary = matrix(unary_features(analysis), model.card.unary)
        self.subjects, self.objects = (
            np.zeros((len(self.unary), model.weights[name].shape[1]), np.float32)
            for name in ("anaphor", "antecedent")
        )

    def see(self, window: Window) -> None:
        rows = window.markables
        vectors = (window.vectors - self.model.mean) / self.model.deviation
        projected = network.project(self.model.weights, vectors, self.unary[rows])
        self.subjects[rows], self.objects[rows] = projected

    def probabilities(
        self, window: Window, subjects: np.ndarray, objects: np.ndarray
    ) -> np.ndarray:
        features = self.pairs.features(window, subjects, objects)
        logits = network.pair_outputs(
            self.model.weights, self.subjects[subjects], self.objects[objects], features
        )
        return softmax(logits)
