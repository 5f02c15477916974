"""Failures that users can act on. Each carries one complete message."""

from collections.abc import Callable


class BridgegraphError(Exception):
    """Base class of every error that bridgegraph raises on purpose."""


class InputError(BridgegraphError):
    """A file or an argument cannot be used."""


class StoreError(BridgegraphError):
    """The graph database cannot be opened, reached or written."""


class QueryError(StoreError):
    """The engine rejected a Cypher query."""


class RuleError(BridgegraphError):
    """A rule file is faulty."""


class ModelError(BridgegraphError):
    """A pipeline or a model cannot be found, fetched or read."""


OnError = Callable[[BridgegraphError], None]


def fail(error: BridgegraphError) -> None:
    """The `OnError` that stops at the first fault."""
    raise error
