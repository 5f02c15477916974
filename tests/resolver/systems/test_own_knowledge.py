"""The user's concepts are matched to phrases, and make links and entities."""

import pytest
import rdflib
from support import FORMAT_2, need_encoder, old_store

from bridgegraph import Resolver, Review
from kg.export.rdf_terms import BG
from kg.languages import language

TABLE = """id,part,whole,aliases,kind
http://example.org/pump,pump,,Pumpe,machine
,compressor,,,machine
,feed pump,,P-101A,pump
,impeller,pump,Laufrad,
,vane,impeller,,
,wear ring,pump,,
,O-ring,pump,,
,seal,pump,Dichtung,
,lip seal,,,seal
,thrust bearing,pump,,
http://example.org/pump-shaft,shaft,pump,,
http://example.org/motor-shaft,shaft,motor,,
,SAM,pump,,
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "plant.csv").write_text(TABLE)
    return tmp_path / "plant.csv"


def known(result):
    links = (link for link in result.links if link.rule == "known_part")
    return "; ".join(f"{link.anaphor.text} -> {link.antecedent.text}" for link in links)


CASES = {
    "We opened a pump. The wear rings and the O-ring were worn.": (
        "The wear rings -> a pump; the O-ring -> a pump"
    ),
    "We opened a pump. Two vanes had cracked.": "Two vanes -> a pump",
    "We opened the feed pump. The lip seal leaked.": "The lip seal -> the feed pump",
    "We opened P-101A. The impeller was worn.": "The impeller -> P-101A",
    "We opened a pump. The bearing was hot.": "The bearing -> a pump",
    "The pump P-7 failed. The seal leaked. We then tested the pump P-8. The seal was dry.": (
        "The seal -> The pump P-7; The seal -> the pump P-8"
    ),
    "We opened a pump. The seal leaked. We replaced the seal.": "The seal -> a pump",
    "A pump and a motor stood there. The motor stopped. The pump shaft was bent.": (
        "The pump shaft -> A pump"
    ),
    "We opened a compressor. The seal leaked.": "",
    "We opened a pump. Its seal leaked. We fitted the new impeller.": "",
    "We opened a pump. It had no seal, but it got the seal of approval.": "",
    "A pump stood by the door. The door seal was torn.": "",
    "We opened a pump. Sam met Mr. Seal.": "",
    "The seal leaked. We opened a pump.": "",
}


def test_parts_are_linked_to_the_right_whole(db, table):
    with Resolver(db, language="en") as resolver:
        resolver.graph.load(table)
        assert (
            dict(zip(CASES, map(known, resolver.resolve_texts(list(CASES))), strict=True)) == CASES
        )


def test_german_inflection_and_compounds(embedded, table):
    text = "Wir öffneten beide Pumpen. Die Laufräder waren alt. Die Wellendichtung war undicht."
    with Resolver(embedded, language="de") as resolver:
        resolver.graph.load(table)
        assert known(resolver.resolve(text)) == (
            "Die Laufräder -> beide Pumpen; Die Wellendichtung -> beide Pumpen"
        )


def test_evidence_and_concepts_in_the_output_the_graph_and_rdf(db, table, tmp_path):
    with Resolver(db, language="en") as resolver:
        resolver.graph.load(table)
        result = resolver.resolve("We opened a pump. The vanes and the shaft were worn.", id="a")
        assert next(resolver.stored()).to_dict() == result.to_dict()
        rows = resolver.graph.query(
            "MATCH (e:Entity {name: 'the shaft'})-[:INSTANCE_OF]->(c:Concept)-[:PART_OF]->(w) "
            "RETURN c.iri AS part, w.iri AS whole"
        ).rows
        resolver.graph.export(tmp_path / "out.ttl")
        [explained] = resolver.explain("a", "The vanes")
    link = result.links[0]
    assert (link.relation, link.evidence["source"]) == ("part", "plant")
    assert link.evidence["path"] == ["vane", "impeller", "pump"]
    assert result.links[1].evidence["path"] == ["shaft", "pump"]
    assert explained["link"]["evidence"] == link.evidence
    iris = ["http://example.org/pump-shaft", "http://example.org/pump"]
    assert [list(row.values()) for row in rows] == [iris]
    assert {e.name: e.concepts for e in result.entities}["the shaft"] == iris[:1]
    exported = rdflib.Graph().parse(tmp_path / "out.ttl").objects(None, BG.instanceOf)
    assert set(iris) < set(map(str, exported))


def test_an_alias_joins_mentions_and_documents(db, table):
    texts = {
        "a": "The feed pump tripped. We restarted P-101A.",
        "b": "The feed pump was loud.",
        "c": "P-101A was painted. The pump P-101B was not.",
    }
    with Resolver(db, language="en") as resolver:
        resolver.graph.load(table)
        first, *_ = resolver.resolve_texts({"id": id_, "text": t} for id_, t in texts.items())
        identities = {i.name: [e.document for e in i.entities] for i in resolver.unify()}
    assert [m.text for m in first.entities[0].mentions] == ["The feed pump", "P-101A"]
    assert identities == {"P-101A": ["a", "b", "c"], "P-101B": ["c"]}


def test_knowledge_wins_over_the_judge_and_a_person_over_both(embedded, tmp_path):
    need_encoder(language("en").encoders["small"])
    text = "A van stood beside a house. The roof leaked."
    (table := tmp_path / "a.csv").write_text("part,whole\nroof,van\n")
    with Resolver(embedded, size="small") as resolver, Review(embedded) as review:

        def antecedents():
            return [link.antecedent.text for link in resolver.resolve(text, id="a").links]

        assert antecedents() == ["a house"]
        resolver.graph.load(table)
        assert antecedents() == ["A van"]
        review.add("a", (28, 36), (19, 26), by="anna")
        assert antecedents() == ["a house"]


def test_resume_notices_each_change_and_other_concepts_keep_their_entities(embedded, table):
    text, count = "We opened a pump. The impeller was worn.", "MATCH ()-[:INSTANCE_OF]->() RETURN 1"
    with Resolver(embedded, resume=True, language="en") as resolver:
        assert not known(resolver.resolve(text))
        resolver.graph.load(table)
        assert known(resolver.resolve(text))
        table.write_text(TABLE.replace("impeller,pump", "impeller,fan"))
        resolver.graph.load(table)
        assert len(resolver.graph.query(count)) == 2
        assert not known(resolver.resolve(text))
        resolver.graph.unload("plant")
        assert next(resolver.stored()).concepts == resolver.resolve(text).concepts == []


def test_the_papers_system_stays_as_published(embedded, table):
    with Resolver(embedded, system="paper", language="en") as resolver:
        resolver.graph.load(table)
        assert not known(resolver.resolve("We opened a pump. The impeller was worn."))


def test_a_store_of_an_earlier_release_takes_a_source(tmp_path, table):
    with Resolver(old_store(tmp_path, FORMAT_2), store=False, language="en") as resolver:
        documents = resolver.graph.documents()
        resolver.graph.load(table)
        assert known(resolver.resolve("We opened a pump. The impeller was worn."))
        assert resolver.graph.documents() == documents


def test_labels_as_lists_write_them(embedded, tmp_path):
    (tmp_path / "a.csv").write_text(
        "part,whole,aliases\nCrankshaft (forged),engine,\nPiston Assy,engine,\n"
        "mitral valve,,bicuspid valve\nfan,,F-1\nfan,,F-2\n"
    )
    with Resolver(embedded, language="en") as resolver:
        resolver.graph.load(tmp_path / "a.csv")
        engine, valve, _ = resolver.resolve_texts(
            [
                "We opened an engine. The crankshaft and the piston were worn.",
                "The mitral valve leaked. We repaired the bicuspid valve.",
                "F-1 stopped. The fan was hot. F-2 still ran.",
            ]
        )
        assert known(engine) == "The crankshaft -> an engine; the piston -> an engine"
        assert [len(entity.mentions) for entity in valve.entities if "valve" in entity.name] == [2]
        assert {identity.name for identity in resolver.unify()} == {"F-1", "F-2"}
