"""What each size of the judge costs: python benchmarks/sizes.py TEXTS [CHECKOUT]

TEXTS is a folder of English text files. Each figure is the processor time and the peak memory of
a whole process. CHECKOUT is a folder with another version's source, whose judges are run too.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from speed import BIN, LOAD, PIPE

from resolver.registry import SIZES


def cost(*command: object, **environment: str) -> tuple[float, float]:
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, env=os.environ | environment, cwd=BIN
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def program_of(checkout: Path) -> list[object]:
    """That version's `resolve`, whose entry point may not be today's."""
    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    module, function = project["scripts"]["resolve"].split(":")
    return [sys.executable, "-c", f"from {module} import {function}; {function}()"]


def main(texts: str, checkout: str = "") -> None:
    folder = Path(texts).resolve()
    words = sum(len(path.read_text().split()) for path in folder.iterdir())
    bare, _ = cost(sys.executable, "-c", f"{LOAD}; {PIPE.format('')}", folder)
    print(f"{'bare nlp.pipe':<16}{bare:7.1f} s for {words} words")
    runs = {"rules": ["--system", "rules"]}
    runs |= {size: ["--system", "hybrid", "--size", size] for size in SIZES}
    runs["base, --facts"] = ["--facts"]
    with tempfile.TemporaryDirectory() as scratch:
        short = Path(scratch) / "short.txt"
        short.write_text("We rented a house. The roof leaked.")

        def report(label: str, program: list[object], options: list[str], **env: str) -> None:
            db = Path(scratch) / f"{label}.lbug"
            # The first run loads the knowledge and prepares the encoder.
            cost(*program, short, "--db", db, *options, **env)
            seconds, peak = cost(*program, folder, "--db", db, "--format", "jsonl", *options, **env)
            print(
                f"{label:<16}{seconds:7.1f} s {seconds / bare:5.1f} x "
                f"{words / seconds:6.0f} words/s {peak:6.0f} MB",
                flush=True,
            )

        for label, options in runs.items():
            report(label, [BIN / "resolve"], options)
        if checkout:
            source = Path(checkout).resolve()
            for size in ("small", "base"):
                report(f"checkout, {size}", program_of(source), runs[size], PYTHONPATH=str(source))


if __name__ == "__main__":
    main(*sys.argv[1:])
