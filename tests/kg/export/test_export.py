"""RDF, networkx and the spaCy component."""

import networkx
import pyshacl
import pytest
import rdflib
import spacy
from rdflib import PROV, RDF, RDFS
from rdflib.compare import isomorphic
from spacy.tokens import DocBin
from support import HAUS, HOUSE, ROOT

from bridgegraph import Graph, InputError, Resolver, Review
from kg.export.rdf_terms import BG, FRAC, ITSRDF, NIF, OLIA, SYSTEM
from kg.languages import pipelines
from kg.store import open_store

ODD_ID = 'a b/ü <x>#"?'
TEXT = f'😀 "Well" \\ <b>\r\n\r\n{HOUSE}\x0c'


@pytest.fixture
def graph(db):
    with Resolver(db) as resolver:
        list(resolver.resolve_texts([{"id": ODD_ID, "text": TEXT}, {"id": "..", "text": HAUS}]))
        yield resolver.graph


def exported(graph, tmp_path, form="turtle", **options):
    graph.export(tmp_path / "out", form, **options)
    parser = {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld"}[form]
    return rdflib.Graph().parse(tmp_path / "out", format=parser)


def conforms(rdf):
    return pyshacl.validate(rdf, shacl_graph=str(ROOT / "kg/export/shapes.ttl"))[0]


def test_the_three_syntaxes_say_the_same_and_fit_the_shapes(graph, tmp_path):
    syntaxes = [
        exported(graph, tmp_path, form, knowledge=True) for form in ("turtle", "ntriples", "jsonld")
    ]
    rdf = syntaxes[0]
    assert isomorphic(rdf, syntaxes[1])
    assert isomorphic(rdf, syntaxes[2])
    assert conforms(rdf)
    assert len(set(rdf.subjects(rdflib.RDF.type, OLIA.BridgingRelation))) == 2
    assert len(set(rdf.subjects(rdflib.RDF.type, FRAC.Collocation))) == 21
    assert rdflib.Literal(TEXT) in rdf.objects(None, NIF.isString)
    phrase = rdf.value(None, NIF.anchorOf, rdflib.Literal("Der Keller"))
    rdf.set((phrase, NIF.anchorOf, rdflib.Literal("Keller")))
    assert not conforms(rdf)


def test_filters_and_base(graph, tmp_path):
    def count(**options):
        return len(list(exported(graph, tmp_path, **options).subject_objects(BG.rule)))

    assert [count(documents=[".."]), count(rules=["role"]), count(min_confidence=0.2)] == [1, 0, 1]
    subjects = set(exported(graph, tmp_path, base="https://example.com/c").subjects())
    assert all(
        iri.startswith("https://example.com/c/") and iri.isascii() and " " not in iri
        for iri in subjects
    )
    for options in ({"base": "no iri"}, {"documents": ["nonesuch"]}):
        with pytest.raises(InputError):
            count(**options)


def test_the_sparql_examples(graph, tmp_path):
    rdf = exported(graph, tmp_path)
    answers = {
        path.stem: sorted(tuple(map(str, row[:2])) for row in rdf.query(path.read_text()))
        for path in (ROOT / "examples/sparql").iterdir()
    }
    assert answers == {
        "links": [("Der Keller", "ein Haus"), ("The roof", "a house")],
        "parts": [("haus", "keller"), ("house", "roof")],
        "provenance": [("rules", "2")],
    }


def test_provenance_says_who_made_each_link(db, tmp_path):
    text = f"{HOUSE} The garden was wet. The gate was open."
    with Resolver(db) as resolver:
        for id_ in ("proposed", "accepted", "added", "cypher", "cypher-accepted"):
            resolver.resolve(text, id=id_)
    with open_store(db) as store:
        by_hand = (
            "MATCH (a:Markable {text: 'The gate'}), (b:Markable {text: 'The garden'}) "
            "WHERE a.doc = b.doc AND a.doc STARTS WITH 'cypher' "
            "CREATE (a)-[:BRIDGES_TO {rule: 'mine'}]->(b)"
        )
        store.write(lambda tx: tx.run(by_hand))
    with Resolver(db) as resolver:
        resolver.resolve(text, id="cypher")  # which gives the link its relation
    with Review(db) as review:
        review.accept("accepted", (19, 27), by="Anna B")
        review.add("added", (56, 64), (36, 46), by="Anna B")
        review.accept("cypher-accepted", (56, 64), by="Anna B")
    with Graph(db) as graph:
        rdf = exported(graph, tmp_path)
    assert conforms(rdf)

    def labels(subject, path):
        return sorted(map(str, rdf.objects(subject, path / RDFS.label)))

    def account(document, anaphor):
        [link] = (
            link
            for link in rdf.subjects(SYSTEM.hasSource / NIF.anchorOf, rdflib.Literal(anaphor))
            if f"/{document}#" in link
        )
        [relation] = rdf.subjects(PROV.wasDerivedFrom, link)
        assert rdf.value(relation, BG.status) == rdf.value(link, BG.status)
        return (
            labels(link, PROV.wasGeneratedBy / PROV.wasAssociatedWith),
            labels(link, PROV.wasInfluencedBy / PROV.wasAssociatedWith),
            labels(link, PROV.wasAttributedTo),
        )

    assert account("proposed", "The roof") == (["rules"], [], ["rules"])
    assert account("accepted", "The roof") == (["rules"], ["Anna B"], ["Anna B", "rules"])
    assert account("added", "The gate") == (["Anna B"], [], ["Anna B"])
    assert account("cypher", "The gate") == ([], [], [])
    assert account("cypher-accepted", "The gate") == ([], ["Anna B"], ["Anna B"])
    [person] = rdf.subjects(RDF.type, PROV.Person)
    for activity in rdf.subjects(PROV.wasAssociatedWith, person):
        assert rdf.value(activity, PROV.endedAtTime).value.tzinfo
    counts = rdf.query((ROOT / "examples/sparql/provenance.rq").read_text())
    assert {str(maker): int(links) for maker, links in counts} == {"rules": 5, "Anna B": 1}


def test_networkx_and_graphml(graph, db, tmp_path, cli):
    assert cli("kg", "export", "-o", tmp_path / "g.graphml", "--db", db)[0] == 0
    for network in (graph.to_networkx(), networkx.read_graphml(tmp_path / "g.graphml")):
        labels = dict(network.nodes(data="label"))
        assert sorted(
            (labels[a], labels[b], rule) for a, b, rule in network.edges(data="rule")
        ) == [
            ("Der Keller", "ein Haus", "building_part"),
            ("The roof", "a house", "building_part"),
        ]


def test_the_spacy_component_gives_spans_that_survive_docbin(embedded):
    nlp = spacy.load(pipelines.locate("en_core_web_md"))
    nlp.add_pipe("bridging", config={"db": embedded})
    docs = list(nlp.pipe([HOUSE, "", f"Listen.\n\n{HOUSE}", HOUSE]))
    restored = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(nlp.vocab)
    for parsed in (docs, list(restored)):
        assert [len(doc._.bridging) for doc in parsed] == [1, 0, 1, 1]
        link = parsed[2]._.bridging[0]
        assert (link.anaphor.text, link.antecedent.root.text, link.rule) == (
            "The roof",
            "house",
            "building_part",
        )
    assert nlp(HOUSE)._.bridging[0].evidence["connectivity"] == 8
    with Graph(embedded) as graph:
        assert graph.documents() == []


def test_entities_reach_rdf_networkx_and_graphml(graph, db, tmp_path, cli):
    with Resolver(db) as resolver:
        resolver.resolve("Marta Quill bought a villa. She cried. The roof leaked.", id="q")
    rdf = exported(graph, tmp_path, documents=["q"])
    marta = rdf.value(None, BG.entityType, rdflib.Literal("person"))
    mentions = {str(rdf.value(m, NIF.anchorOf)) for m in rdf.subjects(ITSRDF.taIdentRef, marta)}
    assert (conforms(rdf), mentions) == (True, {"Marta Quill", "She"})
    assert str(rdf.value(marta, BG.named)).endswith("name/en/marta%20quill")
    assert len(list(rdf.subject_objects(BG.relatesTo))) == 1
    assert not list(exported(graph, tmp_path, rules=["role"]).subject_objects(BG.relatesTo))
    cli("kg", "export", "--entities", "--document", "q", "-o", tmp_path / "g.graphml", "--db", db)
    for network in (
        graph.to_networkx(documents=["q"], entities=True),
        networkx.read_graphml(tmp_path / "g.graphml"),
    ):
        labels = dict(network.nodes(data="label"))
        assert sorted(
            (labels[a], kind, labels[b]) for a, b, kind in network.edges(data="kind")
        ) == [
            ("Marta Quill", "named", "Marta Quill"),
            ("the roof", "relates_to", "a villa"),
        ]


def test_the_spacy_component_gives_clusters_and_spares_those_of_another(embedded):
    nlp = spacy.load(pipelines.locate("en_core_web_md"))
    component = nlp.add_pipe("bridging", config={"db": embedded})
    doc = component(nlp("Marta Quill bought a villa. She cried."))
    cluster = doc.spans["coref_clusters_1"]
    assert ([s.text for s in cluster], cluster.attrs["name"]) == (
        ["Marta Quill", "She"],
        "Marta Quill",
    )
    doc.spans["coref_clusters_1"] = [doc[:1]]
    doc = component(doc)
    assert [len(doc.spans[name]) for name in ("coref_clusters_1", "bridging_clusters_1")] == [1, 2]
