"""Train the network for prepositions and facts, by the recipe in its language's folder.

    python -m resolver.training.prepositions DATA --lang CODE --size SIZE -o FILE

Parses and the encoder's output are cached, so an interrupted run resumes.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from kg.cli import common
from kg.languages import LANGUAGES, language
from kg.outputs import Protected
from kg.store import Store
from kg.support.errors import InputError
from kg.support.progress import progress
from resolver.analysis.document import Analysis
from resolver.formats.record import Record
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.building import build_pipeline, opened
from resolver.pipeline.gathering import try_out
from resolver.registry import DEFAULT_SIZE, HYBRID
from resolver.results.layers.facts import FoundFact
from resolver.systems.coreference import Chains
from resolver.systems.hybrid import network
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.facts import candidate_facts, score_window
from resolver.systems.hybrid.features import matrix
from resolver.systems.hybrid.judge import Tensors
from resolver.systems.hybrid.prepositions import (
    CLASSES,
    NO_PREPOSITION,
    Pairs,
    PrepositionCard,
    PrepositionModel,
    PrepositionReader,
    unary_features,
)
from resolver.systems.hybrid.system import Hybrid
from resolver.systems.steps import join_mentions
from resolver.training.calibrating import coefficients
from resolver.training.encoding import cached_windows
from resolver.training.examples import UNCALIBRATED_THRESHOLD, scaling
from resolver.training.fitting import (
    Hyperparameters,
    gathered,
    hidden_dropout,
    loss_of_any,
    optimise,
    tensor,
    with_dropout,
)
from resolver.training.tne import Annotation, read_model_facts, read_tne

PRECISION = 0.72  # on dev, of the facts at the default threshold; 0.7 with a margin
THRESHOLDS = np.arange(5, 96) / 100  # those that are tried
ON_TNE = Hyperparameters(
    epochs=5, rate=3e-3, decay=0.1, input_dropout=0.25, hidden_dropout=0.15, sample=0.25
)
TNE_DOCUMENTS = {"small": 1200, "base": 1800}  # so many of its training set are read
DOCUMENTS_A_STEP = 2
DROPOUT_MASKS = 4  # the markables of a document share so many
LOSS_SCALE = 1000  # a step's summed loss is divided by this
SCALING_DOCUMENTS = 500  # so many give the mean and deviation of the encoder's vectors
BLIND = 0.05  # the share of pairs seen without attention, as a link's far antecedent is


@dataclass
class PrepositionExample:
    """A document. The first two arrays have a row for each markable, the others for each pair."""

    vectors: np.ndarray
    unary: np.ndarray
    subjects: np.ndarray
    objects: np.ndarray
    features: np.ndarray  # in half precision
    is_right: np.ndarray  # with a column for each of `CLASSES`


class CheckedFact(NamedTuple):
    signals: list[float]
    is_right: bool


def _example(
    annotation: Annotation, analysis: Analysis, encoder: Encoder, unary_names: list[str]
) -> PrepositionExample:
    pairs, windows, parts = Pairs(analysis), cached_windows(encoder, analysis), []
    for window in windows:
        ends = pairs.in_view(window)
        parts.append((*ends, pairs.features(window, *ends).astype(np.float16)))
    subjects, objects, features = map(np.concatenate, zip(*parts, strict=True))
    entities = [entity or "" for entity in annotation.entities(analysis)]
    is_right = np.zeros((len(subjects), len(CLASSES)), bool)
    for row, (subject, object_) in enumerate(zip(subjects.tolist(), objects.tolist(), strict=True)):
        labels = annotation.labels.get((entities[subject], entities[object_]), {NO_PREPOSITION})
        is_right[row, list(labels)] = True
    vectors = np.vstack([window.vectors for window in windows])
    unary = matrix(unary_features(analysis), unary_names)
    return PrepositionExample(vectors, unary, subjects, objects, features, is_right)


def _fit(examples: Sequence[PrepositionExample], seed: int = 0) -> Tensors:
    random = np.random.default_rng(seed)

    def loss(weights: network.Weights, step: int) -> torch.Tensor:
        batch = examples[step * DOCUMENTS_A_STEP : (step + 1) * DOCUMENTS_A_STEP]
        losses = [_loss(weights, example, random) for example in batch]
        return torch.stack(losses).sum() / LOSS_SCALE

    first = examples[0]
    shapes = network.shapes(
        first.vectors.shape[1], first.unary.shape[1], first.features.shape[1], len(CLASSES)
    )
    steps = math.ceil(len(examples) / DOCUMENTS_A_STEP)
    return optimise(shapes, loss, steps, seed, random, ON_TNE)


def _loss(
    weights: network.Weights, example: PrepositionExample, random: np.random.Generator
) -> torch.Tensor:
    # Most pairs have no preposition. A sample of those stands for them all, by its weight.
    has_preposition = ~example.is_right[:, NO_PREPOSITION]
    is_sampled = random.random(len(has_preposition)) < ON_TNE.sample
    rows = np.flatnonzero(has_preposition | is_sampled)
    importance = np.where(has_preposition[rows], 1, 1 / ON_TNE.sample)
    as_subjects, as_objects = network.project(
        weights,
        with_dropout(example.vectors, ON_TNE.input_dropout, DROPOUT_MASKS, random),
        tensor(example.unary),
        hidden_dropout(ON_TNE),
    )
    features = tensor(example.features[rows])
    features[random.random(len(rows)) < BLIND, Pairs.SYNTAX_WIDTH :] = 0
    subjects = gathered(as_subjects, example.subjects[rows])
    objects = gathered(as_objects, example.objects[rows])
    logits = network.pair_outputs(weights, subjects, objects, features)
    losses = loss_of_any(logits, torch.from_numpy(example.is_right[rows]))
    return (losses * tensor(importance)).sum()


def _uncalibrated_model(
    pipeline: Pipeline, store: Store, training: Sequence[Annotation], encoder: Encoder
) -> PrepositionModel:
    records = (Record(annotation.document) for annotation in training)
    analyses = [analysis for _, analysis in pipeline.analysed(store, records)]
    unary_names = sorted(
        {name for analysis in analyses for row in unary_features(analysis) for name in row}
    )
    examples = []
    with progress("Encoding", len(training)) as advance:
        for annotation, analysis in zip(training, analyses, strict=True):
            examples.append(_example(annotation, analysis, encoder, unary_names))
            advance(1)
    mean, deviation = scaling([example.vectors for example in examples[:SCALING_DOCUMENTS]])
    for example in examples:
        example.vectors = ((example.vectors - mean) / deviation).astype(np.float16)
    card = PrepositionCard(
        encoder.signature, *encoder.layers, unary_names, [], UNCALIBRATED_THRESHOLD
    )
    return PrepositionModel(card, _fit(examples), mean, deviation)


def _checked_facts(
    model: PrepositionModel, encoder: Encoder, annotation: Annotation, joined: Chains
) -> Iterator[CheckedFact]:
    """For each pair of annotated entities, the likeliest fact that the model finds."""
    analysis = joined.analysis
    reader, scored = PrepositionReader(model, analysis), []
    for window in cached_windows(encoder, analysis):
        reader.see(window)
        scored.append(score_window(reader, window))

    def likelihood(candidate: tuple[FoundFact, list[float]]) -> float:
        _, signals = candidate
        return signals[0]

    candidates = candidate_facts(analysis.markables, scored, joined.roots)
    entities, seen = annotation.entities(analysis), set()
    for fact, signals in sorted(candidates, key=likelihood, reverse=True):
        ends = entities[fact.subject] or "", entities[fact.object] or ""
        if all(ends) and ends not in seen:
            seen.add(ends)
            is_right = CLASSES.index(fact.preposition) in annotation.labels.get(ends, ())
            yield CheckedFact(signals, is_right)


def _calibrate(
    model: PrepositionModel, facts: Sequence[CheckedFact], gold_count: int
) -> dict[str, float]:
    """The threshold is the lowest that reaches `PRECISION`, or else the most precise."""
    signals = np.array([fact.signals for fact in facts])
    is_right = np.array([fact.is_right for fact in facts])
    if len(set(is_right)) < 2:
        raise InputError(
            "The dev set is too small: confidence is set on right and wrong facts in it."
        )
    fitted = LogisticRegression().fit(signals, is_right)
    model.card.calibration = coefficients(fitted)
    is_made = fitted.predict_proba(signals)[:, 1] >= THRESHOLDS[:, None]
    right_counts = (is_made & is_right).sum(axis=1)
    precisions = right_counts / np.maximum(is_made.sum(axis=1), 1)
    chosen = int(np.argmax(precisions >= min(PRECISION, precisions.max())))
    model.card.threshold = float(THRESHOLDS[chosen])
    return {
        "threshold": model.card.threshold,
        "p": round(100 * precisions[chosen], 1),
        "r": round(100 * float(right_counts[chosen] / gold_count), 1),
    }


def train_prepositions(
    training: Sequence[Annotation], dev: Sequence[Annotation], db: str | None, size: str
) -> tuple[PrepositionModel, dict[str, float]]:
    """On the encoder of the bundled judge of this size, which also finds the entities of `dev`."""
    pipeline = build_pipeline(system=HYBRID.name, size=size).for_evaluation()
    system = pipeline.system
    assert isinstance(system, Hybrid)
    encoder = system.models.judge(str(training[0].document.language)).encoder
    system.encode = cached_windows
    with opened(pipeline, db) as store:
        model = _uncalibrated_model(pipeline, store, training, encoder)
        analysed = pipeline.analysed(store, (Record(annotation.document) for annotation in dev))
        facts: list[CheckedFact] = []
        for annotation, (_, draft) in zip(
            dev, try_out(store, system.gather, analysed), strict=True
        ):
            joined = join_mentions(system.judge(draft)).joined
            facts += _checked_facts(model, encoder, annotation, joined)
    return model, _calibrate(model, facts, sum(len(annotation.labels) for annotation in dev))


def read_corpora(data: Path, code: str, size: str) -> tuple[list[Annotation], list[Annotation]]:
    """The training set and the dev set."""
    recipe = language(code).recipe
    if recipe and recipe.model_facts:
        path = recipe.model_facts
        return read_model_facts(path, data, code, "train"), read_model_facts(
            path, data, code, "dev"
        )
    if recipe and recipe.tne:
        folder = data / recipe.tne
        training = read_tne(folder / "train.jsonl.xz", TNE_DOCUMENTS[size])
        return training, read_tne(folder / "dev.jsonl.xz")
    raise InputError(f"{language(code).english_name} has no recipe for prepositions.")


@click.command(help=__doc__)
@click.argument("data", type=common.PATH)
@click.option("--lang", type=click.Choice(LANGUAGES), required=True)
@click.option("--size", type=click.Choice(list(TNE_DOCUMENTS)), default=DEFAULT_SIZE)
@click.option("-o", "--output", type=common.PATH, required=True)
@common.db_option
def main(data: Path, lang: str, size: str, output: Path, db: str | None) -> None:
    Protected(db, [data]).check(output)
    model, figures = train_prepositions(*read_corpora(data, lang, size), db, size)
    model.write(output)
    click.echo(json.dumps(figures))


if __name__ == "__main__":
    common.main(main)
