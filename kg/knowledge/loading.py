"""Put a knowledge folder into a store, keeping the documents and links that are there."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from kg.knowledge.folder import Contents, bundled, fingerprint, read_contents, read_manifest
from kg.languages.lemmas import lemma_id
from kg.store import Row, Store, Transaction, open_store
from kg.store.concepts import stored_sources
from kg.store.knowledge import BUNDLED_ORIGIN, EDGE_TABLES, clear, is_users_own, stored_knowledge
from kg.store.schema import EDGES
from kg.support.errors import InputError, StoreError
from kg.support.paths import cache_dir

log = logging.getLogger("bridgegraph")


@dataclass(frozen=True)
class Loaded:
    language: str
    fingerprint: str
    changed: bool  # False if the store held this knowledge already
    # For a file of concepts: the source as `status` lists it, and the file that it `replaced`.
    source: dict[str, Any] | None = field(default=None, compare=False)


@cache
def _bundled_fingerprint(folder: Path) -> str:
    return fingerprint(folder)


def ensure_loaded(store: Store, language: str) -> str:
    """The fingerprint of the language's knowledge. The bundled one is loaded, or kept current."""
    stored, folder = stored_knowledge(store).get(language), bundled(language)
    if stored and stored["origin"] != BUNDLED_ORIGIN:
        if not stored["complete"]:
            raise StoreError(
                f"{store.location}: loading {stored['origin']} did not finish. Run `kg load` again."
            )
        return str(stored["fingerprint"])
    if not folder.exists():  # a language may come with none
        return ""
    where = language, store.location
    if not stored or not stored["complete"]:
        log.warning("Loading the bundled knowledge for '%s' into %s (once)", *where)
    elif stored["fingerprint"] == _bundled_fingerprint(folder):
        return str(stored["fingerprint"])
    elif is_users_own(store, stored):
        log.warning(
            "The knowledge for '%s' in %s has your edits, so it is kept. `kg load` replaces it "
            "with the newer bundled one.",
            *where,
        )
        return str(stored["fingerprint"])
    else:
        log.warning("Refreshing the bundled knowledge for '%s' in %s: it has changed", *where)
    return load(store, folder).fingerprint


def ensure_loaded_with_sources(store: Store, language: str) -> str:
    """As `ensure_loaded`, followed by the fingerprint of each source of concepts."""
    fingerprints = [source["fingerprint"] for source in stored_sources(store)]
    return "+".join([ensure_loaded(store, language), *fingerprints])


@contextmanager
def with_knowledge(store: Store, language: str) -> Iterator[Store]:
    """For what only reads: the store if it has the knowledge, or else one in the cache."""
    if language in stored_knowledge(store):
        yield store
        return
    with open_store(cache_dir("knowledge") / "bundled.lbug") as stand_in:
        ensure_loaded(stand_in, language)
        yield stand_in


def load(store: Store, folder: Path, expected: str | None = None) -> Loaded:
    language = read_manifest(folder)["language"]
    if expected not in (None, language):
        raise InputError(f"{folder}: this is knowledge for '{language}', not for '{expected}'")
    mark = fingerprint(folder)
    with store.exclusively(f"knowledge:{language}"):
        stored = stored_knowledge(store).get(language)
        if stored and stored["complete"] and stored["fingerprint"] == mark:
            return Loaded(language, mark, changed=False)
        contents = read_contents(folder)
        is_bundled = folder.resolve() == bundled(language).resolve()
        record = {
            "id": language,
            "fingerprint": mark,
            "origin": BUNDLED_ORIGIN if is_bundled else str(folder.resolve()),
            "manifest": json.dumps(contents.manifest, ensure_ascii=False),
        }
        # A load takes many transactions, so the record says whether it was finished.
        if stored:  # its manifest names what to clear, so it stays until that is done
            unfinished = record | {"manifest": stored["manifest"], "complete": False}
            store.write(lambda tx: tx.set_nodes("Knowledge", [unfinished]))
            clear(store, stored)
        store.write(lambda tx: tx.set_nodes("Knowledge", [record | {"complete": False}]))
        store.write_many(_steps(contents, store.rows_at_once))
        store.write(lambda tx: tx.set_nodes("Knowledge", [record | {"complete": True}]))
    return Loaded(language, mark, changed=True)


def _steps(contents: Contents, size: int) -> Iterator[Callable[[Transaction], None]]:
    import pyarrow as pa

    language, lexicons, tables = contents.manifest["language"], contents.lexicons, contents.tables
    key = partial(lemma_id, language)
    lemmas: dict[str, Row] = defaultdict(dict)
    for text, ratio, source in zip(*tables["ratios"].to_pydict().values(), strict=True):
        lemmas[text].update(ratio=ratio, ratio_source=source)
    for text, category in zip(*tables["categories"].to_pydict().values(), strict=True):
        lemmas[text].update(category=category)
    named = set(lemmas).union(*(lexicon.words for lexicon in lexicons.values()))
    edges = {}
    for name, file in EDGE_TABLES.items():
        ends, properties = tables[file].columns[:2], tables[file].columns[2:]
        named.update(*(end.unique().to_pylist() for end in ends))
        # A column repeats few words many times, so each word's id is made only once.
        columns = [end.combine_chunks().dictionary_encode() for end in ends]
        ids = [
            pa.array(map(key, column.dictionary.to_pylist()), pa.string()).take(column.indices)
            for column in columns
        ]
        edges[name] = pa.table(ids + properties, ["source", "target", *EDGES[name].properties])
    nodes = {
        "Lemma": [
            {"id": key(text), "language": language, "text": text, **lemmas.get(text, {})}
            for text in sorted(named)
        ],
        "Lexicon": [
            {"id": key(name), "language": language, "name": name, "source": lexicon.source}
            for name, lexicon in lexicons.items()
        ],
    }
    members = [
        {"source": key(word), "target": key(name)}
        for name, lexicon in lexicons.items()
        for word in sorted(lexicon.words)
    ]
    for method, parts in (
        ("set_nodes", nodes),
        ("add_edges", {"IN_LEXICON": members}),
        ("add_edge_columns", edges),
    ):
        for name, rows in parts.items():
            for start in range(0, len(rows), size):
                yield methodcaller(method, name, rows[start : start + size])
