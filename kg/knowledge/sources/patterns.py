"""Count nouns and the constructions they stand in, from tagged text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from kg import languages
from kg.knowledge.sources.tagging import Chunk, TaggedLine, chunks, tagged
from kg.languages import pipelines
from kg.languages.lemmas import lemma_key, whole_lemma
from kg.support.files import reading
from kg.support.progress import progress
from kg.support.workers import mapped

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


_WORD = re.compile(r"[^\W\d_]+(?:[-.'][^\W\d_]+)*\.?|%")


def count_lines(language: str, countries: frozenset[str], lines: Iterable[TaggedLine]) -> Counts:
    grammar, counts = languages.language(language).grammar, Counts()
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
                preposition = grammar.contractions.get(preposition, preposition)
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
