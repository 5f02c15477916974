"""Measure each rule on model-labelled text: python benchmarks/rules.py DATA LANG [PRECISION.json]

A model's link counts as its probability. The rules' order and confidence come from those passages
alone, and are then tried on the language's dev corpora. With a third argument, they are written.
DIRNDL's bulletins repeat by the hour, so a phrase in a repeated sentence counts once.
"""

import json
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from corpora import outcomes

from kg.languages import language
from kg.rules.calibration import Measured, as_json
from kg.rules.files import BRIDGING, Rule, bundled_rules
from resolver.analysis.document import Extent
from resolver.evaluation.corpus import task
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.formats.record import Gold
from resolver.training.model_labels import Passage, read_passages
from resolver.training.passages import TEXTS, labelled_prose

# A rule counts as having made so many more links of this precision, as some have few cases.
PRIOR_CASES, PRIOR_PRECISION = 10, 0.15


class Phrase(NamedTuple):
    anaphoricity: float
    picks: dict[str, float]  # for each rule that links it, how right that is


def model_labelled(passages: Sequence[Passage], names: list[str]) -> list[Phrase]:
    phrases = []
    resolved = outcomes((passage.document for passage in passages), only=names)
    for passage, outcome in zip(passages, resolved, strict=True):
        placed = passage.placed(outcome.analysis)
        if passage.entities is None:  # The rules' own entities stand in for labelled ones.
            for entity in outcome.entities:
                for mention in entity.mentions:
                    placed.entities[mention] = min(entity.mentions)
        by_anaphor = {at: Phrase(link.probability, {}) for at, link in placed.links.items()}
        for proposal in outcome.proposals:
            phrase = by_anaphor.setdefault(proposal.anaphor, Phrase(0, {}))
            is_right = placed.is_right(proposal.anaphor, proposal.antecedent)
            phrase.picks[proposal.rule] = phrase.anaphoricity if is_right else 0
        phrases += by_anaphor.values()
    return phrases


def in_its_sentence(gold: Gold, extent: Extent) -> object:
    """The same for a phrase of each repetition of a sentence."""
    tokens, starts = gold.document.tokens or (), [*gold.document.sentences]
    at = bisect_right(starts, extent.first) - 1
    first, stop = starts[at], [*starts, len(tokens)][at + 1]
    words = tuple(token.form for token in tokens[first:stop])
    return words, extent.first - first, extent.stop - first


def annotated(corpus: Sequence[Gold], names: list[str]) -> list[Phrase]:
    phrases: dict[object, Phrase] = {}
    resolved = outcomes((task(gold, "raw").document for gold in corpus), only=names)
    for gold, outcome in zip(corpus, resolved, strict=True):
        alignment = Alignment(gold, outcome.analysis.document.text)
        markables = outcome.analysis.markables
        here = {in_its_sentence(gold, anaphor): Phrase(1, {}) for anaphor in gold.antecedents}
        for proposal in outcome.proposals:
            markable = markables[proposal.anaphor]
            anaphor = alignment.of(markable)
            key = in_its_sentence(gold, anaphor) if anaphor else markable.text
            is_right = alignment.is_right(anaphor, alignment.of(markables[proposal.antecedent]))
            here.setdefault(key, Phrase(0, {})).picks[proposal.rule] = float(is_right)
        phrases = here | phrases
    return list(phrases.values())


def measured(phrases: Sequence[Phrase], rules: Sequence[Rule]) -> dict[str, Measured]:
    """The surest first, and the dropped rules last."""
    proposed, right = Counter[str](), Counter[str]()
    for phrase in phrases:
        proposed.update(phrase.picks.keys())
        right.update(phrase.picks)

    def confidence(name: str) -> float:
        smoothed = (right[name] + PRIOR_PRECISION * PRIOR_CASES) / (proposed[name] + PRIOR_CASES)
        return round(smoothed, 3)

    ordered = sorted(rules, key=lambda rule: (rule.is_dropped, -confidence(rule.name), rule.name))
    return {
        name: Measured(rank, confidence(name), proposed[name], round(right[name]))
        for rank, name in enumerate((rule.name for rule in ordered), 1)
    }


def figures(phrases: Sequence[Phrase], order: Sequence[str]) -> str:
    links = [
        next(phrase.picks[name] for name in order if name in phrase.picks)
        for phrase in phrases
        if phrase.picks.keys() & order
    ]
    right, anaphors = 100 * sum(links), sum(phrase.anaphoricity for phrase in phrases)
    scores = right / len(links), right / anaphors, 2 * right / (len(links) + anaphors)
    return "{:.0f} anaphors, P {:.1f}, R {:.1f}, F1 {:.1f}".format(anaphors, *scores)


def main(data: str, code: str, target: str = "") -> None:
    folder, recipe = Path(data), language(code).recipe
    assert recipe
    rules = [rule for rule in bundled_rules(code, "rules").values() if rule.kind == BRIDGING]
    names = [rule.name for rule in rules]
    corpora = {
        "model-labelled": model_labelled(read_passages(folder, code), names),
        "dev": annotated(read_gold([folder / name for name in recipe.dev], Reader()), names),
    }
    if recipe.labelled_prose:
        corpora["prose"] = annotated(labelled_prose(folder / TEXTS, code), names)
    ranked, *others = (measured(phrases, rules) for phrases in corpora.values())
    dropped = {rule.name for rule in rules if rule.is_dropped}
    for corpus, phrases in corpora.items():
        print(f"{corpus}: {figures(phrases, [name for name in ranked if name not in dropped])}")
    for name in ranked:
        counts = (each[name] for each in (ranked, *others))
        print(f"{name:<20}", *(f"{count.right:3} of {count.proposed:4}" for count in counts))
    if target:
        Path(target).write_text(json.dumps(as_json({code: ranked}, "rules"), indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
