"""What each group of features adds to the judge: python benchmarks/ablation.py TRAIN DEV

Each row is one network, trained on TRAIN with one group set to zero, and scored on DEV.
Needs the extra `train`.
"""

import sys
from dataclasses import replace

import numpy as np

from kg.languages import language
from resolver.evaluation.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.systems.hybrid.judge import Card
from resolver.training.calibrating import average_precision, calibrate, figures
from resolver.training.examples import LAYERS, Example, Maker
from resolver.training.fitting import Settings, fit
from resolver.training.hybrid import labelled, predicted

GROUPS = ("nothing", "rules", "connectivity", "ratios", "lexicons", "wordnet", "attention")


def without(group: str, card: Card, x: Example) -> Example:
    unary, named = ([not n.startswith(group) for n in names] for names in (card.unary, card.pairs))
    features = x.labels.features
    return Example(
        x.labels._replace(
            features=replace(features, proposals=[]) if group == "rules" else features
        ),
        x.vectors,
        x.unary * np.array(unary),
        x.named * np.array(named),
        x.attention * (group != "attention"),
    )


def main(train: str, dev: str) -> None:
    pipeline = build_pipeline(system="hybrid")
    with opened(pipeline, None) as store:
        corpora = [labelled(pipeline, store, read_gold([path], Reader())) for path in (train, dev)]
    maker = Maker.for_new_judge(language("en").encoders["base"], LAYERS["base"], corpora[0])
    judge, examples = maker.judge, [maker.examples(corpus) for corpus in corpora]
    for group in GROUPS:
        training, held_out = ([without(group, judge.card, x) for x in own] for own in examples)
        found = predicted([fit(training, 0, Settings())], held_out)
        calibrate(judge, found)
        f1, precision = figures(judge, found)["resolution"]["f1"], average_precision(judge, found)
        print(f"without {group:<13} F1 {f1}, AP {precision}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
