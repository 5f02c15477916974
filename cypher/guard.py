"""Recognise queries that do more than read the graph.

Both engines refuse writes in a read-only transaction, but still let a query read and write files,
fetch URLs and call procedures. This check runs first and closes those ways.
"""

from difflib import get_close_matches

from cypher.tokens import Token, code

_OPENINGS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN"}
_FORBIDDEN = {
    *("CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "INSERT", "FOREACH"),
    *("LOAD", "COPY", "CALL", "USE", "SHOW", "TERMINATE"),
}


def misspelt_opening(query: str) -> str | None:
    """What to say of a query that starts with a word such as MACH."""
    first = next((token.text for token in code(query)), "")
    is_keyword = first.upper() in _OPENINGS | _FORBIDDEN
    near = [] if is_keyword else get_close_matches(first.upper(), _OPENINGS, 1, 0.7)
    return f"A query cannot start with {first}. Did you mean {near[0]}?" if near else None


def why_not_read_only(query: str) -> str | None:
    """Why the query is not a plain read, or None if it is one."""
    statement = code(query)
    while statement and statement[-1].text == ";":
        statement.pop()
    if not statement:
        return "it is empty"
    # Neo4j expands these before it looks for strings and comments, so they could hide a clause.
    if "\\u" in query.lower():
        return r"it holds a \u escape; write the character itself"
    if statement[0].text.upper() in ("EXPLAIN", "PROFILE") and len(statement) > 1:
        statement = statement[1:]
    padded = [Token("symbol", " "), *statement, Token("symbol", " ")]
    for before, token, after in zip(padded, statement, padded[2:], strict=False):
        if token == Token("symbol", ";"):
            return "it holds more than one statement"
        is_name = before.text == "." or after.text == ":"
        if token.kind == "word" and token.text.upper() in _FORBIDDEN and not is_name:
            return f"it uses {token.text.upper()}"
        if before.text == "." and after.text == "(" and token.kind != "symbol":
            return f"it calls the plug-in function {token.text}"
    # "1." is a number to some parsers, which would make the next word a clause again.
    for number, dot, word in zip(statement, statement[1:], statement[2:], strict=False):
        if number.kind == "number" and dot.text == "." and word.text.upper() in _FORBIDDEN:
            return f"it uses {word.text.upper()}"
    if statement[0].text.upper() not in _OPENINGS:
        return f"it starts with {statement[0].text}"
    return None
