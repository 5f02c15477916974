"""The speed of `resolve` beside spaCy's bare parse: python benchmarks/speed.py TEXTS [NEO4J_URI]

TEXTS is a folder of English text files. Every figure is a whole process, from start to exit.
The documents in the Neo4j database are removed.
"""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from kg.languages.pipelines import DEFAULT_PIPELINES, locate

BIN = Path(sys.executable).parent
LOAD = f"import spacy; nlp = spacy.load({locate(DEFAULT_PIPELINES['en'])!r})"
PIPE = (
    "import pathlib, sys; texts = [p.read_text() for p in pathlib.Path(sys.argv[1]).iterdir()]; "
    "list(nlp.pipe(texts{}, batch_size=8))"
)


def measure(label: str, *command: object, against: float | None = None) -> float:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        try:
            peak = max(peak, *(p.memory_info().rss for p in (process, *process.children())))
            process.wait(0.5)
        except psutil.Error:
            continue
    seconds = time.perf_counter() - started
    if process.wait():
        sys.exit(f"{label} failed")
    ratio = f"{seconds / against:.2f} x" if against else ""
    print(f"{label:<38}{seconds:7.2f} s {peak / 1e6:6.0f} MB  {ratio}", flush=True)
    return seconds


def main(texts: str, neo4j: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def resolve(label: str, *arguments: object, db: object, against: float | None) -> float:
            subprocess.run(
                [BIN / "kg", "remove", "--all", "--db", str(db)], capture_output=True, check=True
            )
            options = ("--format", "jsonl", "--db", db)
            return measure(label, BIN / "resolve", *arguments, *options, against=against)

        db = scratch / "graph.lbug"
        measure("resolve --help", BIN / "resolve", "--help")
        measure("kg load", BIN / "kg", "load", "--db", db)
        (scratch / "short.txt").write_text("We rented a house. The roof leaked.")
        loading = measure("loading spaCy", sys.executable, "-c", LOAD)
        resolve("a short text", scratch / "short.txt", db=db, against=loading)
        whole, *halves = (
            [sys.executable, "-c", f"{LOAD}; {PIPE.format(part)}", texts]
            for part in ("", "[::2]", "[1::2]")
        )
        bare = measure("bare nlp.pipe", *whole)
        # What a second core is worth on this machine, and so the most that --jobs 2 can gain.
        both = f"{shlex.join(halves[0])} & {shlex.join(halves[1])} && wait $!"
        measure("bare nlp.pipe, two halves at once", "sh", "-c", both, against=bare)
        one = resolve("--jobs 1, embedded", texts, db=db, against=bare)
        resolve("--jobs 2, embedded", texts, "--jobs", 2, db=db, against=one)
        if neo4j:
            measure("kg load, Neo4j", BIN / "kg", "load", "--db", neo4j)
            # A server's first run also pays for Java's compiler.
            for run in ("first", "second"):
                resolve(f"--jobs 1, Neo4j, {run} run", texts, db=neo4j, against=bare)

        words = "\n\n".join(path.read_text() for path in sorted(Path(texts).iterdir())).split(" ")
        for engine, store in [("embedded", db), *[("Neo4j", neo4j)] * bool(neo4j)]:
            smaller = None
            for size in (10_000, 100_000):
                (scratch / "long.txt").write_text(" ".join(words[:size]))
                label = f"one text of {size:,} words, {engine}"
                smaller = resolve(label, scratch / "long.txt", db=store, against=smaller)


if __name__ == "__main__":
    main(*sys.argv[1:])
