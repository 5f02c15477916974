"""What each group of features adds to the judge: python benchmarks/ablation.py TRAIN DEV

Each row is one network, trained on TRAIN with one group set to zero, and scored on DEV.
Needs the extra `train`.
"""

import sys
from dataclasses import replace

import numpy as np

from resolver.evaluation.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.training.fitting import Settings, fit
from resolver.training.hybrid import calibrate, predict, prepare

GROUPS = ("nothing", "rules", "connectivity", "ratios", "lexicons", "wordnet", "attention")


def main(train: str, dev: str) -> None:
    corpora = [read_gold([path], Reader()) for path in (train, dev)]
    pipeline = build_pipeline(system="hybrid")
    with opened(pipeline, None) as store:
        judge, documents = prepare(pipeline, store, *corpora, "raw")
    attention = ["attention"] * (documents[0].example.pairs.shape[2] - len(judge.card.pairs))
    for group in GROUPS:
        unary, pairs = (
            np.array([not name.startswith(group) for name in names])
            for names in (judge.card.unary, judge.card.pairs + attention)
        )
        without = [
            replace(
                d,
                example=replace(
                    d.example, unary=d.example.unary * unary, pairs=d.example.pairs * pairs
                ),
            )
            for d in documents
        ]
        for d in without if group == "rules" else ():
            d.features = replace(d.features, proposals=[])
        held_out = without[len(corpora[0]) :]
        network = fit([d.example for d in without[: len(corpora[0])]], 0, Settings())
        result = calibrate(judge, held_out, [predict([network], d) for d in held_out])
        print(
            f"without {group:<13}",
            *(result[task]["f1"] for task in ("recognition", "resolution")),
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
