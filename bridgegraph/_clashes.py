"""Notice a user's module that hides one of our top-level packages."""

import sys
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("cypher", "kg", "resolver")


def check_for_clashes() -> None:
    for name in _PACKAGES:
        ours = Path(__file__).parent.parent / name
        if module := sys.modules.get(name):
            origin = getattr(module, "__file__", None)
        else:
            origin = getattr(find_spec(name), "origin", None)
        if origin and Path(origin).resolve() != (ours / "__init__.py").resolve():
            theirs = Path(origin).parent if Path(origin).stem == "__init__" else Path(origin)
            raise ImportError(
                f"{theirs} hides bridgegraph's own package `{name}`. Rename it, or move it off "
                "Python's path.",
                name=name,
            )
