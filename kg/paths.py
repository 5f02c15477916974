"""Where bridgegraph keeps its files."""

import os
from pathlib import Path

import platformdirs

BUNDLED = Path(__file__).parent / "data"


def cache_dir(*parts: str) -> Path:
    """A folder for what can be fetched or computed again."""
    root = os.environ.get("BRIDGEGRAPH_CACHE") or platformdirs.user_cache_dir("bridgegraph")
    folder = Path(root, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def default_db() -> str:
    return os.environ.get("KG_DB") or str(platformdirs.user_data_path("bridgegraph") / "graph.lbug")
