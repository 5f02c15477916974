"""Score the links of parts, with and without the user's own knowledge.

    python benchmarks/parts.py benchmarks/parts/test --system hybrid

The folder has files of concepts, and model-labelled reports in which heads are marked. [pump|A]
mentions the thing A. [seal>A] is the first mention of a part of A, which should get a link; several
letters are all right. [seal=A] needs no link, and one to A counts neither way. The reports were
labelled before anything was run on them, and the rule was written with only `dev` in view.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import click

from bridgegraph import Link, Resolution, Resolver

MARK = re.compile(r"\[([^\]>=|]+)(?:([>=])([A-Z,]+))?(?:\|([A-Z]))?\]")


class Mark(NamedTuple):
    start: int
    is_wanted: bool
    wholes: set[str]
    letter: str | None


def marks_of(report: str) -> list[Mark]:
    return [
        Mark(
            len(MARK.sub(r"\1", report[: match.start()])),
            match[2] == ">",
            set((match[3] or "").split(",")) - {""},
            match[4],
        )
        for match in MARK.finditer(report)
    ]


def count(report: str, result: Resolution, shows_errors: bool) -> Counter[str]:
    """A link counts if it is from a marked part, or if the knowledge made it."""
    marks = marks_of(report)
    counts = Counter(wanted=sum(mark.is_wanted for mark in marks))
    missed = {mark.start for mark in marks if mark.is_wanted}
    for link in result.links:
        anaphor = link.anaphor
        part = next(
            (m for m in marks if m.wholes and anaphor.start <= m.start < anaphor.head_end), None
        )
        is_right = part is not None and bool(part.wholes & _letters(link, marks))
        if part and is_right:
            counts.update(["right", "given"] if part.start in missed else [])
            missed.discard(part.start)
        elif part or link.rule == "known_part":
            counts["given"] += 1
            if shows_errors:
                print(f"  wrong: {anaphor.text} ({anaphor.start}) -> {link.antecedent.text}")
    for start in sorted(missed) if shows_errors else ():
        print(f"  missed: {result.text[max(start - 25, 0) : start]}*{result.text[start:][:30]}")
    return counts


def _letters(link: Link, marks: list[Mark]) -> set[str | None]:
    """Of the antecedent's head, or of the tag after it."""
    span = link.antecedent
    inside = [m for m in marks if m.letter and span.start <= m.start < span.end]
    at_its_head = [m for m in inside if m.start <= span.head_end + 1]
    return {m.letter for m in at_its_head[-1:]}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--system", default="rules")
@click.option("--without", is_flag=True, help="Load no knowledge.")
@click.option("--errors", is_flag=True, help="Print each wrong and each missed link.")
def main(folder: Path, system: str, without: bool, errors: bool) -> None:
    paragraphs = (folder / "reports.txt").read_text("utf-8").strip().split("\n\n")
    reports = [paragraph.split(": ", 1) for paragraph in paragraphs]
    texts = [{"language": code, "text": MARK.sub(r"\1", report)} for code, report in reports]
    counts = Counter[str]()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Resolver(Path(scratch, "graph.lbug"), system=system) as resolver,
    ):
        for path in () if without else sorted([*folder.glob("*.csv"), *folder.glob("*.ttl")]):
            resolver.graph.load(path)
        for (_, report), result in zip(reports, resolver.resolve_texts(texts), strict=True):
            if errors:
                print(report)
            counts += count(report, result, errors)
    right, given, wanted = (counts[name] for name in ("right", "given", "wanted"))
    print(f"{wanted} parts: P {right / given:.1%}, R {right / wanted:.1%}")


if __name__ == "__main__":
    main()
