"""Recognise queries that do more than read the graph.

Both engines refuse writes in a read-only transaction, but still let a query read and write files,
fetch URLs and call procedures. This check runs first and closes those ways.
"""

from cypher.tokens import Token, code

_OPENINGS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN"}
_FORBIDDEN = {
    *("CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "INSERT", "FOREACH"),
    *("LOAD", "COPY", "CALL", "USE", "SHOW", "TERMINATE"),
}


def why_not_read_only(query: str) -> str | None:
    """Why the query is not a plain read, or None if it is one."""
    found = code(query)
    while found and found[-1].text == ";":
        found.pop()
    if not found:
        return "it is empty"
    # Neo4j expands these before it looks for strings and comments, so they could hide a clause.
    if "\\u" in query.lower():
        return r"it holds a \u escape; write the character itself"
    if found[0].text.upper() in ("EXPLAIN", "PROFILE") and len(found) > 1:
        found = found[1:]
    padded = [Token("symbol", " "), *found, Token("symbol", " ")]
    for before, token, after in zip(padded, found, padded[2:], strict=False):
        if token == Token("symbol", ";"):
            return "it holds more than one statement"
        is_name = before.text == "." or after.text == ":"
        if token.kind == "word" and token.text.upper() in _FORBIDDEN and not is_name:
            return f"it uses {token.text.upper()}"
        if before.text == "." and after.text == "(" and token.kind != "symbol":
            return f"it calls the plug-in function {token.text}"
    # "1." is a number to some parsers, which would make the next word a clause again.
    for number, dot, word in zip(found, found[1:], found[2:], strict=False):
        if number.kind == "number" and dot.text == "." and word.text.upper() in _FORBIDDEN:
            return f"it uses {word.text.upper()}"
    if found[0].text.upper() not in _OPENINGS:
        return f"it starts with {found[0].text}"
    return None
