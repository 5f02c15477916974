"""Stores on both engines, with a small knowledge of the tests' own."""

import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings
from support import Neo4jServer, small_knowledge, unavailable, wipe

from bridgegraph import Graph
from kg.cli import common
from kg.cli.commands import kg
from kg.knowledge.folder import write_knowledge
from resolver.cli.commands import resolve

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """Tests that empty the one Neo4j database take turns, in one process."""
    for item in items:
        engine = item.callspec.params.get("db") if hasattr(item, "callspec") else None
        if engine == "neo4j" or "own_server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("neo4j"))


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """No test may reach the user's own store."""
    os.environ["KG_DB"] = str(tmp_path_factory.mktemp("default") / "graph.lbug")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def own_server(tmp_path_factory):
    """The server that the tests started, or None if NEO4J_URI names one."""
    if os.environ.get("NEO4J_URI"):
        yield None
        return
    if not (shutil.which("java") and shutil.which("mvn")):
        unavailable("Neo4j needs NEO4J_URI, or Java with Maven")
    server = Neo4jServer(tmp_path_factory.mktemp("neo4j"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def neo4j_uri(own_server):
    uri = own_server.uri if own_server else os.environ["NEO4J_URI"]
    with Graph(uri) as graph:
        if graph.query("MATCH (n) WHERE NOT n:Store RETURN 1 LIMIT 1").rows:
            pytest.fail(f"The tests empty their database, and {uri} holds data. Name an empty one.")
    yield uri
    wipe(uri)


@pytest.fixture(scope="session")
def knowledge_folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    for language in ("en", "de"):
        write_knowledge(small_knowledge(language), folder / language)
    return folder


@pytest.fixture(scope="session")
def template(tmp_path_factory, knowledge_folders):
    path = tmp_path_factory.mktemp("template") / "graph.lbug"
    with Graph(path) as graph:
        for folder in knowledge_folders.iterdir():
            graph.load(folder)
    return path


@pytest.fixture
def embedded(tmp_path_factory, template):
    """An embedded store with the small knowledge."""
    return str(shutil.copy(template, tmp_path_factory.mktemp("store")))


@pytest.fixture
def server(neo4j_uri, knowledge_folders):
    """Neo4j with the small knowledge."""
    wipe(neo4j_uri)
    with Graph(neo4j_uri) as graph:
        for folder in knowledge_folders.iterdir():
            graph.load(folder)
    return neo4j_uri


@pytest.fixture(params=["ladybug", "neo4j"])
def db(request):
    return request.getfixturevalue("embedded" if request.param == "ladybug" else "server")


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    """An embedded store with the bundled knowledge, for tests that store nothing."""
    path = tmp_path_factory.mktemp("bundled") / "graph.lbug"
    with Graph(path) as graph:
        graph.load()
    return str(path)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `kg` or `resolve` in this process, and return its status, output and messages."""
    for name, value in (("handlers", []), ("propagate", True)):  # a command changes them
        monkeypatch.setattr(common.logging.getLogger("bridgegraph"), name, value)

    def run(name, *arguments):
        with pytest.raises(SystemExit) as stop:
            common.run({"kg": kg, "resolve": resolve}[name], [str(a) for a in arguments])
        sys.stdout.flush()
        return stop.value.code, *capsys.readouterr()

    return run
