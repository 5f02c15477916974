"""What several test files need."""

import importlib.util
import json
import lzma
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import neo4j
import pytest

from kg.knowledge.folder import Category, Connection, Knowledge, Lexicon, Ratio, WordEdge
from kg.store import open_store, schema
from kg.store.paging import edge_pages, node_pages
from kg.support.errors import ModelError
from resolver.systems.hybrid.hub import encoder_folder

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
FORMAT_1, FORMAT_2 = DATA / "format-1", DATA / "format-2"
BIN = Path(sys.executable).parent
HOUSE = "We rented a house. The roof leaked."
HAUS = "Wir mieteten ein Haus. Der Keller war feucht."


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(module):
    if not importlib.util.find_spec(module):
        unavailable(f"{module} is not installed")
    return importlib.import_module(module)


def need_encoder(name, missing=unavailable):
    try:
        encoder_folder(name)
    except ModelError as error:
        missing(str(error))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}")
        time.sleep(0.02)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Neo4jServer:
    def __init__(self, home):
        self.home, self.port = home, free_port()
        self.uri = f"bolt://127.0.0.1:{self.port}"
        os.environ.update(NEO4J_PASSWORD=secrets.token_hex(8), NEO4J_USERNAME="neo4j")
        os.environ.pop("NEO4J_DATABASE", None)

    def start(self):
        log = self.home / "server.log"
        with log.open("w") as output:
            command = [ROOT / "docker/neo4j/start.sh", self.home, str(self.port)]
            # Or every rule is planned anew each time that a test empties the database.
            command += ["-c", "dbms.cypher.min_replan_interval=1h"]
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        wait_for(lambda: is_listening(self.port) or self.process.poll() is not None, "Neo4j", 600)
        if self.process.poll() is not None:
            pytest.fail(f"Neo4j did not start:\n{log.read_text()}")

    def stop(self):
        self.process.kill()
        self.process.wait()


def wipe(uri):
    with open_store(uri) as store:
        store.in_steps("MATCH ()-[x]->()", "DELETE x")
        store.in_steps("MATCH (x) WHERE NOT coalesce(x.id, '') = 'bridgegraph'", "DELETE x")
        store.write(lambda tx: tx.run("MATCH (s:Store) SET s.last_batch = 0"))


@contextmanager
def neo4j_session(uri):
    """Straight to the server, as another program would go."""
    login = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    with (
        neo4j.GraphDatabase.driver(uri, auth=login, notifications_min_severity="OFF") as driver,
        driver.session(database=os.environ.get("NEO4J_DATABASE")) as session,
    ):
        yield session


@contextmanager
def bare_server(uri):
    """A session on Neo4j with nothing in it, not even our constraints. It is left so."""

    def clear(session):
        session.run("MATCH (n) DETACH DELETE n").consume()
        for kind, only in (("CONSTRAINT", ""), ("INDEX", "WHERE type <> 'LOOKUP'")):
            plural = {"CONSTRAINT": "CONSTRAINTS", "INDEX": "INDEXES"}[kind]
            for row in list(session.run(f"SHOW {plural} {only}")):
                session.run(f"DROP {kind} `{row['name']}`").consume()

    with neo4j_session(uri) as session:
        clear(session)
        try:
            yield session
        finally:
            clear(session)


def everything(db):
    def ordered(pages):
        return sorted(json.dumps(row, sort_keys=True) for page in pages for row in page)

    with open_store(db) as store:
        nodes = {label: ordered(node_pages(store, label)) for label in schema.NODES}
        return nodes | {name: ordered(edge_pages(store, name)) for name in schema.EDGES}


def old_store(folder, release=FORMAT_1):
    (folder / "old.lbug").write_bytes(lzma.decompress((release / "store.lbug.xz").read_bytes()))
    return folder / "old.lbug"


def unpacked(path):
    return json.loads(lzma.decompress(path.read_bytes()))


@contextmanager
def released_store(db, folder, release):
    """What a release wrote, on the engine of `db`."""
    if "://" not in db:
        yield str(old_store(folder, release))
        return
    dump = unpacked(release / "neo4j.json.xz")
    with bare_server(db) as session:
        for statement in dump["schema"]:
            session.run(statement).consume()
        with session.begin_transaction() as tx:
            for node in dump["nodes"]:
                tx.run(f"CREATE (n:{node['label']}) SET n = $properties", node)
            for e in dump["edges"]:
                ends = f"(a:{e['from']} {{id: $source}}), (b:{e['to']} {{id: $target}})"
                tx.run(f"MATCH {ends} CREATE (a)-[e:{e['type']}]->(b) SET e = $properties", e)
        yield db


def stored_values(db):
    """All that is stored, less the properties that are not set and the store's own node."""
    return {
        name: sorted(
            json.dumps({k: v for k, v in json.loads(row).items() if v is not None}) for row in rows
        )
        for name, rows in everything(db).items()
        if name != "Store"
    }


def pairs(resolution):
    return [(link.anaphor.text, link.antecedent.text, link.rule) for link in resolution.links]


def write_texts(folder, count, text=HOUSE):
    folder.mkdir()
    for number in range(count):
        (folder / f"d{number:04d}.txt").write_text(text)
    return folder


_LISTS = {
    "en": {
        "building": "villa",
        "building_part": "roof",
        "relative": "husband son",
        "job_title": "minister",
        "role": "chairman",
        "country": "egypt",
        "country_adjective": "egyptian",
        "country_part": "army minister",
        "comparative_marker": "other another",
        "indefinite_determiner": "a",
    },
    "de": {
        "building": "hotel",
        "building_part": "keller",
        "relative": "tochter",
        "job_title": "finanzminister minister",
        "role": "vorsitzende",
        "country": "italien japan",
        "country_adjective": "italienisch",
        "country_part": "küste",
        "political": "debatte wahl",
    },
}
_RATIOS = {
    "en": {
        "husband": 0.9,
        "son": 0.5,
        "resident": 0.8,
        "participant": 0.7,
        "cost": 0.7,
        "owner": 0.5,
    },
    "de": {"tochter": 0.7, "bewohner": 0.6, "mitglied": 0.6, "besitzer": 0.4, "autor": 0.3},
}
_CATEGORIES = {
    "en": {
        "participant": "person",
        "end": "location",
        "day": "time",
        "year": "time",
        "knee": "body",
        "woman": "person",
        "son": "person",
        "senate": "group",
        "assembly": "group",
    },
    "de": {
        "autor": "person",
        "mitglied": "person",
        "debatte": "communication",
        "tag": "time",
        "knie": "body",
    },
}
_EDGES = {
    "en": "roof house 8, roof shed 9, roof hut 8, participant conference 6, participant talk 1, "
    "author book 9, author note 1, owner conference 9, cost conference 9, end book 9, "
    "suburb city 6, suburb note 1, author year 9",
    "de": "keller haus 8, mitglied ausschuss 6, autor buch 9, autor zettel 1, debatte gesetz 5, "
    "autor tag 9, tag buch 9, besitzer ausschuss 9",
}
_RELATIONS = {
    "en": [
        WordEdge("pedal", "bicycle", "part", 1),
        WordEdge("roof", "house", "part", 1),
        WordEdge("roof", "cover", "hypernym", 1),
    ],
    "de": [],
}


def small_knowledge(language):
    edges = [edge.split() for edge in _EDGES[language].split(", ")]
    connections = [Connection(a, b, float(score), 2) for a, b, score in edges]
    return Knowledge(
        language,
        {name: Lexicon("the tests", frozenset(w.split())) for name, w in _LISTS[language].items()},
        ratios=[Ratio(noun, ratio, "patterns") for noun, ratio in _RATIOS[language].items()],
        categories=[Category(*item) for item in _CATEGORIES[language].items()],
        connectivity=connections,
        genitives=connections,
        relations=_RELATIONS[language],
    )
