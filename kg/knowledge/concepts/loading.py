"""Put a file's concepts into a store as a named source, or take them out."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from kg.knowledge.concepts.contents import ANY_LANGUAGE, KIND_OF, PART_OF, Contents, Label, Options
from kg.knowledge.concepts.formats import read_concepts
from kg.knowledge.concepts.keys import is_tag, keys_of
from kg.knowledge.loading import Loaded
from kg.languages import LANGUAGES, language
from kg.store import Store, Transaction
from kg.store.changes import Rows, write_changes
from kg.store.concepts import Meaning, concept_id, described, label_id, source_rows, stored_sources
from kg.support.errors import InputError

MAX_NAME = 100
MAX_ACRONYM = 5  # letters
MAX_IRI = 2_000
# A list has it and a text leaves it out: crankshaft (forged), piston assy.
_QUALIFIER = re.compile(r"\s+(?:\([^()]*\)|ass'?y\.?)$", re.IGNORECASE)


def load_source(store: Store, path: Path, options: Options, code: str | None) -> Loaded:
    """In one transaction. `code` is the language of the labels that state none."""
    name = options.name
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable() or "|" in name:
        raise InputError(
            f"A source needs a name of 1 to {MAX_NAME} printable characters, without |."
        )
    contents = read_concepts(path, options)
    if not any(contents.labels.values()):
        raise InputError(f"{path}: it yields no concept with a label{_rest(contents)}")
    if any(len(iri) > MAX_IRI for iri in contents.labels):
        raise InputError(f"{path}: a concept's id has over {MAX_IRI:,} characters")
    new = _rows(contents, name, code)
    counts = {
        "concepts": len(contents.labels),
        "labels": sum(map(len, contents.labels.values())),
        "parts": len(new[PART_OF]),
        "kinds": len(new[KIND_OF]),
        "passed_over": dict(sorted((+contents.passed_over).items())),
        "notes": [*contents.notes, *_note_on_a_cycle(contents)],
    }
    record = {
        "id": name,
        "fingerprint": hashlib.sha256(ascii(new).encode()).hexdigest()[:16],
        "origin": str(path.resolve()).encode(errors="replace").decode(),
        "counts": json.dumps(counts, ensure_ascii=False),
    }

    def work(tx: Transaction, is_changed: bool) -> None:
        # What stays the same is not touched, so that stored entities keep their concepts.
        if is_changed:
            write_changes(tx, source_rows(tx.run, name) if before else {}, new)
        tx.set_nodes("ConceptSource", [record])

    store.prepare()
    with store.exclusively("concepts"):
        before = next((row for row in stored_sources(store) if row["name"] == name), None)
        is_changed = not before or before["fingerprint"] != record["fingerprint"]
        store.write(partial(work, is_changed=is_changed))
    source = described(record) | {"replaced": before["origin"] if before and is_changed else None}
    return Loaded(code or "", record["fingerprint"], is_changed, source)


def _rest(contents: Contents) -> str:
    passed_over = (+contents.passed_over).most_common(3)
    return "".join(f"; {what}: {count:,}" for what, count in passed_over)


def _note_on_a_cycle(contents: Contents) -> list[str]:
    """It does no harm, but it often means that two cells were swapped."""
    sorter = TopologicalSorter[str]()
    for kind, part, whole in sorted(contents.relations):
        if kind == PART_OF:
            sorter.add(whole, part)
    try:
        sorter.prepare()
    except CycleError as error:
        names = [(contents.labels[iri] or [Label(iri)])[0].text for iri in error.args[1]]
        return [f"A concept is part of itself: {' -> '.join(names)}."]
    return []


def _rows(contents: Contents, source: str, code: str | None) -> Rows:
    concepts = []
    for iri, labels in sorted(contents.labels.items()):
        label, *aliases = dict.fromkeys(each.text for each in labels) or [iri]
        tags = [text for text in (label, *aliases) if is_tag(text)]
        # With several tags it is a kind, of which each tag names one.
        name = tags[0] if len(tags) == 1 else label if iri in contents.individuals else ""
        concepts.append(
            {"id": concept_id(source, iri), "iri": iri, "label": label, "source": source}
            | {"aliases": aliases, "name": name}
        )
    meanings = defaultdict(list)
    for key, meaning in _meanings(contents, code):
        meanings[key].append(meaning)
    rows: Rows = {
        "Concept": concepts,
        "ConceptLabel": [
            {"id": label_id(source, key), "source": source, "meanings": json.dumps(of_key)}
            for key, of_key in meanings.items()
        ],
        PART_OF: [],
        KIND_OF: [],
    }
    for kind, one, other in sorted(contents.relations):
        rows[kind].append({"source": concept_id(source, one), "target": concept_id(source, other)})
    return rows


def _meanings(contents: Contents, code: str | None) -> Iterator[tuple[str, Meaning]]:
    """Each with its key, in a fixed order."""
    texts = [label.text for labels in contents.labels.values() for label in labels]
    is_in_capitals = 2 * sum(text.isupper() for text in texts) > len(texts)
    whole: dict[tuple[str, str, str], Label] = {}
    by_head: dict[tuple[str, str], dict[str, Label]] = defaultdict(dict)
    for iri, labels in contents.labels.items():
        for label in labels:
            codes = (
                [stated]
                if (stated := label.language or code) and not is_tag(label.text)
                else LANGUAGES
            )
            said = _QUALIFIER.sub("", label.text) or label.text
            for text in dict.fromkeys((label.text, said)):
                for key, spoken in _keys(text, codes):
                    whole.setdefault((key, iri, spoken), label)
            for key, spoken in _keys(_head(said, codes), codes):
                by_head[key, spoken].setdefault(iri, label)
    # "The seal" means the mechanical seal only in a source that has no other seal.
    meanings = Counter(key for key, _, _ in whole)
    short = {
        (key, iri, spoken): label
        for (key, spoken), labels in by_head.items()
        if len(labels) == 1 and not meanings[key]
        for iri, label in labels.items()
    }
    for (key, iri, spoken), label in sorted((whole | short).items()):
        is_acronym = (
            label.text.isalpha() and label.text.isupper() and len(label.text) <= MAX_ACRONYM
        )
        is_shortened = (key, iri, spoken) in short
        yield key, Meaning(iri, label.text, spoken, is_shortened, is_acronym and not is_in_capitals)


def _keys(text: str, codes: Sequence[str]) -> list[tuple[str, str]]:
    """Each with its language. One that is the same in all of them is kept once."""
    spoken = defaultdict(list)
    for code in codes if text else ():
        for key in keys_of(text.split(), code, is_inflected=False):
            spoken[key].append(code)
    return [
        (key, code)
        for key, its_codes in spoken.items()
        for code in ([ANY_LANGUAGE] if len(its_codes) == len(LANGUAGES) else its_codes)
    ]


def _head(text: str, codes: Sequence[str]) -> str:
    """The last word of a label such as "mechanical seal", or else ''."""
    *before, last = text.lower().split()
    is_plain = all(language(code).name_hints.joining_words.isdisjoint(before) for code in codes)
    return (
        last if before and is_plain and last.isalpha() and len(last) > 2 and "," not in text else ""
    )
