"""What `resolve train` asks of a system's trainer."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg.support.files import replacing
from resolver.formats.record import Gold
from resolver.training.llm_output import ModelOutput


@dataclass(frozen=True)
class Job:
    """A trainer takes a pipeline, a store and this. It writes `target`, and returns a report."""

    corpus: Sequence[Gold]
    target: Path
    setting: str = "raw"
    folds: int | None = None
    dev: Sequence[Gold] = ()
    adapt: str | None = None
    model_output: Sequence[ModelOutput] = ()  # more documents to learn from, besides the corpus

    def write_json(self, content: dict[str, Any]) -> None:
        data = (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()
        with replacing(self.target) as scratch:
            scratch.write_bytes(lzma.compress(data) if self.target.suffix == ".xz" else data)
