"""Train the judge on a user's corpus: a new one, or on from one that exists."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from kg.languages import LANGUAGES, language
from kg.languages.base import Language
from kg.store import Store
from kg.support.errors import InputError
from kg.support.progress import progress
from resolver.analysis.document import Document
from resolver.evaluation.api import over_corpus
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold, Record
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.gathering import try_out
from resolver.registry import HYBRID
from resolver.systems.bundled import bundled_weights
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Tensors, read_judge
from resolver.systems.hybrid.system import Hybrid
from resolver.training import RECALIBRATE
from resolver.training.examples import LAYERS, ExampleMaker, JudgeExample, Labelled
from resolver.training.job import Job
from resolver.training.llm_output import ModelOutput
from resolver.training.targets import targets

_NEEDS_EXTRA = "Training the judge needs the extra `train` of bridgegraph."
try:
    from resolver.training.calibrating import Predicted, calibrate, figures
except ImportError as error:
    raise InputError(_NEEDS_EXTRA) from error

FOLDS = 5


def train_hybrid(pipeline: Pipeline, store: Store, job: Job) -> dict[str, Any]:
    """Returns the figures on the dev corpus or, without one, those of cross-validation."""
    system = pipeline.system
    assert isinstance(system, Hybrid)
    training = labelled(pipeline, store, job.corpus, job.setting)
    training += _softly_labelled(pipeline, store, job.model_output)
    held_out = labelled(pipeline, store, job.dev, job.setting)
    fits_networks = job.adapt != RECALIBRATE
    least = 2 if fits_networks else 1
    if len(training) < least:
        raise InputError("Training needs two documents or more.")
    codes = {str(labels.features.analysis.document.language) for labels in (*training, *held_out)}
    maker = _adapting(system, codes) if job.adapt else _starting_anew(system, codes, training)
    judge, examples = maker.judge, maker.examples(training)
    heading = {"system": HYBRID.name, "setting": job.setting}
    report: dict[str, Any] = dict(heading)
    if fits_networks:
        corpus = [labels.gold for labels in training if labels.gold]
        parts = _folds(corpus, job.folds or min(FOLDS, len(corpus)))
        judge.members, unseen = cross_fit(examples, parts, judge.members)
        report["folds"] = len(parts)
    else:
        unseen = predicted(judge.members, examples)
    calibrate(judge, unseen)
    report |= figures(judge, unseen)
    if held_out:
        on_dev = predicted(judge.members, maker.examples(held_out))
        calibrate(judge, on_dev)
        crossed = {"cross_validation": report} if fits_networks else {}
        report = heading | figures(judge, on_dev) | crossed
    judge.write(job.target)
    return report | {"threshold": judge.card.threshold}


def labelled(
    pipeline: Pipeline, store: Store, corpus: Sequence[Gold], setting: str = "raw"
) -> list[Labelled]:
    assert isinstance(pipeline.system, Hybrid)
    documents = []
    for gold, draft in over_corpus(pipeline, store, corpus, setting, pipeline.system.gather):
        features, analysis = draft.features, draft.analysis
        if not analysis.markables:
            raise InputError(f"{gold.document.id}: a document for training needs a noun phrase")
        alignment = Alignment(gold, analysis.document.text)
        documents.append(
            Labelled(features, *targets(alignment, analysis, features.candidates), gold)
        )
    return documents


def features_of(pipeline: Pipeline, store: Store, documents: Iterable[Document]) -> list[Features]:
    assert isinstance(pipeline.system, Hybrid)
    analysed = pipeline.for_evaluation().analysed(store, map(Record, documents))
    return [draft.features for _, draft in try_out(store, pipeline.system.gather, analysed)]


def _softly_labelled(
    pipeline: Pipeline, store: Store, output: Sequence[ModelOutput]
) -> list[Labelled]:
    each_features = features_of(pipeline, store, (passage.document for passage, _ in output))
    return [
        passage.labelled(features)._replace(gold=gold)
        for (passage, gold), features in zip(output, each_features, strict=True)
        if features.analysis.markables
    ]


def _adapting(system: Hybrid, codes: set[str]) -> ExampleMaker:
    if len(codes) > 1 and not system.settings.weights:
        raise InputError(
            "Each language has its own judge; adapt one at a time, on files in that language."
        )
    judge, encoder = system.models.judge(min(codes))
    return ExampleMaker(replace(judge, card=replace(judge.card, partner="")), encoder)


def _starting_anew(system: Hybrid, codes: set[str], training: list[Labelled]) -> ExampleMaker:
    size = system.models.size
    if system.settings.encoder:
        return ExampleMaker.for_new_judge(system.settings.encoder, LAYERS[size], training)
    provider = _language_with_encoders(codes)
    encoders = provider.encoders if len(codes) == 1 else provider.multilingual_encoders
    if size not in encoders:
        raise InputError(f"{provider.english_name} has no encoder of size {size}; name --encoder.")
    # Where a bundled judge has tuned this encoder, a new one starts with that advantage.
    bundled = bundled_weights(HYBRID.name, provider.code, size)
    tuned = read_judge(bundled).tuned if bundled.exists() else None
    return ExampleMaker.for_new_judge(encoders[size], LAYERS[size], training, tuned)


def _language_with_encoders(codes: set[str]) -> Language:
    """The corpus's own, or for a corpus of several, one that has encoders for them all."""
    if len(codes) == 1:
        return language(min(codes))
    return next(each for each in map(language, LANGUAGES) if each.multilingual_encoders)


def cross_fit(
    examples: Sequence[JudgeExample], parts: Sequence[set[int]], starts: Sequence[Tensors]
) -> tuple[list[Tensors], list[Predicted]]:
    """Networks that each leave a part out, and each document as judged by one that did."""
    try:
        from resolver.training.fitting import CONTINUING, Hyperparameters, fit
    except ImportError as error:
        raise InputError(_NEEDS_EXTRA) from error

    members: list[Tensors] = []
    unseen: dict[int, Predicted] = {}
    hyperparameters = CONTINUING if starts else Hyperparameters()
    count = max(len(parts), len(starts))
    with progress("Training", count) as advance:
        for seed in range(count):
            part = parts[seed % len(parts)]
            start = starts[seed % len(starts)] if starts else None
            seen = [example for at, example in enumerate(examples) if at not in part]
            members.append(fit(seen, seed, hyperparameters, start))
            unseen |= zip(part, predicted(members[-1:], [examples[at] for at in part]), strict=True)
            advance(1)
    return members, [unseen[at] for at in range(len(examples))]


def predicted(members: Sequence[Tensors], examples: Sequence[JudgeExample]) -> list[Predicted]:
    return [
        Predicted(example.labels.gold, example.labels.features, example.probabilities(members))
        for example in examples
        if example.labels.gold
    ]


def _folds(corpus: Sequence[Gold], count: int) -> list[set[int]]:
    """Whole genres are held out where there are enough, which estimates figures on new ones."""
    genres = sorted({gold.genre for gold in corpus})
    if len(genres) >= count:
        folds = [genres.index(gold.genre) % count for gold in corpus]
    else:
        folds = [at % count for at in range(len(corpus))]
    return [{at for at in range(len(corpus)) if folds[at] == fold} for fold in range(count)]
