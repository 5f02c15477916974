"""The one place where options become a pipeline: for the API, the page, spaCy and a cluster."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kg import languages
from kg.api import Graph, store_of
from kg.rules.lexicons import files_read
from kg.store import Store
from kg.support.errors import InputError
from kg.support.paths import PathLike, Paths, as_list
from resolver.analysis.analyser import Analyser
from resolver.pipeline.arguments import check_arguments
from resolver.pipeline.batches import Pipeline
from resolver.systems import make_system
from resolver.systems.kinds import Kinds


def build_pipeline(
    *,
    system: str = "rules",
    language: str | None = None,
    model: PathLike | None = None,
    rules: Paths = (),
    only: Collection[str] = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    weights: PathLike | None = None,
    min_confidence: float | None = None,
    encoder: PathLike | None = None,
    store: bool = True,
    replace: bool = False,
    resume: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    facts: bool = False,
    relations: Collection[str] = (),
    size: str | None = None,
) -> Pipeline:
    """The arguments are those of `Resolver`."""
    check_arguments(system=system, size=size, language=language, scheduler=scheduler, jobs=jobs)
    check_arguments(model=model, weights=weights, encoder=encoder, rules=rules, facts=facts)
    check_arguments(only=only, skip=skip, relations=relations, parameters=parameters)
    check_arguments(store=store, replace=replace, resume=resume, min_confidence=min_confidence)
    code = language and languages.language(language).code
    folders = [Path(folder) for folder in as_list(rules)]
    chosen = make_system(
        "hybrid" if (facts or size) and system == "rules" else system,
        folders,
        as_list(only),
        as_list(skip),
        parameters,
        Path(weights) if weights else None,
        min_confidence,
        os.fspath(encoder) if encoder else None,
        facts,
        size or "base",
    )
    chosen.kinds = Kinds.named(
        as_list(relations), {r.relation for own in chosen.rules.values() for r in own}
    )
    read = tuple(
        os.fspath(path) for path in (*files_read(folders), weights, encoder, model) if path
    )
    analyser = Analyser(code, os.fspath(model) if model else None)
    return Pipeline(chosen, analyser, store, replace, resume, jobs, scheduler, read)


def check(pipeline: Pipeline, store: Store) -> None:
    """Find what cannot work before any time goes into parsing."""
    pipeline.system.check(store)
    if pipeline.scheduler and not store.shared_address:
        raise InputError("Workers cannot share an embedded store. Give --db a Neo4j URI.")


@contextmanager
def opened(pipeline: Pipeline, db: PathLike | None) -> Iterator[Store]:
    with Graph(db) as graph:
        check(pipeline, store_of(graph))
        yield store_of(graph)
