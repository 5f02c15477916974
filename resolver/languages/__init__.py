"""What differs by language, and nothing else."""

from kg.errors import InputError
from resolver.languages.base import Language
from resolver.languages.de import GERMAN
from resolver.languages.en import ENGLISH

LANGUAGES = {"en": ENGLISH, "de": GERMAN}


def language(code: str | None) -> Language:
    if code not in LANGUAGES:
        raise InputError(f"bridgegraph resolves English (en) and German (de), not {code!r}")
    return LANGUAGES[code]
