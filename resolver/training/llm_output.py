"""The JSON Lines output of `--system llm`, as passages for the judge to learn from."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from kg.rules.files import RELATIONS
from kg.support.errors import InputError, fail
from kg.support.files import read_text
from kg.support.paths import PathLike
from resolver.formats import jsonl, jsonl_gold
from resolver.formats.reading import find_inputs
from resolver.formats.record import Gold, Source
from resolver.systems.llm.mixing import MODEL_PROBABILITY, THRESHOLD
from resolver.training.model_labels import Passage
from resolver.training.passages import as_reviewed

# A confidence is that of the whole link. Its anaphor is one more often than that.
ANAPHORICITY = 1.5


class ModelOutput(NamedTuple):
    passage: Passage  # with every link, and its probability
    gold: Gold  # with the links that the system makes by default, to set the threshold on


def split_off_output(paths: Iterable[PathLike]) -> tuple[list[ModelOutput], list[PathLike]]:
    """The documents of such output, and the other paths. A folder holds one kind or the other."""
    documents, others = [], []
    for path in paths:
        files = [item.path for item in find_inputs([path], fail) if item.path]
        read = [_read(file) for file in files if ".jsonl" in file.suffixes and file.is_file()]
        if any(read):
            documents += [document for of_one_file in read for document in of_one_file]
        else:
            others.append(path)
    return documents, others


def _read(path: Path) -> list[ModelOutput]:
    """Nothing, unless a model made some link in the file and people have not reviewed it."""
    text = read_text(path)
    if f'"{MODEL_PROBABILITY}"' not in text:
        return []
    documents = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
            if jsonl_gold.is_gold(item):
                return []
            documents.append(_document(item, path))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path}:{number}: not a resolved document ({error!r})") from error
    return documents


def _document(item: dict[str, Any], path: Path) -> ModelOutput:
    links = [
        {end: _span(link[end]) for end in ("anaphor", "antecedent")}
        | {"probability": min(max(ANAPHORICITY * link["confidence"], 0), 1)}
        | {"relation": link["relation"] if link["relation"] in RELATIONS else "associative"}
        for link in item["links"]
    ]
    entities = [list(map(_span, entity["mentions"])) for entity in item["entities"]]
    made = [link for link in item["links"] if link["confidence"] >= THRESHOLD]
    record = as_reviewed(item["id"], item["language"], item["text"], made)
    record["entities"] = item["entities"]
    gold = jsonl_gold.read_gold(record, jsonl.document(record, "", Source.of("", str(path))))
    return ModelOutput(Passage(gold.document.without_annotation(), "", links, entities), gold)


def _span(span: dict[str, Any]) -> dict[str, int]:
    return {name: int(span[name]) for name in ("start", "end", "head_start")}
