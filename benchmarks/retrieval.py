"""Whether enriched passages are found more often: python benchmarks/retrieval.py GUMBRIDGE TNE

BM25 ranks all passages of a corpus. A query is an anaphor's head with the name of its gold
antecedent, and the answer is the anaphor's passage. In TNE the links are the relations whose two
ends share no sentence. A control query, which needs no link, has two nouns of one passage.
"""

import random
import re
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpora import outcomes
from rank_bm25 import BM25Okapi

from resolver.analysis.document import Markable
from resolver.analysis.naming import naming_mention, worded
from resolver.evaluation.corpus import task
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.registry import HYBRID
from resolver.results import Outcome, Resolution
from resolver.results.passages import MENTION
from resolver.training.tne import read_tne

SIZE = 300  # characters: two or three sentences
QUERIES = 2_000
Links = list[tuple[Markable, list[Markable]]]  # an anaphor, and the mentions of its gold antecedent


def by_entity(outcome: Outcome, entities: list) -> dict[Hashable, list[Markable]]:
    found = defaultdict(list)
    for m, entity in zip(outcome.analysis.markables, entities, strict=True):
        if entity is not None:
            found[entity].append(m)
    return found


def gumbridge(path: str) -> Iterator[tuple[Outcome, Links]]:
    corpus = read_gold([path], Reader())
    results = outcomes((task(gold, "raw").document for gold in corpus), system=HYBRID.name)
    for gold, outcome in zip(corpus, results, strict=True):
        alignment, markables = (
            Alignment(gold, outcome.analysis.document.text),
            outcome.analysis.markables,
        )
        mentions = [alignment.of(m) for m in markables]
        entities = by_entity(outcome, [alignment.entity.get(m) for m in mentions])
        anaphors = {mention: m for m, mention in zip(markables[::-1], mentions[::-1], strict=True)}
        links = [
            (anaphors[anaphor], entities[alignment.entity[own[0]]])
            for anaphor, own in gold.antecedents.items()
            if own and anaphor in anaphors
        ]
        yield outcome, links


def tne(path: str) -> Iterator[tuple[Outcome, Links]]:
    corpus = read_tne(Path(path))
    for gold, outcome in zip(
        corpus, outcomes((g.document for g in corpus), system=HYBRID.name), strict=True
    ):
        entities = by_entity(outcome, gold.entities(outcome.analysis))
        ends = ((entities[one], entities[other]) for one, other in gold.labels)
        links = [
            (one[0], other)
            for one, other in ends
            if one and not {m.sentence for m in one} & {m.sentence for m in other}
        ]
        yield outcome, links


def variants(found: Resolution) -> dict[str, list[str]]:
    title = found.text[slice(*found.sentences[0])]
    coreference = replace(found, insertions=[x for x in found.insertions if x.kind == MENTION])
    enriched = [chunk.enriched for chunk in found.chunks(SIZE)]
    plain = [chunk.text for chunk in found.chunks(SIZE)]
    return {
        "plain": plain,
        "title first": [f"{title} {text}" if at else text for at, text in enumerate(plain)],
        "coreference alone": [chunk.enriched for chunk in coreference.chunks(SIZE)],
        "enriched": enriched,
        "enriched, every link": [chunk.enriched for chunk in found.chunks(SIZE, min_confidence=0)],
        "title first, enriched": [
            f"{title} {text}" if at else text for at, text in enumerate(enriched)
        ],
    }


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def measure(name: str, corpus: Iterator[tuple[Outcome, Links]]) -> None:
    passages, queries, draw = defaultdict(list), defaultdict(list), random.Random(0)
    for outcome, links in corpus:
        found, first = outcome.resolution(), len(passages["plain"])
        starts = [chunk.start for chunk in found.chunks(SIZE)]
        for variant, texts in variants(found).items():
            passages[variant] += texts
        nouns = defaultdict(list)
        for m in (m for m in outcome.analysis.markables if m.form in ("common", "name")):
            nouns[first + bisect_right(starts, m.head_start) - 1].append(m.head)
        queries["control"] += [
            (" ".join(draw.sample(x, 2)), at) for at, x in nouns.items() if len(x) > 1
        ]
        for anaphor, mentions in links:
            named = naming_mention(mentions) if mentions else None
            if named and named.form != "pronoun" and anaphor.form != "pronoun":
                query = f"{anaphor.head} {named.name or worded(outcome.analysis, named)}"
                queries["links"].append(
                    (query, first + bisect_right(starts, anaphor.head_start) - 1)
                )
    chosen = {kind: draw.sample(own, min(QUERIES, len(own))) for kind, own in queries.items()}
    print(
        f"{name}: {len(passages['plain'])} passages;",
        {kind: len(own) for kind, own in chosen.items()},
    )
    for variant, texts in passages.items():
        index, line = BM25Okapi([words(text) for text in texts]), f"  {variant:<24}"
        by_word: dict[str, np.ndarray] = {}
        for kind in ("links", "control"):
            ranks = []
            for query, answer in chosen[kind]:
                by_word |= {w: index.get_scores([w]) for w in words(query) if w not in by_word}
                scores = sum((by_word[w] for w in words(query)), np.zeros(len(texts)))
                ranks.append((scores >= scores[answer]).sum())  # a tie counts against
            first, top = (100 * np.mean(np.array(ranks) <= most) for most in (1, 5))
            line += f"  {kind}: first {first:.1f}, in five {top:.1f}"
        print(line, flush=True)


if __name__ == "__main__":
    measure("GUMBridge", gumbridge(sys.argv[1]))
    measure("TNE", tne(sys.argv[2]))
