"""The learning-based systems of Hou et al. (2014), section 4.3: a pairwise, linear SVM."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kg.rules.calibration import read_model
from kg.rules.files import Rule, default_preposition
from kg.store import Transaction
from kg.support.errors import ModelError
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis
from resolver.results import Outcome, Proposal
from resolver.systems.rules import LEARNED, RuleSystem, settle
from resolver.systems.svm_features import DocumentFeatures, Features
from resolver.systems.words import WordKnowledge, ask, read_word_knowledge

# Whether each system has the rules' features, and the atomic ones.
VARIANTS = {"svm-rules": (True, False), "svm-rules-atoms": (True, True), "svm-atoms": (False, True)}


class Instance(NamedTuple):
    anaphor: int
    antecedent: int
    features: Features
    proposal: Proposal | None  # of the first rule that picked this pair


@dataclass(frozen=True)
class Linear:
    weights: dict[str, float]
    bias: float
    sigmoid: tuple[float, float]  # slope and offset, from a margin to a probability

    def margin(self, features: Features) -> float:
        return self.bias + sum(self.weights.get(name, 0) * x for name, x in features.items())

    def confidence(self, margin: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.sigmoid[0] * margin + self.sigmoid[1]) / 2)


def read_linear(path: Path, system: str) -> dict[str, Linear]:
    try:
        return {code: Linear(**x) for code, x in read_model(path, system)["languages"].items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: not a file that `resolve train` wrote for {system}") from error


class Svm(RuleSystem):
    def __init__(
        self,
        name: str,
        rules: Mapping[str, Sequence[Rule]],
        weights: Path,
        min_confidence: float | None = None,
    ) -> None:
        super().__init__(name, {"en": rules["en"]}, min_confidence)
        self.weights = weights

    @cached_property
    def models(self) -> dict[str, Linear]:
        return read_linear(self.weights, self.name)

    def identity(self, language: str) -> str:
        return super().identity(language) + json.dumps(vars(self.models[language]))

    def instances(
        self, tx: Transaction, batch: Batch
    ) -> Iterator[tuple[list[Proposal], list[Instance]]]:
        """For each document, the rules' proposals and the pairs to classify."""
        known = read_word_knowledge(tx, batch)
        pairs: list[dict[int, set[int]]] = [defaultdict(set) for _ in batch.analyses]
        for row in ask(tx, batch, "pairs"):
            index, anaphor = batch.places[row["anaphor"]]
            pairs[index][anaphor].add(batch.places[row["antecedent"]][1])
        for analysis, own, proposals in zip(
            batch.analyses, pairs, self.propose(tx, batch), strict=True
        ):
            yield proposals, list(self._instances(analysis, known, own, proposals))

    def _instances(
        self,
        analysis: Analysis,
        known: WordKnowledge,
        pairs: dict[int, set[int]],
        proposals: list[Proposal],
    ) -> Iterator[Instance]:
        with_rules, with_atoms = VARIANTS[self.name]
        markables, atoms = analysis.markables, DocumentFeatures(analysis, known)
        by_anaphor = defaultdict(list)
        for proposal in proposals:
            by_anaphor[proposal.anaphor].append(proposal)
            pairs[proposal.anaphor].add(proposal.antecedent)
        for anaphor, candidates in sorted(pairs.items()):
            a = markables[anaphor]
            strongest = max(
                known.connected.get((a.lemma, markables[c].lemma), 0) for c in candidates
            )
            for c in sorted(candidates):
                own = [p for p in by_anaphor[anaphor] if p.antecedent == c]
                features: Features = {}
                if with_rules:
                    features |= {f"rule_anaphor={p.rule}": 1.0 for p in by_anaphor[anaphor]}
                    features |= {f"rule_pair={p.rule}": 1.0 for p in own}
                if with_atoms:
                    features |= atoms.anaphors[anaphor] | atoms.pair(a, markables[c], strongest)
                yield Instance(anaphor, c, features, own[0] if own else None)

    def link(self, tx: Transaction, batch: Batch) -> list[Outcome]:
        outcomes = []
        for analysis, (proposals, instances) in zip(
            batch.analyses, self.instances(tx, batch), strict=True
        ):
            picks = decode(self.models[batch.language], instances, analysis.given_anaphors())
            learned = [pick for pick in picks if pick.rule == LEARNED]
            outcomes.append(
                Outcome(analysis, proposals + learned, settle(picks, self.min_confidence))
            )
        return outcomes


def best_first(
    pairs: Sequence[tuple[int, int]], margins: Sequence[float], given: frozenset[int] | None
) -> list[int]:
    """The index of each anaphor's most confident positive pair. A given anaphor always has one."""
    best: dict[int, int] = {}
    for at, ((anaphor, _), margin) in enumerate(zip(pairs, margins, strict=True)):
        wanted = margin > 0 if given is None else anaphor in given
        if wanted and margin >= margins[best.get(anaphor, at)]:
            best[anaphor] = at
    return list(best.values())


def decode(
    model: Linear, instances: list[Instance], given: frozenset[int] | None
) -> list[Proposal]:
    def proposal(margin: float, instance: Instance) -> Proposal:
        rule = instance.proposal
        evidence: dict[str, Any] = {"margin": round(margin, 3), **(rule.evidence if rule else {})}
        name, relation = (rule.rule, rule.relation) if rule else (LEARNED, "associative")
        preposition = rule.preposition if rule else default_preposition(relation)
        confidence = round(model.confidence(margin), 3)
        return Proposal(
            *instance[:2], name, round(margin, 3), relation, confidence, evidence, preposition
        )

    margins = [model.margin(instance.features) for instance in instances]
    pairs = [(instance.anaphor, instance.antecedent) for instance in instances]
    return [proposal(margins[at], instances[at]) for at in best_first(pairs, margins, given)]
