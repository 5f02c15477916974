"""Read a system's predictions, and set the task that a system gets."""

import json
from dataclasses import replace
from pathlib import Path

from kg.support.errors import InputError
from kg.support.files import read_text
from resolver.evaluation import SETTINGS
from resolver.formats.corpus import raw_document
from resolver.formats.record import Gold, Record
from resolver.results import Entity, Link, Resolution, Span


def task(gold: Gold, setting: str) -> Record:
    """The document as the system gets it in a setting."""
    document = gold.document
    if setting not in SETTINGS:
        raise InputError(f"No setting is named {setting!r}. There are: {', '.join(SETTINGS)}.")
    if setting == "raw":
        document = raw_document(gold)
    elif setting == "anaphors":
        document = replace(document, anaphors=tuple(sorted(gold.antecedents)))
    return Record(document, gold)


def read_predictions(path: Path) -> dict[str, Resolution]:
    """JSON Lines, as `resolve --format jsonl` writes them. Ids, texts and offsets suffice."""
    predictions = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                item = json.loads(line)
                links = [_link(link, item["text"]) for link in item["links"]]
                entities = [
                    Entity("", "", "", [_span(m, item["text"]) for m in entity["mentions"]])
                    for entity in item.get("entities", ())
                ]
                id_ = str(item["id"])
                predictions[id_] = Resolution(id_, "", str(item["text"]), links, entities=entities)
            except KeyError as error:
                raise InputError(f"{path}:{number}: the field {error} is missing") from error
            except (ValueError, TypeError, AttributeError) as error:
                raise InputError(f"{path}:{number}: not a resolved document ({error})") from error
    return predictions


def _span(end: dict, text: str) -> Span:
    start, stop, head = end["start"], end["end"], end["head_start"]
    if not (0 <= start < stop <= len(text) and head in range(len(text))):
        raise ValueError(f"the span {start}-{stop} is not within the text")
    return Span(start, stop, int(head), end.get("head_end", stop), text[start:stop])


def _link(link: dict, text: str) -> Link:
    ends = _span(link["anaphor"], text), _span(link["antecedent"], text)
    return Link(
        *ends, str(link.get("rule")), link.get("relation", ""), link.get("confidence", 0), {}
    )
