"""Put a knowledge folder into a store, keeping the documents and links that are there."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from operator import methodcaller
from pathlib import Path

from kg.errors import InputError, StoreError
from kg.knowledge import Knowledge, bundled, fingerprint, read_knowledge, read_manifest
from kg.lemmas import lemma_id
from kg.store import Row, Store, Transaction

log = logging.getLogger("bridgegraph")
BUNDLED_ORIGIN = "bundled"


@dataclass(frozen=True)
class Loaded:
    language: str
    fingerprint: str
    changed: bool  # False if the store held this knowledge already


def stored_knowledge(store: Store) -> dict[str, Row]:
    rows = store.read("MATCH (k:Knowledge) RETURN k ORDER BY k.id")
    return {row["k"].properties["id"]: row["k"].properties for row in rows}


def ensure_loaded(store: Store, language: str) -> str:
    """The fingerprint of the language's knowledge; the bundled one is loaded if there is none."""
    stored = stored_knowledge(store).get(language)
    if stored and stored["complete"]:
        return str(stored["fingerprint"])
    if stored and stored["origin"] != BUNDLED_ORIGIN:
        raise StoreError(
            f"{store.location}: loading {stored['origin']} did not finish. Run `kg load` again."
        )
    log.warning("Loading the bundled knowledge for '%s' into %s (once)", language, store.location)
    return load(store, bundled(language)).fingerprint


def load(store: Store, folder: Path, expected: str | None = None) -> Loaded:
    language = read_manifest(folder)["language"]
    if expected not in (None, language):
        raise InputError(f"{folder}: this is knowledge for '{language}', not for '{expected}'")
    mark = fingerprint(folder)
    with store.exclusively(f"knowledge:{language}"):
        stored = stored_knowledge(store).get(language)
        if stored and stored["complete"] and stored["fingerprint"] == mark:
            return Loaded(language, mark, changed=False)
        knowledge = read_knowledge(folder)
        is_bundled = folder.resolve() == bundled(language).resolve()
        record = {
            "id": language,
            "fingerprint": mark,
            "origin": BUNDLED_ORIGIN if is_bundled else str(folder.resolve()),
            "manifest": json.dumps(knowledge.manifest(), ensure_ascii=False),
        }
        # A server takes a load in many transactions, so the record says whether it was finished.
        store.write(lambda tx: tx.set_nodes("Knowledge", [record | {"complete": False}]))
        if stored:
            _clear(store, language)
        steps = _steps(knowledge, store.bulk_rows)
        if store.is_server:
            for step in steps:
                store.write(step)
        else:  # each commit there writes a checkpoint
            store.write(lambda tx: [step(tx) for step in steps])
        store.write(lambda tx: tx.set_nodes("Knowledge", [record | {"complete": True}]))
    return Loaded(language, mark, changed=True)


def _clear(store: Store, language: str) -> None:
    """Lemma nodes stay, as markables point to them."""
    lemmas = "MATCH (n:Lemma {language: $language})"
    for selection, action in (
        (f"{lemmas}-[x:CONNECTED]->()", "DELETE x"),
        (f"{lemmas}-[x:GENITIVE]->()", "DELETE x"),
        (f"{lemmas}-[x:RELATED]->()", "DELETE x"),
        ("MATCH (x:Lexicon {language: $language})", "DETACH DELETE x"),
        (
            "MATCH (x:Lemma {language: $language}) "
            "WHERE x.ratio IS NOT NULL OR x.category IS NOT NULL",
            "SET x.ratio = NULL, x.ratio_source = NULL, x.category = NULL",
        ),
    ):
        store.in_steps(selection, action, {"language": language})


def _steps(knowledge: Knowledge, size: int) -> Iterator[Callable[[Transaction], None]]:
    key = cache(partial(lemma_id, knowledge.language))
    lemmas: dict[str, Row] = defaultdict(dict)
    for text, ratio, source in knowledge.ratios:
        lemmas[text].update(ratio=ratio, ratio_source=source)
    for text, category in knowledge.categories:
        lemmas[text].update(category=category)
    named = {word for lexicon in knowledge.lexicons.values() for word in lexicon.words}
    for table in (knowledge.connectivity, knowledge.genitives, knowledge.relations):
        named.update(end for row in table for end in (row[0], row[1]))
    nodes: dict[str, list[Row]] = {
        "Lemma": [
            {"id": key(text), "language": knowledge.language, "text": text, **lemmas.get(text, {})}
            for text in sorted(named | set(lemmas))
        ],
        "Lexicon": [
            {"id": key(name), "language": knowledge.language, "name": name, "source": x.source}
            for name, x in knowledge.lexicons.items()
        ],
    }
    edges: dict[str, list[Row]] = {
        "IN_LEXICON": [
            {"source": key(word), "target": key(name)}
            for name, lexicon in knowledge.lexicons.items()
            for word in sorted(lexicon.words)
        ],
        **{
            name: [
                {"source": key(source), "target": key(target), "score": score, "count": count}
                for source, target, score, count in table
            ]
            for name, table in (
                ("CONNECTED", knowledge.connectivity),
                ("GENITIVE", knowledge.genitives),
            )
        },
        "RELATED": [
            {"source": key(source), "target": key(target), "kind": kind, "distance": distance}
            for source, target, kind, distance in knowledge.relations
        ],
    }
    for method, tables in (("set_nodes", nodes), ("add_edges", edges)):
        for name, rows in tables.items():
            for start in range(0, len(rows), size):
                yield methodcaller(method, name, rows[start : start + size])
