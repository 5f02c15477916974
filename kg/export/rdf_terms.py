"""The vocabularies, IRIs and literals of the RDF export."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from rdflib import DCTERMS, PROV, RDF, RDFS, SKOS, XSD, Literal, Namespace, URIRef

from kg.store import Row
from kg.store.reading import StoredDocument
from kg.support.errors import InputError

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
OLIA = Namespace("http://purl.org/olia/discourse/olia_discourse.owl#")
SYSTEM = Namespace("http://purl.org/olia/system.owl#")
ONTOLEX = Namespace("http://www.w3.org/ns/lemon/ontolex#")
LIME = Namespace("http://www.w3.org/ns/lemon/lime#")
FRAC = Namespace("http://www.w3.org/ns/lemon/frac#")
ITSRDF = Namespace("http://www.w3.org/2005/11/its/rdf#")
BG = Namespace("urn:bridgegraph:vocabulary#")  # a URN, as the project owns no web address
PREFIXES = {
    "nif": NIF,
    "olia": OLIA,
    "system": SYSTEM,
    "ontolex": ONTOLEX,
    "lime": LIME,
    "frac": FRAC,
    "itsrdf": ITSRDF,
    "skos": Namespace(str(SKOS)),
}
PREFIXES |= {"bg": BG, "prov": PROV, "dcterms": DCTERMS, "rdfs": RDFS, "xsd": XSD, "rdf": RDF}  # type: ignore[dict-item]

Triple = tuple[Any, Any, Any]


class Names:
    """Makes IRIs, which depend on nothing but the base, the ids and the offsets."""

    def __init__(self, base: str) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`#]+", base):
            raise InputError(f"{base!r} cannot be a base: give an absolute IRI with no space or #")
        self.base = base if base.endswith(("/", ":")) else f"{base}/"

    def __call__(self, kind: str, *parts: str, fragment: str = "") -> URIRef:
        # A segment of dots alone would be resolved away.
        segments = (quote(p, safe="") if p.strip(".") else "%2E" * len(p) for p in parts)
        return URIRef(f"{self.base}{kind}/{'/'.join(segments)}" + (fragment and f"#{fragment}"))

    def lemma(self, lemma_id: str) -> URIRef:
        return self("lemma", *lemma_id.split(":", 1))


def about(subject: URIRef, *pairs: tuple[Any, Any]) -> Iterator[Triple]:
    return ((subject, predicate, value) for predicate, value in pairs)


def as_index(offset: int) -> Literal:
    return Literal(offset, datatype=XSD.nonNegativeInteger)


def as_decimal(value: float) -> Literal:
    return Literal(re.sub(r"(?<=\d)0+$", "", f"{value:f}"), datatype=XSD.decimal)


class DocumentNames:
    """The IRIs of what one document holds."""

    def __init__(self, document: StoredDocument, names: Names) -> None:
        self.names, self.id = names, document.properties["id"]
        self.text = document.properties["text"]
        self.context, self.run = self.part("context"), self.part("run")
        self.system = names("system", document.properties["system"])

    def part(self, fragment: str) -> URIRef:
        return self.names("document", self.id, fragment=fragment)

    def phrase(self, span: Row) -> URIRef:
        return self.part(f"offset_{_offsets(span)}")

    def entity(self, entity_id: str) -> URIRef:
        return self.part(f"entity_{quote(entity_id.rpartition('#')[2], safe='')}")

    def relation(self, relation: Row) -> URIRef:
        ends = (self.entity(relation[end]).fragment for end in ("source", "target"))
        return self.part("_".join([quote(str(relation["origin"]), safe=""), *ends]))

    def statement(self, statement: Row) -> URIRef:
        return self.part(f"statement_{statement['position']}")

    def link(self, link: Row, kind: str = "bridge") -> URIRef:
        """With another `kind`, an activity that concerns just this link."""
        return self.part(f"{kind}_{_offsets(link['anaphor'])}_{_offsets(link['antecedent'])}")


def _offsets(span: Row) -> str:
    return f"{span['start_char']}_{span['end_char']}"


def string_triples(iri: URIRef, kind: URIRef, span: Row, iris: DocumentNames) -> Iterator[Triple]:
    return about(
        iri,
        (RDF.type, kind),
        (RDF.type, NIF.OffsetBasedString),
        (NIF.referenceContext, iris.context),
        (NIF.anchorOf, Literal(iris.text[span["start_char"] : span["end_char"]])),
        (NIF.beginIndex, as_index(span["start_char"])),
        (NIF.endIndex, as_index(span["end_char"])),
    )
