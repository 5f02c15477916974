"""Find with two queries the bundled rules that cannot fire, which in a short text are most."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cypher import files, tokens
from cypher.includes import split_conditions
from kg.rules.files import Rule
from kg.store import Transaction
from resolver.analysis.batch import Batch

MAX_MARKABLES = 100  # in a larger batch most rules fire
_FIRST_STAGE = re.compile(
    r"MATCH \(a:Markable\)(?:-\[:HEAD\]->\(h:Lemma\))?\nWHERE a.batch = \$batch\n((?: .*\n)+)"
)
_HEAD_IN = re.compile(
    r"AND EXISTS \{ MATCH \(w:Lemma\)-\[:IN_LEXICON\]->\(:Lexicon \{id: '([\w:]+)'\}\)\s+"
    r"WHERE w.id (?:= a.lemma|IN \[a.term, a.lemma\])[^}|]*\}"
)
_LEXICONS = (
    "MATCH (a:Markable) WHERE a.batch = $batch UNWIND [a.lemma, a.term] AS word "
    "MATCH (w:Lemma {id: word})-[:IN_LEXICON]->(l:Lexicon) RETURN DISTINCT l.id AS id"
)


class Gate(NamedTuple):
    """What a rule asks of an anaphor before all else, less what needs a subquery."""

    test: str
    lexicons: frozenset[str]  # in which some head must be


@lru_cache(maxsize=256)
def _gate(text: str, prefix: str) -> Gate:
    stage = _FIRST_STAGE.match(files.parse(text).query)
    tests, lexicons = ["true"], set[str]()
    for condition in split_conditions(stage[1]) if stage else ():
        words = [token for token in tokens.tokens(condition) if token.kind != "comment"]
        code = "".join(word.text for word in words).strip()
        if (found := _HEAD_IN.fullmatch(code)) and " OR " not in code:
            lexicons.add(found[1])
        elif "{" not in code:
            tests.append(code.replace("$", f"${prefix}"))
    return Gate(" ".join(tests), frozenset(lexicons))


def cannot_fire(tx: Transaction, batch: Batch, rules: Sequence[Rule]) -> set[str]:
    """Their names. A user's rule may have any shape, and is always run."""
    bundled = [rule for rule in rules if rule.is_bundled]
    if len(batch.places) > MAX_MARKABLES or len(bundled) < 5:
        return set()
    gates = {rule.name: _gate(rule.text, f"{rule.name}_") for rule in bundled}
    values = {f"{r.name}_{name}": value for r in bundled for name, value in r.parameters.items()}
    values["batch"] = batch.number
    columns = ", ".join(f"({gate.test}) AS may_{name}" for name, gate in gates.items())
    query = f"MATCH (a:Markable)-[:HEAD]->(h:Lemma) WHERE a.batch = $batch RETURN {columns}"
    rows, present = tx.run(query, values).rows, {row["id"] for row in tx.run(_LEXICONS, values)}
    return {
        name
        for name, gate in gates.items()
        if not (gate.lexicons <= present and any(row[f"may_{name}"] for row in rows))
    }
