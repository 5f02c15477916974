"""RDF for what a document says and denies, and for who its entities are."""

from collections.abc import Iterator

from rdflib import PROV, RDF, RDFS, SKOS, Literal, URIRef

from kg.export.rdf_terms import BG, NIF, DocumentNames, Triple, about, as_decimal, string_triples
from kg.store import Row, Store
from kg.store.identities import identities_in
from kg.store.reading import StoredDocument


def statement_triples(
    document: StoredDocument, sentences: dict[int, Row], iris: DocumentNames
) -> Iterator[Triple]:
    """Of its denied phrases too."""
    for markable in (m for m in document.markables.values() if m.get("negated")):
        yield iris.phrase(markable), BG.negated, Literal(True)
        yield from in_sentence(iris.phrase(markable), markable, sentences, iris)
    for statement in document.statements:
        yield from _statement(statement, document, iris)
        yield from in_sentence(iris.statement(statement), statement, sentences, iris)


def identity_triples(
    store: Store, document: StoredDocument, iris: DocumentNames
) -> Iterator[Triple]:
    for row in identities_in(store, document.properties["batch"], [iris.id]):
        if row["entity"] in document.entities:
            yield from _identity(row, iris)


def in_sentence(
    iri: URIRef, node: Row, sentences: dict[int, Row], iris: DocumentNames
) -> Iterator[Triple]:
    if sentence := sentences.get(node.get("sentence", -1)):
        yield iri, BG.sentence, iris.phrase(sentence)
        yield from string_triples(iris.phrase(sentence), NIF.Sentence, sentence, iris)


def _statement(statement: Row, document: StoredDocument, iris: DocumentNames) -> Iterator[Triple]:
    iri, predicate = iris.statement(statement), iris.phrase(statement)
    yield from about(
        iri,
        (RDF.type, BG.Statement),
        (BG.phrase, predicate),
        (PROV.wasAttributedTo, iris.system),
        (BG.negated, Literal(statement["negated"])),
        *(
            (BG[key], Literal(statement[key]))
            for key in ("lemma", "state", "modality")
            if statement[key]
        ),
    )
    yield from string_triples(predicate, BG.Predicate, statement, iris)
    for number, argument in enumerate(statement["arguments"]):
        argument_iri = iris.part(f"{iri.fragment}_argument_{number}")
        yield iri, BG.argument, argument_iri
        yield from about(
            argument_iri,
            (RDF.type, BG.Argument),
            (BG.role, Literal(argument["role"])),
            (BG.entity, iris.entity(argument["entity"])),
            (BG.phrase, iris.phrase(document.markables[argument["mention"]])),
        )


def _identity(row: Row, iris: DocumentNames) -> Iterator[Triple]:
    """Not owl:sameAs, from which a reasoner would draw all conclusions of an unsure join."""
    identity, entity = iris.names("identity", row["id"]), iris.entity(row["entity"])
    yield from about(
        identity,
        (RDF.type, BG.Identity),
        (RDFS.label, Literal(row["name"])),
        (BG.entityType, Literal(row["type"] or "other")),
        *((SKOS.altLabel, Literal(alias)) for alias in row["aliases"]),
    )
    yield from about(
        entity,
        (BG.identity, identity),
        (BG.identityConfidence, as_decimal(row["confidence"])),
        (BG.identityEvidence, Literal(row["evidence"])),
    )
