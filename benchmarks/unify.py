"""How the cost of `resolve unify` grows: python benchmarks/unify.py

It invents stores of 1,000, 10,000 and 100,000 named entities. As in real text, a few names are in
very many documents. Thousands of people share a surname, and hundreds a whole name.
"""

import random
import tempfile
import time
from pathlib import Path

from kg.store import Row, Store, open_store
from kg.store.changes import Rows, write_rows
from resolver.review.identities import unify

GIVEN = "Tom Anna Marta Omar Li Greta Ivan Rosa".split()
JOBS = "dentist pilot teacher farmer lawyer nurse painter baker judge singer".split()
DOCUMENTS_A_BATCH = 200


def word(number: int) -> str:
    return "".join("bdfgklmnpr"[int(digit)] + "aeiou"[int(digit) % 5] for digit in str(number))


def invented_entity(chance: random.Random, size: int) -> tuple[str, str, list[str]]:
    """Its name, its type and its titles."""
    rare = word(int(size ** chance.random())).title()
    if chance.random() < 0.5:
        return chance.choice([(rare, "place", []), (f"{rare} Water Board", "organization", [])])
    surname = chance.choice(["Lee", rare, rare])
    name = chance.choice([surname, *(f"{given} {surname}" for given in GIVEN)])
    return name, "person", [f"en:{job}" for job in chance.sample(JOBS, chance.choice([0, 1]))]


def document_rows(number: int, chance: random.Random, size: int) -> Rows:
    doc, batch = f"d{number}", 1 + number // DOCUMENTS_A_BATCH
    markables: list[Row] = []
    entities: list[Row] = []
    for at in range(10):
        name, kind, titles = invented_entity(chance, size)
        start, end = 100 * at, 100 * at + len(name)
        entities.append(
            {"id": f"{doc}#e{at + 1}", "doc": doc, "batch": batch, "name": name, "type": kind}
        )
        markables.append(
            {"id": f"{doc}#m{at}", "doc": doc, "batch": batch, "sentence": at // 3}
            | {"start_char": start, "end_char": end, "head_end": end, "text": name, "form": "name"}
            | {"name": name, "name_id": f"en:{name.lower()}", "modifiers": titles}
        )
    pairs = zip(markables, entities, strict=True)
    return {
        "Document": [{"id": doc, "language": "en", "batch": batch, "metadata": "{}"}],
        "Markable": markables,
        "Entity": entities,
        "MENTIONS": [{"source": m["id"], "target": e["id"]} for m, e in pairs],
    }


def fill(store: Store, size: int) -> None:
    chance = random.Random(0)
    rows = [document_rows(number, chance, size) for number in range(size // 10)]
    store.write_many([lambda tx: write_rows(tx, rows)])


def main() -> None:
    for size in (1_000, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "g.lbug")) as store:
            fill(store, size)
            seconds = []
            for _ in range(2):
                started = time.process_time()
                identities = unify(store)
                seconds.append(time.process_time() - started)
            print(
                f"{size:,} entities, {len(identities):,} identities: {seconds[0]:.1f} s of "
                f"processor time, and {seconds[1]:.1f} s when nothing has changed"
            )


if __name__ == "__main__":
    main()
