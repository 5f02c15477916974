"""RDF in the vocabularies of the field: NIF, OLiA, OntoLex-Lemon with FrAC, and PROV-O."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import TextIO
from urllib.parse import quote

from rdflib import DCMITYPE, DCTERMS, PROV, RDF, RDFS, SKOS, Graph, Literal, URIRef

from kg.export.rdf_statements import identity_triples, in_sentence, statement_triples
from kg.export.rdf_terms import (
    BG,
    FRAC,
    ITSRDF,
    LIME,
    NIF,
    OLIA,
    ONTOLEX,
    PREFIXES,
    SYSTEM,
    DocumentNames,
    Names,
    Triple,
    about,
    as_decimal,
    as_index,
    string_triples,
)
from kg.store import Row, Store
from kg.store.knowledge import stored_knowledge
from kg.store.paging import edge_pages, node_pages
from kg.store.reading import FACT, LINK, REVIEW, StoredDocument, read_sentences


def _ends(link: Row) -> tuple[str, str]:
    return link["anaphor"]["id"], link["antecedent"]["id"]


def document_triples(store: Store, document: StoredDocument, names: Names) -> Iterator[Triple]:
    iris = DocumentNames(document, names)
    sentences = read_sentences(store, document)
    yield from _context(document.properties, iris)
    yield from _run(document.properties, iris)
    yield from _phrases(document, iris)
    for entity_id, entity in document.entities.items():
        yield from _entity(iris.entity(entity_id), entity, document.properties["language"], names)
        for markable in entity["mentioned"]:
            phrase = iris.phrase(document.markables[markable])
            yield phrase, ITSRDF.taIdentRef, iris.entity(entity_id)
    for row in document.concepts:
        yield iris.entity(row["entity"]), BG.instanceOf, URIRef(row["iri"])
        yield (
            iris.phrase(document.markables[row["markable"]]),
            ITSRDF.taClassRef,
            URIRef(row["iri"]),
        )
    made_in_cypher = {_ends(link) for link in document.users_links()}
    for link in document.links:
        yield from _link(link, iris)
        yield from _provenance(link, _ends(link) in made_in_cypher, iris)
    links = {_ends(link): link for link in document.links}
    for relation in document.relations:
        phrases = relation.get("subject", ""), relation.get("object", "")
        yield from _relation(relation, links.get(phrases), iris)
        if all(phrase in document.markables for phrase in phrases):
            subject, object_ = (document.markables[phrase] for phrase in phrases)
            iri = iris.relation(relation)
            yield from about(
                iri, (BG.phrase, iris.phrase(subject)), (BG.objectPhrase, iris.phrase(object_))
            )
            yield from in_sentence(iri, subject, sentences, iris)
    yield from statement_triples(document, sentences, iris)
    yield from identity_triples(store, document, iris)


def _context(properties: Row, iris: DocumentNames) -> Iterator[Triple]:
    yield from about(
        iris.context,
        (RDF.type, NIF.Context),
        (DCTERMS.identifier, Literal(properties["id"])),
        (NIF.isString, Literal(properties["text"])),
        (DCTERMS.language, Literal(properties["language"])),
        (NIF.beginIndex, as_index(0)),
        (NIF.endIndex, as_index(len(properties["text"]))),
    )
    for key, value in json.loads(properties.get("metadata", "{}")).items():
        field = iris.part(f"metadata_{quote(key, safe='')}")
        is_plain = isinstance(value, str | int | float)
        yield iris.context, BG.metadata, field
        yield field, RDFS.label, Literal(key)
        yield (
            field,
            RDF.value,
            Literal(value if is_plain else json.dumps(value, ensure_ascii=False)),
        )


def _run(properties: Row, iris: DocumentNames) -> Iterator[Triple]:
    yield from about(
        iris.system, (RDF.type, PROV.SoftwareAgent), (RDFS.label, Literal(properties["system"]))
    )
    yield from about(
        iris.run,
        (RDF.type, PROV.Activity),
        (PROV.wasAssociatedWith, iris.system),
        (PROV.used, iris.context),
    )
    for kind in ("model", "knowledge"):
        used = iris.names(kind, properties[kind])
        yield iris.run, PROV.used, used
        yield from about(used, (RDF.type, PROV.Entity), (RDFS.label, Literal(properties[kind])))


def _phrases(document: StoredDocument, iris: DocumentNames) -> Iterator[Triple]:
    linked = (end for link in document.links for end in _ends(link))
    mentions = (id_ for entity in document.entities.values() for id_ in entity["mentioned"])
    denied = (id_ for id_, markable in document.markables.items() if markable.get("negated"))
    for id_ in dict.fromkeys((*linked, *mentions, *denied)):
        span = document.markables[id_]
        yield from string_triples(iris.phrase(span), NIF.Phrase, span, iris)
        if "lemma" in span:
            yield iris.phrase(span), BG.headLemma, iris.names.lemma(span["lemma"])
            yield from _entry(span["lemma"], iris.names)


def _link(link: Row, iris: DocumentNames) -> Iterator[Triple]:
    yield from about(
        iris.link(link),
        (RDF.type, OLIA.BridgingRelation),
        (SYSTEM.hasSource, iris.phrase(link["anaphor"])),
        (SYSTEM.hasTarget, iris.phrase(link["antecedent"])),
        (BG.rule, Literal(link["rule"])),
        (BG.relation, Literal(link["relation"])),
        (BG.confidence, as_decimal(link["confidence"])),
        (BG.evidence, Literal(json.dumps(link["evidence"], ensure_ascii=False))),
        *((BG[key], Literal(link[key])) for key in ("preposition", "status") if key in link),
    )


def _provenance(link: Row, is_made_in_cypher: bool, iris: DocumentNames) -> Iterator[Triple]:
    """One activity made a link: the run, a review or an edit. A review may also confirm one."""
    iri, review = iris.link(link), iris.link(link, "review")
    if link["rule"] == REVIEW:
        yield iri, PROV.wasGeneratedBy, review
    elif is_made_in_cypher:
        # The store does not know who ran the query, so this activity has no agent.
        edit = iris.link(link, "edit")
        yield iri, PROV.wasGeneratedBy, edit
        yield from about(edit, (RDF.type, PROV.Activity), (RDFS.label, Literal("Edit in Cypher")))
    else:
        yield from about(iri, (PROV.wasGeneratedBy, iris.run), (PROV.wasAttributedTo, iris.system))
        if link["status"] == "proposed":
            return
    annotator = link["evidence"].get("annotator")
    if annotator or link["rule"] == REVIEW:
        yield from about(review, (RDF.type, PROV.Activity), (RDFS.label, Literal("Review")))
    if not annotator:
        return
    person = iris.names("annotator", str(annotator))
    yield from about(person, (RDF.type, PROV.Person), (RDFS.label, Literal(str(annotator))))
    yield review, PROV.wasAssociatedWith, person
    yield iri, PROV.wasAttributedTo, person
    if link["rule"] != REVIEW:
        yield iri, PROV.wasInfluencedBy, review
    with suppress(ValueError):  # evidence that was written in Cypher may hold anything
        time = datetime.fromisoformat(str(link["evidence"].get("time")))
        yield review, PROV.endedAtTime, Literal(time)


def _entity(iri: URIRef, entity: Row, language: str, names: Names) -> Iterator[Triple]:
    yield from about(
        iri,
        (RDF.type, BG.Entity),
        (RDFS.label, Literal(entity["name"], lang=language)),
        (BG.entityType, Literal(entity["type"])),
        *((SKOS.altLabel, Literal(alias, lang=language)) for alias in entity["aliases"]),
    )
    if named := entity.get("named"):
        # Not owl:sameAs: two entities of one name need not be one thing.
        name = names("name", *named["id"].split(":", 1))
        yield iri, BG.named, name
        yield from about(
            name, (RDF.type, BG.Name), (RDFS.label, Literal(named["text"], lang=language))
        )


def _relation(relation: Row, link: Row | None, iris: DocumentNames) -> Iterator[Triple]:
    """`link` is the one between the relation's two phrases, if the export has it."""
    subject, object_ = iris.entity(relation["source"]), iris.entity(relation["target"])
    iri = iris.relation(relation)
    yield subject, BG.relatesTo, object_
    yield from about(
        iri,
        (RDF.type, RDF.Statement),
        (RDF.subject, subject),
        (RDF.predicate, BG.relatesTo),
        (RDF.object, object_),
        (BG.confidence, as_decimal(relation["confidence"])),
        *(
            (BG[key], Literal(relation[key]))
            for key in ("preposition", "relation", "origin", "implicit", "status")
            if key in relation
        ),
    )
    # Never `wasGeneratedBy`, by which queries count the links that a system made.
    if relation["origin"] == LINK and link:
        yield iri, PROV.wasDerivedFrom, iris.link(link)
    elif relation["origin"] == FACT:
        yield iri, PROV.wasAttributedTo, iris.system


def _entry(lemma_id: str, names: Names) -> Iterator[Triple]:
    language, _, text = lemma_id.partition(":")
    entry, form = names.lemma(lemma_id), names("lemma", language, text, fragment="form")
    yield from about(entry, (RDF.type, ONTOLEX.LexicalEntry), (ONTOLEX.canonicalForm, form))
    yield from about(
        form, (RDF.type, ONTOLEX.Form), (ONTOLEX.writtenRep, Literal(text, lang=language))
    )


def knowledge_triples(store: Store, names: Names) -> Iterator[Triple]:
    for language, record in stored_knowledge(store).items():
        yield from about(
            names("corpus", language),
            (RDF.type, DCMITYPE.Collection),
            (RDFS.label, Literal(f"The corpora of the knowledge {record['fingerprint']}")),
            (DCTERMS.language, Literal(language)),
        )
    for row in (row for page in node_pages(store, "Lexicon") for row in page):
        yield from about(
            names("lexicon", row["language"], row["name"]),
            (RDF.type, LIME.Lexicon),
            (RDFS.label, Literal(row["name"])),
            (LIME.language, Literal(row["language"])),
            (DCTERMS.source, Literal(row["source"])),
        )
    for row in (row for page in node_pages(store, "Lemma") for row in page):
        yield from _entry(row["id"], names)
        if row["ratio"] is not None:
            yield names.lemma(row["id"]), BG.argumentTakingRatio, as_decimal(row["ratio"])
            yield names.lemma(row["id"]), BG.ratioSource, Literal(row["ratio_source"])
    for row in (row for page in edge_pages(store, "IN_LEXICON") for row in page):
        yield names("lexicon", *row["target"].split(":", 1)), LIME.entry, names.lemma(row["source"])
    for row in (row for page in edge_pages(store, "CONNECTED") for row in page):
        first, second = names.lemma(row["source"]), names.lemma(row["target"])
        yield from about(
            names("connectivity", *row["source"].split(":", 1), row["target"].partition(":")[2]),
            (RDF.type, FRAC.Collocation),
            (RDF["_1"], first),
            (RDF["_2"], second),
            (FRAC.head, first),
            (FRAC.observedIn, names("corpus", row["source"].partition(":")[0])),
            (FRAC.cScore, as_decimal(row["score"])),
            (BG.patternCount, Literal(row["count"])),
        )


def write_rdf(triples: Iterable[Triple], output_format: str, stream: TextIO) -> None:
    """N-Triples is written piece by piece. The other two need the whole graph in memory."""
    remaining = iter(triples)
    size = 5_000 if output_format == "ntriples" else None
    while True:
        graph = Graph(store="SimpleMemory", bind_namespaces="none")
        for triple in islice(remaining, size):
            graph.add(triple)
        if size is None:
            break
        if not len(graph):
            return
        lines = graph.serialize(format="nt").split("\n")
        stream.writelines(sorted(f"{line}\n" for line in lines if line))
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    if output_format == "turtle":
        stream.write(graph.serialize(format="turtle"))
    else:
        context = {prefix: str(namespace) for prefix, namespace in PREFIXES.items()}
        stream.write(graph.serialize(format="json-ld", context=context) + "\n")
