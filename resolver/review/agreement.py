"""How far annotators agree, over the anaphors that both of a pair have decided."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import Any

from kg.support.wording import percent
from resolver.analysis.document import Offsets
from resolver.review.voting import Poll


def agreement(documents: Iterable[Poll]) -> dict[str, Any]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    differences = []
    for poll in documents:
        for anaphor, opinions in sorted(poll.opinions.items()):
            is_split = False
            for (one, ours), (other, theirs) in combinations(sorted(opinions.items()), 2):
                same = poll.agree(ours, theirs)
                is_split |= not same
                cases = {
                    "decided": True,
                    "agreed": same,
                    "first": ours.link,
                    "second": theirs.link,
                    "both": ours.link and theirs.link,
                    "same_link": ours.link and same,
                }
                counts[one, other].update(case for case, holds in cases.items() if holds)
            if is_split:
                differences.append(_difference(poll, anaphor))
    pairs = [{"annotators": list(names), **_figures(counts[names])} for names in sorted(counts)]
    return {"pairs": pairs, "differences": differences}


def _figures(c: Counter[str]) -> dict[str, Any]:
    """`kappa` is Cohen's, for whether a phrase is an anaphor. `f1` is for whole links."""
    n = c["decided"]
    observed = (n - c["first"] - c["second"] + 2 * c["both"]) / n
    by_chance = (c["first"] * c["second"] + (n - c["first"]) * (n - c["second"])) / n**2
    return {
        "decided_by_both": n,
        "agreement": percent(c["agreed"], n),
        "kappa": round((observed - by_chance) / (1 - by_chance), 2) if by_chance < 1 else None,
        "f1": percent(2 * c["same_link"], c["first"] + c["second"]),
    }


def _difference(poll: Poll, anaphor: int) -> dict[str, Any]:
    def span(offsets: Offsets) -> dict[str, Any]:
        text = poll.phrases.document.text[offsets.start : offsets.end]
        return {"start": offsets.start, "end": offsets.end, "text": text}

    spans = {name: opinion.spans for name, opinion in poll.opinions[anaphor].items()}
    return {
        "document": poll.phrases.document.id,
        "anaphor": span(poll.phrases.original[anaphor]),
        "anaphors": {name: ends and span(ends[0]) for name, ends in spans.items()},
        "antecedents": {name: ends and span(ends[1]) for name, ends in spans.items()},
        "counts": poll.counting(anaphor).latest.annotator,
        "settled": not poll.is_disputed(anaphor),
    }
