"""Tell whether a stored document would come out the same if it were resolved again."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cypher
import kg
import resolver
from kg.languages import pipelines
from resolver.analysis import parsing
from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document
from resolver.systems.rules import RuleSystem


@cache
def release() -> str:
    """The version and the code itself, which an install from git changes under one version."""
    code = hashlib.sha256()
    for package in (cypher, kg, resolver):
        for path in sorted(Path(str(package.__file__)).parent.rglob("*")):
            if path.suffix in (".py", ".cypher", ".txt"):
                code.update(path.read_bytes())
    return f"{version('bridgegraph')} {code.hexdigest()}"


@dataclass
class Digests:
    """Of all that a document's result depends on. Make one for each batch."""

    system: RuleSystem
    analyser: Analyser
    _made_with: dict[tuple[str, bool], object] = field(default_factory=dict)

    def of(self, document: Document, language: str, knowledge: str) -> str:
        needs_parsing = bool(document.text) and not parsing.is_complete(document)
        if (language, needs_parsing) not in self._made_with:
            parsers = self.analyser.pipeline_names(language) if needs_parsing else []
            self._made_with[language, needs_parsing] = (
                release(),
                self.analyser.language,
                [pipelines.identity(name) for name in parsers],
                self.system.identity(language),
            )
        made_from = (
            replace(document, source=""),
            self._made_with[language, needs_parsing],
            knowledge,
        )
        return hashlib.sha256(repr(made_from).encode()).hexdigest()
