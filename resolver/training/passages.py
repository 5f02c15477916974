"""Passages of raw text, and our model-labelled German dev set, which is offsets into them."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from kg.support.errors import InputError
from kg.support.files import read_text
from resolver.analysis.document import Document
from resolver.formats import jsonl, jsonl_gold
from resolver.formats.record import COMPLETE, Gold, Source

PROSE = Path(__file__).with_name("german_prose.jsonl")
PASSAGE_WORDS = 600
MARGIN = 200  # lines around a passage of the dev set, which are not trained on


@lru_cache(maxsize=1)
def _lines(path: Path) -> list[str]:
    return read_text(path).split("\n")


def _dev_set() -> list[dict]:
    return [json.loads(line) for line in PROSE.read_text("utf-8").splitlines()]


def passages(folder: Path, counts: Mapping[str, int]) -> Iterator[Document]:
    """So many of each corpus, spread evenly over it. A corpus's name starts with its language."""
    for name, count in counts.items():
        lines = _lines(folder / f"{name}.txt.xz")
        taken = [item["lines"][0] for item in _dev_set() if item["corpus"] == name]
        # These have a sentence a line; the others have a paragraph.
        between = " " if sum(map(len, lines[:1000])) < 150_000 else "\n\n"
        for first in range(0, len(lines), len(lines) // count)[:count]:
            if all(abs(first - line) > MARGIN for line in taken):
                stop, words = first, 0
                while words < PASSAGE_WORDS and stop < len(lines):
                    stop, words = stop + 1, words + len(lines[stop].split())
                yield Document(f"{name}-{first}", between.join(lines[first:stop]), name[:2])


def german_prose(folder: Path) -> list[Gold]:
    corpus = []
    for item in _dev_set():
        path, (first, last) = folder / f"{item['corpus']}.txt.xz", item["lines"]
        text = " ".join(_lines(path)[first - 1 : last])
        if not hashlib.sha256(text.encode()).hexdigest().startswith(item["sha256"]):
            raise InputError(f"{path}: lines {first} to {last} are not those that were labelled")
        record = as_json(f"{item['corpus']}-{first}", text, item["links"])
        gold = jsonl_gold.read_gold(record, jsonl.document(record, "", Source.of("", "")))
        gold.genre = item["corpus"].rstrip("0123456789")
        corpus.append(gold)
    return corpus


def as_json(id_: str, text: str, links: list[dict]) -> dict:
    """Each link has its anaphor, and the earlier mentions of all that it may be linked to."""
    return {
        "id": id_,
        "language": "de",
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
    return dict(zip(("start", "end"), offsets, strict=True))
