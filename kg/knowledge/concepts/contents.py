"""What a reader takes from a file, whatever its format."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from kg.languages import LANGUAGES

PART_OF, KIND_OF = "PART_OF", "KIND_OF"
ANY_LANGUAGE = ""
MAX_LABEL = 200  # characters


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user has said of a file."""

    name: str
    columns: Mapping[str, str] = field(default_factory=dict)  # a table's, by their roles
    part_of: Sequence[str] = ()  # further properties from a part to its whole
    has_part: Sequence[str] = ()  # and from a whole to its part

    def iri(self, local: str) -> str:
        """For a concept that has none of its own."""
        return f"urn:bridgegraph:concept:{quote(self.name, safe='')}:{quote(local, safe='')}"


class Label(NamedTuple):
    text: str
    language: str = ANY_LANGUAGE


@dataclass
class Contents:
    """Concepts are known by their IRIs."""

    labels: dict[str, list[Label]] = field(default_factory=dict)  # the preferred one first
    individuals: set[str] = field(default_factory=set)  # each is one thing, and not a kind
    relations: set[tuple[str, str, str]] = field(default_factory=set)  # type, source and target
    passed_over: Counter[str] = field(default_factory=Counter)  # how many, of what
    notes: list[str] = field(default_factory=list)  # guesses and oddities, for the user to check

    def add_label(self, iri: str, text: str, language: str | None = None) -> None:
        labels, text = self.labels.setdefault(iri, []), " ".join(text.split())
        code = (language or ANY_LANGUAGE).lower().partition("-")[0]
        if code not in (ANY_LANGUAGE, *LANGUAGES):
            self.passed_over["labels in other languages"] += 1
        elif len(text) > MAX_LABEL or (text and not re.search(r"\w", text)):
            self.passed_over["labels that are too long, or have no word"] += 1
        elif text and Label(text, code) not in labels:
            labels.append(Label(text, code))

    def relate(self, kind: str, source: str, target: str) -> None:
        if source == target:
            self.passed_over["relations of a concept to itself"] += 1
            return
        self.relations.add((kind, source, target))
        for end in (source, target):
            self.labels.setdefault(end, [])
