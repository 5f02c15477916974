"""Wrote the other files of this folder. It runs only on the released commit 641e124:

    PYTHONPATH=CHECKOUT:CHECKOUT/tests python -P write.py FOLDER EMPTY_NEO4J_URI

It needs the extra `train`, and leaves its input files in /tmp/format-1.
"""

import json
import lzma
import shutil
import sys
from pathlib import Path

from support import DATA, HAUS, HOUSE, small_knowledge

from bridgegraph import Resolver, train
from kg.knowledge import write_knowledge
from resolver.systems.hybrid import network

OWN_LINK = (
    "MATCH (a:Markable {id: 'house#m2'}), (b:Markable {id: 'house#m0'}) "
    "CREATE (a)-[:BRIDGES_TO]->(b)"
)


def fill(db, work):
    with Resolver(db) as resolver:
        for language in ("en", "de"):
            resolver.graph.load(work / language)
        list(resolver.resolve_files([work / "house.txt", work / "haus.txt", work / "rent.conllu"]))
        words = [["We", "rented", "a", "run-down", "house", "."], ["The", "roof", "leaked", "."]]
        list(resolver.resolve_texts([{"id": "words", "sentences": words}]))
        resolver.graph.query(OWN_LINK, write=True)


def dump(uri):
    with Resolver(uri) as resolver:

        def rows(query):
            return resolver.graph.query(query, write=True).rows

        return {
            "schema": [
                row["createStatement"]
                for query in (
                    "SHOW CONSTRAINTS YIELD createStatement",
                    "SHOW RANGE INDEXES YIELD createStatement, owningConstraint "
                    "WHERE owningConstraint IS NULL",
                )
                for row in rows(query)
            ],
            "nodes": rows("MATCH (n) RETURN labels(n)[0] AS label, properties(n) AS properties"),
            "edges": rows(
                "MATCH (a)-[e]->(b) RETURN type(e) AS type, properties(e) AS properties, "
                "labels(a)[0] AS from, a.id AS source, labels(b)[0] AS to, b.id AS target"
            ),
        }


def main(folder, uri):
    work = Path("/tmp/format-1")
    shutil.rmtree(work, ignore_errors=True)
    (corpus := work / "corpus").mkdir(parents=True)
    for language in ("en", "de"):
        write_knowledge(small_knowledge(language), work / language)
    write_knowledge(small_knowledge("en"), folder / "knowledge")
    (work / "house.txt").write_text(HOUSE)
    (work / "haus.txt").write_text(HAUS)
    shutil.copy(DATA / "rent.conllu", work)
    fill(db := work / "store.lbug", work)
    (folder / "store.lbug.xz").write_bytes(lzma.compress(db.read_bytes()))
    fill(uri, work)
    (folder / "neo4j.json.xz").write_bytes(lzma.compress(json.dumps(dump(uri)).encode()))
    for number in range(8):
        shutil.copy(DATA / "rent.tsv", corpus / f"{number}.tsv")
    network.HIDDEN, network.PRODUCT, network.PAIR = 16, 4, 8  # for a small file
    train(corpus, folder / "rules.json", db=db)
    train(corpus, folder / "svm.json", system="svm-rules", folds=2, db=db)
    train(corpus, folder / "judge.safetensors", system="hybrid", folds=2, db=db)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
