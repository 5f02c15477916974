"""Run rules on a batch, check what they return, and keep each one's best pick."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from kg.rules.files import CONSTRAINT, Rule
from kg.store import Node, Row, Run, Table
from kg.support.errors import QueryError, RuleError
from resolver.analysis.batch import Batch
from resolver.results import Proposal
from resolver.systems.coreference import Coreferent

COLUMNS = ("anaphor", "antecedent", "score")
NO_BATCH = -1  # on which a rule is run only to see whether it is sound
# For each markable's id, the index of its document and its position there.
MarkablePlaces = Mapping[str, tuple[int, int]]


class Candidate(NamedTuple):
    """One row of a rule."""

    document: int
    anaphor: int
    antecedent: int
    score: float
    row: Row

    @property
    def rank(self) -> tuple[float, int, int]:
        """The lowest is best: the highest score, then the nearest, then the earliest."""
        return -self.score, abs(self.anaphor - self.antecedent), self.antecedent

    @property
    def evidence(self) -> Row:
        return {name: _labelled(value) for name, value in self.row.items() if name not in COLUMNS}


def propose(run: Run, rules: Sequence[Rule], batch: Batch) -> list[list[Proposal]]:
    """For each document, each rule's pick for each anaphor, in the order of the rules."""
    proposals: list[list[Proposal]] = [[] for _ in batch.analyses]
    given = [analysis.given_anaphors() for analysis in batch.analyses]
    for rule in rules:
        for document, proposal in picks(rule, run_rule(run, rule, batch.number), batch.places):
            if (anaphors := given[document]) is None or proposal.anaphor in anaphors:
                proposals[document].append(proposal)
    return proposals


def corefer(run: Run, rules: Sequence[Rule], batch: Batch) -> list[list[Coreferent]]:
    """For each document, what the coreference rules would join, in the order of the rules."""
    joins: list[list[Coreferent]] = [[] for _ in batch.analyses]
    for rule in rules:
        for ranked in _by_anaphor(rule, run_rule(run, rule, batch.number), batch.places):
            antecedents, scores = [c.antecedent for c in ranked], [c.score for c in ranked]
            join = Coreferent(ranked[0].anaphor, antecedents, rule.confidence, rule.name, scores)
            joins[ranked[0].document].append(join)
    return joins


def run_rule(run: Run, rule: Rule, batch: int) -> Table:
    try:
        table = run(rule.text, rule.parameters | {"batch": batch})
    except QueryError as error:
        raise RuleError(f"{rule.path}: {error}") from error
    if rule.kind == CONSTRAINT:
        if "mention" not in table.columns or not {"value", "other"} & set(table.columns):
            raise RuleError(f"{rule.path}: a constraint must return mention, and value or other")
    elif missing := [column for column in COLUMNS if column not in table.columns]:
        raise RuleError(f"{rule.path}: a rule must return a column named {missing[0]}")
    return table


def proposes_for(anaphor: str, row: Row) -> bool:
    """Whether a rule's row links the markable of this id to another."""
    has_antecedent = id_of(row["antecedent"]) not in (None, anaphor)
    return bool(id_of(row["anaphor"]) == anaphor and has_antecedent and row["score"] is not None)


def candidates(rule: Rule, rows: Iterable[Row], places: MarkablePlaces) -> Iterator[Candidate]:
    for row in rows:
        anaphor, antecedent, score = id_of(row["anaphor"]), id_of(row["antecedent"]), row["score"]
        if anaphor is None or not proposes_for(anaphor, row):
            continue
        if not all(isinstance(end, str) and "#m" in end for end in (anaphor, antecedent)):
            raise RuleError(f"{rule.path}: anaphor and antecedent must be markables or their ids")
        if not isinstance(score, int | float | Decimal) or not math.isfinite(score):
            raise RuleError(f"{rule.path}: score must be a number, not {score!r}")
        if anaphor not in places:
            continue  # a rule that does not filter on $batch also meets earlier documents
        document, position = places[anaphor]
        if antecedent not in places or places[antecedent][0] != document:
            raise RuleError(f"{rule.path}: it links two documents; add `c.doc = a.doc`")
        yield Candidate(document, position, places[antecedent][1], float(score), row)


def _by_anaphor(rule: Rule, rows: Iterable[Row], places: MarkablePlaces) -> list[list[Candidate]]:
    """For each anaphor in text order, its candidates with the best first."""
    groups = defaultdict(list)
    for candidate in candidates(rule, rows, places):
        groups[candidate.document, candidate.anaphor].append(candidate)
    return [sorted(groups[key], key=lambda candidate: candidate.rank) for key in sorted(groups)]


def picks(
    rule: Rule, rows: Iterable[Row], places: MarkablePlaces
) -> Iterator[tuple[int, Proposal]]:
    """For each anaphor its best candidate, with the index of its document."""
    for ranked in _by_anaphor(rule, rows, places):
        best = ranked[0]
        # The engines return rows in different orders, which must not choose the evidence.
        evidence = min(
            json.dumps(c.evidence, default=_plain) for c in ranked if c.rank == best.rank
        )
        proposal = Proposal(
            anaphor=best.anaphor,
            antecedent=best.antecedent,
            rule=rule.name,
            score=best.score,
            relation=rule.relation,
            confidence=rule.confidence,
            evidence=json.loads(evidence),
            preposition=rule.preposition,
        )
        yield best.document, proposal


def id_of(value: Any) -> Any:
    return value.properties.get("id") if isinstance(value, Node) else value


def _labelled(value: Any) -> Any:
    """A path of concepts becomes their labels. Ladybug repeats a node after a step of no length."""
    nodes = value if isinstance(value, list) else []
    if nodes and all(isinstance(node, Node) and node.label == "Concept" for node in nodes):
        return list({id_of(node): node.properties.get("label") for node in nodes}.values())
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Node):
        return id_of(value)
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)
