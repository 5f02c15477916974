"""The entity-based metric of Hou et al. (2014), section 4.2, with its breakdowns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kg.support.wording import percent
from resolver.analysis.document import Extent
from resolver.evaluation import coreference
from resolver.evaluation.statistics import bootstrap
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold, relation_of
from resolver.results import Link, Resolution


@dataclass(frozen=True)
class Verdict:
    link: Link
    anaphor: Extent | None  # the gold mention that it stands for
    found: bool  # a gold anaphor, and the first link from it
    right: bool
    found_exactly: bool
    right_exactly: bool


@dataclass(frozen=True)
class Scored:
    gold: Gold
    verdicts: list[Verdict]
    missing: bool = False  # the predictions lack this document
    entities: np.ndarray | None = None  # the counts of `coreference`

    def counts(self) -> Counter[str]:
        return tally(self.verdicts) + Counter(gold=len(self.gold.antecedents))


def tally(verdicts: Sequence[Verdict]) -> Counter[str]:
    names = ("found", "right", "found_exactly", "right_exactly")
    return Counter(
        predicted=len(verdicts), **{n: sum(getattr(v, n) for v in verdicts) for n in names}
    )


def judge(gold: Gold, predicted: Resolution | None) -> Scored:
    if predicted is None:
        return Scored(gold, [], True, coreference.counts(Alignment(gold, gold.document.text), []))
    alignment = Alignment(gold, predicted.text)
    verdicts, seen = [], set()
    for link in predicted.links:
        ends = link.anaphor, link.antecedent
        anaphor, antecedent = (alignment.mention(s.start, s.end, s.head_start) for s in ends)
        if not gold.covers(anaphor):
            continue
        exact = [alignment.exact(span.start, span.end) is not None for span in ends]
        is_recognised = anaphor in gold.antecedents and anaphor not in seen
        right = is_recognised and alignment.is_right(anaphor, antecedent)
        seen.add(anaphor)
        verdicts.append(
            Verdict(
                link,
                anaphor,
                is_recognised,
                right,
                is_recognised and exact[0],
                right and all(exact),
            )
        )
    # A review has only the coreference that someone corrected.
    entities = None if gold.review else coreference.counts(alignment, predicted.entities)
    return Scored(gold, verdicts, entities=entities)


def prf(counts: Counter[str], hits: str) -> dict[str, float]:
    return {
        "p": percent(counts[hits], counts["predicted"]),
        "r": percent(counts[hits], counts["gold"]),
        "f1": percent(2 * counts[hits], counts["predicted"] + counts["gold"]),
    }


def _headline(documents: Sequence[Scored]) -> dict[str, Any]:
    counts = sum((document.counts() for document in documents), Counter[str]())
    return {
        "documents": len(documents),
        "documents_missing": sum(document.missing for document in documents),
        "gold": counts["gold"],
        "predicted": counts["predicted"],
        "recognition": prf(counts, "found"),
        "resolution": prf(counts, "right"),
        "strict": {
            "recognition": prf(counts, "found_exactly"),
            "resolution": prf(counts, "right_exactly"),
        },
    }


def _by_relation(documents: Sequence[Scored]) -> dict[str, dict[str, float]]:
    """How well the right links' relations are named, where the annotation has subtypes."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for verdict in document.verdicts:
            subtype = document.gold.subtypes.get(verdict.anaphor, "") if verdict.anaphor else ""
            if verdict.right and (relation := relation_of(subtype)):
                counts[relation]["gold"] += 1
                counts[verdict.link.relation]["predicted"] += 1
                if verdict.link.relation == relation:
                    counts[relation]["right"] += 1
    return {
        relation: {name: count[name] for name in ("gold", "predicted", "right")}
        | prf(count, "right")
        for relation, count in sorted(counts.items())
    }


def summary(documents: Sequence[Scored]) -> dict[str, Any]:
    by_rule, by_genre = defaultdict(list), defaultdict(list)
    subtypes: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        by_genre[document.gold.genre].append(document)
        for anaphor in document.gold.antecedents:
            subtypes[document.gold.subtypes.get(anaphor, "")]["gold"] += 1
        for verdict in document.verdicts:
            by_rule[verdict.link.rule].append(verdict)
            if verdict.found and verdict.anaphor:
                subtype = document.gold.subtypes.get(verdict.anaphor, "")
                subtypes[subtype]["found"] += 1
                if verdict.right:
                    subtypes[subtype]["right"] += 1
    result = _headline(documents)
    rules = {rule: tally(verdicts) for rule, verdicts in sorted(by_rule.items())}
    counts = [document.counts() for document in documents]
    return result | {
        "coreference": coreference.summary(d.entities for d in documents if d.entities is not None),
        "rules": {r: {k: c[k] for k in ("predicted", "found", "right")} for r, c in rules.items()},
        "rule_rates": {
            rule: {
                "recognition_p": percent(c["found"], c["predicted"]),
                "resolution_p": percent(c["right"], c["predicted"]),
                "firing_rate": percent(c["predicted"], result["predicted"]),
            }
            for rule, c in rules.items()
        },
        "intervals": {
            "recognition": bootstrap(counts, "found"),
            "resolution": bootstrap(counts, "right"),
        },
        "genres": {
            genre: _headline(of_genre) for genre, of_genre in sorted(by_genre.items()) if genre
        },
        "relations": _by_relation(documents),
        "subtypes": {
            name: {k: c[k] for k in ("gold", "found", "right")}
            | {
                "recognition_r": percent(c["found"], c["gold"]),
                "resolution_r": percent(c["right"], c["gold"]),
            }
            for name, c in sorted(subtypes.items())
            if name
        },
    }
