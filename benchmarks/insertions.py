"""How often the insertions of --format enriched are right: python benchmarks/insertions.py GOLD

An insertion is right if the phrase that it quotes is a mention of the gold entity: that of the
phrase itself, or that of its antecedent.
"""

import sys

from corpora import outcomes

from resolver.evaluation.corpus import task
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.formats.record import Gold
from resolver.results import Outcome
from resolver.results.passages import LINK, MENTION, THRESHOLDS


def marked(gold: Gold, outcome: Outcome) -> list[tuple[str, float, bool]]:
    alignment, markables = (
        Alignment(gold, outcome.analysis.document.text),
        outcome.analysis.markables,
    )
    mentions = {(m.start_char, m.end_char): alignment.of(m) for m in markables}
    quoted = {e.id: alignment.of(markables[e.naming]) for e in outcome.entities}
    found = []
    for x in outcome.resolution().insertions:
        mention, name = mentions[x.start, x.end], quoted[x.entity]
        wanted = gold.antecedents.get(mention, []) if x.kind == LINK else filter(None, [mention])
        is_right = bool(name) and any(alignment.entity[name] == alignment.entity[m] for m in wanted)
        found.append((x.kind, x.confidence, is_right))
    return found


def main(path: str, *systems: str) -> None:
    corpus = read_gold([path], Reader())
    for system in systems or ("rules", "hybrid"):
        results = outcomes((task(gold, "raw").document for gold in corpus), system=system)
        found = [x for pair in zip(corpus, results, strict=True) for x in marked(*pair)]
        for kind in (LINK, MENTION):
            for least in sorted({THRESHOLDS[kind], *(n / 20 for n in range(6, 19))}):
                made = [
                    right for own, confidence, right in found if own == kind and confidence >= least
                ]
                mark = " <- the default" * (least == THRESHOLDS[kind])
                print(f"{system:<7}{kind:<8} from {least:.2f}: {sum(made)} of {len(made)}", end="")
                print(f", {100 * sum(made) / max(len(made), 1):.0f}%{mark}")


if __name__ == "__main__":
    main(*sys.argv[1:])
