"""Put a knowledge folder into a store, keeping the documents and links that are there."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from pathlib import Path

from kg.knowledge.folder import Contents, bundled, fingerprint, read_contents, read_manifest
from kg.languages.lemmas import lemma_id
from kg.store import Row, Store, Transaction
from kg.store.documents import stored_knowledge
from kg.store.schema import EDGES
from kg.support.errors import InputError, StoreError

log = logging.getLogger("bridgegraph")
BUNDLED_ORIGIN = "bundled"
_EDGE_TABLES = {"CONNECTED": "connectivity", "GENITIVE": "genitives", "RELATED": "relations"}


@dataclass(frozen=True)
class Loaded:
    language: str
    fingerprint: str
    changed: bool  # False if the store held this knowledge already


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
        contents = read_contents(folder)
        is_bundled = folder.resolve() == bundled(language).resolve()
        record = {
            "id": language,
            "fingerprint": mark,
            "origin": BUNDLED_ORIGIN if is_bundled else str(folder.resolve()),
            "manifest": json.dumps(contents.manifest, ensure_ascii=False),
        }
        # A server takes a load in many transactions, so the record says whether it was finished.
        store.write(lambda tx: tx.set_nodes("Knowledge", [record | {"complete": False}]))
        if stored:
            _clear(store, language)
        steps = list(_steps(contents, store.bulk_rows))
        if store.is_server:
            for step in steps:
                store.write(step)
        else:  # each commit there writes a checkpoint
            store.write(lambda tx: [step(tx) for step in steps], bulk=True)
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


def _steps(contents: Contents, size: int) -> Iterator[Callable[[Transaction], None]]:
    import pyarrow as pa
    from pyarrow import compute

    language, lexicons, tables = contents.manifest["language"], contents.lexicons, contents.tables
    key = partial(lemma_id, language)
    lemmas: dict[str, Row] = defaultdict(dict)
    for text, ratio, source in zip(*tables["ratios"].to_pydict().values(), strict=True):
        lemmas[text].update(ratio=ratio, ratio_source=source)
    for text, category in zip(*tables["categories"].to_pydict().values(), strict=True):
        lemmas[text].update(category=category)
    named = set(lemmas).union(*(lexicon.words for lexicon in lexicons.values()))
    edges = {}
    for name, file in _EDGE_TABLES.items():
        ends, properties = tables[file].columns[:2], tables[file].columns[2:]
        named.update(*(end.unique().to_pylist() for end in ends))
        ids = [compute.binary_join_element_wise(key(""), end, "") for end in ends]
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
