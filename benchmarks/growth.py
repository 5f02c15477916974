"""The cost of a batch as a store grows: python benchmarks/growth.py TEXTS DB [WORDS]

The first WORDS (default 100) of each file in TEXTS are parsed once, and stored again and again
under new ids, 100 at a time. DB must hold no documents.
"""

import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil

from bridgegraph import Graph
from kg.api import store_of
from resolver.formats.jsonl import text_record
from resolver.formats.record import Record
from resolver.pipeline.building import build_pipeline

TIMED = 9  # batches at each size, as one can take twice as long as the next


def main(texts: str, db: str, words: str = "100") -> None:
    openings = [
        " ".join(p.read_text().split(" ")[: int(words)]) for p in sorted(Path(texts).iterdir())
    ]
    with Graph(db) as graph:
        if graph.documents():
            sys.exit(f"{db} holds documents")
        graph.load(language="en")
        pipeline, store = build_pipeline(language="en"), store_of(graph)
        parsed = [
            analysis for _, analysis in pipeline.analysed(store, map(text_record, openings[:100]))
        ]
        seconds = []
        for batch in range(100 + TIMED):
            copies = [
                replace(analysis, document=replace(analysis.document, id=f"{batch}-{at}"))
                for at, analysis in enumerate(islice(cycle(parsed), 100))
            ]
            started = time.perf_counter()
            list(pipeline.resolve(store, [(Record(a.document), a) for a in copies]))
            seconds.append(time.perf_counter() - started)
            if batch in (TIMED, 99 + TIMED):
                memory = psutil.Process().memory_info().rss / 1e6
                cost = f"{median(seconds[-TIMED:]):.2f} s a batch, {memory:.0f} MB"
                print(f"from {100 * (batch + 1 - TIMED):,} stored: {cost}", flush=True)
        markables = graph.status()["markables"]
    size = f" in {Path(db).stat().st_size / 1e6:.0f} MB" if "://" not in db else ""
    print(f"{markables:,} markables{size}")


if __name__ == "__main__":
    main(*sys.argv[1:])
