"""What each group of features adds to the judge: python benchmarks/ablation.py TRAIN DEV

Each row is one network, trained on TRAIN with one group set to zero, and scored on DEV.
Needs the extra `train`.
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from kg.languages import DEFAULT, language
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.registry import DEFAULT_SIZE, HYBRID
from resolver.systems.hybrid.judge import JudgeCard
from resolver.training.calibrating import average_precision, calibrate, figures
from resolver.training.examples import LAYERS, ExampleMaker, JudgeExample
from resolver.training.fitting import Hyperparameters, fit
from resolver.training.hybrid import labelled, predicted

GROUPS = ("nothing", "rules", "connectivity", "ratios", "lexicons", "wordnet", "attention")


def without(group: str, card: JudgeCard, example: JudgeExample) -> JudgeExample:
    def mask(names: list[str]) -> np.ndarray:
        return np.array([not name.startswith(group) for name in names])

    labels, attention = example.labels, example.attention
    if group == "rules":
        labels = labels._replace(features=replace(labels.features, proposals=[]))
    if group == "attention":
        attention = np.zeros_like(attention)
    unary, named = example.unary * mask(card.unary), example.named * mask(card.pairs)
    return JudgeExample(labels, example.vectors, unary, named, attention)


def main(train: str, dev: str) -> None:
    pipeline = build_pipeline(system=HYBRID.name)
    with opened(pipeline, None) as store:
        corpora = [labelled(pipeline, store, read_gold([path], Reader())) for path in (train, dev)]
    encoder = language(DEFAULT).encoders[DEFAULT_SIZE]
    maker = ExampleMaker.for_new_judge(encoder, LAYERS[DEFAULT_SIZE], corpora[0])
    judge, (training, held_out) = maker.judge, map(maker.examples, corpora)
    for group in GROUPS:
        ablated = partial(without, group, judge.card)
        network = fit(list(map(ablated, training)), 0, Hyperparameters())
        predictions = predicted([network], list(map(ablated, held_out)))
        calibrate(judge, predictions)
        f1 = figures(judge, predictions)["resolution"]["f1"]
        precision = average_precision(judge, predictions)
        print(f"without {group:<13} F1 {f1}, AP {precision}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
