"""`resolve train`, for Python programs: measure the rules, or fit a learned system."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kg.rules.calibration import Calibration, Measured, as_json
from kg.rules.files import RULE_SYSTEMS
from kg.store import Store
from kg.support.errors import InputError
from kg.support.files import replacing
from kg.support.paths import PathLike, Paths, as_list
from resolver.evaluation.alignment import Alignment
from resolver.evaluation.api import check_output, over_corpus
from resolver.evaluation.corpus import read_gold
from resolver.formats.reading import make_reader
from resolver.formats.record import Gold
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.building import build_pipeline, opened
from resolver.systems import SVMS
from resolver.training import ADAPTATIONS


def train(
    gold: Paths,
    output: PathLike,
    *,
    system: str = "rules",
    setting: str = "raw",
    folds: int | None = None,
    dev: Paths = (),
    input_format: str | None = None,
    ontonotes: PathLike | None = None,
    adapt: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write weights for `Resolver(weights=...)`, and return what was measured on the way.

    `options` are those of `Resolver`. `folds` is the number of parts for cross-validation.
    `dev` is a second corpus, on which the hybrid system's confidence and threshold are set.
    `adapt` starts from the bundled judge, or from `weights`: `continue` or `recalibrate`.
    """
    target = Path(output)
    if adapt not in (None, *ADAPTATIONS):
        raise InputError(f"--adapt takes {' or '.join(ADAPTATIONS)}, not {adapt!r}.")
    if (adapt or options.get("size")) and system == "rules":
        system = "hybrid"
    if adapt and system != "hybrid":
        raise InputError("Only --system hybrid takes --adapt.")
    if options.get("weights") and system == "hybrid" and not adapt:
        raise InputError("To go on from --weights, add --adapt continue or --adapt recalibrate.")
    if system not in (*RULE_SYSTEMS, *SVMS, "hybrid") or setting == "anaphors":
        raise InputError(f"--system {system} cannot be trained with --setting {setting}.")
    if target.is_dir() or not target.resolve().parent.is_dir():
        raise InputError(f"{target}: cannot write a file here")
    if dev and system != "hybrid":
        raise InputError("Only --system hybrid takes --dev.")
    check_output(target, gold, options | {"dev": dev, "ontonotes": ontonotes})
    reader = make_reader(input_format, False, ontonotes)
    corpus = read_gold(as_list(gold), reader)
    held_out = read_gold(as_list(dev), reader) if dev else []
    if folds and not 2 <= folds <= len(corpus):
        raise InputError(
            f"--folds must be between 2 and the {len(corpus)} documents of the corpus."
        )
    db = options.pop("db", None)
    pipeline = build_pipeline(system=system, **options)
    with opened(pipeline, db) as store:
        if system == "hybrid":
            from resolver.training.hybrid import train_hybrid

            return train_hybrid(pipeline, store, corpus, held_out, setting, folds, target, adapt)
        if system in SVMS:
            from resolver.training.svm import train_svm

            content, report = train_svm(
                pipeline, store, corpus, setting, folds or min(10, len(corpus))
            )
        else:
            content = report = as_json(measure_rules(pipeline, store, corpus, setting), system)
    data = (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()
    with replacing(target) as scratch:
        scratch.write_bytes(lzma.compress(data) if target.suffix == ".xz" else data)
    return report


def measure_rules(
    pipeline: Pipeline, store: Store, corpus: Sequence[Gold], setting: str
) -> Calibration:
    """Each rule's precision by itself, as if no other overruled it."""
    system = pipeline.system
    counts: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for gold, outcome in over_corpus(pipeline, store, corpus, setting, system.resolve):
        document, markables = outcome.analysis.document, outcome.analysis.markables
        alignment = Alignment(gold, document.text)
        counts[str(document.language)].update(
            (
                p.rule,
                alignment.is_right(
                    *(alignment.of(markables[end]) for end in (p.anaphor, p.antecedent))
                ),
            )
            for p in outcome.proposals
            if gold.covers(alignment.of(markables[p.anaphor]))
        )
    calibration = {}
    for language, own in counts.items():
        rows = []
        for rule in system.rules[language]:
            right, proposed = own[rule.name, True], own[rule.name, True] + own[rule.name, False]
            # Half a link each way keeps a rule that fired once from being called certain.
            confidence = round((right + 0.5) / (proposed + 1), 3) if proposed else rule.confidence
            rows.append((rule.name, confidence, proposed, right))
        rows.sort(key=lambda row: -row[1])
        calibration[language] = {
            row[0]: Measured(rank, *row[1:]) for rank, row in enumerate(rows, 1)
        }
    return calibration
