"""Fetching an encoder from a hub that the tests serve, and what the libraries leave behind."""

import hashlib
import os
import re
import subprocess
import sys

import pytest
from local_server import local_server
from support import ROOT, need_encoder

from kg import languages
from kg.support.paths import cache_dir
from resolver.systems.hybrid import encoder, hub

NAME = "FacebookAI/roberta-base"
PINNED, OTHER = hub.REVISIONS[NAME], "1" * 40
TRAINED_ON, CHANGED = b"as it was trained on", b"changed upstream"
# The program imports the hub's client first, so the environment alone cannot silence it.
FETCH = f"""
import huggingface_hub.constants
from resolver.systems.hybrid import hub
hub.DIGESTS[{NAME!r}] = [{hashlib.sha256(TRAINED_ON).hexdigest()!r}] * 3
print(hub.encoder_folder({NAME!r}).name)
"""


@pytest.fixture
def site():
    with local_server() as site:
        yield site


def run(code, home, site, **variables):
    """With no inherited variable: ONNX Runtime is quiet anyway where it sees those of a CI."""
    environment = {"HOME": home, "XDG_CACHE_HOME": home / ".cache", "PYTHONPATH": ROOT}
    environment |= {"HF_ENDPOINT": site.url, "https_proxy": site.url, **variables}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def publish(site, revision, commit, content):
    for file in hub.FILES:
        path = f"/{NAME}/resolve/{revision}/{file}"
        site.files[path], site.extra_headers[path] = content, {"X-Repo-Commit": commit}


def cache_main(home, commit, content):
    """As a download of `main` leaves Hugging Face's cache."""
    model = home / ".cache/huggingface/hub" / f"models--{NAME.replace('/', '--')}"
    (model / "refs").mkdir(parents=True)
    (model / "refs/main").write_text(commit)
    (model / "snapshots" / commit).mkdir(parents=True)
    for file in hub.FILES:
        (model / "snapshots" / commit / file).write_bytes(content)


def test_every_default_encoder_is_pinned_to_a_commit():
    defaults = [
        encoders.values()
        for language in map(languages.language, languages.LANGUAGES)
        for encoders in (language.encoders, language.multilingual_encoders)
    ]
    assert set().union(*defaults) == set(hub.REVISIONS) == set(hub.DIGESTS)
    assert all(re.fullmatch("[0-9a-f]{40}", commit) for commit in hub.REVISIONS.values())


def test_an_upstream_commit_breaks_nothing_and_only_files_are_asked_for(site, tmp_path):
    publish(site, PINNED, PINNED, TRAINED_ON)
    publish(site, "main", OTHER, CHANGED)
    cache_main(tmp_path, OTHER, CHANGED)
    assert run(FETCH, tmp_path, site).stdout.strip() == PINNED
    assert {path for path, _ in site.requests} == {
        f"/{NAME}/resolve/{PINNED}/{file}" for file in hub.FILES
    }
    assert not any(re.search("torch|agent", sent["User-Agent"]) for _, sent in site.requests)
    site.requests.clear()
    assert (run(FETCH, tmp_path, site).stdout.strip(), site.requests) == (PINNED, [])


@pytest.mark.parametrize("commit", [PINNED, OTHER])
def test_the_cache_of_an_earlier_release_needs_no_download(site, tmp_path, commit):
    cache_main(tmp_path, commit, TRAINED_ON)
    assert (run(FETCH, tmp_path, site).stdout.strip(), site.requests) == (commit, [])


def test_a_mirror_of_main_alone_serves_if_its_files_are_right(site, tmp_path):
    publish(site, "main", "2" * 40, CHANGED)
    assert f"this is not the {NAME}" in run(FETCH, tmp_path, site).stderr
    publish(site, "main", OTHER, TRAINED_ON)
    assert run(FETCH, tmp_path, site).stdout.strip() == OTHER


def test_an_encoders_stamp_follows_the_files_of_a_folder(tmp_path):
    for file in hub.FILES:
        (tmp_path / file).write_text("old")
        os.utime(tmp_path / file, (1, 1))
    stamps = [hub.encoder_stamp(str(tmp_path))]
    assert hub.encoder_stamp(str(tmp_path)) == stamps[0]
    for file in hub.FILES:
        (tmp_path / file).write_text("new")
        stamps.append(hub.encoder_stamp(str(tmp_path)))
    assert (len(set(stamps)), hub.encoder_stamp(NAME)) == (4, "")


def test_starting_the_encoder_leaves_nothing_at_home(site, tmp_path):
    need_encoder(NAME)
    code = "import bridgegraph; bridgegraph.fetch('hybrid', language='en')"
    hub_cache = hub.encoder_folder(NAME).parents[2]
    done = run(code, tmp_path, site, HF_HUB_CACHE=hub_cache, BRIDGEGRAPH_CACHE=cache_dir())
    assert done.returncode == 0, done.stderr
    assert ([path for path in tmp_path.rglob("*") if path.is_file()], site.requests) == ([], [])


def test_events_are_turned_off_in_a_runtime_that_was_imported_before(monkeypatch):
    calls = []
    runtime = encoder._onnxruntime()
    monkeypatch.setattr(runtime, "disable_telemetry_events", lambda: calls.append("off"))
    assert (encoder._onnxruntime(), calls) == (runtime, ["off"])
