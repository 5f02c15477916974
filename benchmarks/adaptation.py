"""What reviewed documents buy: python benchmarks/adaptation.py GOLD [OUTPUT]

GOLD is a corpus of a genre that the judge has not seen. Every second document is held out. Of the
others, 5, 10 and 20 stand for reviewed ones: their coreference is not learned from.
OUTPUT is what `--system llm` wrote for the texts of the others; the judge learns from that too.
Needs the extra `train`.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from kg.languages import DEFAULT
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.formats.record import COMPLETE
from resolver.pipeline.building import build_pipeline, opened
from resolver.registry import HYBRID
from resolver.systems.hybrid.judge import Judge, read_judge
from resolver.training import ADAPTATIONS
from resolver.training.calibrating import figures
from resolver.training.examples import ExampleMaker
from resolver.training.hybrid import labelled, predicted, train_hybrid
from resolver.training.job import Job
from resolver.training.llm_output import split_off_output


def main(path: str, *output: str) -> None:
    corpus = read_gold([path], Reader())
    pool = [replace(gold, review=COMPLETE) for gold in corpus[::2]]
    pipeline = build_pipeline(system=HYBRID.name)
    with opened(pipeline, None) as store, tempfile.TemporaryDirectory() as folder:
        bundled, encoder = pipeline.system.models.judge(DEFAULT)
        held_out = ExampleMaker(bundled, encoder).examples(labelled(pipeline, store, corpus[1::2]))

        def report(name: str, judge: Judge) -> None:
            scores = figures(judge, predicted(judge.members, held_out))
            print(f"{name:<16}{scores['resolution']} of {scores['gold']} anaphors", flush=True)

        report("bundled", bundled)
        target = Path(folder, "judge")
        if output:
            documents, _ = split_off_output(output)
            train_hybrid(pipeline, store, Job([], target, adapt="continue", model_output=documents))
            report("model's output", read_judge(target))
        for count in (5, 10, 20):
            chosen = [pool[at * len(pool) // count] for at in range(count)]
            for adapt in ADAPTATIONS:
                train_hybrid(pipeline, store, Job(chosen, target, adapt=adapt))
                report(f"{count} {adapt}", read_judge(target))


if __name__ == "__main__":
    main(*sys.argv[1:])
