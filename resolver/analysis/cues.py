"""The word lists by which denial is found: a language's own, and those that a user adds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from kg.knowledge.folder import read_word_list
from kg.languages.lemmas import language_folder
from resolver.analysis.syntax import Word

PREFIX = "denial_"  # of each list's name
MAX_WORDS = 8  # of an entry
# Pairs of a list's id and one of its entries' ids. In this form they can be a cache's key.
UsersCues = frozenset[tuple[str, str]]


class Entries:
    """They are compared without spaces, so that it does not matter how a text was tokenised."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.whole = {"".join(entry.split()) for entry in entries}
        self.openings = {entry[:size] for entry in self.whole for size in range(1, len(entry) + 1)}

    def length_at(self, words: Sequence[Word], first: int) -> int:
        """How many words the longest entry that starts here has, or 0."""
        text, length = "", 0
        for at in range(first, min(first + MAX_WORDS, len(words))):
            text += words[at].form
            if text not in self.openings:
                break
            if text in self.whole:
                length = at + 1 - first
        return length

    def has(self, word: Word) -> bool:
        return word.form in self.whole or word.lemma in self.whole


class Cues(NamedTuple):
    """docs/statements.md says what each list does."""

    before: Entries
    after: Entries
    verb: Entries
    carrier: Entries
    exception: Entries
    end: Entries


def misnamed_lists(ids: Iterable[str]) -> list[str]:
    """A warning for each lexicon that is named like a list of cues, and is none."""
    known = [PREFIX + name for name in Cues._fields]
    return [
        f"The word list {id_} has no effect on denial, which reads {', '.join(known)}."
        for id_ in ids
        if (name := id_.partition(":")[2]).startswith(PREFIX) and name not in known
    ]


def users_cues(lexicons: Mapping[str, Iterable[str]]) -> UsersCues:
    return frozenset(
        (id_, entry)
        for id_, entries in lexicons.items()
        if id_.partition(":")[2].startswith(PREFIX)
        for entry in entries
    )


@cache
def cues_of(language: str, added: UsersCues = frozenset()) -> Cues:
    """A language may lack any of the lists."""

    def entries(name: str) -> Entries:
        path = language_folder(language) / "denial" / f"{PREFIX}{name}.txt"
        bundled = read_word_list(path).words if path.exists() else ()
        wanted = f"{language}:{PREFIX}{name}"
        users = (entry.partition(":")[2] for id_, entry in added if id_ == wanted)
        return Entries([*bundled, *users])

    return Cues(*map(entries, Cues._fields))
