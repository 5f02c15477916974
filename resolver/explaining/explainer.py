"""Explain the markables of one document in the graph."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cypher.conditions import conditions, focused
from kg.query.tables import as_data
from kg.rules.files import Rule
from kg.store import Row, Run
from kg.store.reading import StoredDocument
from kg.support.errors import InputError
from resolver.systems.proposing import candidates, proposes_for

MOST_RIVALS = 5
_PROPERTIES = ("term", "form", "determiner", "number", "role", "entity")


def stopped_by(run: Run, rule: Rule, batch: int, anaphor: str) -> tuple[str, float]:
    """The first condition that the markable fails, and the share of conditions before it."""
    steps = conditions(focused(rule.text) or "")
    values = rule.parameters | {"batch": batch, "focus": anaphor}
    at = bisect_left(steps, True, key=lambda step: not run(step.query, values).rows)
    if at < len(steps):
        return steps[at].description, at / len(steps)
    # The rule or its parameters may have changed since the document was resolved.
    rows = run(focused(rule.text) or rule.text, values)
    if any(proposes_for(anaphor, row) for row in rows):
        return "None: it would now propose a link, so resolve the document again", 1.0
    return "The rule as a whole: it returns nothing for this phrase", 0.0


def _by_rule(edges: list[Row]) -> list[Row]:
    named = [e | {"from": e["anaphor"]["id"], "to": e["antecedent"]["id"]} for e in edges]
    return sorted(named, key=lambda edge: (edge["rule"], -edge["score"], edge["to"]))


@dataclass(frozen=True)
class Question:
    """A phrase by its text or its head, or by an offset. With neither, every anaphor."""

    phrase: str | None = None
    at: int | None = None

    @property
    def is_narrow(self) -> bool:
        return self.phrase is not None or self.at is not None


@dataclass(frozen=True)
class Unstored:
    """What the graph does not hold about a document's markables, by their positions."""

    verdicts: Mapping[int, Row] = field(default_factory=dict)  # a judge's
    dropped: Mapping[int, str] = field(default_factory=dict)  # why a link that was made is gone


@dataclass
class Explainer:
    """The document may be stored, or be in an open transaction."""

    run: Run
    stored: StoredDocument
    rules: Sequence[Rule]
    unstored: Unstored

    def __post_init__(self) -> None:
        node = self.stored.properties
        self.batch, self.document, self.text = node["batch"], node["id"], node["text"]
        # Without the user's concepts, a rule that needs them has nothing to explain.
        denoting = "MATCH (a:Markable)-[:DENOTES]->() WHERE a.batch = $batch RETURN a.id LIMIT 1"
        if not self.run(denoting, {"batch": self.batch}).rows:
            self.rules = [rule for rule in self.rules if not rule.uses_concepts]
        self.markables = list(self.stored.markables.values())
        self.places = {m["id"]: (0, at) for at, m in enumerate(self.markables)}
        self.links, self.proposals = _by_rule(self.stored.links), _by_rule(self.stored.proposals)

    def explain(self, question: Question) -> list[Row]:
        if question.is_narrow:
            return [self._diagnosed(m) for m in self._matching(question.phrase, question.at)]
        anaphors = {link["from"] for link in self.links}
        return [self._described(m) for m in self.markables if m["id"] in anaphors]

    def _matching(self, phrase: str | None, at: int | None) -> list[Row]:
        near = [m for m in self.markables if at is None or m["start_char"] <= at < m["end_char"]]
        if phrase is None:
            matching = near[-1:]  # the innermost
        else:
            wanted = " ".join(phrase.lower().split())
            whole = [m for m in near if " ".join(m["text"].lower().split()) == wanted]
            matching = whole or [m for m in near if m.get("head", "").lower() == wanted]
        if not matching:
            what = f"the text or the head {phrase!r}" if phrase else f"the offset {at}"
            is_in_text = phrase and phrase.lower() in self.text.lower()
            cause = "; the parser did not make these words a noun phrase" if is_in_text else ""
            raise InputError(f"{self.document}: no markable has {what}{cause}")
        return matching

    def _span(self, markable_id: str) -> Row:
        m = self.stored.markables[markable_id]
        return {"start": m["start_char"], "end": m["end_char"], "text": m["text"]}

    def _rule_of(self, link: Row) -> Rule | None:
        return next((rule for rule in self.rules if rule.name == link.get("rule")), None)

    def _described(self, m: Row) -> Row:
        link = next((link for link in self.links if link["from"] == m["id"]), None)
        rivals = self._rivals(m, link) if link else []
        return {
            "document": self.document,
            "phrase": self._span(m["id"]),
            "markable": {name: m.get(name) for name in _PROPERTIES} | self._knowledge(m),
            "link": link and self._link(link),
            "lost": rivals + self._other_proposals(m, link),
        }

    def _diagnosed(self, m: Row) -> Row:
        """For a markable without a link, also what stood in the way of one."""
        explanation = self._described(m)
        if explanation["link"]:
            return explanation
        if m.get("position") in self.unstored.dropped:
            explanation["dropped"] = self.unstored.dropped[m["position"]]
        if m.get("position") in self.unstored.verdicts:
            explanation["judge"] = self.unstored.verdicts[m["position"]]
        fired = {proposal["rule"] for proposal in self.proposals if proposal["from"] == m["id"]}
        stops = {
            rule.name: stopped_by(self.run, rule, self.batch, m["id"])
            for rule in self.rules
            if rule.name not in fired
        }
        nearest_first = sorted(stops, key=lambda name: -stops[name][1])
        explanation["stopped"] = [{"rule": name, "needs": stops[name][0]} for name in nearest_first]
        return explanation

    def _knowledge(self, m: Row) -> Row:
        ids = {"ids": list({m.get("lemma", ""), m.get("term", "")})}
        lemma = "UNWIND $ids AS wanted MATCH (w:Lemma {id: wanted})"
        lists = self.run(f"{lemma}-[:IN_LEXICON]->(l:Lexicon) RETURN DISTINCT l.name AS name", ids)
        rows = self.run(f"{lemma} RETURN w", {"ids": [m.get("lemma", "")]}).rows
        head = rows[0]["w"].properties if rows else {}
        known = {name: head.get(name) for name in ("ratio", "ratio_source", "category")}
        return known | {"lexicons": sorted(row["name"] for row in lists)}

    def _link(self, link: Row) -> Row:
        rule = self._rule_of(link)
        return {name: link.get(name) for name in ("rule", "relation", "confidence")} | {
            "antecedent": self._span(link["to"]),
            "captures": rule.captures if rule else "",
            "evidence": link["evidence"],
        }

    def _rivals(self, m: Row, link: Row) -> list[Row]:
        """The other candidates of the rule that won, the best first."""
        if not (rule := self._rule_of(link)):
            return []
        values = rule.parameters | {"batch": self.batch, "focus": m["id"]}
        rows = self.run(focused(rule.text) or rule.text, values)
        ascending = sorted(
            candidates(rule, rows, self.places), key=lambda c: (c.score, c.antecedent)
        )
        best_rows = {
            self.markables[c.antecedent]["id"]: c
            for c in ascending
            if self.markables[c.anaphor] is m
        }
        winner = best_rows.pop(link["to"], None)
        ranked = sorted(best_rows.values(), key=lambda c: (c.score, c.antecedent), reverse=True)
        return [
            {
                "antecedent": self._span(self.markables[rival.antecedent]["id"]),
                "rule": rule.name,
                "score": rival.score,
                "why": "further away" if winner and rival.score == winner.score else "lower score",
                "evidence": as_data(rival.evidence),
            }
            for rival in ranked[:MOST_RIVALS]
        ]

    def _other_proposals(self, m: Row, link: Row | None) -> list[Row]:
        without_link = self.unstored.dropped.get(m.get("position", -1))
        why = "overruled" if link else without_link or "below the confidence threshold"
        return [
            {
                "antecedent": self._span(proposal["to"]),
                "rule": proposal["rule"],
                "score": proposal["score"],
                "why": why,
                "evidence": proposal["evidence"],
            }
            for proposal in self.proposals
            if proposal["from"] == m["id"] and not (link and proposal["to"] == link["to"])
        ]
