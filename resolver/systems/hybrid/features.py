"""What the judge knows besides the encoder: syntax, the graph's knowledge, the rules' picks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kg.store import Transaction
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis, Markable
from resolver.results import Proposal
from resolver.systems.words import WordKnowledge, ask

_FLAGS = (
    "repeated embeds coordinated comparative superlative ordinal has_adjective has_noun has_name "
    "has_number has_possessor has_pp has_clause has_apposition"
).split()
_NUMBERS = "position sentence first_word last_word clause parent next_mention person".split()
_WORDS = "lemma term number entity role verb governor preposition".split()
_RELATED = ("synonym", "hypernym", "part", "member", "substance")
# A feature's name starts with its group, which is what an ablation leaves out.
Named = dict[str, float]


def candidate_matrices(tx: Transaction, batch: Batch) -> list[np.ndarray]:
    """For each document, a row of candidates for each markable, nearest first, padded with -1."""
    rows: list[list[list[int]]] = [[[] for _ in a.markables] for a in batch.analyses]
    found = [(*batch.places[r["candidate"]], r["until"]) for r in ask(tx, batch, "antecedents")]
    for index, position, until in sorted(found, reverse=True):
        for row in rows[index][position + 1 : until + 1]:
            row.append(position)
    matrices = []
    for own in rows:
        width = max([1, *map(len, own)])
        matrices.append(np.array([row + [-1] * (width - len(row)) for row in own], np.int64))
    return matrices


def describe(m: Markable, known: WordKnowledge, rules: Sequence[str]) -> Named:
    """A markable's own features. `rules` are those that propose it as an anaphor."""
    # Corpora also give types to common nouns and pronouns, which the judge has not seen.
    entity = m.entity if m.form == "name" or m.entity in ("DATE", "MONEY", "QUANTITY") else ""
    ratio = known.ratios.get(m.term, known.ratios.get(m.lemma))
    return {
        **{f"syntax.{name}": 1.0 for name in _FLAGS if getattr(m, name)},
        **{f"syntax.{k}={getattr(m, k)}": 1.0 for k in ("form", "determiner", "number", "role")},
        f"syntax.entity={entity}": 1.0,
        f"syntax.person={m.person}": 1.0,
        "syntax.length": math.log1p(m.last_word - m.first_word) / 2,
        "syntax.mentions": math.log(m.mentions) / 2,
        "syntax.salience": 1 / m.salience_rank,
        "syntax.opening": 1 / (1 + m.sentence),
        "syntax.nested": m.parent >= 0,
        "syntax.modifies_noun": bool(m.governor),
        "ratios.known": ratio is not None,
        "ratios.value": ratio or 0,
        f"lexicons.category={known.categories.get(m.lemma) if m.form == 'common' else None}": 1.0,
        **{f"lexicons.head={name}": 1.0 for name in known.lists(m.lemma, m.term)},
        **{f"lexicons.modifier={name}": 1.0 for name in known.lists(*m.modifiers)},
        **{f"rules.anaphor={rule}": 1.0 for rule in rules},
    }


@dataclass
class Features:
    """Of one document. Pair features are made for a range of anaphors at a time."""

    analysis: Analysis
    known: WordKnowledge
    proposals: Sequence[Proposal]
    candidates: np.ndarray

    def __post_init__(self) -> None:
        markables = self.analysis.markables
        self.by_anaphor: dict[int, list[Proposal]] = defaultdict(list)
        for proposal in self.proposals:
            self.by_anaphor[proposal.anaphor].append(proposal)
        self.codes: dict[object, int] = {"": 0}
        self.columns = {name: np.array([getattr(m, name) for m in markables]) for name in _NUMBERS}
        for name in _WORDS:
            self.columns[name] = np.array([self._code(getattr(m, name)) for m in markables])
        self.columns["category"] = np.array(
            [self._code(self.known.categories.get(m.lemma, "")) for m in markables]
        )

    def _code(self, value: str) -> int:
        return self.codes.setdefault(value, len(self.codes))

    def unary(self) -> list[Named]:
        return [
            describe(m, self.known, [p.rule for p in self.by_anaphor.get(m.position, ())])
            for m in self.analysis.markables
        ]

    def pairs(self, first: int, stop: int, rules: Sequence[str]) -> dict[str, np.ndarray]:
        """Each feature as a matrix like `candidates[first:stop]`."""
        others = self.candidates[first:stop]
        a = {name: column[first:stop, None] for name, column in self.columns.items()}
        c = {name: column[others] for name, column in self.columns.items()}
        apart, sentences = a["position"] - others, a["sentence"] - c["sentence"]
        same = (*_WORDS, "person")
        found = {
            "syntax.distance": np.log(np.maximum(apart, 1)) / 3,
            "syntax.adjacent": 1 / np.maximum(apart, 1),
            **{f"syntax.sentences={n}": sentences == n for n in range(3)},
            "syntax.sentences": np.log1p(np.maximum(sentences, 0)) / 2,
            **{f"syntax.same_{name}": (a[name] == c[name]) & (a[name] != 0) for name in same},
            "syntax.contains": c["last_word"] >= a["last_word"],
            "syntax.same_clause": (a["clause"] == c["clause"]) & (a["clause"] >= 0),
            "syntax.siblings": (a["parent"] == c["parent"]) & (a["parent"] >= 0),
            "syntax.latest": (c["next_mention"] < 0) | (c["next_mention"] >= a["position"]),
            "lexicons.same_category": (a["category"] == c["category"]) & (a["category"] != 0),
        }
        names = ["syntax.modifier", "syntax.modified", "syntax.shared_modifier"]
        names += [f"connectivity.{k}{d}" for k in ("connected", "genitive") for d in ("", "_back")]
        names += [f"wordnet.{kind}{direction}" for kind in _RELATED for direction in ("", "_back")]
        names += [f"rules.pair={rule}" for rule in rules]
        found |= {name: np.zeros(others.shape, np.float32) for name in names}
        self._look_up(first, others, found)
        best = found["connectivity.connected"].max(axis=1, keepdims=True)
        found["connectivity.relative"] = found["connectivity.connected"] / np.maximum(best, 0.1)
        return found

    def _look_up(self, first: int, others: np.ndarray, found: dict[str, np.ndarray]) -> None:
        markables, known = self.analysis.markables, self.known
        for row, positions in enumerate(others.tolist()):
            a = markables[first + row]
            if a.form == "pronoun":
                continue
            words = {*a.modifiers[a.determiner not in ("none", "possessive") :], *a.arguments}
            picks = self.by_anaphor.get(a.position, ())
            for column, position in enumerate(positions):
                if position < 0:
                    break
                c, at = markables[position], (row, column)
                if words:
                    found["syntax.modifier"][at] = c.lemma in words or c.term in words
                    found["syntax.shared_modifier"][at] = not words.isdisjoint(c.modifiers)
                if a.lemma in c.arguments:
                    found["syntax.modified"][at] = 1
                for direction, pair in (("", (a.lemma, c.lemma)), ("_back", (c.lemma, a.lemma))):
                    if pair in known.connected:
                        found[f"connectivity.connected{direction}"][at] = _squashed(
                            known.connected[pair]
                        )
                    if pair in known.genitive:
                        found[f"connectivity.genitive{direction}"][at] = _squashed(
                            known.genitive[pair]
                        )
                    for kind, distance in known.related.get(pair, {}).items():
                        if kind in _RELATED:
                            found[f"wordnet.{kind}{direction}"][at] = 2 / (2 + distance)
                for pick in picks:
                    name = f"rules.pair={pick.rule}"
                    if name in found and markables[pick.antecedent].term == c.term:
                        found[name][at] = 1 if pick.antecedent == position else 0.7


def _squashed(score: float) -> float:
    return math.log1p(score) / 2


def matrix(rows: Sequence[Named], names: Sequence[str]) -> np.ndarray:
    """The rows' values under the names that a judge was trained with."""
    columns = {name: at for at, name in enumerate(names)}
    values = np.zeros((len(rows), len(names)), np.float32)
    for at, row in enumerate(rows):
        for name, value in row.items():
            if name in columns:
                values[at, columns[name]] = value
    return values
