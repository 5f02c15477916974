"""Measure `--system llm`, and fit its calibration: python benchmarks/llm.py RUN...

A RUN is GOLD,ANSWERS or GOLD,ANSWERS,EXAMPLES. ANSWERS is the output of a batch that
`resolve evaluate GOLD --llm-requests` wrote, with the same examples. All runs share one
calibration, which is cross-validated by document. Needs the extra `train`.
"""

import sys
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from resolver.evaluation.api import over_corpus
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.registry import LLM
from resolver.systems.llm.mixing import Opinions
from resolver.training.calibrating import coefficients
from resolver.training.encoding import cached_windows

FOLDS = 5
THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7)


class Phrase(NamedTuple):
    fold: int
    links: list[Opinions]
    are_right: list[bool]


class Run(NamedTuple):
    name: str
    anaphors: int
    phrases: list[Phrase]


def read_run(name: str) -> Run:
    gold_path, answers, *examples = name.split(",")
    corpus = read_gold([gold_path], Reader())
    pipeline = build_pipeline(system=LLM.name, llm_answers=answers, examples=examples)
    system, phrases = pipeline.system, []
    system.encode = cached_windows
    with opened(pipeline, None) as store:
        drafts = over_corpus(pipeline, store, corpus, "raw", system.gather)
        for number, (gold, draft) in enumerate(drafts):
            alignment = Alignment(gold, draft.analysis.document.text)
            mentions = list(map(alignment.of, draft.analysis.markables))
            for links in system.opinions(system.judge(draft)):
                ends = [(mentions[x.link.anaphor], mentions[x.link.antecedent]) for x in links]
                phrases.append(
                    Phrase(number % FOLDS, links, [alignment.is_right(*e) for e in ends])
                )
    return Run(name, sum(len(gold.antecedents) for gold in corpus), phrases)


def fitted(phrases: list[Phrase]) -> LogisticRegression:
    signals = [link.signals() for phrase in phrases for link in phrase.links]
    return LogisticRegression().fit(signals, [x for phrase in phrases for x in phrase.are_right])


def report(label: str, run: Run, scores: list[list[float]]) -> None:
    """`scores` has one for each link of each phrase."""
    best = [
        max(zip(row, phrase.are_right, strict=True), key=lambda pair: pair[0])
        for row, phrase in zip(scores, run.phrases, strict=True)
    ]
    confidence, is_right = np.array(best).T
    cells = []
    for threshold in THRESHOLDS:
        right, made = is_right[confidence >= threshold].sum(), (confidence >= threshold).sum()
        cells.append(f"{200 * right / (made + run.anaphors):4.1f} ({100 * right / made:2.0f})")
    print(f"  {label:<12}", *cells)


def main(*names: str) -> None:
    runs = list(map(read_run, names))
    phrases = [phrase for run in runs for phrase in run.phrases]
    without = [fitted([p for p in phrases if p.fold != fold]) for fold in range(FOLDS)]
    print("Calibration:", coefficients(fitted(phrases)))
    print("F1 (precision) from a confidence of", *THRESHOLDS)
    for run in runs:
        print(run.name)
        report("model alone", run, [[link.model for link in p.links] for p in run.phrases])
        signals = [(p.fold, [link.signals() for link in p.links]) for p in run.phrases]
        report("mixed", run, [without[fold].predict_proba(rows)[:, 1] for fold, rows in signals])


if __name__ == "__main__":
    main(*sys.argv[1:])
