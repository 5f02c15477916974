"""Make a pipeline from options, and open its store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kg.api import Graph, store_of
from kg.rules.lexicons import files_read
from kg.store import Store
from kg.support.errors import InputError
from kg.support.paths import PathLike
from resolver.pipeline.batches import Pipeline
from resolver.settings import Settings


def build_pipeline(**options: Any) -> Pipeline:
    """The options are those of `Settings`."""
    return Pipeline.of(Settings.of(options))


def files_named(settings: Settings) -> list[PathLike]:
    """The user's rules, weights, models, examples and answers, which no output may overwrite."""
    paths = [*files_read(settings.rules), settings.weights, settings.encoder, settings.model]
    paths += [*settings.examples, settings.llm_answers]
    return [path for path in paths if path]


def check(pipeline: Pipeline, store: Store) -> None:
    """Find what cannot work before any time goes into parsing."""
    pipeline.system.check(store)
    if pipeline.settings.scheduler and not store.shared_address:
        raise InputError("Workers cannot share an embedded store. Give --db a Neo4j URI.")


@contextmanager
def opened(pipeline: Pipeline, db: PathLike | None) -> Iterator[Store]:
    with Graph(db) as graph:
        check(pipeline, store_of(graph))
        yield store_of(graph)
