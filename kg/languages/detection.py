"""Tell which language a text is in."""

import re
from functools import cache
from typing import Any

from kg.languages import DEFAULT, LANGUAGES, language
from kg.support.errors import InputError

SAMPLE_CHARACTERS = 4_000
# How much likelier, in nats, a third language must be before a text is refused.
MARGIN = 15


def detect(text: str, name: str) -> str:
    sample = text[:SAMPLE_CHARACTERS]
    words = re.findall(r"[^\W\d]+", sample.lower())
    # Loading the full model takes longer than resolving a short text, so plain cases skip it.
    for code in LANGUAGES:
        hits = [word for word in words if word in language(code).common_words]
        if len(hits) >= len(words) // 6 and len(set(hits)) >= min(1 + len(words) // 8, 8):
            return code
    if not words:
        return DEFAULT
    scores = dict(_identifier().rank(sample))
    best, ours = max(scores, key=scores.__getitem__), max(LANGUAGES, key=scores.__getitem__)
    if scores[best] - scores[ours] > MARGIN:
        known = " and ".join(language(code).english_name for code in LANGUAGES)
        raise InputError(
            f"{name}: this looks like {_language_name(best)}, and bridgegraph resolves {known}. "
            "If it is one of these, say so with --lang."
        )
    return ours


@cache
def _identifier() -> Any:
    import py3langid

    return py3langid


def _language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
