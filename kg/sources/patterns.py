"""Count nouns and the constructions they stand in, from tagged text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from kg import pipelines
from kg.files import reading
from kg.lemmas import adjective_stem, lemma_key, whole_lemma
from kg.progress import progress
from kg.sources.tagging import Chunk, TaggedLine, chunks, tagged
from kg.workers import mapped

T = TypeVar("T")
# About 6 GB. Beyond it the rarest pairs are forgotten, so that any corpus fits in memory.
MAX_PAIRS = 20_000_000


@dataclass
class Counts:
    tokens: int = 0
    nouns: Counter[str] = field(default_factory=Counter)  # common nouns, by lemma key
    modified: Counter[str] = field(default_factory=Counter)  # those in a modification pattern
    unsplit: Counter[str] = field(default_factory=Counter)  # common nouns, compounds kept whole
    unsplit_modified: Counter[str] = field(default_factory=Counter)
    triples: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # noun, prep, noun
    genitives: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # noun, "", owner
    national: Counter[tuple[str, str]] = field(default_factory=Counter)  # noun, its country

    def add(self, other: "Counts") -> None:
        self.tokens += other.tokens
        for name, counter in vars(other).items():
            if name != "tokens":
                getattr(self, name).update(counter)
        for pairs in (self.triples, self.genitives):
            least = 2
            while len(pairs) > (MAX_PAIRS if least == 2 else MAX_PAIRS // 2):
                for key in [key for key, count in pairs.items() if count < least]:
                    del pairs[key]
                least += 1


@dataclass(frozen=True)
class Grammar:
    """Patterns over a line that has one letter for each word.

    N noun, M name, P preposition, D determiner, O possessive, G genitive determiner,
    Q possessive in the genitive, A adjective or number.
    """

    letter: Callable[[str, str], str]
    prepositional: re.Pattern[str]  # matches from the preposition to the second noun
    after: re.Pattern[str]  # modifiers that follow a noun
    possessed: re.Pattern[str]  # matches up to a noun with a possessor
    genitive: re.Pattern[str]  # with the groups `noun` and `owner`
    owners: Callable[[list[str], str, int], list[str]]  # words that may say whose a noun is


_PENN = {
    **dict.fromkeys(("NN", "NNS"), "N"),
    **dict.fromkeys(("NNP", "NNPS"), "M"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "CD"), "A"),
    **{"IN": "P", "TO": "P", "DT": "D", "PRP$": "O", "WP$": "O", "POS": "G", "HYPH": "-"},
}
# Penn tags these like prepositions.
_CONJUNCTIONS = {"that", "if", "because", "while", "although", "though", "whether", "than", "so"}


def _english_letter(word: str, tag: str) -> str:
    return "." if tag == "IN" and word.lower() in _CONJUNCTIONS else _PENN.get(tag, ".")


_STTS = {
    **{"NN": "N", "NE": "M", "APPR": "P", "APPRART": "P", "PPOSAT": "O", "ADJA": "A", "CARD": "A"},
    **dict.fromkeys(("ART", "PDAT", "PIAT"), "D"),
}
_CONTRACTED = {"im": "in", "ins": "in", "am": "an", "ans": "an", "zum": "zu", "zur": "zu"} | {
    "vom": "von",
    "beim": "bei",
}


def _german_letter(word: str, tag: str) -> str:
    letter = _STTS.get(tag, ".")
    if letter in "DO" and word.endswith(("es", "er")):
        return "G" if letter == "D" else "Q"
    return letter


def _english_owners(words: list[str], letters: str, at: int) -> list[str]:
    """French coast, France's coast, coast of France."""
    places = [at - 1] if letters.endswith("A", 0, at) else []
    places += [at - 2] if letters.endswith("MG", 0, at) else []
    places += [at + 2] if letters.startswith("PM", at + 1) and words[at + 1] == "of" else []
    is_head = not letters.startswith(("N", "M"), at + 1)
    return [words[place].lower() for place in places if is_head]


def _german_owners(words: list[str], letters: str, at: int) -> list[str]:
    """Französische Küste, Frankreichs Küste, Küste Frankreichs."""
    owners = [adjective_stem(words[at - 1])] if letters.endswith("A", 0, at) else []
    return owners + [
        words[place].lower()[:-1]
        for place in (at - 1, at + 1)
        if 0 <= place < len(words) and letters[place] == "M" and words[place].endswith("s")
    ]


# An English noun phrase is headed by the last noun of a run: "of the town's old concert hall".
_ENGLISH_PP = r"P[DO]?(?:[ANM]-?|G)*[NM]"
_GERMAN_PP = r"P[DOGQ]?A*(?:N|M+)"
GRAMMARS = {
    "en": Grammar(
        _english_letter,
        re.compile(rf"(?<=[NM]){_ENGLISH_PP}"),
        re.compile(_ENGLISH_PP),
        re.compile(r"[OG](?:[ANM]-?)*N"),
        re.compile(r"(?=(?P<owner>[NM])G(?:[ANM]-?)*(?P<noun>N))"),
        _english_owners,
    ),
    "de": Grammar(
        _german_letter,
        re.compile(rf"(?<=[NM]){_GERMAN_PP}"),
        re.compile(rf"{_GERMAN_PP}|[DOGQ]?A*[NM]"),
        re.compile(r"[OQ]A*N"),
        re.compile(r"(?=(?P<noun>N)[GQ]A*(?P<owner>[NM]))"),
        _german_owners,
    ),
}
_WORD = re.compile(r"[^\W\d_]+(?:[-.'][^\W\d_]+)*\.?|%")


def count_lines(language: str, countries: frozenset[str], lines: Iterable[TaggedLine]) -> Counts:
    grammar, counts = GRAMMARS[language], Counts()
    key = partial(lemma_key, language)
    for words, tags in lines:
        counts.tokens += len(words)
        letters = "".join(map(grammar.letter, words, tags))
        possessed = {match.end() - 1 for match in grammar.possessed.finditer(letters)}
        for at in (match.start() for match in re.finditer("N", letters)):
            if _WORD.fullmatch(words[at]):
                counts.nouns[key(words[at])] += 1
                counts.unsplit[whole_lemma(language, words[at])] += 1
                if at in possessed or grammar.after.match(letters, at + 1):
                    counts.modified[key(words[at])] += 1
                    counts.unsplit_modified[whole_lemma(language, words[at])] += 1
                for country in countries.intersection(grammar.owners(words, letters, at)):
                    counts.national[key(words[at]), country] += 1
        for match in grammar.genitive.finditer(letters):
            noun, owner = words[match.start("noun")], words[match.start("owner")]
            if _WORD.fullmatch(noun) and _WORD.fullmatch(owner):
                counts.genitives[key(noun), "", key(owner)] += 1
        for match in grammar.prepositional.finditer(letters):
            first, second = words[match.start() - 1], words[match.end() - 1]
            if _WORD.fullmatch(first) and _WORD.fullmatch(second):
                preposition = words[match.start()].lower()
                if language == "de":
                    preposition = _CONTRACTED.get(preposition, preposition)
                counts.triples[key(first), preposition, key(second)] += 1
    return counts


def over_corpus(
    function: Callable[[Iterable[TaggedLine]], T],
    paths: Sequence[Path],
    model: str,
    jobs: int,
    scheduler: str | None = None,
) -> Iterator[T]:
    """Apply `function` to each tagged chunk of the files, on `jobs` cores."""
    total = 0
    for path in paths:
        with reading(path):
            total += path.stat().st_size
    if not scheduler:
        pipelines.locate(model)  # fetched here, so that the workers find it
    work = (chunk for path in paths for chunk in chunks(path))
    with progress("Counting", total) as advance:
        for size, result in mapped(partial(_on_chunk, function, model), work, jobs, scheduler):
            advance(size)
            yield result


def _on_chunk(
    function: Callable[[Iterable[TaggedLine]], T], model: str, chunk: Chunk
) -> tuple[int, T]:
    return chunk.size, function(tagged(chunk.text, model))


def count_corpus(
    language: str,
    countries: frozenset[str],
    paths: Sequence[Path],
    model: str,
    jobs: int,
    scheduler: str | None,
) -> Counts:
    total = Counts()
    for counts in over_corpus(
        partial(count_lines, language, countries), paths, model, jobs, scheduler
    ):
        total.add(counts)
    return total
