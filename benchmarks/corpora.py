"""Run a system over a corpus for the benchmarks. Parses and the encoder's output are cached."""

from collections.abc import Iterable
from typing import Any

from resolver.analysis.document import Document
from resolver.formats.record import Record
from resolver.pipeline.building import build_pipeline, opened
from resolver.results import Outcome
from resolver.systems.hybrid.system import Hybrid
from resolver.training.encoding import cached_windows


def outcomes(documents: Iterable[Document], **options: Any) -> list[Outcome]:
    pipeline = build_pipeline(**options).for_evaluation()
    if isinstance(pipeline.system, Hybrid):
        pipeline.system.encode = cached_windows
    with opened(pipeline, None) as store:
        return [outcome for _, outcome in pipeline.run(store, map(Record, documents))]
