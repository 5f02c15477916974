"""Measure each rule's precision by itself, as if no other overruled it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from kg.rules.calibration import Measured, as_json
from kg.rules.files import Rule
from kg.store import Store
from resolver.evaluation.api import outcomes_over
from resolver.formats.alignment import Alignment
from resolver.pipeline.batches import Pipeline
from resolver.training.job import Job


def train_rules(pipeline: Pipeline, store: Store, job: Job) -> dict[str, Any]:
    """The report is the file's content."""
    proposed: dict[str, Counter[str]] = defaultdict(Counter)  # by language, then by rule
    right: dict[str, Counter[str]] = defaultdict(Counter)
    for gold, outcome in outcomes_over(pipeline, store, job.corpus, job.setting):
        document, markables = outcome.analysis.document, outcome.analysis.markables
        alignment, language = Alignment(gold, document.text), str(document.language)
        proposed_here, right_here = proposed[language], right[language]
        for proposal in outcome.proposals:
            anaphor = alignment.of(markables[proposal.anaphor])
            if gold.covers(anaphor):
                proposed_here[proposal.rule] += 1
                if alignment.is_right(anaphor, alignment.of(markables[proposal.antecedent])):
                    right_here[proposal.rule] += 1
    calibration = {
        language: _ranked(pipeline.system.rules[language], proposed[language], right[language])
        for language in proposed
    }
    content = as_json(calibration, pipeline.system.name)
    job.write_json(content)
    return content


def _ranked(
    rules: Sequence[Rule], proposed: Counter[str], right: Counter[str]
) -> dict[str, Measured]:
    def confidence(rule: Rule) -> float:
        if not proposed[rule.name]:
            return rule.confidence
        # Half a link each way keeps a rule that fired once from being called certain.
        return round((right[rule.name] + 0.5) / (proposed[rule.name] + 1), 3)

    surest_first = sorted(rules, key=confidence, reverse=True)
    return {
        rule.name: Measured(rank, confidence(rule), proposed[rule.name], right[rule.name])
        for rank, rule in enumerate(surest_first, 1)
    }
