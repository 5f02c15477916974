"""Score German statements against a model-labelled sample of 300 sentences.

    python benchmarks/statements.py DATA

statements-de.jsonl has each sentence as offsets into a file of DATA/text-corpora, and each verb
and head as an offset into its sentence. The code was written with only the part `dev` in view.
"""

import json
import lzma
from collections import Counter
from functools import cache
from pathlib import Path

import click

from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Analysis, Document
from resolver.analysis.statements.finding import BE, find_statements

LABELS = Path(__file__).with_name("statements-de.jsonl")
ROLES = ("subject", "object")


@cache
def opening_of(corpus: Path) -> str:
    with lzma.open(corpus, "rt", encoding="utf-8") as stream:
        return stream.read(6_000_000)


def count(verbs: list[dict], analysis: Analysis) -> Counter[str]:
    labelled = {verb["verb"]: verb for verb in verbs}
    wanted = {(v["verb"], role, head) for v in verbs for role in ROLES for head in v[role]}
    counts, given = Counter[str](), set()
    for statement in (each for each in find_statements(analysis) if each.lemma != BE):
        given |= {
            (statement.head_start, role, analysis.markables[position].head_start)
            for role, position in statement.arguments
            if role in ROLES
        }
        if verb := labelled.get(statement.head_start):
            counts["verbs"] += 1
            counts.update(
                name
                for name in ("lemma", "negated", "modality")
                if verb[name] == getattr(statement, name)
            )
    return counts + Counter(wanted=len(wanted), given=len(given), right=len(wanted & given))


@click.command(help=__doc__)
@click.argument("data", type=Path)
def main(data: Path) -> None:
    rows = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
    texts = [
        opening_of(data / "text-corpora" / f"{row['corpus']}.txt.xz")[row["start"] : row["end"]]
        for row in rows
    ]
    analyses = Analyser("de", cache=True)([Document("", text) for text in texts])
    parts = {"dev": Counter[str](), "test": Counter[str]()}
    for row, analysis in zip(rows, analyses, strict=True):
        parts[row["part"]] += count(row["verbs"], analysis)
    for part, n in parts.items():
        print(
            f"{part}: {n['wanted']} arguments, P {n['right'] / n['given']:.1%}, "
            f"R {n['right'] / n['wanted']:.1%}, "
            f"F1 {2 * n['right'] / (n['given'] + n['wanted']):.1%};",
            *(f"{name} {n[name] / n['verbs']:.1%}" for name in ("lemma", "negated", "modality")),
        )


if __name__ == "__main__":
    main()
