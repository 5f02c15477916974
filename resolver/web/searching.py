"""Search the stored documents for words and quoted phrases."""

import re

from kg.store import Row, Store
from kg.store.documents import OURS
from resolver.formats.table import shortened
from resolver.review.progress import progress

MAX_TERMS = 20
AROUND = 50  # characters on either side of a match
_APOSTROPHES = "'’‘ʼ"
_TERM = re.compile(r'["“„”]([^"“„”]*)["“”]|([^\s"“„”]+)')


def _terms(search: str) -> list[str]:
    terms = (" ".join((phrase or word).split()) for phrase, word in _TERM.findall(search.lower()))
    return list(filter(None, terms))[:MAX_TERMS]


def _pattern(term: str) -> str:
    """It reads the same in Python and in both engines."""

    def one(character: str) -> str:
        if character in _APOSTROPHES:
            return f"[{_APOSTROPHES}]"
        if character == " ":
            return "[ \t\r\n\xa0]+"
        # One engine halves backslashes, so a backslash is matched as any character.
        return "." if character == "\\" else re.escape(character)

    return "".join(map(one, term))


def _match(text: str, terms: list[str]) -> Row | None:
    """The first place of the first term that the text has."""
    matches = (re.search(_pattern(term), text, re.IGNORECASE) for term in terms)
    if not (match := next(filter(None, matches), None)):
        return None
    start, end = match.span()
    before = ("…" if start > AROUND else "") + text[max(start - AROUND, 0) : start]
    after = text[end : end + AROUND] + ("…" if end + AROUND < len(text) else "")
    return {"start": start, "end": end, "before": before, "text": match[0], "after": after}


def documents(store: Store, search: str, offset: int, limit: int) -> Row:
    terms = _terms(search)
    patterns = {f"term{at}": f"(?s).*{_pattern(term)}.*" for at, term in enumerate(terms)}
    matching = f"MATCH {OURS}" + "".join(
        f" AND (toLower(d.text) =~ ${name} OR toLower(d.id) =~ ${name})" for name in patterns
    )
    rows = store.read(
        f"{matching} RETURN d.id AS id, d.language AS language, d.system AS system, "
        f"{'d.text' if terms else 'left(d.text, 200)'} AS text "
        f"ORDER BY id SKIP {offset:d} LIMIT {limit:d}",
        patterns,
    ).rows
    for row in rows:
        text = row.pop("text") or ""
        row |= {"opening": shortened(text[:200], 120), "match": _match(text, terms)}
        row |= progress(store, row["id"])
    total = store.read(f"{matching} RETURN count(*) AS total", patterns).rows[0]["total"]
    return {"total": total, "documents": rows}
