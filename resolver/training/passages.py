"""Passages of raw text, and a language's model-labelled dev set, which is offsets into them."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from kg.languages import language
from kg.support.errors import InputError
from kg.support.files import read_text
from kg.support.stamps import stamp
from resolver.analysis.document import Document
from resolver.formats import jsonl, jsonl_gold
from resolver.formats.record import COMPLETE, Gold, Source

TEXTS = "text-corpora"  # the folder of the raw corpora, within that of the training data
PASSAGE_WORDS = 600
MARGIN = 200  # lines around a passage of the dev set, which are not trained on
# A corpus has a paragraph a line if its first lines are this long on average, or else a sentence.
SAMPLED_LINES, PARAGRAPH_CHARACTERS = 1000, 150


def corpus_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.txt.xz"


def _lines(path: Path) -> list[str]:
    return _read_lines(path, stamp([path]))


@lru_cache(maxsize=1)
def _read_lines(path: Path, _stamp: str) -> list[str]:
    return read_text(path).split("\n")


def _dev_set(code: str) -> list[dict]:
    recipe = language(code).recipe
    if not (recipe and recipe.labelled_prose):
        return []
    return [json.loads(line) for line in recipe.labelled_prose.read_text("utf-8").splitlines()]


def passages(folder: Path, counts: Mapping[str, int], code: str) -> Iterator[Document]:
    """So many of each corpus, spread evenly over it, less those that are near the dev set."""
    for name, count in counts.items():
        lines = _lines(corpus_file(folder, name))
        dev_lines = [item["lines"][0] for item in _dev_set(code) if item["corpus"] == name]
        sampled_characters = sum(map(len, lines[:SAMPLED_LINES]))
        has_paragraphs = sampled_characters >= SAMPLED_LINES * PARAGRAPH_CHARACTERS
        separator = "\n\n" if has_paragraphs else " "
        step = max(len(lines) // count, 1)
        for first in range(0, len(lines), step)[:count]:
            if all(abs(first - line) > MARGIN for line in dev_lines):
                yield Document(f"{name}-{first}", separator.join(_passage(lines, first)), code)


def _passage(lines: list[str], first: int) -> list[str]:
    stop, words = first, 0
    while words < PASSAGE_WORDS and stop < len(lines):
        words += len(lines[stop].split())
        stop += 1
    return lines[first:stop]


def is_the_text(text: str, digest_start: str) -> bool:
    return hashlib.sha256(text.encode()).hexdigest().startswith(digest_start)


def excerpt(folder: Path, item: Mapping[str, Any]) -> str:
    """The text that a labelled `item` names by its `corpus`, its `lines` and its `sha256`."""
    path, (first, last) = corpus_file(folder, item["corpus"]), item["lines"]
    text = " ".join(_lines(path)[first - 1 : last])
    if not is_the_text(text, item["sha256"]):
        raise InputError(f"{path}: lines {first} to {last} are not those that were labelled")
    return text


def labelled_prose(folder: Path, code: str) -> list[Gold]:
    corpus = []
    for item in _dev_set(code):
        text, (first, _) = excerpt(folder, item), item["lines"]
        record = _as_reviewed(f"{item['corpus']}-{first}", code, text, item["links"])
        gold = jsonl_gold.read_gold(record, jsonl.document(record, "", Source.of("", "")))
        gold.genre = item["corpus"].rstrip("0123456789")
        corpus.append(gold)
    return corpus


def _as_reviewed(id_: str, code: str, text: str, links: list[dict]) -> dict:
    """Each link has its anaphor, and the earlier mentions of all that it may be linked to."""
    return {
        "id": id_,
        "language": code,
        "text": text,
        "sentences": [re.findall(r"\w+|\S", text)],
        "review": COMPLETE,
        "links": [
            {"anaphor": _span(link["anaphor"]), "antecedent": _span(antecedent)}
            for link in links
            for antecedent in link["antecedents"]
        ],
    }


def _span(offsets: list[int]) -> dict[str, int]:
    start, end = offsets
    return {"start": start, "end": end}
