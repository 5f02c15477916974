"""`resolve evaluate`, for Python programs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from kg.outputs import Protected
from kg.rules.lexicons import files_read
from kg.store import Store, Transaction
from kg.support.errors import InputError
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from kg.support.wording import percent
from resolver.analysis.batch import Batch
from resolver.evaluation.corpus import read_gold, read_predictions, task
from resolver.evaluation.errors import list_errors
from resolver.evaluation.scoring import Scored, judge, summary
from resolver.evaluation.statistics import randomization
from resolver.formats.reading import make_reader
from resolver.formats.record import Gold
from resolver.pipeline.batches import Pipeline, try_out
from resolver.pipeline.building import build_pipeline, opened
from resolver.results import Outcome
from resolver.systems import SYSTEMS
from resolver.systems.kinds import Kinds
from resolver.systems.words import listed_anaphors

T = TypeVar("T")
_SHARED_OPTIONS = ("db", "language", "model", "jobs", "relations")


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
    has_judge = options.get("facts") or options.get("size")
    name = str(predictions or ("hybrid" if has_judge else options.get("system", "rules")))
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


def check_output(target: PathLike | None, gold: Paths, options: Mapping[str, Any]) -> None:
    """Refuse a target that is the store, or that an evaluation or a training will read."""
    if target:
        inputs = [*as_list(gold), *as_list(options.get("dev") or ())]
        inputs += files_read(map(Path, as_list(options.get("rules", ()))))
        names = ("predictions", "weights", "model", "encoder", "ontonotes")
        inputs += [options[name] for name in names if options.get(name)]
        inputs += [options["against"]] if options.get("against") not in (None, *SYSTEMS) else []
        Protected(options.get("db"), inputs).check(target)


def over_corpus(
    pipeline: Pipeline,
    store: Store,
    corpus: Sequence[Gold],
    setting: str,
    work: Callable[[Transaction, Batch], Sequence[T]],
) -> Iterator[tuple[Gold, T]]:
    """Run `work` on the documents as a setting has them. Parses are cached; nothing is stored."""
    analysed = pipeline.for_evaluation().analysed(store, (task(gold, setting) for gold in corpus))
    with progress("Reading the corpus", len(corpus)) as advance:
        for gold, (_, result) in zip(corpus, try_out(store, work, analysed), strict=True):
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
        relations = {link.relation for own in found.values() for link in own.links}
        kinds = Kinds.named(as_list(options.get("relations", ())), relations)
        for gold in corpus:
            predicted = found.get(gold.document.id)
            if predicted:
                kept = [link for link in predicted.links if kinds.allows({link.relation})]
                predicted = replace(predicted, links=kept)
            scored.append(judge(gold, predicted))
            mistakes += (
                list_errors(scored[-1], predicted.text if predicted else "") if errors else ()
            )
        return scored, mistakes

    pipeline = build_pipeline(**{key: value for key, value in options.items() if key != "db"})
    with opened(pipeline, options.get("db")) as store:

        def work(tx: Transaction, batch: Batch) -> list[tuple[Outcome, frozenset[int]]]:
            outcomes = pipeline.system.resolve(tx, batch)
            listed = listed_anaphors(tx, batch) if errors else [frozenset()] * len(outcomes)
            return list(zip(outcomes, listed, strict=True))

        for gold, (outcome, listed) in over_corpus(pipeline, store, corpus, setting, work):
            resolution = outcome.resolution()
            scored.append(judge(gold, resolution))
            mistakes += list_errors(scored[-1], resolution.text, outcome, listed) if errors else ()
    return scored, mistakes
