"""`--system hybrid`."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from kg.rules.files import RELATIONS, Rule, default_preposition
from kg.store import Row, Store, Transaction
from kg.support.errors import ModelError
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis
from resolver.results import Outcome, Proposal
from resolver.systems import SIZES, WEIGHTS, bundled_weights
from resolver.systems.coreference import Chains
from resolver.systems.hybrid.decoding import Decoder
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.entities import combined
from resolver.systems.hybrid.facts import Collector
from resolver.systems.hybrid.features import Features, candidate_matrices
from resolver.systems.hybrid.judge import Choice, Judge, choices, decide, read_judge
from resolver.systems.hybrid.relations import RelationModel, read_relations
from resolver.systems.hybrid.verdicts import verdicts
from resolver.systems.hybrid.windows import Window
from resolver.systems.rules import LEARNED, RuleSystem, joined
from resolver.systems.words import read_categories, read_word_knowledge

log = logging.getLogger("bridgegraph")
RUNNERS_UP = 2
MIN_RUNNER_UP = 0.01
MIN_MISS = 0.06  # from here, a link below the threshold is kept as a proposal for reviewers


class Hybrid(RuleSystem):
    def __init__(
        self,
        rules: Mapping[str, Sequence[Rule]],
        weights: Path | None,
        encoder: str | None,
        min_confidence: float | None,
        facts: bool = False,
        size: str = "base",
    ) -> None:
        super().__init__("hybrid", rules, min_confidence)
        self.weights, self.encoder, self.facts, self.size = weights, encoder, facts, size
        self.encode: Callable[[Encoder, Analysis], Iterable[Window]] = Encoder.windows
        self._said_no_facts: set[str] = set()
        self._loaded: dict[Path, tuple[Judge, Encoder]] = {}

    def __getstate__(self) -> dict[str, object]:
        """A worker loads the judge for itself."""
        return vars(self) | {"_loaded": {}}

    def _path(self, language: str) -> Path:
        own = bundled_weights("hybrid", language, self.size)
        # A language that has no judge of this size has the usual one.
        return self.weights or (own if own.exists() else bundled_weights("hybrid", language))

    def identity(self, language: str) -> str:
        files = [self._path(language), *sorted(WEIGHTS.glob(f"relations-{language}*"))]
        return repr(
            (super().identity(language), list(map(_digest, files)), self.encoder, self.facts)
        )

    def check(self, store: Store) -> None:
        super().check(store)
        if self.weights:
            read_judge(self.weights)

    def load(self, language: str) -> tuple[Judge, Encoder]:
        is_missing = not (self.weights or bundled_weights("hybrid", language, self.size).exists())
        if is_missing and self._path(language) not in self._loaded:
            log.warning("There is no %s judge for '%s'; using base.", self.size, language)
        return self._load(self._path(language), self.encoder)

    def fetch(self, language: str) -> None:
        for _, encoder in self.panel(language):
            _ = encoder.session

    def panel(self, language: str) -> list[tuple[Judge, Encoder]]:
        """The judge, and then its partner if it has one."""
        panel = [self.load(language)]
        if partner := panel[0][0].card.partner:
            panel.append(self._load(bundled_weights("hybrid", language, partner), None))
        return panel

    def _load(self, path: Path, folder: str | None) -> tuple[Judge, Encoder]:
        if path not in self._loaded:
            judge = read_judge(path)
            card = judge.card
            name = folder or card.encoder
            layers = card.state_layers, card.attention_layers
            encoder = Encoder(name, *layers, judge.input_scales, judge.tuned)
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
        model, categories = self._relation_model(batch.language), read_categories(tx, batch)
        outcomes = []
        for linked, chains, collector in self._judged(tx, batch, model):
            kept = self.kinds.filtered(linked, categories).chosen
            chosen = [_with_preposition(link, chains.roots, collector) for link in kept]
            found = replace(linked, chosen=chosen)
            if collector and self.facts:
                least = collector.model.card.threshold
                least = least if self.min_confidence is None else self.min_confidence
                found = replace(found, facts=collector.facts(chains.roots, least))
            outcomes.append(replace(found, entities=chains.entities(found.linked(), categories)))
        return outcomes

    def entity_roots(self, tx: Transaction, batch: Batch) -> list[list[int]]:
        """For each document, a number for each markable that its entity's mentions share."""
        return [chains.roots for _, chains, _ in self._judged(tx, batch, None)]

    def verdicts(self, tx: Transaction, batch: Batch) -> list[dict[int, Row]]:
        judge = self.load(batch.language)[0]
        threshold = judge.card.threshold if self.min_confidence is None else self.min_confidence
        return [
            verdicts(judge, own, self._decided(batch.language, own), threshold)
            for own in self.features(tx, batch)
        ]

    def _decided(
        self, language: str, features: Features, collector: Collector | None = None
    ) -> Decoder:
        judges, encoders = zip(*self.panel(language), strict=True)
        windows = [self.encode(encoder, features.analysis) for encoder in encoders]
        if collector:
            windows[-1] = collector.following(windows[-1])
        pairs = zip(judges, windows, strict=True)
        return decide(features, *(judge.probabilities(features, own) for judge, own in pairs))

    def _judged(
        self, tx: Transaction, batch: Batch, model: RelationModel | None
    ) -> Iterator[tuple[Outcome, Chains, Collector | None]]:
        judge = self.load(batch.language)[0]
        threshold = judge.card.threshold if self.min_confidence is None else self.min_confidence
        own = {rule.name for rule in self.passes[batch.language] if not rule.is_bundled}
        for features, by_rules in zip(
            self.features(tx, batch), self.corefer(tx, batch), strict=True
        ):
            analysis, candidates = features.analysis, features.candidates
            collector = Collector(model, analysis, candidates, self.facts) if model else None
            decoder = self._decided(batch.language, features, collector)
            linked = outcome(judge, features, choices(decoder, features), threshold)
            coreferent = combined(analysis, candidates, decoder.coreferent, by_rules, own)
            yield linked, joined(linked, coreferent), collector

    def _relation_model(self, language: str) -> RelationModel | None:
        """The bundled one, if the language has one and it fits the judge's encoder."""
        card, names = self.panel(language)[-1][0].card, ("encoder_signature", "state_layers")
        paths = [bundled_weights("relations", language, size) for size in (self.size, *SIZES)]
        for model in (_read_relations(path) for path in paths if path.exists()):
            if all(
                getattr(model.card, n) == getattr(card, n) for n in (*names, "attention_layers")
            ):
                return model
        if self.facts and language not in self._said_no_facts:
            self._said_no_facts.add(language)
            cause = "with this judge's encoder" if paths[0].exists() else f"for '{language}'"
            log.warning("--facts finds none %s; links and entities are still found.", cause)
        return None


_read_relations = cache(read_relations)


def _with_preposition(link: Proposal, roots: list[int], collector: Collector | None) -> Proposal:
    if not (collector and link.preposition):
        return link
    chosen = collector.preposition(link.anaphor, link.antecedent, roots)
    return replace(link, preposition=chosen or link.preposition)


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
        is_made = link.confidence >= threshold or features.analysis.document.anaphors is not None
        links += [link] * is_made
        if is_made or link.confidence >= MIN_MISS:
            others = [o for o in best.judgement.options if o != best.option][:RUNNERS_UP]
            options = [best.option, *(o for o in others if o.probability >= MIN_RUNNER_UP)]
            proposals += [_proposal(judge, best._replace(option=o, proposal=None)) for o in options]
    return Outcome(features.analysis, proposals, _one_for_each_phrase(links, features.analysis))


def _one_for_each_phrase(links: list[Proposal], analysis: Analysis) -> list[Proposal]:
    """A corpus may give a phrase twice, with and without its preposition: an Bord, Bord."""
    if analysis.document.anaphors is not None:
        return links
    best: dict[tuple[int, int], Proposal] = {}
    for link in sorted(links, key=lambda link: -link.confidence):
        m = analysis.markables[link.anaphor]
        best.setdefault((m.head_start, m.end_char), link)
    return sorted(best.values(), key=lambda link: link.anaphor)


def _proposal(judge: Judge, choice: Choice) -> Proposal:
    judgement, option, rule, _ = choice
    evidence = {
        "anaphoricity": round(judgement.anaphoricity, 3),
        "probability": round(option.probability, 3),
    }
    # The judge has no opinion of an antecedent beyond its candidates, nor of a user's relation.
    is_the_rules = rule and (option.relation < 0 or rule.relation not in RELATIONS)
    relation = rule.relation if rule and is_the_rules else RELATIONS[option.relation]
    usual = default_preposition(relation)
    return Proposal(
        judgement.anaphor,
        option.antecedent,
        rule.rule if rule else LEARNED,
        evidence["probability"],
        relation,
        round(judge.confidence(choice), 3),
        evidence | (rule.evidence if rule else {}),
        usual and ((rule and rule.preposition) or usual),
    )
