"""Labelled passages that are kept as offsets into raw corpora, such as a language's dev set."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from kg.languages import language
from kg.support.errors import InputError
from kg.support.files import read_text
from kg.support.stamps import stamp
from resolver.formats import jsonl, jsonl_gold
from resolver.formats.record import COMPLETE, Gold, Source

TEXTS = "text-corpora"  # the folder of the raw corpora, within that of the training data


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
        # Each link has its anaphor, and the earlier mentions of all that it may be linked to.
        links = [
            {"anaphor": _span(link["anaphor"]), "antecedent": _span(antecedent)}
            for link in item["links"]
            for antecedent in link["antecedents"]
        ]
        record = as_reviewed(f"{item['corpus']}-{first}", code, text, links)
        gold = jsonl_gold.read_gold(record, jsonl.document(record, "", Source.of("", "")))
        gold.genre = item["corpus"].rstrip("0123456789")
        corpus.append(gold)
    return corpus


def as_reviewed(id_: str, code: str, text: str, links: list[dict]) -> dict[str, Any]:
    """The object that `resolve review export` would write for a text with just these links."""
    return {
        "id": id_,
        "language": code,
        "text": text,
        "sentences": [re.findall(r"\w+|\S", text)],
        "review": COMPLETE,
        "links": links,
    }


def _span(offsets: list[int]) -> dict[str, int]:
    start, end = offsets
    return {"start": start, "end": end}
