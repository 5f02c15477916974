"""A proper name in the form in which it is compared with those of other documents."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kg.languages import LANGUAGES, language
from kg.languages.lemmas import folded, language_folder
from resolver.analysis.identifiers import is_tag

_DOTTED = re.compile(r"\b(?:\w\.){2,}|\b\w\.\w$")
_WORD = re.compile(r"\w+(?:['-]\w+)*")


class Name(NamedTuple):
    written: str
    words: tuple[str, ...]  # without titles, an article, and endings such as Inc.
    key: str  # equal for two names that count as the same
    is_acronym: bool
    initials: frozenset[str]  # the acronyms that it might have

    @property
    def is_short(self) -> bool:
        return len(self.words) == 1


@lru_cache(maxsize=100_000)
def read_name(written: str, plain: str, code: str, is_person: bool) -> Name:
    """`plain` is the name in lower case and without inflection."""
    hints = language(code).name_hints
    if not is_person:
        plain = _DOTTED.sub(lambda letters: letters[0].replace(".", ""), plain)
    words = _WORD.findall(plain.removesuffix("'s")) or [plain]
    openers = hints.titles if is_person else hints.joining_words
    while words[1:] and words[0] in openers and words[1] not in hints.prepositions:
        words = words[1:]
    while words[1:] and hints.name_endings.get(words[-1]) == "organization" and not is_person:
        words = words[:-1]
    if words[1:] and re.fullmatch(r"\d{5}", words[-1]):  # a postcode
        words = words[:-1]
    letters = written.replace(".", "")
    is_acronym = len(words) == 1 and letters.isalpha() and letters.isupper()
    telling = [word for word in words if word not in hints.joining_words]
    initials = {"".join(word[0] for word in each) for each in (words, telling) if len(each) > 2}
    key = _key("".join(telling or words))
    if not is_person:
        listed = _other_names(code)
        key = listed.get(_key("".join(words))) or listed.get(_key(written), key)
    return Name(written, tuple(words), key, is_acronym, frozenset(() if is_person else initials))


def _key(text: str) -> str:
    """Accents, hyphens and spaces make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", folded(text)))) or text


def _lines(code: str, name: str) -> list[str]:
    """A language may lack the file."""
    path = language_folder(code) / name
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [line for line in lines if not line.startswith("#")]


@cache
def _other_names(code: str) -> dict[str, str]:
    """From the key of each listed name to that of the first on its line."""
    rows = (line.split("; ") for line in _lines(code, "other_names.txt"))
    return {_key(name): _key(row[0]) for row in rows for name in row}


def is_listed(key: str, code: str) -> bool:
    """Whether it is that of a country or a public body, of which there is only one."""
    return key in _other_names(code).values()


@cache
def _common_names() -> dict[str, str]:
    """Of all languages, as people travel. Each has the sex that it shows, or `either`."""
    rows = (line.split(": ") for code in LANGUAGES for line in _lines(code, "common_names.txt"))
    sexes: dict[str, str] = {}
    for sex, words in rows:
        for word in words.split():
            sexes[word] = sex if sexes.get(word, sex) == sex else "either"
    return sexes


def sex_by_given_name(name: Name) -> str:
    sex = "" if name.is_short else _common_names().get(name.words[0], "")
    return "" if sex == "either" else sex


def is_common(name: Name) -> bool:
    """Whether many people have it."""
    return all(word in _common_names() or len(word) == 1 for word in name.words)


def is_local(name: Name, code: str) -> bool:
    """Whether it means something else in each document: Figure 3, Appendix B."""
    first, *rest = name.words
    is_numbered = all(len(word) < 4 or word[0].isdigit() for word in rest)
    return (
        first in language(code).name_hints.local_nouns and is_numbered and not is_tag(name.written)
    )


def without_its_noun(name: Name, kind: str, code: str) -> str | None:
    """The key of what is left of "Stanford University" or "the City of Leeds".

    A place keeps a noun at its end, as Mexico City is not Mexico.
    """
    hints, words = language(code).name_hints, name.words
    if words[1:] and hints.dispensable_nouns.get(words[-1]) == kind == "organization":
        return _key("".join(words[:-1]))
    if words[1:] and hints.dispensable_nouns.get(words[0]) == kind == "place":
        return _key("".join(word for word in words[1:] if word not in hints.joining_words))
    return None


def given_names_agree(one: Name, other: Name) -> bool:
    """Of two people with one surname. A middle name may be left out, or be an initial."""

    def fit(word: str, other_word: str) -> bool:
        shorter, longer = sorted((word, other_word), key=len)
        return shorter in (longer, longer[0])

    return all(map(fit, one.words[:-1], other.words[:-1]))
