"""Say why a link was made, or what kept each rule from making one."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cypher.conditions import conditions, focused
from kg.query.tables import as_data, as_text, visible
from kg.rules.files import Rule
from kg.store import Row, Run
from kg.store.reading import StoredDocument
from kg.support.errors import InputError
from resolver.formats.table import shortened
from resolver.systems.rules import COLUMNS, candidates

MOST_RIVALS = 5
_FACTS = ("term", "form", "determiner", "number", "role", "entity")


def stopped_by(run: Run, rule: Rule, batch: int, anaphor: str) -> tuple[str, float]:
    """The first condition that the markable fails, and the share of conditions before it."""
    steps = conditions(focused(rule.text) or "")
    values = rule.parameters | {"batch": batch, "focus": anaphor}
    at = bisect_left(steps, True, key=lambda step: not run(step.query, values).rows)
    if at == len(steps):
        return "The rule as a whole: it returns nothing for this phrase", 0.0
    return steps[at].description, at / len(steps)


def _by_rule(edges: list[Row]) -> list[Row]:
    named = [e | {"from": e["anaphor"]["id"], "to": e["antecedent"]["id"]} for e in edges]
    return sorted(named, key=lambda edge: (edge["rule"], -edge["score"], edge["to"]))


@dataclass
class Explainer:
    """Works on one document in the graph, whether it is stored or in an open transaction."""

    run: Run
    stored: StoredDocument
    rules: Sequence[Rule]
    verdicts: Mapping[int, Row]  # a judge's, by position

    def __post_init__(self) -> None:
        d = self.stored.properties
        self.batch, self.document, self.text = d["batch"], d["id"], d["text"]
        self.markables = list(self.stored.markables.values())
        self.places = {m["id"]: (0, at) for at, m in enumerate(self.markables)}
        self.links, self.proposals = _by_rule(self.stored.links), _by_rule(self.stored.proposals)

    def explain(self, phrase: str | None, at: int | None) -> list[Row]:
        """The markables that match, or else every anaphor."""
        if phrase is None and at is None:
            linked = {link["from"] for link in self.links}
            return [self._one(m, diagnose=False) for m in self.markables if m["id"] in linked]
        return [self._one(m, diagnose=True) for m in self._matching(phrase, at)]

    def _matching(self, phrase: str | None, at: int | None) -> list[Row]:
        found = [m for m in self.markables if at is None or m["start_char"] <= at < m["end_char"]]
        if phrase is None:
            found = found[-1:]  # the innermost
        else:
            wanted = " ".join(phrase.lower().split())
            whole = [m for m in found if " ".join(m["text"].lower().split()) == wanted]
            found = whole or [m for m in found if m.get("head", "").lower() == wanted]
        if not found:
            what = f"the text or the head {phrase!r}" if phrase else f"the offset {at}"
            seen = phrase and phrase.lower() in self.text.lower()
            cause = "; the parser did not make these words a noun phrase" if seen else ""
            raise InputError(f"{self.document}: no markable has {what}{cause}")
        return found

    def _span(self, markable_id: str) -> Row:
        m = self.markables[self.places[markable_id][1]]
        return {"start": m["start_char"], "end": m["end_char"], "text": m["text"]}

    def _one(self, m: Row, diagnose: bool) -> Row:
        link = next((link for link in self.links if link["from"] == m["id"]), None)
        proposals = [p for p in self.proposals if p["from"] == m["id"]]
        result = {
            "document": self.document,
            "phrase": self._span(m["id"]),
            "markable": {name: m.get(name) for name in _FACTS} | self._knowledge(m),
            "link": link and self._link(link),
            "lost": self._lost(m, link, proposals),
        }
        if diagnose and not link and m.get("position") in self.verdicts:
            result["judge"] = self.verdicts[m["position"]]
        if diagnose and not link:
            fired = {proposal["rule"] for proposal in proposals}
            stops = {
                r.name: stopped_by(self.run, r, self.batch, m["id"])
                for r in self.rules
                if r.name not in fired
            }
            nearest_first = sorted(stops, key=lambda name: -stops[name][1])
            result["stopped"] = [{"rule": name, "needs": stops[name][0]} for name in nearest_first]
        return result

    def _knowledge(self, m: Row) -> Row:
        ids = {"ids": list({m.get("lemma", ""), m.get("term", "")})}
        lemma = "UNWIND $ids AS wanted MATCH (w:Lemma {id: wanted})"
        lists = self.run(f"{lemma}-[:IN_LEXICON]->(l:Lexicon) RETURN DISTINCT l.name AS name", ids)
        found = self.run(f"{lemma} RETURN w", {"ids": [m.get("lemma", "")]}).rows
        head = found[0]["w"].properties if found else {}
        known = {name: head.get(name) for name in ("ratio", "ratio_source", "category")}
        return known | {"lexicons": sorted(row["name"] for row in lists)}

    def _link(self, link: Row) -> Row:
        rule = next((rule for rule in self.rules if rule.name == link.get("rule")), None)
        return {name: link.get(name) for name in ("rule", "relation", "confidence")} | {
            "antecedent": self._span(link["to"]),
            "captures": rule.captures if rule else "",
            "evidence": link["evidence"],
        }

    def _lost(self, m: Row, link: Row | None, proposals: list[Row]) -> list[Row]:
        """The other candidates of the rule that won, and the picks of those that did not."""
        lost = []
        rule = next((r for r in self.rules if link and r.name == link.get("rule")), None)
        if rule and link:
            values = rule.parameters | {"batch": self.batch, "focus": m["id"]}
            rows = self.run(focused(rule.text) or rule.text, values)
            rivals = {
                self.markables[c]["id"]: (
                    score,
                    c,
                    {k: v for k, v in row.items() if k not in COLUMNS},
                )
                for _, a, c, score, row in sorted(
                    candidates(rule, rows, self.places), key=lambda x: x[3]
                )
                if self.markables[a] is m
            }
            best = rivals.pop(link["to"], (None,))[0]
            for id_, (score, _, evidence) in sorted(
                rivals.items(), key=lambda x: x[1][:2], reverse=True
            )[:MOST_RIVALS]:
                why = "further away" if score == best else "lower score"
                lost.append(
                    {
                        "antecedent": self._span(id_),
                        "rule": rule.name,
                        "score": score,
                        "why": why,
                        "evidence": as_data(evidence),
                    }
                )
        for p in proposals:
            if not link or p["to"] != link["to"]:
                why = "overruled" if link else "below the confidence threshold"
                lost.append(
                    {
                        "antecedent": self._span(p["to"]),
                        "rule": p["rule"],
                        "score": p["score"],
                        "why": why,
                        "evidence": p["evidence"],
                    }
                )
        return lost


def as_lines(explanation: Row) -> list[str]:
    def quoted(span: Row) -> str:
        return f'"{shortened(span["text"])}" ({span["start"]}-{span["end"]})'

    def listed(values: Row) -> str:
        return ", ".join(f"{k} {as_text(v)}" for k, v in values.items() if v not in (None, "", []))

    link = explanation["link"]
    target = f"-> {quoted(link['antecedent'])}" if link else "has no link"
    lines = [f"{explanation['document']}: {quoted(explanation['phrase'])} {target}"]
    if link:
        lines.append(
            f"  rule: {link['rule']} ({link['relation']}, confidence {link['confidence']})"
        )
        lines += [f"    {link['captures']}"] * bool(link["captures"])
        lines += [f"  evidence: {listed(link['evidence'])}"] * bool(link["evidence"])
    lines.append(f"  markable: {listed(explanation['markable'])}")
    lines += [
        f"  lost: {quoted(x['antecedent'])}, {x['rule']}, score {x['score']:g}: {x['why']}"
        for x in explanation["lost"]
    ]
    if judge := explanation.get("judge"):
        numbers = {name: judge[name] for name in ("confidence", "threshold") if name in judge}
        lines.append(f"  the judge: {judge['verdict']}" + f" ({listed(numbers)})" * bool(numbers))
        lines += [
            f"    {quoted(x['antecedent'])}, probability {x['probability']:g}"
            for x in judge.get("candidates", ())
        ]
    if explanation.get("stopped"):
        lines.append("  the first condition that each rule found unmet, the nearest miss first:")
        lines += [f"    {x['rule']:<20} {x['needs']}" for x in explanation["stopped"]]
    return [visible(line) for line in lines]
