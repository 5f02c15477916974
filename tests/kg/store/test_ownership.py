"""Reading never writes, and nothing is deleted that bridgegraph did not make."""

import shutil

import pytest
from support import DATA, HOUSE, bare_server, everything, small_knowledge, wipe

from bridgegraph import Graph, InputError, Resolver, StoreError
from kg.api import store_of
from kg.knowledge import folder, loading
from kg.knowledge.folder import write_knowledge
from kg.store import knowledge

READERS = [
    ("kg", "status"),
    ("kg", "query", "links"),
    ("kg", "export", "--knowledge"),
    ("resolve", "--as-stored"),
]


def test_reading_creates_no_embedded_store(cli, tmp_path):
    for command in READERS:
        assert cli(*command, "--db", tmp_path / "new/typo.lbug")[0] == 0
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def small_bundle(knowledge_folders, tmp_path, monkeypatch):
    """The tests' knowledge in place of the bundled one."""
    monkeypatch.setattr(folder, "BUNDLED", shutil.copytree(knowledge_folders, tmp_path / "bundle"))
    monkeypatch.setattr(loading, "cache_dir", lambda _: tmp_path)
    return tmp_path / "bundle"


@pytest.mark.parametrize("db", ["neo4j"], indirect=True)
def test_someone_elses_database_is_left_as_it_is(db, cli, small_bundle):
    with bare_server(db) as session:
        session.run("CREATE (:Document {id: 'theirs', text: 'Mine.'})").consume()
        for command in [*READERS, ("resolve", "evaluate", DATA / "rent.tsv")]:
            assert cli(*command, "--db", db)[0] == 0
        assert "building_part" in cli("resolve", DATA / "rent.tsv", "--no-store", "--db", db)[1]
        assert cli("kg", "remove", "--all", "--db", db)[0] == 0
        assert list(session.run("SHOW CONSTRAINTS")) == []
        assert len(list(session.run("MATCH (n) RETURN n"))) == 1
        with (
            Resolver(db, replace=True) as resolver,
            pytest.raises(InputError, match="did not make"),
        ):
            resolver.resolve(HOUSE, id="theirs")


@pytest.fixture
def bundle_loaded(db, small_bundle, tmp_path, monkeypatch):
    """A store with nothing but bundled knowledge, as a release had it."""
    target = db if "://" in db else str(tmp_path / "target.lbug")
    if "://" in db:
        wipe(db)
    with Graph(target) as graph:
        for loaded in graph.load():
            totals = knowledge.totals(store_of(graph), loaded.language)
            monkeypatch.setitem(knowledge.RELEASED, loaded.fingerprint, totals)
    return target


ROOF = "MATCH (a:Lemma {id: 'en:roof'})"
EDITS = [
    f"{ROOF}, (b:Lemma {{id: 'en:son'}}) CREATE (a)-[:CONNECTED]->(b)",
    f"{ROOF} SET a.ratio = 0.3",
    f"{ROOF}-[e:IN_LEXICON]->() DELETE e",
]


@pytest.mark.parametrize(
    "edit", ["CREATE (:Sentence {id: 'mine'})", "CREATE (:Lexicon {id: 'mine'})", *EDITS[:2]]
)
def test_a_copy_does_not_empty_what_its_targets_owner_made(bundle_loaded, template, edit):
    with Graph(bundle_loaded) as graph:
        graph.query(edit, write=True)
    before = everything(bundle_loaded)
    with Graph(template) as graph, pytest.raises(StoreError, match="copy to a new store"):
        graph.copy_to(bundle_loaded)
    assert everything(bundle_loaded) == before


def test_a_copy_replaces_bundled_knowledge_and_keeps_a_lemma_of_the_owner(bundle_loaded, template):
    with Graph(bundle_loaded) as graph:
        graph.query("CREATE (:Lemma {id: 'mine'})", write=True)
    with Graph(template) as graph:
        graph.copy_to(bundle_loaded)
    ours, theirs = everything(template), everything(bundle_loaded)
    [extra] = set(theirs.pop("Lemma")) - set(ours.pop("Lemma"))
    assert ('"mine"' in extra, ours) == (True, theirs)


def test_an_unfinished_copy_keeps_what_was_added_to_it(embedded, template):
    with Graph(embedded) as graph:
        graph.query("CREATE (:Store {id: 'copying'}), (:Sentence {id: 'mine'})", write=True)
    with Graph(template) as graph, pytest.raises(StoreError, match="'mine'"):
        graph.copy_to(embedded)


def test_a_load_keeps_the_users_lexicon(db, tmp_path):
    other = small_knowledge("en")
    del other.lexicons["role"]
    write_knowledge(other, tmp_path / "k")
    with Graph(db) as graph:
        own = "(:Lexicon {id: 'en:mine', name: 'mine', language: 'en'})"
        graph.query(f"{ROOF} CREATE (a)-[:IN_LEXICON]->{own}", write=True)
        graph.load(tmp_path / "k")
        assert [row["word"] for row in graph.query("lexicon", {"id": "en:mine"})] == ["roof"]
        assert not graph.query("MATCH (l:Lexicon {id: 'en:role'}) RETURN l").rows


@pytest.mark.parametrize("edit", [None, *EDITS])
def test_bundled_knowledge_is_refreshed_unless_edited(bundle_loaded, small_bundle, cli, edit):
    with Graph(bundle_loaded) as graph:
        graph.query(edit or "RETURN 1", write=True)
    with (small_bundle / "en/lexicons/role.txt").open("a") as file:
        file.write("treasurer\n")
    loading._bundled_fingerprint.cache_clear()
    run = ("resolve", DATA / "rent.conllu", "--resume", "--db", bundle_loaded)
    assert ("has your edits" if edit else "Refreshing the bundled knowledge") in cli(*run)[2]
    roles = cli("kg", "query", "lexicon", "--param", "id=en:role", "--db", bundle_loaded)[1]
    assert (("treasurer" in roles), "Refreshing" in cli(*run)[2]) == (not edit, False)


def test_the_users_own_knowledge_is_never_refreshed(db):
    before = everything(db)["Knowledge"]
    with Resolver(db) as resolver:
        resolver.resolve(HOUSE)
    assert everything(db)["Knowledge"] == before


def test_the_bundled_knowledge_has_its_line_among_the_released(bundled):
    with Graph(bundled) as graph:
        for code, record in knowledge.stored_knowledge(store_of(graph)).items():
            expected = knowledge.totals(store_of(graph), code)
            assert knowledge.RELEASED.get(record["fingerprint"]) == expected
