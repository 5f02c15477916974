"""Give a rule a form that has the same rows, and that Neo4j's planner cannot get wrong.

Its statistics know nothing of a batch that is not committed. It would join the stages in any
order, run subqueries before the cheap conditions, and search the whole batch for each anaphor
instead of the anaphor's document. It moves nothing across a `SKIP 0`.
"""

import re

from cypher.guard import objection
from cypher.tokens import Token, keywords, tokens

_WITHIN_DOCUMENT = re.compile(r"\b(\w+)\.batch\s*=\s*\$batch(?=\s+AND\s+\1\.doc\s*=)")
_CLAUSES = {"MATCH", "OPTIONAL", "WHERE", "WITH", "SKIP", "LIMIT", "UNWIND", "RETURN"}
Clause = list[tuple[str, str]]  # each token's text, and the keyword that it is


def steered(query: str) -> str:
    if objection(query):  # it may have clauses that are not known here
        return query
    clauses: list[Clause] = [[("", "")]]
    for _, text, word in keywords(query):
        if word in _CLAUSES and clauses[-1][0][1] + word != "OPTIONALMATCH":
            clauses.append([])
        clauses[-1].append((text, word))
    parts, before = [], ""
    for clause in clauses:
        word = clause[0][1]
        if before == "WITH" and word in ("MATCH", "OPTIONAL"):
            parts.append("SKIP 0 ")
        is_filter = (before, word) == ("MATCH", "WHERE")  # that of an OPTIONAL MATCH is not
        parts.append(_subqueries_last(clause) if is_filter else _text(clause))
        before = word
    return _WITHIN_DOCUMENT.sub(r"\1.batch + 0 = $batch", "".join(parts))


def _subqueries_last(where: Clause) -> str:
    if any(word in ("OR", "XOR") for _, word in where):
        return _text(where)
    conditions = [""]
    for text, word in where[1:]:
        if word == "AND":
            conditions.append("")
        else:
            conditions[-1] += text
    late = [c for c in conditions if Token("symbol", "{") in tokens(c)]
    early = [c for c in conditions if c not in late]
    if not (early and late):
        return _text(where)
    return f"WHERE {' AND '.join(early)} WITH * SKIP 0 WHERE {' AND '.join(late)} "


def _text(clause: Clause) -> str:
    return "".join(text for text, _ in clause)
