"""Where bridgegraph keeps its files, and how callers name theirs."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import platformdirs

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def as_list(value: Any) -> list[Any]:
    """One name or path where several are allowed."""
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def cache_dir(*parts: str) -> Path:
    """A folder for what can be fetched or computed again."""
    root = os.environ.get("BRIDGEGRAPH_CACHE") or platformdirs.user_cache_dir("bridgegraph")
    folder = Path(root, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def default_db() -> str:
    return os.environ.get("KG_DB") or str(platformdirs.user_data_path("bridgegraph") / "graph.lbug")
