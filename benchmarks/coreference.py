"""The precision of each coreference rule's joins: python benchmarks/coreference.py GOLD

These are the confidences in the rules' headers.
"""

import sys
from collections import defaultdict

from resolver.evaluation.api import over_corpus
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.systems.coreference import Chains


def main(path: str) -> None:
    pipeline, marks = build_pipeline(), defaultdict(list)

    with opened(pipeline, None) as store:
        corpus = read_gold([path], Reader())
        for gold, draft in over_corpus(pipeline, store, corpus, "raw", pipeline.system.gather):
            analysis, found = draft.analysis, draft.coreferent
            alignment = Alignment(gold, analysis.document.text)
            chains = Chains(analysis, draft.limits.values, draft.limits.pairs)
            mentions = [alignment.of(m) for m in analysis.markables]
            for join in found:
                before = set(chains.joins[join.anaphor])
                chains.add(join)
                for antecedent in chains.joins[join.anaphor].keys() - before:
                    ends = {mentions[join.anaphor], mentions[antecedent]} - {None}
                    entities = {alignment.entity[end] for end in ends}
                    marks[join.rule].append((len(ends), len(entities)) == (2, 1))
    for rule, own in sorted(marks.items()):
        print(f"{rule:<15}{sum(own):5} of {len(own):5}  {sum(own) / len(own):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
