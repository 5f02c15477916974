"""Word lists from a user's licensed copy of GermaNet."""

import io
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from kg.knowledge.folder import Lexicon
from kg.support.errors import InputError

# GermaNet has no field for politics, so every list is the hyponyms of some words or synset ids.
ROOTS: dict[str, tuple[str, ...]] = {
    "political": ("Politik", "Politiker", "Partei", "Regierung", "Parlament", "Wahl", "Gesetz"),
    "building_part": ("Gebäudeteil",),
    "relative": ("Verwandter", "Ehepartner"),
    "job_title": ("Staatsoberhaupt", "Regierungschef", "Minister", "Bürgermeister"),
    "role": ("Berufstätiger",),
}


def germanet_lexicons(folder: Path, roots: Mapping[str, Sequence[str]]) -> dict[str, Lexicon]:
    """The lists whose roots this copy has. A root that the user gave must exist."""
    germanet = _open(folder)
    lexicons = {}
    for name, names in {**ROOTS, **roots}.items():
        found = {root: _synsets(germanet, root) for root in names}
        if name in roots and (missing := [root for root in names if not found[root]]):
            raise InputError(f"{folder}: GermaNet has no noun or synset {missing[0]!r}")
        tops = {synset for synsets in found.values() for synset in synsets}
        words = frozenset(
            form.lower()
            for synset in tops.union(*(top.all_hyponyms() for top in tops))
            for unit in synset.lexunits
            if not unit.artificial
            for form in unit.get_all_orthforms()
        )
        if words:
            used = ", ".join(root for root in names if found[root])
            lexicons[name] = Lexicon(f"GermaNet, hyponyms of {used}", words)
    if not lexicons:
        raise InputError(f"{folder}: GermaNet has none of the roots; name some with --root")
    return lexicons


def _synsets(germanet: Any, root: str) -> list[Any]:
    if root in germanet.synsets:
        return [germanet.synsets[root]]
    return [s for s in germanet.get_synsets_by_orthform(root) if s.word_category.name == "nomen"]


def _open(folder: Path) -> Any:
    try:
        from germanetpy.germanet import Germanet
    except ImportError as error:
        raise InputError("Reading GermaNet needs the extra `germanet` of bridgegraph.") from error
    if not (folder / "gn_relations.xml").is_file():
        raise InputError(f"{folder}: not GermaNet's XML folder (no gn_relations.xml)")
    said = io.StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(io.StringIO()):
            return Germanet(str(folder), add_ilirecords=False, add_wiktionary=False)
    except SystemExit as error:  # how germanetpy reports bad XML, with a status of success
        file = said.getvalue().partition(" at ")[2].partition(" . ")[0] or folder
        raise InputError(f"{file}: not well-formed XML") from error
    except (KeyError, AssertionError, ValueError, OSError) as error:
        raise InputError(f"{folder}: not in GermaNet's format ({error!r})") from error
