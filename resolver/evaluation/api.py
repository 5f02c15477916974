"""`resolve evaluate`, for Python programs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from kg.outputs import Protected
from kg.rules.lexicons import files_read
from kg.store import Store, Transaction
from kg.support.errors import InputError, fail
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from kg.support.wording import percent
from resolver.analysis.batch import Batch
from resolver.evaluation import coreference
from resolver.evaluation.corpus import read_predictions, task
from resolver.evaluation.errors import list_errors
from resolver.evaluation.scoring import Scored, judge, summary
from resolver.evaluation.statistics import randomization
from resolver.formats.corpus import read_gold
from resolver.formats.reading import make_reader
from resolver.formats.record import Gold
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.building import opened
from resolver.pipeline.gathering import try_out
from resolver.registry import SYSTEMS
from resolver.results import Outcome
from resolver.settings import Settings
from resolver.systems.kinds import Kinds
from resolver.systems.steps import Draft
from resolver.systems.words import listed_anaphors

T = TypeVar("T")
Mistake = dict[str, Any]
_SHARED_OPTIONS = ("language", "model", "jobs", "relations")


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
    db, settings = options.pop("db", None), Settings.of(options)
    corpus = read_gold(as_list(gold), make_reader(input_format, False, ontonotes))
    if predictions:
        scored, mistakes = _score_predictions(corpus, predictions, settings, errors)
    else:
        scored, mistakes = _score_system(corpus, setting, settings, db, errors)
    name = str(predictions or settings.system)
    result = {"system": name, "setting": None if predictions else setting, **summary(scored)}
    if setting == "anaphors":
        right = sum(document.counts()["right"] for document in scored)
        result["accuracy"] = percent(right, result["gold"])
    if against:
        if against in SYSTEMS:
            shared = {name: getattr(settings, name) for name in _SHARED_OPTIONS}
            rival = Settings.of(shared | {"system": against})
            others, _ = _score_system(corpus, setting, rival, db, errors=False)
        else:
            others, _ = _score_predictions(corpus, against, settings, errors=False)
        ours, theirs = ([document.counts() for document in side] for side in (scored, others))
        figures = summary(others)
        result["against"] = {"system": str(against)} | {
            task: figures[task] | {"p_value": randomization(ours, theirs, hits)}
            for task, hits in (("recognition", "found"), ("resolution", "right"))
        }
        result["against"]["coreference"] = coreference.compared(
            *([d.entities for d in side if d.entities is not None] for side in (scored, others))
        )
    return result | ({"errors": mistakes} if errors else {})


def write_requests(
    gold: Paths,
    path: Path,
    *,
    setting: str,
    input_format: str | None,
    ontonotes: PathLike | None,
    **options: Any,
) -> None:
    """Write what `evaluate` would ask a language model."""
    check_output(path, gold, options)
    db, pipeline = options.pop("db"), Pipeline.of(Settings.of(options)).for_evaluation()
    corpus = read_gold(as_list(gold), make_reader(input_format, False, ontonotes))
    with opened(pipeline, db) as store:
        pipeline.write_requests(store, (task(document, setting) for document in corpus), path)


def check_output(target: PathLike | None, gold: Paths, options: Mapping[str, Any]) -> None:
    """Refuse a target that is the store, or that an evaluation or a training will read."""
    if target:
        inputs = [*as_list(gold), *as_list(options.get("dev") or ())]
        inputs += files_read(map(Path, as_list(options.get("rules", ()))))
        names = ("predictions", "weights", "model", "encoder", "ontonotes", "llm_answers")
        inputs += as_list(options.get("examples") or ())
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
    prepared = pipeline.system.prepared(analysed, fail)
    with progress("Reading the corpus", len(corpus)) as advance:
        for gold, (_, result) in zip(corpus, try_out(store, work, prepared), strict=True):
            advance(1)
            yield gold, result


def outcomes_over(
    pipeline: Pipeline, store: Store, corpus: Sequence[Gold], setting: str
) -> Iterator[tuple[Gold, Outcome]]:
    for gold, draft in over_corpus(pipeline, store, corpus, setting, pipeline.system.gather):
        yield gold, pipeline.system.decide(draft)


def _score_predictions(
    corpus: list[Gold], path: PathLike, settings: Settings, errors: bool
) -> tuple[list[Scored], list[Mistake]]:
    predictions = read_predictions(Path(path))
    if not any(gold.document.id in predictions for gold in corpus):
        raise InputError(f"{path}: none of its ids is that of a gold document")
    relations = {link.relation for document in predictions.values() for link in document.links}
    kinds = Kinds.named(settings.relations, relations)
    scored, mistakes = list[Scored](), list[Mistake]()
    for gold in corpus:
        predicted = predictions.get(gold.document.id)
        if predicted:
            kept = [link for link in predicted.links if kinds.allows({link.relation})]
            predicted = replace(predicted, links=kept)
        scored.append(judge(gold, predicted))
        if errors:
            mistakes += list_errors(scored[-1], predicted.text if predicted else "")
    return scored, mistakes


def _score_system(
    corpus: list[Gold], setting: str, settings: Settings, db: PathLike | None, errors: bool
) -> tuple[list[Scored], list[Mistake]]:
    pipeline = Pipeline.of(settings)

    def gather(tx: Transaction, batch: Batch) -> list[tuple[Draft, frozenset[int]]]:
        drafts = pipeline.system.gather(tx, batch)
        listed = listed_anaphors(tx, batch) if errors else [frozenset()] * len(drafts)
        return list(zip(drafts, listed, strict=True))

    scored, mistakes = list[Scored](), list[Mistake]()
    with opened(pipeline, db) as store:
        for gold, (draft, listed) in over_corpus(pipeline, store, corpus, setting, gather):
            outcome = pipeline.system.decide(draft)
            resolution = outcome.resolution()
            scored.append(judge(gold, resolution))
            if errors:
                mistakes += list_errors(scored[-1], resolution.text, outcome, listed)
    return scored, mistakes
