"""Vieira and Poesio's baseline for definite descriptions. Its logic is in cypher/baseline."""

from dataclasses import replace

from cypher.files import ROOT
from kg.rules.calibration import list_rules
from kg.rules.files import read_rule
from kg.store import Transaction
from resolver.analysis.batch import Batch
from resolver.results import Proposal
from resolver.systems.rules import RuleSystem

BRIDGING = {"meronymy": "part", "compound_noun": "associative"}  # its classes, and their relations


class Baseline(RuleSystem):
    def __init__(self, name: str, min_confidence: float | None) -> None:
        rule = read_rule(ROOT / "baseline" / "vieira_poesio.cypher", "en")
        super().__init__(
            name, {"en": [rule, *list_rules(language="en", coreference=True)]}, min_confidence
        )

    def propose(self, tx: Transaction, batch: Batch) -> list[list[Proposal]]:
        return [
            [
                replace(p, rule=p.evidence["class"], relation=BRIDGING[p.evidence["class"]])
                for p in proposals
                if p.evidence["class"] in BRIDGING
            ]
            for proposals in super().propose(tx, batch)
        ]
