"""The store's contract, on both engines."""

import random
import shutil
import subprocess
import threading

import pytest
from support import BIN, HAUS, HOUSE, everything, free_port, pairs, small_knowledge, wipe

from bridgegraph import Graph, InputError, QueryError, Resolver, StoreError
from kg.knowledge.folder import write_knowledge
from kg.query.named import named_queries
from kg.store import open_store, schema
from kg.store.ladybug import store as ladybug
from kg.support.formats import STORE

STORY = (
    "We rented a house. The roof leaked. We found another house. The roof leaked. The guests "
    "waited outside. Some fell asleep. Others left. We held a conference. Participants praised it."
    " We met Marta Quill. The husband waited."
)


def fill(db):
    with Resolver(db) as resolver:
        texts = [{"id": "story", "text": STORY}, {"id": "a/b c ü", "text": HAUS}]
        return list(resolver.resolve_texts(texts))


def test_links_are_stored_with_what_made_them(db):
    with Resolver(db, system="paper") as resolver:
        resolver.resolve(HOUSE, id="house")
        [row] = resolver.graph.query(
            "MATCH (d:Document)-[:HAS_SENTENCE]->(s:Sentence)-[:HAS_MARKABLE]->(a:Markable)"
            "-[l:BRIDGES_TO]->(b:Markable)-[:HEAD]->(h:Lemma) RETURN d, s.text AS s, l, h.text AS h"
        )
        knowledge = resolver.graph.status()["knowledge"]["en"]["fingerprint"]
    assert (row["s"], row["h"], row["l"].properties["confidence"]) == (
        "The roof leaked.",
        "house",
        0.5,
    )
    made_by = [row["d"].properties[key] for key in ("system", "model", "knowledge")]
    assert made_by == ["paper", "en_core_web_md-3.8.0", knowledge]


def test_no_store_leaves_the_graph_as_it_was(db):
    fill(db)
    before = everything(db)
    for _ in range(3):  # more than once: a rollback must not spoil the next
        with Resolver(db, store=False) as resolver:
            assert pairs(resolver.resolve(HOUSE + " Zebras fled.", id="story"))
    assert everything(db) == before


def test_a_failed_batch_stores_nothing_and_the_store_goes_on(db, tmp_path):
    (tmp_path / "late.cypher").write_text(
        "MATCH (a:Markable) WHERE a.batch = $batch "
        "RETURN a.id AS anaphor, a.id AS antecedent, 1 / (a.position - a.position) AS score"
    )
    fill(db)
    before = everything(db)
    with Resolver(db, rules=tmp_path) as resolver, pytest.raises(Exception, match="late.cypher"):
        resolver.resolve(HOUSE, id="story")
    assert everything(db) | {"Store": []} == before | {"Store": []}
    assert pairs(fill(db)[0])


def test_resolving_again_replaces_and_remove_drops(db):
    with Resolver(db) as resolver:
        resolver.resolve(STORY, id="one")
        resolver.resolve(HOUSE, id="two")
        resolver.resolve(HOUSE, id="one")
        graph = resolver.graph
        assert [graph.status()[key] for key in ("documents", "markables", "links")] == [2, 6, 2]
        with pytest.raises(InputError, match="'three'"):
            graph.remove(["one", "three"])
        assert graph.remove("one") == 1
        assert graph.documents() == ["two"]
        assert [graph.status()[key] for key in ("markables", "links")] == [3, 1]


def test_a_text_without_an_id_may_come_twice(db):
    with Resolver(db) as resolver:
        first, _, again = resolver.resolve_texts([HOUSE, HAUS, HOUSE])
        assert (again, len(resolver.graph.documents())) == (first, 2)
        with pytest.raises(InputError, match="this run has"):
            list(resolver.resolve_texts([{"id": "a", "text": text} for text in (HOUSE, HAUS)]))


def test_reloading_knowledge_keeps_documents_and_is_safe_to_repeat(db, tmp_path):
    fill(db)
    before = everything(db)
    smaller = small_knowledge("en")
    smaller.connectivity, smaller.ratios = smaller.connectivity[:1], []
    write_knowledge(smaller, tmp_path / "k")
    with Graph(db) as graph:
        assert [graph.load(tmp_path / "k")[0].changed for _ in range(2)] == [True, False]
        assert len(graph.query("MATCH (:Lemma {language: 'en'})-[e:CONNECTED]->() RETURN e")) == 1
        assert graph.query("MATCH (h:Lemma {id: 'en:husband'}) RETURN h.ratio AS r").rows == [
            {"r": None}
        ]
    after = everything(db)
    assert all(
        after[name] == before[name] for name in ("Markable", "HEAD", "BRIDGES_TO", "Document")
    )


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Lemma {id: 'x'})",
        "MATCH (n:Lemma) DETACH DELETE n",
        "MATCH (n:Lemma) /* harmless */ set n.text = 'x'",
        "RETURN 1; CREATE (:Lemma {id: 'x'})",
        "COPY (MATCH (n:Lemma) RETURN n.id) TO 'lemmas.csv'",
        "LOAD FROM 'lemmas.csv' RETURN *",
        "WITH 1 AS x LOAD CSV FROM 'file:///lemmas.csv' AS row RETURN row",
        "EXPORT DATABASE 'folder'",
        "CALL dbms.listConfig()",
        "RETURN apoc.load.json('lemmas.json')",
        r"WITH '\u0027 AS x CALL db.labels() //' AS y RETURN 1",
    ],
)
def test_queries_can_neither_write_nor_reach_files(db, query):
    with Graph(db) as graph, pytest.raises(QueryError, match="Not a read-only query"):
        graph.query(query)


def test_keywords_in_strings_and_names_are_harmless_and_write_is_possible(db):
    with Graph(db) as graph:
        assert graph.query("RETURN 'CREATE; $x' AS `set` // DELETE").rows == [{"set": "CREATE; $x"}]
        with pytest.raises(QueryError, match=r"\$word"):
            graph.query("MATCH (n:Lemma) WHERE n.text = $word RETURN n")
        graph.query("MATCH (n:Lemma {id: 'en:roof'}) SET n.ratio = 0.25", write=True)
        assert graph.query("lexicon").rows[0]["ratio"] == 0.25


@pytest.mark.parametrize(("number", "cause"), [(99, "format 99.*Upgrade"), (0, "damaged")])
def test_a_store_from_a_later_version_is_refused(db, number, cause):
    with open_store(db) as store:
        store.write(lambda tx: tx.run(f"MATCH (s:Store) SET s.format = {number}"))
        if store.shared_address:
            with pytest.raises(StoreError, match=cause):
                Graph(db)
            store.write(lambda tx: tx.run(f"MATCH (s:Store) SET s.format = {STORE.current}"))
            return
    with pytest.raises(StoreError, match=cause):
        Graph(db)


def test_concurrent_writers_get_their_own_batches(db):
    numbers = []

    def take():
        with open_store(db) as store:
            numbers.extend(store.next_batch() for _ in range(10))

    threads = [threading.Thread(target=take) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert len(set(numbers)) == 40


def test_both_engines_give_the_same_links_and_the_same_answers(embedded, server, cli):
    assert [x.to_dict() for x in fill(embedded)] == [x.to_dict() for x in fill(server)]
    for db in (embedded, server):
        with Resolver(db, statements=True) as resolver:
            resolver.resolve("Ann Lee replaced the pump. Its seal had no crack.", id="report")
            resolver.unify()
    path = "MATCH p = (a:Markable)<-[l:BRIDGES_TO]-(b:Markable) RETURN p, l, b ORDER BY b.id"
    answered = set()
    for query in [*named_queries(), path]:
        for form in ("table", "jsonl", "csv"):
            ours, theirs = (
                cli("kg", "query", query, "--format", form, "--db", db) for db in (embedded, server)
            )
            assert ours == theirs
            assert ours[0] == 0
            answered |= {query} if form == "jsonl" and ours[1] else set()
    assert answered >= set(named_queries()) - {"about", "disagreements", "distant"}


KNOWN = "EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->() WHERE w.id = a.lemma }"
OTHER = "MATCH (c:Markable) WHERE c.batch = $batch AND c.doc = a.doc"


@pytest.mark.parametrize(
    "middle",
    [
        f"AND {KNOWN} // AND a.embeds",
        f"AND NOT {KNOWN} AND a.text <> 'AND {{' WITH a MATCH (a)-[:HEAD]->()",
        f"AND {KNOWN} OR a.form = 'pronoun'",
        f"AND CASE WHEN a.form = 'common' AND {KNOWN} THEN true ELSE a.position = 0 END",
        f"AND a.text STARTS WITH 'The' AND {KNOWN} WITH DISTINCT a ORDER BY a.id MATCH (a)--()",
        f"OPTIONAL MATCH (a)-[:HEAD]->(h) WHERE h.language = 'en' AND {KNOWN}",
        f"WITH a {OTHER} AND c.sentence >= a.sentence - 1 AND {KNOWN}",
        f"{OTHER} AND c.lemma = a.lemma",
        f"{OTHER} AND c.sentence > 0 MATCH (c)-[:HEAD]->()<-[:HEAD]-(a)",
        f"WITH a {OTHER} AND c.sentence >= c.position - 2",
        f"WITH a {OTHER} AND c.sentence > 3 OR c.position = 0",
    ],
)
def test_steering_the_planner_changes_no_rows(server, middle):
    fill(server)
    query = f"MATCH (a:Markable) WHERE a.batch = $batch {middle}\nRETURN a.id AS id ORDER BY id"
    with open_store(server) as store:
        as_written = store.read(query.replace("$batch", "2"))
        assert store.read(query, {"batch": 2}).rows == as_written.rows != []


def test_copying_loses_nothing_in_either_direction(embedded, server, tmp_path):
    fill(embedded)
    with Graph(embedded) as graph:
        with pytest.raises(StoreError, match="holds documents or knowledge"):
            graph.copy_to(server)
        wipe(server)
        assert graph.copy_to(server)["Document"] == 2
    with Graph(server) as graph:
        with pytest.raises(StoreError, match="onto itself"):
            graph.copy_to(server)
        graph.copy_to(tmp_path / "back.lbug")
    assert everything(embedded) == everything(server) == everything(tmp_path / "back.lbug")
    assert fill(tmp_path / "back.lbug") == fill(embedded)


def test_a_large_embedded_store_holds_the_same_as_a_small_one(embedded, tmp_path, monkeypatch):
    large = shutil.copy(embedded, tmp_path / "large.lbug")
    fill(embedded)
    monkeypatch.setattr(ladybug, "BULK_MARKABLES", 0)
    fill(large)
    with Graph(large) as graph:
        graph.copy_to(tmp_path / "copy.lbug")
    assert everything(embedded) == everything(large) == everything(tmp_path / "copy.lbug")


def test_a_copy_that_would_lose_a_users_additions_is_refused(server, tmp_path):
    with Graph(server) as graph:
        graph.query("MATCH (n:Lemma {id: 'en:roof'}) SET n.note = 'mine'", write=True)
        with pytest.raises(StoreError, match="Lemma.note"):
            graph.copy_to(tmp_path / "copy.lbug")


def test_an_unfinished_copy_is_not_taken_for_whole(embedded, tmp_path):
    fill(embedded)
    target = shutil.copy(embedded, tmp_path / "half.lbug")
    with Graph(target) as graph:
        graph.query("CREATE (:Store {id: 'copying'})", write=True)
    with pytest.raises(StoreError, match="did not finish"):
        Graph(target)
    with Graph(embedded) as graph:
        graph.copy_to(target)
    assert everything(target) == everything(embedded)


def test_neo4j_has_its_constraints_and_refuses_a_wrong_password(server, monkeypatch):
    with Graph(server) as graph:
        assert len(graph.query("SHOW CONSTRAINTS", write=True)) == len(schema.NODES)
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    with pytest.raises(StoreError, match="refused the login"):
        Graph(server)


def test_an_unreachable_server_and_a_strange_address():
    with pytest.raises(StoreError, match="cannot reach Neo4j"):
        Graph(f"bolt://127.0.0.1:{free_port()}")
    with pytest.raises(StoreError, match="is not a store"):
        Graph("http://127.0.0.1")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"no store" * 999,
        lambda data: data[:5000],
        lambda data: data[:4096] + random.Random(0).randbytes(len(data) - 4096),
    ],
)
def test_a_damaged_store_is_reported_and_left_alone(embedded, tmp_path, damage):
    path = tmp_path / "damaged.lbug"
    with open(embedded, "rb") as whole:  # noqa: PTH123
        path.write_bytes(content := damage(whole.read()))
    done = subprocess.run([BIN / "kg", "status", "--db", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"{path}: this file is damaged" in done.stderr
    assert path.read_bytes() == content


def test_a_write_that_uses_up_the_pool_is_tried_with_a_larger_one(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_MEMORY_MB", "40")
    monkeypatch.setattr(ladybug, "POOL_GROWTH", 1)
    with Graph(tmp_path / "small.lbug") as graph:
        with pytest.raises(StoreError, match="Raise KG_MEMORY_MB"):
            graph.load(language="en")
        monkeypatch.setattr(ladybug, "POOL_GROWTH", 12)
        graph.load(language="en")
        assert graph.query("neighbours").rows


def test_a_second_process_is_told_that_the_store_is_in_use(embedded, monkeypatch):
    monkeypatch.setenv("KG_WAIT", "0")
    with Graph(embedded):
        done = subprocess.run(
            [BIN / "kg", "status", "--db", embedded], capture_output=True, text=True
        )
    assert done.returncode == 1
    assert "another command is using this store" in done.stderr
