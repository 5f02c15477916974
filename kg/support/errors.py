"""Failures that users can act on. Each carries one complete message."""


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


def check_format(location: object, found: int, known: int, error: type[BridgegraphError]) -> None:
    """Refuse a store, a knowledge folder or a model file from a later release."""
    if found > known:
        raise error(
            f"{location}: this has format {found}, and this version of bridgegraph reads up to "
            f"{known}. Upgrade bridgegraph."
        )
