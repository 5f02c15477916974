"""RDF in the vocabularies of the field: NIF, OLiA, OntoLex-Lemon with FrAC, and PROV-O."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TextIO
from urllib.parse import quote

from rdflib import DCMITYPE, DCTERMS, PROV, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef

from kg.store import Row, Store
from kg.store.knowledge import stored_knowledge
from kg.store.paging import edge_pages, node_pages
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


def _about(subject: URIRef, *pairs: tuple[Any, Any]) -> Iterator[Triple]:
    return ((subject, predicate, value) for predicate, value in pairs)


def _index(offset: int) -> Literal:
    return Literal(offset, datatype=XSD.nonNegativeInteger)


def _decimal(value: float) -> Literal:
    return Literal(re.sub(r"(?<=\d)0+$", "", f"{value:f}"), datatype=XSD.decimal)


def document_triples(document: StoredDocument, names: Names) -> Iterator[Triple]:
    d = document.properties
    id_, text, language = d["id"], d["text"], d["language"]
    context, run = (
        names("document", id_, fragment="context"),
        names("document", id_, fragment="run"),
    )
    yield from _about(
        context,
        (RDF.type, NIF.Context),
        (DCTERMS.identifier, Literal(id_)),
        (NIF.isString, Literal(text)),
        (DCTERMS.language, Literal(language)),
        (NIF.beginIndex, _index(0)),
        (NIF.endIndex, _index(len(text))),
    )
    for key, value in json.loads(d.get("metadata", "{}")).items():
        field = names("document", id_, fragment=f"metadata_{quote(key, safe='')}")
        is_plain = isinstance(value, str | int | float)
        yield context, BG.metadata, field
        yield field, RDFS.label, Literal(key)
        yield (
            field,
            RDF.value,
            Literal(value if is_plain else json.dumps(value, ensure_ascii=False)),
        )
    agent = names("system", d["system"])
    yield from _about(agent, (RDF.type, PROV.SoftwareAgent), (RDFS.label, Literal(d["system"])))
    yield from _about(
        run, (RDF.type, PROV.Activity), (PROV.wasAssociatedWith, agent), (PROV.used, context)
    )
    for kind in ("model", "knowledge"):
        yield run, PROV.used, names(kind, d[kind])
        yield from _about(
            names(kind, d[kind]), (RDF.type, PROV.Entity), (RDFS.label, Literal(d[kind]))
        )

    def offsets(span: Row) -> str:
        return f"{span['start_char']}_{span['end_char']}"

    def phrase(span: Row) -> URIRef:
        return names("document", id_, fragment=f"offset_{offsets(span)}")

    def entity(entity_id: str) -> URIRef:
        return names(
            "document", id_, fragment=f"entity_{quote(entity_id.rpartition('#')[2], safe='')}"
        )

    ends_of_links = (
        link[end]["id"] for link in document.links for end in ("anaphor", "antecedent")
    )
    mentions = (markable for e in document.entities.values() for markable in e["mentioned"])
    for span in map(document.markables.__getitem__, dict.fromkeys((*ends_of_links, *mentions))):
        yield from _about(
            phrase(span),
            (RDF.type, NIF.Phrase),
            (RDF.type, NIF.OffsetBasedString),
            (NIF.referenceContext, context),
            (NIF.anchorOf, Literal(span["text"])),
            (NIF.beginIndex, _index(span["start_char"])),
            (NIF.endIndex, _index(span["end_char"])),
        )
        if "lemma" in span:
            yield phrase(span), BG.headLemma, names.lemma(span["lemma"])
            yield from _entry(span["lemma"], names)
    for entity_id, e in document.entities.items():
        yield from _entity(entity(entity_id), e, language, names)
        for markable in e["mentioned"]:
            yield phrase(document.markables[markable]), ITSRDF.taIdentRef, entity(entity_id)
    for r in document.relations:
        subject, object_ = entity(r["source"]), entity(r["target"])
        label = f"{quote(str(r['origin']), safe='')}_{subject.fragment}_{object_.fragment}"
        yield from _relation(names("document", id_, fragment=label), subject, object_, r)
    for link in document.links:
        ends = link["anaphor"], link["antecedent"]
        phrases = [phrase(span) for span in ends]
        yield from _about(
            names("document", id_, fragment=f"bridge_{offsets(ends[0])}_{offsets(ends[1])}"),
            (RDF.type, OLIA.BridgingRelation),
            (SYSTEM.hasSource, phrases[0]),
            (SYSTEM.hasTarget, phrases[1]),
            (BG.rule, Literal(link["rule"])),
            (BG.relation, Literal(link["relation"])),
            (BG.confidence, _decimal(link["confidence"])),
            (BG.evidence, Literal(json.dumps(link["evidence"], ensure_ascii=False))),
            (PROV.wasGeneratedBy, run),
            *((BG[key], Literal(link[key])) for key in ("preposition", "status") if key in link),
        )


def _entity(iri: URIRef, entity: Row, language: str, names: Names) -> Iterator[Triple]:
    yield from _about(
        iri,
        (RDF.type, BG.Entity),
        (RDFS.label, Literal(entity["name"], lang=language)),
        (BG.entityType, Literal(entity["type"])),
    )
    if named := entity.get("named"):
        # Not owl:sameAs: two entities of one name need not be one thing.
        name = names("name", *named["id"].split(":", 1))
        yield iri, BG.named, name
        yield from _about(
            name, (RDF.type, BG.Name), (RDFS.label, Literal(named["text"], lang=language))
        )


def _relation(iri: URIRef, subject: URIRef, object_: URIRef, r: Row) -> Iterator[Triple]:
    yield subject, BG.relatesTo, object_
    yield from _about(
        iri,
        (RDF.type, RDF.Statement),
        (RDF.subject, subject),
        (RDF.predicate, BG.relatesTo),
        (RDF.object, object_),
        (BG.confidence, _decimal(r["confidence"])),
        *(
            (BG[k], Literal(r[k]))
            for k in ("preposition", "relation", "origin", "implicit")
            if k in r
        ),
    )


def _entry(lemma_id: str, names: Names) -> Iterator[Triple]:
    language, _, text = lemma_id.partition(":")
    entry, form = names.lemma(lemma_id), names("lemma", language, text, fragment="form")
    yield from _about(entry, (RDF.type, ONTOLEX.LexicalEntry), (ONTOLEX.canonicalForm, form))
    yield from _about(
        form, (RDF.type, ONTOLEX.Form), (ONTOLEX.writtenRep, Literal(text, lang=language))
    )


def knowledge_triples(store: Store, names: Names) -> Iterator[Triple]:
    for language, record in stored_knowledge(store).items():
        yield from _about(
            names("corpus", language),
            (RDF.type, DCMITYPE.Collection),
            (RDFS.label, Literal(f"The corpora of the knowledge {record['fingerprint']}")),
            (DCTERMS.language, Literal(language)),
        )
    for row in (row for page in node_pages(store, "Lexicon") for row in page):
        yield from _about(
            names("lexicon", row["language"], row["name"]),
            (RDF.type, LIME.Lexicon),
            (RDFS.label, Literal(row["name"])),
            (LIME.language, Literal(row["language"])),
            (DCTERMS.source, Literal(row["source"])),
        )
    for row in (row for page in node_pages(store, "Lemma") for row in page):
        yield from _entry(row["id"], names)
        if row["ratio"] is not None:
            yield names.lemma(row["id"]), BG.argumentTakingRatio, _decimal(row["ratio"])
            yield names.lemma(row["id"]), BG.ratioSource, Literal(row["ratio_source"])
    for row in (row for page in edge_pages(store, "IN_LEXICON") for row in page):
        yield names("lexicon", *row["target"].split(":", 1)), LIME.entry, names.lemma(row["source"])
    for row in (row for page in edge_pages(store, "CONNECTED") for row in page):
        first, second = names.lemma(row["source"]), names.lemma(row["target"])
        yield from _about(
            names("connectivity", *row["source"].split(":", 1), row["target"].partition(":")[2]),
            (RDF.type, FRAC.Collocation),
            (RDF["_1"], first),
            (RDF["_2"], second),
            (FRAC.head, first),
            (FRAC.observedIn, names("corpus", row["source"].partition(":")[0])),
            (FRAC.cScore, _decimal(row["score"])),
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
        stream.writelines(sorted(f"{x}\n" for x in graph.serialize(format="nt").split("\n") if x))
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    if output_format == "turtle":
        stream.write(graph.serialize(format="turtle"))
    else:
        context = {prefix: str(namespace) for prefix, namespace in PREFIXES.items()}
        stream.write(graph.serialize(format="json-ld", context=context) + "\n")
