"""The protocol and the schema, against a real server. Its model is too small to be right."""

import json

from llama import llama_server
from support import HOUSE

from bridgegraph import Resolver
from resolver.systems.llm.server import Server


def test_llama_cpp_follows_the_schema_and_its_limits_are_reported(embedded, tmp_path, monkeypatch):
    completions, failures = [], []
    completion = Server._completion

    def noted(*arguments):
        completions.append(completion(*arguments))
        return completions[-1]

    monkeypatch.setattr(Server, "_completion", noted)
    (tmp_path / "short.txt").write_text(HOUSE)
    (tmp_path / "long.txt").write_text("The dog saw a cat. " * 200)
    with llama_server(tmp_path, "--ctx-size", "3072") as url:
        options = {"system": "llm", "size": "small", "llm_model": "smol", "llm_url": url}
        with Resolver(embedded, **options) as resolver:
            paths = [tmp_path / "short.txt", tmp_path / "long.txt"]
            resolved = list(resolver.resolve_files(paths, on_error=failures.append))
    [answer] = completions
    [choice] = answer["choices"]
    links = json.loads(choice["message"]["content"])["links"]
    assert choice["finish_reason"] == "stop" and 1 <= len(links) <= 3
    assert list(links[0]) == ["anaphor", "antecedent", "probability", "relation", "preposition"]
    # Its numbers may be impossible, which is the one fault that a schema cannot prevent.
    *of_short, of_long = map(str, failures)
    assert len(resolved) + sum("wrong number or value" in message for message in of_short) == 1
    assert "long.txt" in of_long and "context" in of_long
