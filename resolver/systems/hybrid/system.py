"""`--system hybrid`."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from kg.rules.files import RELATIONS, Rule
from kg.store import Store, Transaction
from kg.support.errors import ModelError
from resolver.analysis.batch import Batch
from resolver.results import Outcome, Proposal
from resolver.systems import WEIGHTS
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.features import Features, candidate_matrices
from resolver.systems.hybrid.judge import Choice, Judge, read_judge
from resolver.systems.rules import LEARNED, RuleSystem
from resolver.systems.words import read_word_knowledge

RUNNERS_UP = 2
MIN_RUNNER_UP = 0.01


class Hybrid(RuleSystem):
    def __init__(
        self,
        rules: Mapping[str, Sequence[Rule]],
        weights: Path | None,
        encoder: str | None,
        min_confidence: float | None,
    ) -> None:
        super().__init__("hybrid", rules, min_confidence)
        self.weights, self.encoder = weights, encoder
        self._loaded: dict[Path, tuple[Judge, Encoder]] = {}

    def _path(self, language: str) -> Path:
        return self.weights or WEIGHTS / f"hybrid-{language}.safetensors"

    def identity(self, language: str) -> str:
        return f"{super().identity(language)} {_digest(self._path(language))} {self.encoder}"

    def check(self, store: Store) -> None:
        super().check(store)
        if self.weights:
            read_judge(self.weights)

    def load(self, language: str) -> tuple[Judge, Encoder]:
        path = self._path(language)
        if path not in self._loaded:
            judge = read_judge(path)
            card = judge.card
            name = self.encoder or card.encoder
            encoder = Encoder(name, card.state_layers, card.attention_layers, judge.input_scales)
            if encoder.signature != card.encoder_signature:
                raise ModelError(
                    f"{name}: these weights were trained on the encoder {card.encoder}"
                )
            self._loaded[path] = judge, encoder
        return self._loaded[path]

    def features(self, tx: Transaction, batch: Batch) -> list[Features]:
        known = read_word_knowledge(tx, batch)
        parts = zip(
            batch.analyses, self.propose(tx, batch), candidate_matrices(tx, batch), strict=True
        )
        return [Features(analysis, known, picks, others) for analysis, picks, others in parts]

    def resolve(self, tx: Transaction, batch: Batch) -> list[Outcome]:
        judge, encoder = self.load(batch.language)
        threshold = judge.card.threshold if self.min_confidence is None else self.min_confidence
        return [
            outcome(
                judge,
                features,
                judge.decide(features, encoder.windows(features.analysis)),
                threshold,
            )
            for features in self.features(tx, batch)
        ]


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def outcome(
    judge: Judge, features: Features, choices: list[list[Choice]], threshold: float
) -> Outcome:
    proposals, links = list(features.proposals), []
    for own in choices:
        best = max(own, key=judge.confidence)
        link = _proposal(judge, best)
        if link.confidence >= threshold or features.analysis.document.anaphors is not None:
            links.append(link)
            others = [o for o in best.judgement.options if o != best.option][:RUNNERS_UP]
            options = [best.option, *(o for o in others if o.probability >= MIN_RUNNER_UP)]
            proposals += [_proposal(judge, best._replace(option=o, proposal=None)) for o in options]
    return Outcome(features.analysis, proposals, links)


def _proposal(judge: Judge, choice: Choice) -> Proposal:
    judgement, option, rule, _ = choice
    evidence = {
        "anaphoricity": round(judgement.anaphoricity, 3),
        "probability": round(option.probability, 3),
    }
    return Proposal(
        judgement.anaphor,
        option.antecedent,
        rule.rule if rule else LEARNED,
        evidence["probability"],
        # The judge has no opinion of an antecedent that was not among its candidates.
        rule.relation if rule and option.relation < 0 else RELATIONS[option.relation],
        round(judge.confidence(choice), 3),
        evidence | (rule.evidence if rule else {}),
    )
