"""Parts lists and ontologies, as people save them, become the same concepts."""

import gzip
import json

import pytest
import rdflib
from local_server import local_server
from openpyxl import Workbook
from support import everything

from bridgegraph import Graph, InputError, build_knowledge
from kg.knowledge.concepts import loading
from kg.knowledge.concepts.contents import Options
from kg.knowledge.concepts.formats import read_concepts

PARTS = {("PART_OF", "impeller", "pump"), ("PART_OF", "vane", "impeller")}
TABLE = "part,whole\nimpeller,pump\nvane,impeller\n"
PREFIXES = """@prefix ex: <http://example.org/> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix schema: <https://schema.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> .
"""


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def relations(path, **options):
    contents = read_concepts(path, Options(name="x", **options))
    return {
        (kind, *(contents.labels[end][0].text.lower() for end in ends))
        for kind, *ends in contents.relations
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.CSV", "\ufeff" + TABLE.replace("\n", "\r\n")),
        # Without a time in its header the bytes, which name the test, are the same in each worker.
        ("a.csv.gz", gzip.compress(TABLE.encode(), mtime=0)),
        ("a.txt", TABLE.replace(",", "\t").encode("utf-16")),
        (
            "a.csv",
            "sep=;\nBaugruppe;Bauteil;Größe\nPump;Impeller;1,5\nImpeller;Vane;2,5".encode("cp1252"),
        ),
        (
            "a.csv",
            "Bill of materials,\n,\nParent , Component \n pump, impeller\n,\nimpeller,vane\n",
        ),
        ("a.tsv", "ID\tName\tParent ID\n3\tvane\t2\n1\tpump\t\n2\timpeller\t1\n"),
        ("a.csv", "Level,Part No.,Description\n0,A1,PUMP\n1,A2,IMPELLER\n2,A3,VANE\n"),
        ("a.csv", "part,whole\nimpeller,pump\npart,whole\nvane,impeller\nvane,impeller\n"),
    ],
)
def test_tables(tmp_path, name, content):
    assert relations(written(tmp_path, name, content)) == PARTS


def test_a_workbook_with_a_cover_and_merged_cells(tmp_path):
    book = Workbook()
    book.active.append(["Spare parts, 2026"])
    sheet = book.create_sheet()
    for row in (["Assembly", "Part"], ["pump", "impeller"], [None, "seal"], ["impeller", "vane"]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert relations(tmp_path / "a.xlsx") == PARTS | {("PART_OF", "seal", "pump")}


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Unit,Thing\npump,impeller\nimpeller,vane\n", {"whole": "unit", "part": "Thing"}),
        ("pump,impeller\nimpeller,vane\n", {"whole": "1", "part": "2"}),
        ("item,component\npump,impeller\nimpeller,vane\n", {"whole": "item"}),
    ],
)
def test_unclear_columns_must_be_named(tmp_path, content, columns):
    path = written(tmp_path, "a.csv", content)
    with pytest.raises(
        InputError, match="a.csv: it is unclear which column is the whole.*--column"
    ):
        relations(path)
    assert relations(path, columns=columns) == PARTS


@pytest.mark.parametrize(
    ("triples", "options"),
    [
        ("ex:impeller dct:isPartOf ex:pump; dct:hasPart ex:vane .", {}),
        ("ex:impeller schema:isPartOf ex:pump; obo:BFO_0000051 ex:vane .", {}),
        (
            "ex:impeller iso:broaderPartitive ex:pump; skos:broader ex:pump; dct:hasPart 'vane' .",
            {},
        ),
        (
            "ex:impeller rdfs:subClassOf [ owl:onProperty obo:BFO_0000050; owl:someValuesFrom "
            "ex:pump ]; owl:equivalentClass [ owl:intersectionOf ( owl:Thing [ owl:onProperty "
            "obo:BFO_0000051; owl:someValuesFrom ex:vane ] ) ] .",
            {},
        ),
        (
            "ex:in rdfs:subPropertyOf dct:isPartOf . ex:has owl:inverseOf ex:in . "
            "ex:impeller ex:in ex:pump; ex:has ex:vane .",
            {},
        ),
        (
            "ex:impeller ex:fits ex:pump; skos:narrower ex:vane .",
            {"part_of": ["fits"], "has_part": ["skos:narrower"]},
        ),
    ],
)
def test_rdf(tmp_path, triples, options):
    assert relations(written(tmp_path, "a.ttl", PREFIXES + triples), **options) == PARTS


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("a.owl", "xml"),
        ("a.owl", "turtle"),
        ("a.nt", "nt"),
        ("a.jsonld", "json-ld"),
        ("a.trig", "trig"),
    ],
)
def test_rdf_syntaxes_with_labels_kinds_and_individuals(tmp_path, name, syntax):
    triples = (
        "ex:c1 a owl:Class; skos:prefLabel 'pump'@en-GB, 'pompe'@fr; skos:altLabel 'Flügelrad'@de;"
        "rdfs:subClassOf ex:machine . ex:p a owl:NamedIndividual, ex:c1; rdfs:label 'Bertha' ."
    )
    text = rdflib.Graph().parse(data=PREFIXES + triples).serialize(format=syntax)
    path = written(tmp_path, name, text)
    assert relations(path) == {("KIND_OF", "pump", "machine"), ("KIND_OF", "bertha", "pump")}
    contents = read_concepts(path, Options(name="x"))
    assert contents.labels["http://example.org/c1"] == [("pump", "en"), ("Flügelrad", "de")]
    assert contents.individuals == {"http://example.org/p"}
    assert +contents.passed_over == {"labels in other languages": 1}


def test_obo(tmp_path):
    text = (
        "format-version: 1.2\n[Term]\nid: X:1\nname: pump\n"
        '[Term]\nid: X:2\nname: impeller\nsynonym: "runner (exact)" EXACT []\n'
        'synonym: "wheel" BROAD []\nrelationship: part_of X:1 ! pump\nrelationship: has_part X:3\n'
        "[Term]\nid: X:3\nname: vane\n[Term]\nid: X:4\nname: gone\nis_obsolete: true\n"
    )
    path = written(tmp_path, "a.obo", text.replace("\n", "\r\n"))
    assert relations(path) == PARTS
    labels = read_concepts(path, Options(name="x")).labels["http://purl.obolibrary.org/obo/X_2"]
    assert [label.text for label in labels] == ["impeller", "runner"]


def test_nothing_that_a_file_names_is_fetched(tmp_path):
    with local_server() as site:
        address = site.url
        imports = f"<http://example.org/o> owl:imports <{address}/o> . ex:a dct:hasPart ex:b ."
        assert relations(written(tmp_path, "a.ttl", PREFIXES + imports)) == {("PART_OF", "b", "a")}
        context = json.dumps({"@context": [{"a": "urn:a"}, f"{address}/c"], "@id": "urn:x"})
        with pytest.raises(InputError, match="is not fetched"):
            relations(written(tmp_path, "a.jsonld", context))
    assert not site.requests


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "part,whole\n", "yields no concept"),
        ("a.ttl", PREFIXES + "ex:a ex:knows ex:b .", "yields no concept.*relations by knows: 1"),
        ("a.ttl", PREFIXES + "ex:a dct:isPartOf", "not readable as turtle"),
        ("a.owl", "<?xml version='1.0'?><rdf:RDF", "not readable as xml"),
        ("a.jsonld", "{", "not readable as JSON"),
        ("a.xlsx", TABLE, "not a readable workbook"),
        ("a.obo", "[Term]\nno tag here\n", "not readable as OBO"),
        ("a.pdf", "%PDF", "neither a knowledge folder nor a file of concepts"),
        ("a.csv", bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_a_bad_file_is_named_and_leaves_the_source_as_it_was(
    embedded, tmp_path, name, content, message
):
    with Graph(embedded) as graph:
        graph.load(written(tmp_path, "good.csv", TABLE), name="a")
        before = everything(embedded)
        with pytest.raises(InputError, match=f"{name}: .*{message}"):
            graph.load(written(tmp_path, name, content))
    assert everything(embedded) == before


def test_a_load_that_stops_midway_leaves_the_store_as_it_was(db, tmp_path, monkeypatch):
    def interrupted(tx, old, new):
        write_changes(tx, old, new)
        raise KeyboardInterrupt

    with Graph(db) as graph:
        graph.load(written(tmp_path, "a.csv", TABLE))
        before, write_changes = everything(db), loading.write_changes
        monkeypatch.setattr(loading, "write_changes", interrupted)
        with pytest.raises(KeyboardInterrupt):
            graph.load(written(tmp_path, "a.csv", "part,whole\nrotor,motor\n"))
    assert everything(db) == before


def test_each_source_stands_alone_and_on_top_of_the_other_knowledge(db, tmp_path, cli):
    def labels():
        with Graph(db) as graph:
            rows = graph.query("MATCH (c:Concept) RETURN c.source AS source, c.label AS label")
            return sorted(f"{row['source']} {row['label']}" for row in rows)

    bare = everything(db)
    status, _, said = cli("kg", "load", written(tmp_path, "a.csv", TABLE + ",pump\n"), "--db", db)
    assert status == 0 and "3 concepts, 3 labels, 2 relations" in said
    assert "rows without a part: 1" in said
    assert "Already loaded" in cli("kg", "load", tmp_path / "a.csv", "--db", db)[2]
    cli("kg", "load", tmp_path / "a.csv", "--name", "b", "--db", db)
    cli("kg", "load", written(tmp_path, "a.csv", "part,whole\nseal,pump\n"), "--db", db)
    assert labels() == ["a pump", "a seal", "b impeller", "b pump", "b vane"]
    with Graph(db) as graph:
        graph.copy_to(tmp_path / "copy.lbug")
    assert "Source b: " in cli("kg", "status", "--db", tmp_path / "copy.lbug")[1]
    assert cli("kg", "unload", "b", "--db", db)[0] == 0 and labels() == ["a pump", "a seal"]
    status, _, said = cli("kg", "unload", "b", "--db", db)
    assert status == 1 and "There are: a." in said
    cli("kg", "unload", "a", "--db", db)
    assert everything(db) == bare


def test_a_source_survives_loading_the_bundled_knowledge(embedded, tmp_path):
    with Graph(embedded) as graph:
        graph.load(written(tmp_path, "a.csv", TABLE))
        before = everything(embedded)["PART_OF"]
        assert graph.load(language="de")[0].changed
        assert [source["name"] for source in graph.status()["sources"]] == ["a"]
        assert graph.query("MATCH ()-[:PART_OF]->() RETURN count(*) AS n").rows == [
            {"n": len(before)}
        ]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", TABLE), ("a.ttl", PREFIXES), ("a.obo", "")]
)
def test_kg_build_points_to_kg_load(tmp_path, name, content):
    path = written(tmp_path, name, content)
    for arguments in ({"corpora": [path]}, {"word_lists": {"parts": path}}):
        with pytest.raises(InputError, match=f"{name}: this is a table or an ontology.*kg load"):
            build_knowledge(tmp_path / "out", **arguments)


def test_an_outline_starts_again_at_each_whole_number(tmp_path):
    path = written(tmp_path, "a.csv", "level,name\n1,mill\n1.1,quill\n2,saw\n2.1,fence\n")
    assert relations(path) == {("PART_OF", "quill", "mill"), ("PART_OF", "fence", "saw")}
    assert relations(path, columns={"level": "1", "part": "2"}) == relations(path)


def test_a_whole_may_have_an_id_and_a_name(tmp_path):
    header = "Parent ID,Parent Description,Component ID,Component Description\n"
    path = written(tmp_path, "a.csv", header + "A1,pump,C1,impeller\nC1,impeller,C2,vane\n")
    assert relations(path) == PARTS


def test_an_open_quote_swallows_no_rows(tmp_path):
    with pytest.raises(InputError, match="a quote in row 2 is never closed"):
        relations(written(tmp_path, "a.csv", 'part,whole\n"impeller,pump\nvane,impeller\n'))


def test_tags_name_single_things_and_sizes_do_not(embedded, tmp_path):
    table = 'part,alias,whole\nfan,F-1,\nfan,F-2,n/a\nbolt,"M12, 1,5 inch bolt",F-2\n'
    with Graph(embedded) as graph:
        graph.load(written(tmp_path, "a.csv", table))
        rows = graph.query("MATCH (c:Concept) RETURN c.name AS name, c.aliases AS aliases")
    assert {row["name"]: row["aliases"] for row in rows} == {
        "F-1": ["F-1"],
        "F-2": ["F-2"],
        "": ["M12", "1,5 inch bolt"],
    }


def test_a_load_says_what_it_guessed_and_what_is_odd(embedded, tmp_path, cli):
    table = "Part No,Name,Parent\n1,crane,2\n2,boom,1\n3,jib,9\n3,hook,1\n"
    said = cli("kg", "load", written(tmp_path, "a.csv", table), "--db", embedded)[2]
    assert said.splitlines()[1:] == [
        "Columns: part=Name, whole=Parent, id=Part No.",
        "These ids have several labels: 3.",
        "These wholes have no row of their own: 9.",
        "A concept is part of itself: boom -> crane -> boom.",
    ]


@pytest.mark.parametrize(
    ("triples", "name"),
    [
        ("ex:impeller skos:broader ex:pump; skos:narrower ex:vane .", "skos:broader"),
        (
            "ex:has owl:inverseOf ex:in . ex:pump ex:has ex:impeller . "
            "ex:impeller ex:has ex:vane .",
            "in",
        ),
    ],
)
def test_a_named_property_brings_its_inverse(tmp_path, triples, name):
    triples += " ex:pump rdfs:label 'pompe'@fr ."
    assert relations(written(tmp_path, "a.ttl", PREFIXES + triples), part_of=[name]) == PARTS


def test_owl_xml_is_told_from_rdf_xml(tmp_path):
    text = '<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:x"></Ontology>'
    with pytest.raises(InputError, match="Save it as RDF/XML or Turtle"):
        relations(written(tmp_path, "a.owl", text))
