"""Train the judge: an ensemble with a network for each fold, then its calibration and threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kg.languages import language
from kg.store import Store
from kg.support.errors import InputError
from kg.support.progress import progress
from resolver.analysis.spacing import running_text
from resolver.evaluation.alignment import Alignment
from resolver.evaluation.api import over_corpus
from resolver.evaluation.scoring import judge as mark
from resolver.evaluation.scoring import summary
from resolver.formats.record import Gold
from resolver.pipeline.batches import Pipeline
from resolver.systems.hybrid import network
from resolver.systems.hybrid.decoding import Decoder, average_probabilities
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.features import Features, matrix
from resolver.systems.hybrid.judge import Card, Choice, Judge, Tensors, choices, joined_pairs
from resolver.systems.hybrid.system import Hybrid, outcome
from resolver.training.encoding import cached_windows
from resolver.training.targets import targets

try:
    from sklearn.linear_model import LogisticRegression

    from resolver.training.fitting import Example, Settings, fit
except ImportError as error:
    raise InputError("Training the judge needs the extra `train` of bridgegraph.") from error

MULTILINGUAL = "FacebookAI/xlm-roberta-base"
STATE_LAYERS, ATTENTION_LAYERS = [9], [4, 5, 6, 7, 8, 9]
FOLDS = 5


@dataclass
class Prepared:
    gold: Gold
    features: Features
    example: Example


def train_hybrid(
    pipeline: Pipeline,
    store: Store,
    corpus: Sequence[Gold],
    dev: Sequence[Gold],
    setting: str,
    folds: int | None,
    target: Path,
) -> dict[str, Any]:
    """Returns the figures on `dev` or, without it, those of cross-validation."""
    judge, documents = prepare(pipeline, store, corpus, dev, setting)
    training, held_out = documents[: len(corpus)], documents[len(corpus) :]
    parts = _folds(corpus, folds or min(FOLDS, len(corpus)))
    unseen: dict[int, list[list[Choice]]] = {}
    with progress("Training", len(parts)) as advance:
        for seed, part in enumerate(parts):
            examples = [d.example for at, d in enumerate(training) if at not in part]
            judge.members.append(fit(examples, seed, Settings()))
            unseen |= {at: predict(judge.members[-1:], training[at]) for at in part}
            advance(1)
    crossed = calibrate(judge, training, [unseen[at] for at in range(len(training))])
    result = {"system": "hybrid", "setting": setting, "folds": len(parts), **crossed}
    if held_out:
        figures = calibrate(judge, held_out, [predict(judge.members, d) for d in held_out])
        result = {"system": "hybrid", "setting": setting, **figures, "cross_validation": result}
    judge.write(target)
    return result | {"threshold": judge.card.threshold}


def _folds(corpus: Sequence[Gold], count: int) -> list[set[int]]:
    """Whole genres are held out where there are enough, which estimates figures on new ones."""
    genres = sorted({gold.genre for gold in corpus})
    groups = (
        [genres.index(gold.genre) for gold in corpus]
        if len(genres) >= count
        else range(len(corpus))
    )
    return [{at for at, group in enumerate(groups) if group % count == n} for n in range(count)]


def prepare(
    pipeline: Pipeline, store: Store, corpus: Sequence[Gold], dev: Sequence[Gold], setting: str
) -> tuple[Judge, list[Prepared]]:
    """A judge without networks yet, and the documents of both corpora as it will see them."""
    system = pipeline.system
    assert isinstance(system, Hybrid)
    found = [
        x
        for own in (corpus, dev)
        for x in over_corpus(pipeline, store, own, setting, system.features)
    ]
    training = [features for _, features in found[: len(corpus)]]
    if len(training) < 2 or not all(features.analysis.markables for _, features in found):
        raise InputError("Training needs two documents or more, each with a noun phrase.")
    encoders = {language(features.analysis.document.language).encoder for _, features in found}
    name = system.encoder or (encoders.pop() if len(encoders) == 1 else MULTILINGUAL)
    encoder = Encoder(name, STATE_LAYERS, ATTENTION_LAYERS)
    encoder.calibrate(running_text(training[0].analysis.document)[0])

    rules = sorted({proposal.rule for features in training for proposal in features.proposals})
    unary = sorted({name for features in training for row in features.unary() for name in row})
    pairs = list(training[0].pairs(0, 1, rules))
    card = Card(
        name,
        encoder.signature,
        STATE_LAYERS,
        ATTENTION_LAYERS,
        rules,
        unary,
        pairs,
        [1, 0, 0, 0, 0],
        0.5,
    )
    documents = []
    with progress("Encoding", len(found)) as advance:
        for gold, features in found:
            vectors, attention = _encoded(encoder, features)
            named = features.pairs(0, len(vectors), rules)
            analysis = features.analysis
            example = Example(
                vectors,
                matrix(features.unary(), unary),
                features.candidates,
                joined_pairs(named, pairs, attention).astype(np.float16),
                *targets(Alignment(gold, analysis.document.text), analysis, features.candidates),
            )
            documents.append(Prepared(gold, features, example))
            advance(1)
    seen = np.vstack([document.example.vectors for document in documents[: len(corpus)]])
    mean, deviation = seen.mean(axis=0, dtype=np.float32), seen.std(axis=0, dtype=np.float32) + 1e-4
    for document in documents:
        document.example.vectors = ((document.example.vectors - mean) / deviation).astype(
            np.float16
        )
    return Judge(card, [], mean, deviation, encoder.input_scales), documents


def _encoded(encoder: Encoder, features: Features) -> tuple[np.ndarray, np.ndarray]:
    windows, candidates = cached_windows(encoder, features.analysis), features.candidates
    attention = [w.attention_to(candidates[w.first : w.stop]) for w in windows]
    return np.vstack([w.vectors for w in windows]), np.vstack(attention).astype(np.float16)


def predict(members: Sequence[Tensors], document: Prepared) -> list[list[Choice]]:
    example, scores = document.example, []
    vectors, pairs = example.vectors.astype(np.float32), example.pairs.astype(np.float32)
    for weights in members:
        anaphors, antecedents = network.project(weights, vectors, example.unary)
        scores.append(network.score(weights, anaphors, antecedents[example.candidates], pairs))
    decoder = Decoder(None, set(document.features.by_anaphor))
    decoder.add(average_probabilities(scores, example.candidates), example.candidates)
    return choices(decoder, document.features)


def calibrate(
    judge: Judge, documents: Sequence[Prepared], predicted: Sequence[list[list[Choice]]]
) -> dict[str, Any]:
    """Set the judge's calibration and threshold from these predictions, and score them."""
    marked = []  # for each anaphor: whether it is one, and its choices with whether each is right
    for document, own in zip(documents, predicted, strict=True):
        analysis = document.features.analysis
        alignment = Alignment(document.gold, analysis.document.text)
        mentions = [alignment.of(markable) for markable in analysis.markables]
        for options in own:
            anaphor = mentions[options[0].judgement.anaphor]
            rights = {
                id(c): alignment.is_right(anaphor, mentions[c.option.antecedent]) for c in options
            }
            marked.append((anaphor in document.gold.antecedents, options, rights))
    truth = [rights[id(choice)] for _, options, rights in marked for choice in options]
    if len(set(truth)) == 2:
        signals = [choice.signals() for _, options, _ in marked for choice in options]
        fitted = LogisticRegression(C=3).fit(signals, truth)
        judge.card.calibration = [
            round(float(w), 4) for w in (*fitted.coef_[0], *fitted.intercept_)
        ]
        best = [
            (max(options, key=judge.confidence), found, rights) for found, options, rights in marked
        ]
        links = np.array([(judge.confidence(c), found, rights[id(c)]) for c, found, rights in best])
        judge.card.threshold = _threshold(links, sum(len(d.gold.antecedents) for d in documents))
    return summary(
        [
            mark(d.gold, outcome(judge, d.features, own, judge.card.threshold).resolution())
            for d, own in zip(documents, predicted, strict=True)
        ]
    )


def _threshold(links: np.ndarray, gold: int) -> float:
    """The confidence that is best for resolution and recognition together, on a smoothed curve."""
    thresholds = np.arange(2, 90) / 100
    made = links[:, 0] >= thresholds[:, None]
    both = made @ (links[:, 1] + 2 * links[:, 2]) / (made.sum(axis=1) + gold)
    return float(thresholds[np.convolve(both, np.ones(5), "same").argmax()])
