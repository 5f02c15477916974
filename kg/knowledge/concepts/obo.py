"""Concepts from an OBO file. Its imports are not followed."""

import io
import re
from pathlib import Path

from obonet.read import get_sections

from kg.knowledge.concepts.contents import KIND_OF, PART_OF, Contents, Options
from kg.languages.names import NAMES
from kg.support.errors import InputError
from kg.support.files import read_text

_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)\s*([^\s\[]*)')
_LANGUAGES = {name: code for code, name in NAMES.items()}


def read_obo(path: Path, options: Options) -> Contents:
    # obonet parts the stanzas by blank lines, which the format does not demand.
    text = re.sub(r"(?m)^(?=\[\w+\]\s*$)", "\n", "\n".join(read_text(path).splitlines()))
    try:
        _, terms, instances, header = get_sections(io.StringIO(text))
    except ValueError as error:
        raise InputError(
            f"{path}: not readable as OBO ({' '.join(str(error).split())[:200]})"
        ) from error
    contents, unused = Contents(), {*options.part_of, *options.has_part}
    part_of = {"part_of", "BFO:0000050", *options.part_of}
    has_part = {"has_part", "BFO:0000051", *options.has_part}
    contents.passed_over["imports, which are never followed"] = len(header.get("import", ()))
    for term in (term for term in (*terms, *instances) if "id" in term):
        if term.get("is_obsolete") == "true":
            contents.passed_over["obsolete terms"] += 1
            continue
        iri = _iri(term["id"], options)
        contents.add_label(iri, term.get("name", ""))
        for synonym in term.get("synonym", ()):
            _add_synonym(contents, iri, synonym)
        kinds = term.get("instance_of") or []
        contents.individuals.update([iri] if kinds else [])
        lines = [kinds] if isinstance(kinds, str) else list(kinds)
        lines += [
            *term.get("is_a", ()),
            *term.get("relationship", ()),
            *term.get("intersection_of", ()),
        ]
        for *relation, target in filter(None, map(str.split, lines)):
            unused.difference_update(relation)
            if not relation:
                contents.relate(KIND_OF, iri, _iri(target, options))
            elif relation[0] in part_of:
                contents.relate(PART_OF, iri, _iri(target, options))
            elif relation[0] in has_part:
                contents.relate(PART_OF, _iri(target, options), iri)
            else:
                contents.passed_over[f"relations by {relation[0]}"] += 1
    if unused:
        raise InputError(f"{path}: it has no relation {min(unused)!r}")
    return contents


def _iri(id_: str, options: Options) -> str:
    if re.fullmatch(r"\w+:\w+", id_):
        return f"http://purl.obolibrary.org/obo/{id_.replace(':', '_')}"
    return id_ if re.fullmatch(r"https?://\S+", id_) else options.iri(id_)


def _add_synonym(contents: Contents, iri: str, line: str) -> None:
    match = _SYNONYM.match(line)
    if not match or match[2] != "EXACT":
        contents.passed_over["synonyms that are not exact"] += 1
        return
    # Some ontologies repeat the scope in the text, and give a language as the synonym's type.
    text = re.sub(r"\s*\([^()]*exact[^()]*\)$", "", match[1].replace("\\", ""))
    contents.add_label(iri, text, _LANGUAGES.get(match[3]))
