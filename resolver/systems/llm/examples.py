"""A user's annotated documents, as examples for the model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

from kg.support.errors import BridgegraphError, InputError
from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Analysis, Extent
from resolver.formats.alignment import Alignment
from resolver.formats.corpus import raw_document, read_gold
from resolver.formats.reading import Reader, find_inputs
from resolver.formats.record import NOT_BRIDGING, PARTIAL, Gold, relation_of
from resolver.systems.llm.excerpts import excerpts

T = TypeVar("T")
MOST_DOCUMENTS = 100  # so many are parsed
MOST_CHARACTERS = 120_000  # of the examples in one prompt, which is about 40,000 tokens
INTRODUCTION = """
EXAMPLES
These documents were annotated by the people whose links you are to predict. Where their practice \
differs from the description above, follow their practice: what they link, how often, and to which \
antecedent. Each is followed by its links, as anaphor, antecedent and relation. Answer in \
JSON as before.
"""


class Example(NamedTuple):
    language: str
    document: str  # its text without spaces, by which it is known again
    shown: str


def read_examples(paths: Sequence[Path], analyser: Analyser) -> list[Example]:
    """In the order in which they are taken: the genres in turn, and then the documents in turn."""
    by_genre = defaultdict(list)
    for gold in read_gold(paths, Reader()):
        if gold.antecedents:
            by_genre[gold.genre].append(gold)
    corpus = _in_turn(list(by_genre.values()))[:MOST_DOCUMENTS]
    by_document = []
    for gold, analysis in zip(corpus, analyser(list(map(raw_document, corpus))), strict=True):
        if isinstance(analysis, BridgegraphError):
            raise analysis
        by_document.append(list(_examples(gold, analysis)))
    if not any(by_document):
        raise InputError(f"{paths[0]}: none of its links is between two noun phrases")
    return _in_turn(by_document)


def example_files(paths: Sequence[Path]) -> list[Path]:
    """Those that are still there."""
    return [item.path for item in find_inputs(paths, lambda _: None) if item.path]


def for_prompt(examples: Sequence[Example], analysis: Analysis) -> str:
    """Those in the document's language, if there are any. It is never its own example."""
    itself = _without_spaces(analysis)
    others = [example for example in examples if example.document != itself]
    fitting = [example for example in others if example.language == analysis.document.language]
    chosen, room = [], MOST_CHARACTERS
    for example in fitting or others:
        if len(example.shown) <= room:
            chosen.append(example.shown)
            room -= len(example.shown)
    return "\n".join([INTRODUCTION, *chosen]) if chosen else ""


def _in_turn(groups: Sequence[Sequence[T]]) -> list[T]:
    return [item for row in zip_longest(*groups) for item in row if item is not None]


def _without_spaces(analysis: Analysis) -> str:
    return "".join(analysis.document.text.split())


def _examples(gold: Gold, analysis: Analysis) -> Iterator[Example]:
    alignment, document = Alignment(gold, analysis.document.text), _without_spaces(analysis)
    mentions = [alignment.of(markable) for markable in analysis.markables]
    standing = alignment.standing(analysis.markables)
    for excerpt in excerpts(analysis):
        shown = [mentions[position] for position in excerpt.positions]
        anaphors = {
            number: mention
            for number in excerpt.anaphors
            if (mention := shown[number]) and standing[mention] == excerpt.positions[number]
        }
        if links := list(_links(alignment, anaphors, shown)):
            lines = [excerpt.message, *links, *_caveat(gold, anaphors), ""]
            yield Example(str(analysis.document.language), document, "\n".join(lines))


def _links(
    alignment: Alignment, anaphors: dict[int, Extent], shown: Sequence[Extent | None]
) -> Iterator[str]:
    """Each goes to the latest mention of its antecedent, as the model's are to."""
    for number, mention in anaphors.items():
        if mention in alignment.gold.antecedents:
            right = [other for other in range(number) if alignment.is_right(mention, shown[other])]
            relation = relation_of(alignment.gold.subtypes.get(mention, "")) or ""
            if right:
                yield f"{number} {right[-1]} {relation}".strip()


def _caveat(gold: Gold, anaphors: dict[int, Extent]) -> Iterator[str]:
    if gold.review == PARTIAL:
        yield "This document is annotated only in part, so it may have more links."
        for number, mention in anaphors.items():
            if gold.features.get(mention, {}).get("infstat") == NOT_BRIDGING:
                yield f"{number} has no link"
