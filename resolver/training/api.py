"""`resolve train`, for Python programs: measure the rules, or fit a learned system."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from kg.support.errors import InputError
from kg.support.paths import PathLike, Paths, as_list
from resolver.evaluation.api import check_output
from resolver.formats.corpus import read_gold
from resolver.formats.reading import make_reader
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.building import opened
from resolver.registry import DEFAULT_SYSTEM, LLM, SYSTEMS
from resolver.settings import Settings
from resolver.training import ADAPTATIONS
from resolver.training.job import Job
from resolver.training.llm_output import split_off_output

_ADAPTABLE = next(name for name, entry in SYSTEMS.items() if entry.can_adapt)
_ONLY_THE_JUDGE = f"The output of --system {LLM.name} trains the judge: give --adapt continue."


def train(
    gold: Paths,
    output: PathLike,
    *,
    system: str = DEFAULT_SYSTEM,
    setting: str = "raw",
    folds: int | None = None,
    dev: Paths = (),
    input_format: str | None = None,
    ontonotes: PathLike | None = None,
    adapt: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write weights for `Resolver(weights=...)`, and return what was measured on the way.

    Among `gold` may be JSON Lines that the system `llm` wrote, for the judge to learn from.
    `options` are those of `Resolver`. `folds` is the number of parts for cross-validation.
    `dev` is a second corpus, on which the hybrid system's confidence and threshold are set.
    `adapt` starts from the bundled judge, or from `weights`: `continue` or `recalibrate`.
    """
    target, db = Path(output), options.pop("db", None)
    named = {} if system == DEFAULT_SYSTEM else {"system": system}
    settings = Settings.of(options | named, default_system=_ADAPTABLE if adapt else DEFAULT_SYSTEM)
    trainer = _trainer(settings, setting, adapt, has_dev=bool(dev))
    if target.is_dir() or not target.resolve().parent.is_dir():
        raise InputError(f"{target}: cannot write a file here")
    check_output(target, gold, dict(settings) | {"db": db, "dev": dev, "ontonotes": ontonotes})
    reader = make_reader(input_format, False, ontonotes)
    model_output, annotated = split_off_output(as_list(gold))
    if model_output and (not settings.entry.can_adapt or setting != "raw"):
        raise InputError(f"{_ONLY_THE_JUDGE} It learns from raw text.")
    corpus = read_gold(annotated, reader) if annotated or not model_output else []
    held_out = read_gold(as_list(dev), reader) if dev else []
    count = len(corpus) + len(model_output)
    if folds and not 2 <= folds <= count:
        raise InputError(f"--folds must be between 2 and the {count} documents of the corpus.")
    pipeline = Pipeline.of(settings)
    job = Job(corpus, target, setting, folds, held_out, adapt, model_output)
    with opened(pipeline, db) as store:
        report: dict[str, Any] = resolve_name(trainer)(pipeline, store, job)
    return report


def _trainer(settings: Settings, setting: str, adapt: str | None, has_dev: bool) -> str:
    """The system's trainer, as MODULE:NAME, if it can do what is asked."""
    entry = settings.entry
    if entry == LLM:
        raise InputError(_ONLY_THE_JUDGE)
    if adapt not in (None, *ADAPTATIONS):
        raise InputError(f"--adapt takes {' or '.join(ADAPTATIONS)}, not {adapt!r}.")
    if (adapt or has_dev) and not entry.can_adapt:
        raise InputError(f"Only --system {_ADAPTABLE} takes {'--adapt' if adapt else '--dev'}.")
    if settings.weights and entry.can_adapt and not adapt:
        raise InputError("To go on from --weights, add --adapt continue or --adapt recalibrate.")
    if not entry.trainer or setting == "anaphors":
        raise InputError(f"--system {entry.name} cannot be trained with --setting {setting}.")
    return entry.trainer
