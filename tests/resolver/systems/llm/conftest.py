import pytest
from stand_in import StandIn
from support import need, need_encoder

from kg.languages import language


@pytest.fixture(autouse=True)
def answers(tmp_path, monkeypatch):
    """An empty cache of answers, and no key of the user's."""
    need("openai")
    need_encoder(language("en").encoders["small"])
    folder = tmp_path / "answers"
    folder.mkdir()
    monkeypatch.setattr("resolver.systems.llm.server.cache_dir", lambda _: folder)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return folder


@pytest.fixture
def stand_in():
    server = StandIn()
    yield server
    server.stop()


@pytest.fixture
def options(stand_in):
    return {"system": "llm", "size": "small", "llm_model": "m", "llm_url": stand_in.url}


@pytest.fixture
def flags(stand_in):
    return "--system", "llm", "--size", "small", "--llm-model", "m", "--llm-url", stand_in.url
