"""`--system hybrid`."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kg.store import Row, Store, Transaction
from kg.support.errors import ModelError
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis
from resolver.results import Proposal
from resolver.results.layers.facts import FACTS
from resolver.settings import Settings
from resolver.systems.hybrid.decoding import Decoder
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.entities import combined
from resolver.systems.hybrid.facts import Collector
from resolver.systems.hybrid.features import Features, candidate_matrices
from resolver.systems.hybrid.judge import choices, decide, read_judge
from resolver.systems.hybrid.links import linked
from resolver.systems.hybrid.mention_types import learned_type
from resolver.systems.hybrid.panel import Models, Panel
from resolver.systems.hybrid.verdicts import verdicts
from resolver.systems.hybrid.windows import Window
from resolver.systems.knowledge import follow_knowledge, list_concepts
from resolver.systems.rules import RuleSystem
from resolver.systems.steps import Draft, Step, join_mentions, keep_kinds, list_entities
from resolver.systems.words import read_word_knowledge

log = logging.getLogger("bridgegraph")


@dataclass(frozen=True, kw_only=True)
class JudgeDraft(Draft):
    features: Features
    # These are what the encoder's one pass over the text leaves for the later steps.
    decoder: Decoder | None = None
    collector: Collector | None = None


class Hybrid(RuleSystem):
    has_instant_steps = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.models = Models(settings)
        # Training puts a function here that keeps the encoder's output on disk.
        self.encode: Callable[[Encoder, Analysis], Iterable[Window]] = Encoder.windows

    def identity(self, language: str) -> str:
        models = self.models.identity(language)
        return repr((super().identity(language), models, self.settings.facts))

    def check(self, store: Store) -> None:
        super().check(store)
        if self.settings.weights:
            read_judge(self.settings.weights)

    def fetch(self, language: str) -> None:
        try:
            self.models.judge_file(language)
        except ModelError as error:  # the other languages are still fetched
            log.warning("%s", error)
            return
        for member in self.models.panel(language).members:
            _ = member.encoder.session

    def gather(self, tx: Transaction, batch: Batch) -> list[JudgeDraft]:
        drafts, known = super().gather(tx, batch), read_word_knowledge(tx, batch)
        return [
            JudgeDraft(
                **vars(draft), features=Features(draft.analysis, known, draft.proposals, candidates)
            )
            for draft, candidates in zip(drafts, candidate_matrices(tx, batch), strict=True)
        ]

    def steps(self) -> Sequence[Step]:
        return [
            *self.linking_steps(),
            partial(follow_knowledge, self.settings.min_confidence),
            join_mentions,
            partial(keep_kinds, self.kinds),
            self.choose_prepositions,
            self.find_facts,
            self.read_statements,
            list_concepts,
            list_entities,
            type_entities,
        ]

    def linking_steps(self) -> Sequence[Step]:
        return [self.judge]

    def choose_prepositions(self, draft: JudgeDraft) -> JudgeDraft:
        """A comparison has none. Without a model for them, each link keeps the one that it has."""
        collector = draft.collector

        def with_preposition(link: Proposal) -> Proposal:
            if not (collector and link.preposition) or link in draft.known_links:
                return link
            chosen = collector.preposition(link.anaphor, link.antecedent, draft.joined.roots)
            return replace(link, preposition=chosen or link.preposition)

        return replace(draft, chosen=list(map(with_preposition, draft.chosen)))

    def judge(self, draft: JudgeDraft) -> JudgeDraft:
        """Choose the links, and put the judge's coreference among the rules'."""
        analysis, features = draft.analysis, draft.features
        panel = self.models.panel(draft.language)
        decoder, collector = self._read(panel, features)
        threshold = self._threshold(panel.judge.card.threshold)
        outcome = linked(panel.judge, features, choices(decoder, features), threshold)
        first_rules = {
            rule.name
            for rule in self.coreference_rules[draft.language]
            if rule.precedes_judge or not rule.is_bundled
        }
        coreferent = combined(
            analysis, features.candidates, decoder.coreferent, draft.coreferent, first_rules
        )
        return replace(
            draft,
            proposals=outcome.proposals,
            chosen=outcome.chosen,
            coreferent=coreferent,
            decoder=decoder,
            collector=collector,
        )

    def _read(self, panel: Panel, features: Features) -> tuple[Decoder, Collector | None]:
        """Each encoder passes over the text once, for its judge and for the prepositions."""
        analysis, collector = features.analysis, None
        decoder = Decoder(analysis.given_anaphors(), set(features.by_anaphor))
        windows = [self.encode(member.encoder, analysis) for member in panel.members]
        if panel.prepositions:
            collector = Collector(
                panel.prepositions, analysis, features.candidates, self.settings.facts
            )
            windows[-1] = collector.following(windows[-1], decoder)
        opinions = [
            member.judge.probabilities(features, its_windows)
            for member, its_windows in zip(panel.members, windows, strict=True)
        ]
        decide(decoder, features, *opinions)
        return decoder, collector

    def find_facts(self, draft: JudgeDraft) -> JudgeDraft:
        if not (draft.collector and self.settings.facts):
            return draft
        threshold = self._threshold(draft.collector.model.card.threshold)
        return draft.with_items(FACTS, draft.collector.facts(draft.joined.roots, threshold))

    def verdicts(self, decided: Draft) -> dict[int, Row]:
        assert isinstance(decided, JudgeDraft) and decided.decoder
        judge = self.models.panel(decided.language).judge
        threshold = self._threshold(judge.card.threshold)
        return verdicts(judge, decided.features, decided.decoder, threshold)

    def _threshold(self, trained: float) -> float:
        given = self.settings.min_confidence
        return trained if given is None else given


def type_entities(draft: JudgeDraft) -> JudgeDraft:
    """Under a judge that has learned no types, each entity keeps that of the word lists."""
    if not (draft.decoder and draft.decoder.types):
        return draft
    entities = [
        replace(entity, type=learned_type(draft.analysis, entity, draft.decoder.types))
        for entity in draft.entities
    ]
    return replace(draft, entities=entities)
