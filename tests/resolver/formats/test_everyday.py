"""Tables, JSON, pages, mail, subtitles and office files."""

import io
import json
import re
import zipfile
from datetime import datetime
from email.message import EmailMessage

import docx
import openpyxl
import pytest
import rdflib
from fpdf import FPDF

from bridgegraph import InputError, Resolver
from kg.export.rdf_terms import BG
from kg.languages.detection import detect
from kg.support.errors import fail
from resolver.formats.everyday import extracted
from resolver.formats.reading import Reader, find_inputs

FIRST, SECOND = "We bought a café, at last.", 'The roof leaked;\nit was "old".'
ROWS = [("7", FIRST, {"stars": "2"}), ("8", SECOND, {"stars": "5"})]
CSV = 'id,stars,text\n7,2,"We bought a café, at last."\n8,5,"The roof leaked;\nit was ""old""."\n'
SEMICOLONS = f'id;stars;text\n7;2;{FIRST}\n8;5;"The roof leaked;\nit was ""old""."\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        records = Reader(**options).records(find_inputs([tmp_path / name], fail), fail)
        return [(r.document.id, r.document.text, r.document.metadata) for r in records]

    return read


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


TABLE = [["id", "stars", "text"], [7, 2, FIRST], [], [8.0, 5, SECOND]]
TABLES = {
    "clean.csv": CSV,
    "windows.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons.csv": SEMICOLONS.encode("cp1252"),
    "hint.csv": f"sep=;\n{SEMICOLONS}",
    "title.csv": f"Reviews of May, all shops.\n;;\n{SEMICOLONS};;\n\n",
    "padded.csv": "Comment,,,\nExported,today,,\n" + CSV.replace("text", "Text,"),
    "unicode.txt": re.sub(";(?!\n)", "\t", SEMICOLONS).encode("utf-16"),
    "book.xlsx": workbook([["Read", "me"], [1, 2]], [["Reviews"], [], *TABLE]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_row_is_a_document_however_the_table_was_saved(read, name):
    assert read(name, TABLES[name]) == ROWS


def test_tables_without_a_header_an_id_or_quoting(read):
    assert read("a.csv", f'"{FIRST}"\nIt sold very well.\n') == [
        ("a_1", FIRST, {}),
        ("a_2", "It sold very well.", {}),
    ]
    assert read("b.tsv", 'n\tbody\n1\t"Go," he said.\n') == [("b_1", '"Go," he said.', {"n": "1"})]
    assert read("c.csv", f"text\n{FIRST}\n") == [("c_1", FIRST, {})]
    dated = workbook([["day", "remark"], [datetime(2024, 5, 1), FIRST]])
    assert read("d.xlsx", dated) == [("d_1", FIRST, {"day": "2024-05-01"})]


def test_the_columns_are_named_when_none_is_evident(read):
    both = "key,pros,cons\nk1,The rooms were very big.,The roof was very old.\n"
    with pytest.raises(InputError, match="a.csv: say with --text-field.*'key', 'pros', 'cons'"):
        read("a.csv", both)
    with pytest.raises(InputError, match="no column 'con'"):
        read("a.csv", both, text_field="con")
    assert read("a.csv", both, text_field="Cons", id_field="key") == [
        ("k1", "The roof was very old.", {"pros": "The rooms were very big."})
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", f"{CSV}9,1,one, two\n", "a.csv:5: 4 cells under 3 columns"),
        ("a.csv", f'{CSV}9,1,"one\n', "a.csv:5: the quotes"),
        ("a.xlsx", workbook(TABLE)[:900], "a.xlsx: damaged archive"),
        ("a.pdf", b"%PDF-1.4 and no more", "a.pdf: cannot read this as PDF"),
        ("a.srt", "No cues here.", "a.srt: it has no cues"),
        (
            "a.jsonl",
            '{"a": "One two three four.", "b": "One two three four."}',
            "keys are 'a', 'b'",
        ),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_named_with_its_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_json_with_other_keys(read):
    items = [
        {"_id": 7, "page_content": FIRST, "metadata": {"stars": "2"}},
        {"_id": {"$oid": "8"}, "body": SECOND, "stars": "5", "language": "en-GB"},
    ]
    assert read("a.jsonl", "\n".join(map(json.dumps, items))) == ROWS
    assert read("b.json", json.dumps({"data": items[:1]})) == ROWS[:1]
    nested = json.dumps({"id": 1, "key": "k", "post": {"words": FIRST}})
    [(id_, text, metadata)] = read("c.json", nested, text_field="post.words", id_field="key")
    assert (id_, text, metadata["id"]) == ("k", FIRST, 1)


def test_a_page_gives_what_a_reader_sees(read):
    page = (
        "<!-- saved --><html><head><title>A &amp; B</title><script>a.b</script></head><body>"
        "<h1>News</h1><p>We bought\n a <b>caf&eacute;</b>.<br>At last.</p><p hidden>No.</p>"
        "<table><tr><td>The roof<td>400</table><style>p {}</style></body></html>"
    )
    text = "News\n\nWe bought a café.\nAt last.\n\nThe roof\n\n400"
    assert read("a.txt", page) == [("a", text, {"title": "A & B"})]


def test_markdown_gives_its_prose(read):
    notes = (
        "---\nday: 2024-05-01\ntags: [a]\n---\n# Plan\n\nWe bought a [café](http://x.y).\n\n"
        "```py\nthe_roof()\n```\n\n| Part | Cost |\n|---|---|\n| The roof | 400 |\n"
    )
    text = "Plan\n\nWe bought a café.\n\nPart\n\nCost\n\nThe roof\n\n400"
    for saved in (notes, notes.replace("\n", "\r\n")):
        assert read("a.md", saved) == [("a", text, {"day": "2024-05-01", "tags": ["a"]})]


@pytest.mark.parametrize(
    ("body", "how"),
    [
        (FIRST, {"cte": "base64"}),
        (FIRST, {"cte": "8bit", "charset": "iso-8859-1"}),
        (f"<p>{FIRST}</p>", {"subtype": "html", "cte": "quoted-printable"}),
    ],
)
def test_a_mail_is_decoded(read, body, how):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "a@example.com", "Grüße"
    mail.set_content(body, **how)
    mail.add_attachment(b"\0\1", "application", "octet-stream", filename="x.bin")
    assert read("a", bytes(mail)) == [("a", FIRST, {"from": "a@example.com", "subject": "Grüße"})]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n"])
def test_a_mails_soft_line_break_joins_a_word(read, ending):
    lines = [
        "Content-Transfer-Encoding: quoted-printable",
        "Subject: x",
        "",
        "The do=",
        "or stuck.",
    ]
    mail = "".join(line + (ending if line else ending.strip(" ")) for line in lines)
    assert read("a.eml", mail.replace("printable  ", "printable"))[0][1] == "The door stuck."


def test_a_cover_sheet_is_no_document(read, caplog):
    cover, table = [["Exported on 2021-05-11"]], [["text"], [FIRST]]
    for sheets in ((cover, table), (table, cover)):
        assert read("a.xlsx", workbook(*sheets)) == [("a_1", FIRST, {})]
    assert "holds no table" in caplog.text
    assert read("a.xlsx", workbook([[FIRST]], [])) == [("a_1", FIRST, {})]


def test_subtitles_are_running_text(read):
    srt = (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n- We bought\r\n<i>a café,</i>\r\n\r\n"
        "2\r\n00:00:02,000 --> 00:00:03,000\r\nat last.\r\n"
    )
    vtt = (
        "WEBVTT\n\nNOTE x\n\nopening\n00:01.000 --> 00:02.000 line:0\n<v Ann>We bought a café,"
        "\n\n00:02.000 --> 00:03.000\nWe bought a café,\nat last.\n"
    )
    assert read("a.txt", srt.encode("cp1252")) == [("a", FIRST, {})]
    assert read("a.vtt", vtt) == [("a", f"Ann: {FIRST}", {})]


def test_a_word_file_and_the_limit_on_what_it_unpacks_to(read, monkeypatch):
    file = docx.Document()
    file.add_heading("Plan")
    file.add_paragraph("We bought ").add_run("a café.").bold = True
    file.add_table(1, 2).rows[0].cells[1].text = "The roof"
    file.save(saved := io.BytesIO())
    assert read("a.docx", saved.getvalue()) == [("a", "Plan\n\nWe bought a café.\n\nThe roof", {})]
    monkeypatch.setitem(extracted.MAX_UNPACKED, "docx", 2 << 20)
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/padding.xml", b" " * (3 << 20))
    with pytest.raises(InputError, match="a.docx: it unpacks to over the limit of 2 MB"):
        read("a.docx", saved.getvalue())


def pdf(*pages):
    file = FPDF()
    file.set_font("Helvetica")
    for lines in pages:
        file.add_page()
        for number, line in enumerate(lines):
            file.text(20, 20 + 6 * number, line)
    return bytes(file.output())


def test_a_pdf_gives_its_prose_and_a_scan_says_so(read):
    pages = (
        ["Report, page 1", "We bought a café. The kit-", "chen was"],
        ["Report, page 2", "cold."],
    )
    assert read("a.pdf", pdf(*pages))[0][1] == "We bought a café. The kitchen was\ncold."
    with pytest.raises(InputError, match="a.pdf: this PDF has no text layer"):
        read("a.pdf", pdf([]))


def test_metadata_reaches_the_output_cypher_and_rdf(db, cli, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(CSV)
    out = cli("resolve", tmp_path, "--format", "jsonl", "--db", db)[1]
    assert [(x["id"], x["metadata"]) for x in map(json.loads, out.splitlines())] == [
        (prefix + id_, metadata) for prefix in ("", "b/") for id_, _, metadata in ROWS
    ]
    with Resolver(db) as resolver:
        query = (
            "MATCH (d:Document)-[:HAS_METADATA]->(m) WHERE m.key = 'stars' AND m.numeric > 3 "
            "RETURN d.id AS id ORDER BY id"
        )
        assert [row["id"] for row in resolver.graph.query(query)] == ["8", "b/8"]
    rdf = rdflib.Graph().parse(data=cli("kg", "export", "--db", db)[1])
    assert {str(rdf.value(x, rdflib.RDF.value)) for x in rdf.objects(None, BG.metadata)} == {*"25"}


def test_words_that_both_languages_have_mislead_no_one(caplog):
    english = ["Few plants die in winter.", "She wore a hat in bed.", "WE SOLD THE BOAT."]
    german = ["Wo kommt der Lärm her?", "Die Not war groß.", "Was will er also?"]
    assert [detect(text, "a") for text in english + german] == ["en"] * 3 + ["de"] * 3
    assert not caplog.messages
    mixed = "This is what we wrote about the house last year. " + " ".join(german * 2)
    assert detect(mixed, "a") == "de"
    assert caplog.messages == ["a: a part of it is English; all is resolved as German."]
