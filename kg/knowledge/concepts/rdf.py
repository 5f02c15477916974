"""Concepts from RDF: SKOS, OWL, and the usual part-of properties. Nothing is fetched."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.term import Node
from rdflib.util import guess_format

from kg.knowledge.concepts.contents import KIND_OF, PART_OF, Contents, Options
from kg.support.errors import InputError
from kg.support.files import read_text

ISO = Namespace("http://purl.org/iso25964/skos-thes#")
OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def _of_schema_org(name: str) -> list[URIRef]:
    return [URIRef(f"{scheme}://schema.org/{name}") for scheme in ("http", "https")]


# The preferred ones come first.
_LABELS = [SKOS.prefLabel, SKOS_XL.prefLabel, RDFS.label, *_of_schema_org("name"), DCTERMS.title]
_LABELS += [SKOS.altLabel, SKOS_XL.altLabel, SKOS.hiddenLabel, OBO_IN_OWL.hasExactSynonym]
_LABELS += _of_schema_org("alternateName")
_PART_OF = {DCTERMS.isPartOf, ISO.broaderPartitive, *_of_schema_org("isPartOf")}
_PART_OF |= {OBO.BFO_0000050, OBO.BFO_0000176}
_HAS_PART = {DCTERMS.hasPart, ISO.narrowerPartitive, *_of_schema_org("hasPart")}
_HAS_PART |= {OBO.BFO_0000051, OBO.BFO_0000178}
_KIND_OF = {RDFS.subClassOf, SKOS.broader, ISO.broaderGeneric, ISO.broaderInstantial}
_HAS_KIND = {SKOS.narrower, ISO.narrowerGeneric, ISO.narrowerInstantial}
_FILLERS = (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.onClass)
_CONCEPTS = {SKOS.Concept, OWL.Class, RDFS.Class, OWL.NamedIndividual}
_VOCABULARIES = tuple(map(str, (OWL, RDF, RDFS, SKOS, SKOS_XL)))
_NOT_IN_AN_IRI = re.compile(r"[\s<>\"{}|\\^`]")
Values = dict[Node, list[Node]]  # by subject


class _ByPredicate(SimpleMemory):
    """It keeps none of a store's indexes, which would take half of the time."""

    context_aware = graph_aware = formula_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[Node, Values] = defaultdict(lambda: defaultdict(list))

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.values[predicate][subject].append(value)

    def add_graph(self, graph: Graph) -> None:
        """All graphs of a dataset are read as one."""

    def remove_graph(self, graph: Graph) -> None:
        """The same."""


def read_rdf(path: Path, options: Options) -> Contents:
    graph = Graph(store := _ByPredicate())
    syntax, data = _syntax_and_data(path)
    # It logs each odd literal with a traceback, and no literal's value is needed here.
    logging.getLogger("rdflib.term").setLevel(logging.CRITICAL)
    try:
        base = f"http://bridgegraph.invalid/{quote(options.name, safe='')}/"
        graph.parse(data=data, format=syntax, publicID=base)
    except Exception as error:  # Each of rdflib's parsers has errors of its own.
        cause = " ".join(str(error).split())[:200]
        if isinstance(error, IndexError | AssertionError):  # Turtle's parser ran off the end.
            cause = "it ends too early"
        raise InputError(f"{path}: not readable as {syntax} ({cause})") from error
    reader = _Reader(store.values, options)
    for names, properties in (
        (options.part_of, reader.part_of),
        (options.has_part, reader.has_part),
    ):
        for name in names:
            if not (named := reader.properties_named(name, dict(graph.namespaces()))):
                raise InputError(f"{path}: it has no property {name!r}")
            properties |= named
    return reader.read()


def _syntax_and_data(path: Path) -> tuple[str, str]:
    text = read_text(path)
    syntax = guess_format(path.name.lower().removesuffix(".gz").removesuffix(".xz")) or "turtle"
    if syntax == "xml" and not re.match(r"\s*<(\?xml|!|\w+:\w+\s|\w+\s)", text):
        return "turtle", text  # Editors save Turtle as .owl too.
    if syntax == "xml" and re.search(r"<(owl:)?Ontology\s[^>]*ontologyIRI", text[:5_000]):
        raise InputError(f"{path}: this is OWL/XML. Save it as RDF/XML or Turtle.")
    if syntax == "json-ld":
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not readable as JSON ({error})") from error
        return syntax, json.dumps(_without_remote_contexts(content, path))
    # The text is decoded, so the encoding that it declares no longer holds.
    return syntax, re.sub(r"^\s*<\?xml.*?\?>", "", text) if syntax == "xml" else text


def _without_remote_contexts(value: Any, path: Path, is_context: bool = False) -> Any:
    if isinstance(value, list):
        return [_without_remote_contexts(item, path, is_context) for item in value]
    if isinstance(value, dict):
        return {
            key: _without_remote_contexts(item, path, key in ("@context", "@import"))
            for key, item in value.items()
        }
    if not (is_context and isinstance(value, str)):
        return value
    if re.fullmatch(r"https?://schema\.org/?", value):
        by_id = {name: {"@type": "@id"} for name in ("isPartOf", "hasPart")}
        return {"@vocab": "https://schema.org/", "id": "@id", "type": "@type", **by_id}
    raise InputError(f"{path}: its context {value} is not fetched. Copy that into the file.")


def _local_name(iri: Node) -> str:
    return re.split("[#/:]", str(iri).rstrip("/"))[-1]


class _Reader:
    def __init__(self, values: dict[Node, Values], options: Options) -> None:
        self.values, self.options, self.contents = values, options, Contents()
        self.part_of, self.has_part = set[Node](_PART_OF), set[Node](_HAS_PART)
        self.deprecated = {s for s, flag in self._pairs(OWL.deprecated) if str(flag) == "true"}
        self.concepts: dict[Node, str] = {}  # with their IRIs

    def _pairs(self, *predicates: Node) -> Iterator[tuple[Node, Node]]:
        for predicate in predicates:
            for subject, values in self.values.get(predicate, {}).items():
                yield from ((subject, value) for value in values)

    def _of(self, subject: Node, *predicates: Node) -> list[Node]:
        return [v for each in predicates for v in self.values.get(each, {}).get(subject, ())]

    def properties_named(self, name: str, prefixes: dict[str, URIRef]) -> set[Node]:
        """By an IRI, a prefixed name, or the end of an IRI."""
        prefix, _, rest = name.partition(":")
        wanted = f"{prefixes[prefix]}{rest}" if rest and prefix in prefixes else name.strip("<>")
        used = {*self.values, *(value for _, value in self._pairs(OWL.onProperty))}
        used |= {end for ends in self._pairs(OWL.inverseOf) for end in ends}
        return {each for each in used if wanted in (str(each), _local_name(each))}

    def read(self) -> Contents:
        self._add_derived_properties()
        for predicate in self.part_of | self.has_part:
            for subject, value in self._pairs(predicate):
                self._relate_by(predicate, subject, value)
        stated = self.part_of | self.has_part
        for subject, value in self._pairs(*(_KIND_OF - stated)):
            self._add_superclass(subject, value)
        for subject, value in self._pairs(*(_HAS_KIND - stated)):
            self._add_superclass(value, subject)
        for subject, value in self._pairs(OWL.equivalentClass):
            if isinstance(value, BNode):
                self._add_superclass(subject, value)
        self._add_typed()
        self._add_labels()
        # SKOS has `broader` beside each of ISO's finer properties.
        relations = self.contents.relations
        relations -= {(KIND_OF, part, whole) for kind, part, whole in relations if kind == PART_OF}
        self._count_the_rest()
        return self.contents

    def _add_derived_properties(self) -> None:
        size = 0
        while size < (size := len(self.part_of) + len(self.has_part)):
            for ours, opposite in ((self.part_of, self.has_part), (self.has_part, self.part_of)):
                ours |= {sub for sub, above in self._pairs(RDFS.subPropertyOf) if above in ours}
                for one, other in (*self._pairs(OWL.inverseOf), (SKOS.broader, SKOS.narrower)):
                    ours |= {a for a, b in ((one, other), (other, one)) if b in opposite}

    def _concept(self, node: Node) -> str | None:
        """Its IRI, if it can be a concept. A literal stands for one that has this label."""
        if node not in self.concepts:
            if node in self.deprecated or str(node).startswith(_VOCABULARIES):
                return None
            if isinstance(node, URIRef):
                self.concepts[node] = _NOT_IN_AN_IRI.sub(lambda match: quote(match[0]), str(node))
            elif labels := [node] if isinstance(node, Literal) else self._of(node, *_LABELS):
                self.concepts[node] = self.options.iri(str(labels[0]).lower())
            else:
                return None
        return self.concepts[node]

    def _relate(self, kind: str, source: Node, target: Node) -> None:
        one, other = self._concept(source), self._concept(target)
        if one and other:
            self.contents.relate(kind, one, other)

    def _relate_by(self, predicate: Node, subject: Node, value: Node) -> None:
        if predicate in self.part_of:
            self._relate(PART_OF, subject, value)
        elif predicate in self.has_part:
            self._relate(PART_OF, value, subject)
        else:
            self.contents.passed_over[f"restrictions on {_local_name(predicate)}"] += 1

    def _add_superclass(self, subject: Node, superclass: Node) -> None:
        """It may be a restriction, or an intersection of classes and restrictions."""
        expressions = [superclass]
        for expression in expressions:  # The list grows as it is walked.
            if not isinstance(expression, BNode) or self._of(expression, *_LABELS):
                self._relate(KIND_OF, subject, expression)
                continue
            parts = self._of(expression, OWL.intersectionOf, RDF.first, RDF.rest)
            expressions += [part for part in parts if part not in expressions]
            counts = self._of(expression, OWL.maxQualifiedCardinality, OWL.qualifiedCardinality)
            if "0" not in map(str, counts):
                for predicate in self._of(expression, OWL.onProperty):
                    for filler in self._of(expression, *_FILLERS):
                        self._relate_by(predicate, subject, filler)

    def _add_typed(self) -> None:
        for subject, kind in self._pairs(RDF.type):
            if kind in _CONCEPTS and isinstance(subject, URIRef):
                self._concept(subject)
        classes = set(self.concepts)
        for subject, kind in self._pairs(RDF.type):
            if kind in classes or isinstance(kind, BNode):
                self._add_superclass(subject, kind)
            is_one_thing = kind in classes or kind == OWL.NamedIndividual
            # Editors declare each concept of a thesaurus an individual.
            if is_one_thing and SKOS.Concept not in self._of(subject, RDF.type):
                self.contents.individuals.update(filter(None, [self._concept(subject)]))

    def _add_labels(self) -> None:
        for node, iri in self.concepts.items():
            values = [node] if isinstance(node, Literal) else self._of(node, *_LABELS)
            labels = [
                x for value in values for x in self._of(value, SKOS_XL.literalForm) or [value]
            ]
            for label in (label for label in labels if isinstance(label, Literal)):
                self.contents.add_label(iri, str(label), label.language)
            if not self.contents.labels.get(iri) and isinstance(node, URIRef):  # ex:wearRing
                words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", unquote(_local_name(node)))
                self.contents.add_label(iri, words)

    def _count_the_rest(self) -> None:
        passed_over = self.contents.passed_over
        passed_over["deprecated concepts"] = len(self.deprecated)
        passed_over["imports, which are never followed"] = len(list(self._pairs(OWL.imports)))
        taken = self.part_of | self.has_part | _KIND_OF | _HAS_KIND
        for predicate in self.values.keys() - taken:
            if not str(predicate).startswith(_VOCABULARIES) or predicate == SKOS.related:
                between = sum(isinstance(value, URIRef) for _, value in self._pairs(predicate))
                passed_over[f"relations by {_local_name(predicate)}"] += between
