"""Score denial on sentences that mark each finding as [-denied] or [+not denied].

    python benchmarks/denial.py benchmarks/denial/en-test.txt --lang en

A finding counts as denied if it holds the head of a negated markable.
"""

import re
from collections import Counter
from pathlib import Path

import click

from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document

FINDING = re.compile(r"\[([-+])(.*?)\]")


def without_marks(line: str) -> str:
    return FINDING.sub(r"\2", line)


@click.command(help=__doc__)
@click.argument("path", type=Path)
@click.option("--lang", required=True)
@click.option("--errors", is_flag=True, help="Print each finding that is judged wrongly.")
def main(path: Path, lang: str, errors: bool) -> None:
    lines = path.read_text("utf-8").splitlines()
    analyses = Analyser(lang, cache=True)([Document("", without_marks(line)) for line in lines])
    counts: Counter[tuple[bool, bool]] = Counter()
    for line, analysis in zip(lines, analyses, strict=True):
        heads = [m.head_start for m in analysis.markables if m.negated]
        for finding in FINDING.finditer(line):
            start = len(without_marks(line[: finding.start()]))
            is_denied = finding[1] == "-"
            is_found = any(start <= head < start + len(finding[2]) for head in heads)
            counts[is_denied, is_found] += 1
            if errors and is_denied != is_found:
                print(f"{finding[0]}\t{without_marks(line)}")
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    print(
        f"{right + missed} of {counts.total()} are denied: P {right / (right + wrong):.1%}, "
        f"R {right / (right + missed):.1%}, F1 {2 * right / (2 * right + wrong + missed):.1%}"
    )


if __name__ == "__main__":
    main()
