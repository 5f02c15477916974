"""Run rules, keep each one's best pick, and settle conflicts by priority."""

import json
import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from decimal import Decimal
from typing import Any

from kg.rules.checking import misspellings
from kg.rules.files import COREFERENCE, Rule
from kg.rules.lexicons import Lexicons, add_lexicons
from kg.store import Node, Row, Run, Store, Table, Transaction
from kg.support.errors import QueryError, RuleError
from resolver.analysis.batch import Batch
from resolver.analysis.entities import entity_rows
from resolver.results import Outcome, Proposal
from resolver.systems.coreference import Chains, Coreferent
from resolver.systems.gates import cannot_fire
from resolver.systems.kinds import Kinds
from resolver.systems.words import read_categories

log = logging.getLogger("bridgegraph")
COLUMNS = ("anaphor", "antecedent", "score")
NO_BATCH = -1
LEARNED = "learned"  # in place of a rule's name, for a link that no rule proposed


class RuleSystem:
    """The systems that are rules alone; the learned ones build on it."""

    def __init__(
        self, name: str, rules: Mapping[str, Sequence[Rule]], min_confidence: float | None = None
    ) -> None:
        self.name = name
        self.min_confidence = min_confidence
        self.kinds = Kinds()
        self.lexicons: Lexicons = {}
        # Each by language, in order of priority.
        self.rules = {code: [r for r in own if not r.is_coreference] for code, own in rules.items()}
        self.passes = {code: [r for r in own if r.is_coreference] for code, own in rules.items()}

    def uses_entities(self, language: str) -> bool:
        return any(rule.uses_entities for rule in self.rules[language])

    def needs_scratch(self, language: str) -> bool:
        """Whether it writes what only its rules need, so that its transaction must be undone."""
        return bool(self.lexicons) or self.uses_entities(language)

    def identity(self, language: str) -> str:
        """Changes whenever the links might."""
        settings = [
            (r.name, r.text, r.parameters, r.priority, r.confidence)
            for r in (*self.rules[language], *self.passes[language])
        ]
        words = {id_: sorted(own) for id_, own in self.lexicons.items()}
        return json.dumps([self.name, self.min_confidence, repr(self.kinds), settings, words])

    def check(self, store: Store) -> None:
        """Find a user's faulty rule before any time goes into parsing."""
        every = (rule for rules in (*self.rules.values(), *self.passes.values()) for rule in rules)
        own = [rule for rule in every if not rule.is_bundled]
        # First, as the engine's own message for a wrong name suggests none.
        for warning in misspellings(store, own, self.lexicons):
            log.warning("%s", warning)
        for rule in own:
            run_rule(store.read, rule, NO_BATCH)

    def fetch(self, language: str) -> None:
        """Get the models that it needs."""

    def prepare(self, tx: Transaction, batch: Batch) -> None:
        """Put into the graph, once, what the rules may ask about besides the markables."""
        if COREFERENCE in batch.found:
            return
        add_lexicons(tx, self.lexicons, [batch.number])
        rules = *self.rules[batch.language], *self.passes[batch.language]
        batch.found["idle"] = cannot_fire(tx, batch, rules)
        coreferent = batch.found[COREFERENCE] = self._corefer(tx, batch)
        if self.uses_entities(batch.language):
            categories = read_categories(tx, batch)
            unlinked = (
                with_entities(Outcome(analysis, [], []), own, categories)
                for analysis, own in zip(batch.analyses, coreferent, strict=True)
            )
            write_entities(tx, batch, unlinked)

    def propose(self, tx: Transaction, batch: Batch) -> list[list[Proposal]]:
        """For each document, each rule's pick for each anaphor, in order of priority."""
        self.prepare(tx, batch)
        proposals: list[list[Proposal]] = [[] for _ in batch.analyses]
        given = [analysis.given_anaphors() for analysis in batch.analyses]
        for rule in _possible(self.rules, batch):
            rows = run_rule(tx.run, rule, batch.number)
            for index, proposal in picks(rule, rows, batch.places):
                if (anaphors := given[index]) is None or proposal.anaphor in anaphors:
                    proposals[index].append(proposal)
        return proposals

    def resolve(self, tx: Transaction, batch: Batch) -> list[Outcome]:
        categories = read_categories(tx, batch)
        return [
            with_entities(self.kinds.filtered(outcome, categories), coreferent, categories)
            for outcome, coreferent in zip(
                self.link(tx, batch), self.corefer(tx, batch), strict=True
            )
        ]

    def verdicts(self, tx: Transaction, batch: Batch) -> list[dict[int, Row]]:
        """For `explain`: what a judge, if the system has one, makes of each markable."""
        return [{} for _ in batch.analyses]

    def corefer(self, tx: Transaction, batch: Batch) -> list[list[Coreferent]]:
        """For each document, what the coreference rules find, in order of priority."""
        self.prepare(tx, batch)
        return list(batch.found[COREFERENCE])

    def _corefer(self, tx: Transaction, batch: Batch) -> list[list[Coreferent]]:
        found: list[list[Coreferent]] = [[] for _ in batch.analyses]
        for rule in _possible(self.passes, batch):
            ranked = defaultdict(list)
            rows = run_rule(tx.run, rule, batch.number)
            for index, anaphor, antecedent, score, _ in candidates(rule, rows, batch.places):
                ranked[index, anaphor].append((-score, abs(anaphor - antecedent), antecedent))
            for (index, anaphor), own in sorted(ranked.items()):
                own.sort()
                antecedents, scores = [c for _, _, c in own], [-negated for negated, _, _ in own]
                found[index].append(
                    Coreferent(anaphor, antecedents, rule.confidence, rule.name, scores)
                )
        return found

    def link(self, tx: Transaction, batch: Batch) -> list[Outcome]:
        """The bridging links, without entities yet."""
        return [
            Outcome(analysis, proposals, settle(proposals, self.min_confidence))
            for analysis, proposals in zip(batch.analyses, self.propose(tx, batch), strict=True)
        ]


def _possible(rules: Mapping[str, Sequence[Rule]], batch: Batch) -> list[Rule]:
    return [rule for rule in rules[batch.language] if rule.name not in batch.found["idle"]]


def with_entities(
    outcome: Outcome, coreferent: Iterable[Coreferent], categories: Mapping[str, str]
) -> Outcome:
    chains = joined(outcome, coreferent)
    return replace(outcome, entities=chains.entities(outcome.linked(), categories))


def write_entities(tx: Transaction, batch: Batch, outcomes: Iterable[Outcome]) -> None:
    nodes, edges = list[Row](), list[Row]()
    for outcome in outcomes:
        own = entity_rows(outcome.analysis, outcome.entities, batch.number)
        nodes += own[0]
        edges += own[1]
    tx.add_nodes("Entity", nodes)
    tx.add_edges("MENTIONS", edges)


def joined(outcome: Outcome, coreferent: Iterable[Coreferent]) -> Chains:
    chains = Chains(outcome.analysis, [(link.anaphor, link.antecedent) for link in outcome.chosen])
    for found in coreferent:
        chains.add(found)
    return chains


def settle(proposals: Sequence[Proposal], min_confidence: float | None) -> list[Proposal]:
    """For each anaphor, in text order, the first proposal that is confident enough."""
    first = {p.anaphor: p for p in reversed(proposals) if p.confidence >= (min_confidence or 0)}
    return [first[anaphor] for anaphor in sorted(first)]


def run_rule(run: Run, rule: Rule, batch: int) -> Table:
    try:
        table = run(rule.text, rule.parameters | {"batch": batch})
    except QueryError as error:
        raise RuleError(f"{rule.path}: {error}") from error
    if missing := [column for column in COLUMNS if column not in table.columns]:
        raise RuleError(f"{rule.path}: a rule must return a column named {missing[0]}")
    return table


def candidates(
    rule: Rule, rows: Iterable[Row], places: Mapping[str, tuple[int, int]]
) -> Iterator[tuple[int, int, int, float, Row]]:
    """The checked rows of a rule: document, anaphor, antecedent, score, and the row itself."""
    for row in rows:
        anaphor, antecedent, score = _id(row["anaphor"]), _id(row["antecedent"]), row["score"]
        if anaphor is None or antecedent is None or score is None or anaphor == antecedent:
            continue
        if not all(isinstance(end, str) and "#m" in end for end in (anaphor, antecedent)):
            raise RuleError(f"{rule.path}: anaphor and antecedent must be markables or their ids")
        if not isinstance(score, int | float | Decimal) or not math.isfinite(score):
            raise RuleError(f"{rule.path}: score must be a number, not {score!r}")
        if anaphor not in places:
            continue  # a rule that does not filter on $batch also meets earlier documents
        index, position = places[anaphor]
        if places.get(antecedent, (None,))[0] != index:
            raise RuleError(f"{rule.path}: it links two documents; add `c.doc = a.doc`")
        yield index, position, places[antecedent][1], float(score), row


def picks(
    rule: Rule, rows: Iterable[Row], places: Mapping[str, tuple[int, int]]
) -> Iterator[tuple[int, Proposal]]:
    """For each anaphor the best score, and the nearest on a tie."""
    best: dict[tuple[int, int], tuple[tuple[float, int, int], list[Row]]] = {}
    for index, anaphor, antecedent, score, row in candidates(rule, rows, places):
        rank = (score, -abs(anaphor - antecedent), -antecedent)
        known = best.get((index, anaphor))
        if known is None or rank > known[0]:
            best[index, anaphor] = rank, [row]
        elif rank == known[0]:
            known[1].append(row)
    for (index, anaphor), ((score, _, negated), tied) in sorted(best.items()):
        # The engines return rows in different orders, which must not choose the evidence.
        evidence = json.loads(min(map(_evidence, tied)))
        yield (
            index,
            Proposal(
                anaphor,
                -negated,
                rule.name,
                score,
                rule.relation,
                rule.confidence,
                evidence,
                rule.preposition,
            ),
        )


def _id(value: Any) -> Any:
    return value.properties.get("id") if isinstance(value, Node) else value


def _evidence(row: Row) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return float(value)
        if isinstance(value, Node):
            return _id(value)
        return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)

    return json.dumps({k: v for k, v in row.items() if k not in COLUMNS}, default=plain)
