"""The judge's confidence against its precision: python benchmarks/reliability.py GOLD PLOT.png

Also prints precision and recall at several thresholds. Needs matplotlib.
"""

import sys

import matplotlib.pyplot as plot
import numpy as np

from resolver.evaluation.api import outcomes_over
from resolver.evaluation.scoring import judge
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened


def main(gold: str, picture: str) -> None:
    corpus = read_gold([gold], Reader())
    pipeline = build_pipeline(system="hybrid", min_confidence=0.05)
    with opened(pipeline, None) as store:
        outcomes = outcomes_over(pipeline, store, corpus, "raw")
        verdicts = [v for g, outcome in outcomes for v in judge(g, outcome.resolution()).verdicts]
    confidence, right = np.array([(v.link.confidence, v.right) for v in verdicts]).T
    anaphors = sum(len(g.antecedents) for g in corpus)
    for least in (0.1, 0.2, 0.3, 0.4, 0.45, 0.5, 0.6):
        kept = right[confidence >= least]
        figures = f"P {100 * kept.mean():.1f}, R {100 * kept.sum() / anaphors:.1f}"
        print(f"from {least:.2f}: {len(kept):4} links, {figures}")
    bins = np.digitize(confidence, [0.1, 0.2, 0.3, 0.4, 0.5, 0.65])
    points = [
        (confidence[bins == n].mean(), right[bins == n].mean(), sum(bins == n))
        for n in sorted(set(bins))
    ]
    _, axes = plot.subplots(figsize=(4.2, 4.2), layout="tight")
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot(*list(zip(*points, strict=True))[:2], "o-")
    for x, y, count in points:
        axes.annotate(f"{count} links", (x, y), (8, -8), textcoords="offset points", fontsize=8)
    axes.set(xlabel="confidence", ylabel="share of links that are right", xlim=(0, 1), ylim=(0, 1))
    plot.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
