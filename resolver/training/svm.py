"""Fit the pairwise SVM, with cross-validation by document."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from kg.store import Store
from kg.support.errors import InputError
from kg.support.formats import MODEL
from resolver.analysis.document import Analysis
from resolver.evaluation.api import over_corpus
from resolver.evaluation.scoring import Scored, judge, summary
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold
from resolver.pipeline.batches import Pipeline
from resolver.results import Outcome, Proposal
from resolver.systems.rules import LEARNED
from resolver.systems.svm import Linear, Svm, best_first
from resolver.training.job import Job

FOLDS = 10
COST = 0.01  # the SVM's C
MIN_FEATURE_COUNT = 30  # in pairs; a word of one anaphor is in about ten
MIN_WEIGHT = 1e-4
WORD_FEATURES = ("unigram=", "head=")


@dataclass(frozen=True)
class _Document:
    gold: Gold
    analysis: Analysis
    pairs: list[tuple[int, int]]
    rows: slice  # of the feature matrix


class _Instances(NamedTuple):
    """All pairs of a corpus."""

    documents: list[_Document]
    matrix: Any  # sparse, with a row for each pair
    names: np.ndarray  # of its columns
    labels: np.ndarray


def train_svm(pipeline: Pipeline, store: Store, job: Job) -> dict[str, Any]:
    """Returns the figures of cross-validation."""
    if not find_spec("sklearn"):
        raise InputError("Training this system needs the extra `svm` of bridgegraph.")
    system, folds = pipeline.system, job.folds or min(FOLDS, len(job.corpus))
    instances = _without_rare_words(_read_instances(pipeline, store, job))
    scored = _cross_validated(instances, folds)
    weights, bias = _fit(instances.matrix, instances.labels)
    used = {
        name: round(weight, 4)
        for name, weight in zip(instances.names, weights.tolist(), strict=True)
        if abs(weight) > MIN_WEIGHT
    }
    model = dict.fromkeys(system.rules, vars(Linear(used, round(bias, 4), _sigmoid(scored))))
    job.write_json({"format": MODEL.current, "system": system.name, "languages": model})
    return {"system": system.name, "setting": job.setting, "folds": folds, **summary(scored)}


def _read_instances(pipeline: Pipeline, store: Store, job: Job) -> _Instances:
    from sklearn.feature_extraction import DictVectorizer

    system = pipeline.system
    assert isinstance(system, Svm)
    documents: list[_Document] = []
    labels: list[bool] = []

    # This is a generator, so that the features of all pairs are never held as dictionaries.
    def features() -> Iterator[dict[str, float]]:
        for gold, draft in over_corpus(pipeline, store, job.corpus, job.setting, system.gather):
            alignment = Alignment(gold, draft.analysis.document.text)
            mentions = [alignment.of(markable) for markable in draft.analysis.markables]
            known = [
                pair for pair in system.instances(draft) if gold.covers(mentions[pair.anaphor])
            ]
            pairs = [(pair.anaphor, pair.antecedent) for pair in known]
            rows = slice(len(labels), len(labels) + len(pairs))
            documents.append(_Document(gold, draft.analysis, pairs, rows))
            for pair in known:
                labels.append(alignment.is_right(mentions[pair.anaphor], mentions[pair.antecedent]))
                yield pair.features
        if not any(labels) or len(documents) < 2:
            raise InputError("Training needs two documents, and a right link among their pairs.")

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(features())
    return _Instances(documents, matrix, vectorizer.get_feature_names_out(), np.array(labels))


def _without_rare_words(instances: _Instances) -> _Instances:
    is_word = np.array([name.startswith(WORD_FEATURES) for name in instances.names], dtype=bool)
    wanted = ~is_word | (instances.matrix.getnnz(axis=0) >= MIN_FEATURE_COUNT)
    return instances._replace(matrix=instances.matrix[:, wanted], names=instances.names[wanted])


def _cross_validated(instances: _Instances, folds: int) -> list[Scored]:
    documents, matrix, _, labels = instances
    margins = np.zeros(len(labels))
    for fold in range(folds):
        held_out = np.zeros(len(labels), dtype=bool)
        for document in documents[fold::folds]:
            held_out[document.rows] = True
        weights, bias = _fit(matrix[~held_out], labels[~held_out])
        margins[held_out] = matrix[held_out] @ weights + bias
    return [_scored(document, margins[document.rows]) for document in documents]


def _sigmoid(scored: list[Scored]) -> tuple[float, float]:
    """Confidence is fitted to the links that cross-validation made, not to all pairs."""
    from sklearn.linear_model import LogisticRegression

    verdicts = [verdict for document in scored for verdict in document.verdicts]
    if len({verdict.right for verdict in verdicts}) < 2:
        return 0.0, 0.0
    margins = [[verdict.link.evidence["margin"]] for verdict in verdicts]
    fitted = LogisticRegression().fit(margins, [verdict.right for verdict in verdicts])
    return round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)


def _fit(matrix: Any, labels: np.ndarray) -> tuple[np.ndarray, float]:
    from sklearn.svm import LinearSVC

    if labels.all() or not labels.any() or not matrix.shape[1]:
        return np.zeros(matrix.shape[1]), -1.0
    svm = LinearSVC(C=COST, class_weight="balanced", dual=False, tol=1e-3).fit(matrix, labels)
    return svm.coef_[0], float(svm.intercept_[0])


def _scored(document: _Document, margins: np.ndarray) -> Scored:
    links = [
        Proposal(
            *document.pairs[at], LEARNED, margins[at], "associative", 0, {"margin": margins[at]}
        )
        for at in best_first(document.pairs, margins.tolist(), None)
    ]
    return judge(document.gold, Outcome(document.analysis, [], links).resolution())
