"""Statements, denial and identities, through each way in which a user asks for them."""

import asyncio

import pytest
import rdflib
from support import ROOT, need, need_encoder

from bridgegraph import Resolver, Review
from kg.export.rdf_terms import BG, NIF, PREFIXES
from kg.languages import language
from resolver.registry import SYSTEMS

REPORTS = {
    "a": "Barack Obama rented a house. The roof leaked. He replaced its door.",
    "b": "Obama did not replace the window. He found no leak.",
}


@pytest.fixture
def resolver(db):
    with Resolver(db, statements=True, language="en") as opened:
        list(opened.resolve_texts({"id": id_, "text": text} for id_, text in REPORTS.items()))
        opened.unify()
        yield opened


def asked(resolver, query, columns, **parameters):
    rows = resolver.graph.query(query, parameters)
    return [tuple(row[column] for column in columns.split()) for row in rows]


def test_the_named_queries(resolver):
    assert asked(resolver, "said_of", "document verb negated", name="barack obama") == [
        ("a", "rent", False),
        ("a", "replace", False),
        ("b", "replace", True),
        ("b", "find", True),
    ]
    assert asked(resolver, "said_of_parts", "part sentence", name="house", verb="leak") == [
        ("the roof", "The roof leaked.")
    ]
    assert asked(resolver, "who_did", "document subject object negated", verb="replace") == [
        ("a", "Barack Obama", "its door", False),
        ("b", "Obama", "the window", True),
    ]
    denied = asked(resolver, "denied", "kind denied about sentence")
    assert ("phrase", "no leak", "", "He found no leak.") in denied
    assert ("statement", "did not replace", "the window") in [row[:3] for row in denied]


def test_the_queries_say_to_whom_and_who_only_claims_it(db):
    with Resolver(db, statements=True, language="en") as resolver:
        resolver.resolve("Anna gave Tom the report. Anna gave a talk. She denied that it was late.")
        given = asked(resolver, "who_did", "subject object others", verb="give")
        denied = asked(resolver, "denied", "kind modality")
    assert given == [("Anna", "the report", ["to Tom"]), ("Anna", "a talk", [])]
    assert denied == [("statement", "reported")]


def test_a_part_that_is_written_as_such_needs_no_link(db):
    with Resolver(db, statements=True, language="en") as resolver:
        resolver.resolve("The pump stopped. Its seal failed. The shaft of the pump did not fail.")
        rows = asked(resolver, "said_of_parts", "part negated", name="pump", verb="fail")
    assert rows == [("its seal", False), ("the shaft of the pump", True)]


def test_a_stored_document_has_its_statements_also_after_a_review(resolver, db):
    fresh = resolver.resolve(REPORTS["a"], id="a").to_dict()
    assert fresh["statements"] and next(resolver.stored("a")).to_dict() == fresh
    subject = (
        "MATCH (:Statement {doc: 'a', lemma: 'replace'})-[:ARGUMENT {role: 'subject'}]->(e:Entity) "
        "RETURN e.name AS name"
    )
    with Review(db) as review:
        review.split("a", (46, 48), by="anna")
        assert asked(resolver, subject, "name") == [("he",)]
        review.undo("a", by="anna")
    assert asked(resolver, subject, "name") == [("Barack Obama",)]
    assert next(resolver.stored("a")).to_dict() == fresh


def test_resume_notices_that_statements_are_wanted(embedded):
    for wanted in (False, True, False):
        with Resolver(embedded, statements=wanted, resume=True) as resolver:
            assert bool(resolver.resolve(REPORTS["a"], id="a").statements) == wanted
            assert bool(resolver.graph.status()["statements"]) == wanted


@pytest.mark.parametrize("system", [name for name in SYSTEMS if name != "llm"])
def test_every_system_has_them(bundled, system):
    size = "small" if system == "hybrid" else None
    if size:
        need_encoder(language("en").encoders[size])
    with Resolver(bundled, system=system, size=size, statements=True, store=False) as resolver:
        result = resolver.resolve(REPORTS["b"])
    assert [(each.lemma, each.negated) for each in result.statements] == [
        ("replace", True),
        ("find", True),
    ]
    assert [span.text for span in result.negated] == ["no leak"]
    assert all(argument.phrase.entity for each in result.statements for argument in each.arguments)


def test_rdf(resolver, tmp_path):
    resolver.graph.export(tmp_path / "out.ttl")
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    rows = graph.query(
        """SELECT ?words ?negated ?sentence WHERE {
          ?s a bg:Statement ; bg:lemma "replace" ; bg:negated ?negated ;
            bg:phrase/nif:anchorOf ?words ; bg:sentence/nif:anchorOf ?sentence ;
            bg:argument [ bg:role "subject" ; bg:entity/bg:identity/rdfs:label "Barack Obama" ]
        } ORDER BY ?words""",
        initNs=PREFIXES,
    )
    assert [tuple(value.toPython() for value in row) for row in rows] == [
        ("did not replace", True, "Obama did not replace the window."),
        ("replaced", False, "He replaced its door."),
    ]
    denied = graph.subjects(BG.negated, rdflib.Literal(True))
    assert {str(graph.value(each, NIF.anchorOf)) for each in denied} - {"None"} == {"no leak"}
    [relation] = graph.subjects(rdflib.RDF.type, rdflib.RDF.Statement)
    texts = [graph.value(relation, path / NIF.anchorOf) for path in (BG.phrase, BG.sentence)]
    assert list(map(str, texts)) == ["The roof", "The roof leaked."]
    shapes = str(ROOT / "kg/export/shapes.ttl")
    conforms, _, report = need("pyshacl").validate(graph, shacl_graph=shapes)
    assert conforms, report


def test_langchain_has_identities_and_statements(embedded):
    from langchain_core.documents import Document

    from bridgegraph.langchain import BridgingGraphTransformer

    sources = [Document(text, id=id_) for id_, text in REPORTS.items()]
    transformer = BridgingGraphTransformer(db=embedded, statements=True)
    first, second = (transformer.convert_to_graph_documents([each])[0] for each in sources)
    [obama] = [node for node in first.nodes if node.type == "Person"]
    assert [
        (edge.source.properties["lemma"], edge.source.properties["negated"], edge.type)
        for edge in second.relationships
        if edge.target.id == obama.id
    ] == [("replace", True, "SUBJECT"), ("find", True, "SUBJECT")]
    entities = (node.properties for node in second.nodes if node.type != "Statement")
    assert [each["name"] for each in entities if each.get("negated")] == ["no leak"]
    apart = BridgingGraphTransformer(db=embedded, identities=False)
    assert [graph.nodes[0].id for graph in apart.convert_to_graph_documents(sources)] == [
        "a#e1",
        "b#e1",
    ]


def test_neo4j_graphrag_keeps_namesakes_apart(embedded):
    from neo4j_graphrag.components.types import TextChunk, TextChunks

    from bridgegraph.neo4j_graphrag import BridgingExtractor

    extractor = BridgingExtractor(db=embedded, statements=True, language="en")

    def identity(text):
        graph = asyncio.run(extractor.run(TextChunks(chunks=[TextChunk(text=text, index=0)])))
        [person] = [node for node in graph.nodes if "identity" in node.properties]
        assert any(e.type == "SUBJECT" and e.end_node_id == person.id for e in graph.relationships)
        return person.properties["identity"]

    texts = ("Tom Lee is a dentist.", "Tom Lee is a pilot.", "Tom Lee, a dentist, left.")
    dentist, pilot, again = map(identity, texts)
    assert dentist == again != pilot


def test_spacy(embedded):
    import spacy

    from kg.languages import pipelines

    nlp = spacy.load(pipelines.locate(pipelines.DEFAULT_PIPELINES["en"]))
    nlp.add_pipe("bridging", config={"db": embedded, "statements": True})
    doc = nlp(REPORTS["b"])
    spans = doc.spans
    assert [span.text for span in spans["bridging_negated"]] == ["no leak"]
    assert [span.label_ for span in spans["bridging_predicates"]] == ["replace", "find"]
    assert [(span.kb_id_, span.label_, span.text) for span in spans["bridging_arguments"]][2:] == [
        ("1", "subject", "He"),
        ("1", "object", "no leak"),
    ]
