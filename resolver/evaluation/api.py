"""`resolve evaluate`, for Python programs."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from kg.store import Transaction
from kg.support.errors import InputError
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from resolver.analysis.batch import Batch
from resolver.api import Resolver, make_reader
from resolver.evaluation.corpus import read_gold, read_predictions, task
from resolver.evaluation.errors import list_errors
from resolver.evaluation.scoring import Scored, judge, percent, summary
from resolver.evaluation.statistics import randomization
from resolver.formats.record import Gold
from resolver.results import Outcome
from resolver.systems import SYSTEMS
from resolver.systems.words import listed_anaphors

T = TypeVar("T")
_SHARED_OPTIONS = ("db", "language", "model", "jobs")


def evaluate(
    gold: Paths,
    *,
    setting: str = "raw",
    predictions: PathLike | None = None,
    against: PathLike | None = None,
    errors: bool = False,
    input_format: str | None = None,
    ontonotes: PathLike | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score a system, or a file of predictions, as `resolve evaluate --format json` does.

    `options` are those of `Resolver`. `against` is another system's name or predictions.
    """
    corpus = read_gold(as_list(gold), make_reader(input_format, False, ontonotes))
    scored, mistakes = _score(corpus, setting, predictions, errors, options)
    name = str(predictions or options.get("system", "rules"))
    result = {"system": name, "setting": None if predictions else setting, **summary(scored)}
    if setting == "anaphors":
        right = sum(document.counts()["right"] for document in scored)
        result["accuracy"] = percent(right, result["gold"])
    if against:
        shared = {key: options[key] for key in _SHARED_OPTIONS if key in options}
        file = None if against in SYSTEMS else against
        others, _ = _score(corpus, setting, file, False, shared | {"system": against})
        ours, theirs = ([document.counts() for document in side] for side in (scored, others))
        figures = summary(others)
        result["against"] = {"system": str(against)} | {
            task: figures[task] | {"p_value": randomization(ours, theirs, hits)}
            for task, hits in (("recognition", "found"), ("resolution", "right"))
        }
    return result | ({"errors": mistakes} if errors else {})


def over_corpus(
    resolver: Resolver,
    corpus: Sequence[Gold],
    setting: str,
    work: Callable[[Transaction, Batch], Sequence[T]],
) -> Iterator[tuple[Gold, T]]:
    """Run `work` on the documents as a setting has them. Parses are cached; nothing is stored."""
    pipeline = resolver._pipeline.for_evaluation()
    analysed = pipeline.analysed(task(gold, setting) for gold in corpus)
    with progress("Reading the corpus", len(corpus)) as advance:
        for gold, (_, result) in zip(corpus, pipeline.apply(work, analysed), strict=True):
            advance(1)
            yield gold, result


def _score(
    corpus: list[Gold],
    setting: str,
    predictions: PathLike | None,
    errors: bool,
    options: dict[str, Any],
) -> tuple[list[Scored], list[dict[str, Any]]]:
    scored: list[Scored] = []
    mistakes: list[dict[str, Any]] = []
    if predictions:
        found = read_predictions(Path(predictions))
        if not any(gold.document.id in found for gold in corpus):
            raise InputError(f"{predictions}: none of its ids is that of a gold document")
        for gold in corpus:
            predicted = found.get(gold.document.id)
            scored.append(judge(gold, predicted))
            mistakes += (
                list_errors(scored[-1], predicted.text if predicted else "") if errors else ()
            )
        return scored, mistakes

    with Resolver(**options) as resolver:

        def work(tx: Transaction, batch: Batch) -> list[tuple[Outcome, frozenset[int]]]:
            outcomes = resolver._pipeline.system.resolve(tx, batch)
            listed = listed_anaphors(tx, batch) if errors else [frozenset()] * len(outcomes)
            return list(zip(outcomes, listed, strict=True))

        for gold, (outcome, listed) in over_corpus(resolver, corpus, setting, work):
            resolution = outcome.resolution()
            scored.append(judge(gold, resolution))
            mistakes += list_errors(scored[-1], resolution.text, outcome, listed) if errors else ()
    return scored, mistakes
