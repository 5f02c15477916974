"""The account of how a document was resolved, which is stored with it."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from kg.rules.lexicons import files_read
from kg.store import Row
from kg.support.stamps import file_digest
from resolver.settings import RUN_OPTIONS, Settings, flag


@dataclass(frozen=True)
class Account:
    # The settings as plain values, with absolute paths. `RUN_OPTIONS` are left out: they change no
    # result, and a scheduler's address may hold a password.
    options: dict[str, Any]
    digests: dict[str, str]  # of the user's rule files and weights, by path

    @classmethod
    def of(cls, settings: Settings) -> Self:
        options = settings.model_dump(exclude=set(RUN_OPTIONS))
        options["rules"] = _absolute(settings.rules)
        options["examples"] = _absolute(settings.examples)
        for name in ("weights", "encoder", "model", "llm_answers"):
            # An encoder or a pipeline may also be known by its name.
            if options[name] and Path(options[name]).exists():
                [options[name]] = _absolute([options[name]])
        files = _absolute([*files_read(settings.rules), *filter(None, [settings.weights])])
        plain = json.loads(json.dumps(options, default=str))
        return cls(plain, {path: file_digest(Path(path)) for path in files})

    @classmethod
    def stored_with(cls, document: Row) -> Self | None:
        """None for a document of an earlier release, or if the account was spoilt in Cypher."""
        try:
            options = json.loads(document["settings"])
            digests = dict(options.pop("digests"))
            known = {name: options[name] for name in Settings.model_fields if name in options}
            return cls(known, digests)
        except (KeyError, ValueError, TypeError, AttributeError):
            return None

    def as_json(self) -> str:
        return json.dumps(self.options | {"digests": self.digests})

    def in_language(self, code: str | None) -> Self:
        return replace(self, options=self.options | {"language": code})

    def changed_files(self) -> list[str]:
        """Those that are gone, or are not what they were."""
        return [path for path, digest in self.digests.items() if file_digest(Path(path)) != digest]


def _absolute(paths: Iterable[str | Path]) -> list[str]:
    return [os.path.abspath(path) for path in paths]  # noqa: PTH100 (it also tidies up `..`)


def as_flags(options: dict[str, Any]) -> str:
    """The options as one would type them, less those that are not set."""
    words = []
    for name, value in sorted(options.items(), key=lambda item: item[0] != "system"):
        if isinstance(value, bool):
            words += [flag(name)] if value else []
        elif isinstance(value, dict):
            words += [f"{flag(name)} {key}={item}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            words += [f"{flag(name)} {item}" for item in value]
        elif value is not None:
            words.append(f"{flag(name)} {value}")
    return " ".join(words)
