"""The systems that are rules alone. The learned ones build on them."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from kg.rules.calibration import calibrated
from kg.rules.checking import misspellings
from kg.rules.files import BRIDGING, CONSTRAINT, COREFERENCE, Rule, choose
from kg.rules.lexicons import add_lexicons, own_lexicons
from kg.store import Row, Store, Transaction
from kg.store.changes import write_rows
from kg.support.errors import InputError, OnError
from resolver.analysis.batch import Batch
from resolver.analysis.cues import misnamed_lists
from resolver.analysis.document import Analysis
from resolver.analysis.entities import entity_rows
from resolver.analysis.statements.finding import find_statements
from resolver.formats.record import Record
from resolver.registry import LLM
from resolver.results import Outcome
from resolver.results.layers.statements import STATEMENTS
from resolver.settings import Settings
from resolver.systems.constraints import constrain
from resolver.systems.gates import cannot_fire
from resolver.systems.kinds import Kinds
from resolver.systems.knowledge import follow_knowledge, list_concepts, read_denotations
from resolver.systems.proposing import NO_BATCH, corefer, propose, run_rule
from resolver.systems.steps import (
    D,
    Draft,
    Step,
    join_mentions,
    keep_kinds,
    list_entities,
    settle,
)
from resolver.systems.words import read_categories

log = logging.getLogger("bridgegraph")
LEARNED = "learned"  # in place of a rule's name, for a link that no rule proposed
RulesByLanguage = Mapping[str, Sequence[Rule]]  # each in order of priority


def make_system(settings: Settings) -> "RuleSystem":
    system: RuleSystem = resolve_name(settings.entry.code)(settings)
    return system


def chosen_rules(settings: Settings, drafts: Sequence[Rule] = ()) -> dict[str, list[Rule]]:
    """Weights order the rules only in a system that has nothing else to learn."""
    rule_set = settings.entry.rule_set
    rules = choose(
        rule_set,
        settings.rules,
        settings.only,
        settings.skip,
        settings.parameters,
        drafts,
        # A judge learns how little to trust a weak rule, and released judges expect its picks.
        with_dropped=settings.entry.has_judge,
    )
    return calibrated(rules, rule_set, settings.weights if settings.system == rule_set else None)


class RuleSystem:
    """`gather` is all that touches the graph. `decide` works from what that found."""

    # Its steps take far less time than writing the documents does, and wait for nothing.
    has_instant_steps = True

    def __init__(self, settings: Settings, rules: RulesByLanguage | None = None) -> None:
        """`rules` stand in place of those that the settings choose."""
        rules = chosen_rules(settings) if rules is None else rules
        self.settings, self.name = settings, settings.system
        self.rules, self.coreference_rules, self.constraints = (
            {code: [rule for rule in rules[code] if rule.kind == kind] for code in rules}
            for kind in (BRIDGING, COREFERENCE, CONSTRAINT)
        )
        self.lexicons = own_lexicons(settings.rules)
        relations = {rule.relation for bridging in self.rules.values() for rule in bridging}
        self.kinds = Kinds.named(settings.relations, relations)

    def all_rules(self, language: str) -> list[Rule]:
        return [
            *self.rules[language],
            *self.coreference_rules[language],
            *self.constraints[language],
        ]

    def needs_scratch(self, language: str) -> bool:
        """Whether `gather` writes what only the rules need, so that it must be rolled back."""
        return bool(self.lexicons) or self._asks_about_entities(language)

    def _asks_about_entities(self, language: str) -> bool:
        return any(rule.uses_entities for rule in self.rules[language])

    def identity(self, language: str) -> str:
        """Changes whenever the links might."""
        rules = [
            (rule.name, rule.text, rule.parameters, rule.priority, rule.confidence)
            for rule in self.all_rules(language)
        ]
        lexicons = {id_: sorted(words) for id_, words in self.lexicons.items()}
        filters = [self.settings.min_confidence, repr(self.kinds), self.settings.statements]
        return json.dumps([self.name, filters, rules, lexicons], default=str)

    def check(self, store: Store) -> None:
        """Find a user's faulty rule before any time goes into parsing."""
        users_rules = [r for code in self.rules for r in self.all_rules(code) if not r.is_bundled]
        # This comes first, as the engine's own message for a wrong name suggests none.
        warnings = misspellings(store, users_rules, self.lexicons)
        for warning in (*warnings, *misnamed_lists(self.lexicons)):
            log.warning("%s", warning)
        for rule in users_rules:
            run_rule(store.read, rule, NO_BATCH)

    def fetch(self, language: str) -> None:
        """Get the models that it needs."""

    def prepared(
        self, analysed: Iterable[tuple[Record, Analysis]], on_error: OnError
    ) -> Iterable[tuple[Record, Analysis]]:
        """Get what the steps need from outside. A document for which that fails is left out."""
        return analysed

    def write_requests(self, analyses: Iterable[Analysis], path: Path) -> None:
        raise InputError(f"Only --system {LLM.name} takes --llm-requests.")

    def gather(self, tx: Transaction, batch: Batch) -> Sequence[Draft]:
        """Ask the graph all that the steps need to know about each document."""
        add_lexicons(tx, self.lexicons, [batch.number])
        denotations, all_rules = read_denotations(tx, batch), self.all_rules(batch.language)
        idle = cannot_fire(tx, batch, [rule for rule in all_rules if not rule.uses_concepts])
        if not any(denotations):
            idle |= {rule.name for rule in all_rules if rule.uses_concepts and rule.is_bundled}
        bridging, coreference, constraints = (
            [rule for rule in rules[batch.language] if rule.name not in idle]
            for rules in (self.rules, self.coreference_rules, self.constraints)
        )
        categories = read_categories(tx, batch)
        drafts = [
            Draft(analysis, [], [], categories=categories, coreferent=joins, limits=limits)
            for analysis, joins, limits in zip(
                batch.analyses,
                corefer(tx.run, coreference, batch),
                constrain(tx.run, constraints, batch),
                strict=True,
            )
        ]
        if self._asks_about_entities(batch.language):
            unlinked = (list_entities(join_mentions(draft)) for draft in drafts)
            write_rows(tx, (entity_rows(d.analysis, d.entities, batch.number) for d in unlinked))
        first = {rule.name for rule in bridging if rule.precedes_judge}
        return [
            replace(
                draft,
                proposals=[link for link in proposals if link.rule not in first],
                known_links=[link for link in proposals if link.rule in first],
                denotations=denoted,
            )
            for draft, proposals, denoted in zip(
                drafts, propose(tx.run, bridging, batch), denotations, strict=True
            )
        ]

    def steps(self) -> Sequence[Step]:
        return [
            self.choose_links,
            partial(follow_knowledge, self.settings.min_confidence),
            partial(keep_kinds, self.kinds),
            join_mentions,
            self.read_statements,
            list_concepts,
            list_entities,
        ]

    def choose_links(self, draft: Draft) -> Draft:
        return replace(draft, chosen=settle(draft.proposals, self.settings.min_confidence))

    def read_statements(self, draft: D) -> D:
        if not self.settings.statements:
            return draft
        return draft.with_items(STATEMENTS, find_statements(draft.analysis))

    def after_steps(self, draft: Draft) -> Draft:
        for step in self.steps():
            draft = step(draft)
        return draft

    def decide(self, draft: Draft) -> Outcome:
        return self.after_steps(draft).finished()

    def verdicts(self, decided: Draft) -> dict[int, Row]:
        """For `explain`: what a judge, if the system has one, made of each markable."""
        return {}
