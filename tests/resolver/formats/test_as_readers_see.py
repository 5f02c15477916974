"""No word of a file is lost, and what is not the document's own is left out."""

import html
import io
import json
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from fpdf import FPDF
from fpdf.enums import AccessPermission, EncryptionMethod
from support import pairs

from bridgegraph import InputError, Resolver, Review
from kg.languages.detection import detect
from kg.support.errors import fail
from resolver.formats import record
from resolver.formats.reading import Reader, find_inputs

ONE, TWO = "We rented a house.", "The roof leaked."
BOTH, APART = f"{ONE} {TWO}", f"{ONE}\n\n{TWO}"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        [only] = Reader(**options).records(find_inputs([tmp_path / name], fail), fail)
        return only.document.text

    return read


@pytest.mark.parametrize(
    "aside",
    [
        "<nav><a href=/>A barn</a></nav>",
        "<aside><p>Read on: we saw a barn.</p></aside>",
        "<div class=sidebar><p>We saw a barn.</p></div>",
        "<p style='Visibility: hidden'>We saw a barn.</p>",
        "<sup class=reference><a href='https://x.example/#cite'>[barn]</a></sup>",
    ],
)
def test_a_page_gives_its_main_text(read, aside):
    page = f"<html><body><div class=content><p>{ONE}</p>{aside}<p>{TWO}</p></div></body></html>"
    assert read("a.html", page) == APART
    assert "barn" in read("a.html", page, all_text=True)


COOKIES = "<div class=cookie-notice><p>We use cookies to improve this site.</p></div>"
INSIDE = pytest.mark.xfail(strict=True, reason="trafilatura trusts what stands within the content.")


@pytest.mark.parametrize(
    ("before", "within"), [(COOKIES, ""), pytest.param("", COOKIES, marks=INSIDE)]
)
def test_a_cookie_banner_is_left_out(read, before, within):
    page = f"<body>{before}<div class=content><p>{ONE}</p>{within}<p>{TWO}</p></div></body>"
    assert read("a.html", page) == APART


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<ul><li>Milk<li>Eggs</ul>", "Milk\n\nEggs"),
        ("<nav><a href=/>Home</a></nav>", "Home"),
        (
            f"<pre>REPORT\n\n<b>We</b> rented\na house.\n \n{TWO}</pre>",
            f"REPORT\n\nWe rented\na house.\n\n{TWO}",
        ),
    ],
)
def test_a_page_without_an_article_is_read_whole(read, body, text):
    assert read("a.html", f"<html><body>{body}</body></html>") == text


def test_inline_elements_stay_in_their_sentence(read):
    inner = "On <time>3 May</time> the <code>root</code> fee was <del>ten</del> <ins>nine</ins>."
    marks = "<sup class=noprint>[citation needed]</sup><span class=mw-editsection>[edit]</span>"
    page = f"<body><article><p>{BOTH}{marks}</p><p>{inner}</p></article></body>"
    assert read("a.html", page) == f"{BOTH}\n\nOn 3 May the root fee was nine."


def mail(body="", subject="Holiday", **how):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body, **how)
    return message


def test_all_of_a_mails_body_is_read(read):
    split = mail(ONE)
    split.add_attachment(b"\0", "image", "png", disposition="inline")
    split.add_attachment(TWO, disposition="inline")
    split.add_attachment("We saw a barn.", filename="notes.txt")
    blank = mail()
    blank.add_alternative(f"<p>{ONE}</p><p>{TWO}</p>", subtype="html")
    enclosing = mail(ONE)
    stub = mail("HTML!")
    stub.add_alternative(f"<p>{ONE}</p><p>{TWO}</p>", subtype="html")
    enclosing.add_attachment(mail(TWO))
    only_enclosing = mail(mail(APART))
    for message in (split, blank, stub, enclosing, only_enclosing):
        assert read("a.eml", bytes(message)) == APART


WROTE = "On Mon, 4 Mar 2024 at 09:12, Bo <bo@example.org> wrote:"
HEADER = "From: Bo <bo@example.org>\nSent: Monday, March 4, 2024\nTo: Ann\nSubject: x"


@pytest.mark.parametrize(
    ("body", "how"),
    [
        (f"{APART}\n\n{WROTE}\n> We saw a barn.", {}),
        (f"{APART}\n\nAm 04.03.2024 um 09:12 schrieb Bo <bo@example.org>:\n> a barn", {}),
        (f"{WROTE}\n> A barn?\n\n{ONE}\n\n> And the barn?\n\n{TWO}", {}),
        (f"{APART}\n\n-----Original Message-----\n{HEADER}\n\nWe saw a barn.", {}),
        (f"{APART}\n\n{HEADER}\n\nWe saw a barn.", {}),
        (f"<p>{ONE}<p>{TWO}<blockquote type=cite>a barn</blockquote>", {"subtype": "html"}),
        (f"{ONE}\n\n-----Original Message-----\n{HEADER}\n\n> A barn, a barn?\n{TWO}", {}),
        (
            f"<p>{ONE}<p>{html.escape(WROTE)}<blockquote type=cite>a barn</blockquote><p>{TWO}",
            {"subtype": "html"},
        ),
    ],
)
def test_a_reply_is_read_without_what_it_quotes(read, body, how):
    assert read("a.eml", bytes(mail(body, **how))) == APART
    assert "barn" in read("a.eml", bytes(mail(body, **how)), all_text=True)


def test_a_forward_and_a_list_are_no_quotations(read):
    marked = mail(f"{ONE}\n\n---------- Forwarded message ---------\n{HEADER}\n\n{TWO}")
    named = mail(f"{ONE}\n\n{HEADER}\n\n{TWO}", subject="FW: Holiday")
    assert read("a.eml", bytes(marked)) == read("a.eml", bytes(named)) == APART
    listed = f"We need:\n- a ladder\n- a saw\n\nBest regards are due.\n{TWO}"
    assert read("a.eml", bytes(mail(listed))) == listed


@pytest.mark.parametrize(
    "middle", ["From: York\nTo: Leeds\nDate: 3 June 2024\n\n", "On 3 May the surveyor wrote:\n"]
)
def test_what_only_looks_like_a_header_is_read(read, middle):
    assert read("a.eml", bytes(mail(f"{ONE}\n\n{middle}{TWO}"))) == f"{ONE}\n\n{middle}{TWO}"


def test_a_digest_is_read_and_a_doubtful_quotation_is_reported(read, caplog):
    body = f"{ONE}\n\n{HEADER}\n\n{TWO}"
    assert read("a.eml", bytes(mail(body, subject="Homes Digest, Vol 3"))) == APART
    assert read("a.eml", bytes(mail(body, subject="Re: Holiday"))) == ONE
    assert "left out" not in caplog.text
    assert read("a.eml", bytes(mail(body))) == ONE
    assert "a.eml: left out the mail that it quotes" in caplog.text


def test_what_transport_did_to_the_lines_is_undone(read):
    flowed = mail("We rented a ho \nuse.", params={"format": "flowed", "delsp": "yes"})
    assert read("a.eml", bytes(flowed)) == ONE
    assert read("a.eml", bytes(mail(f"{ONE}\n>From May on."))) == f"{ONE}\nFrom May on."


@pytest.mark.parametrize(
    ("encoding", "label"),
    [("cp1252", "iso-8859-1"), ("cp1252", "utf-8"), ("utf-8", "iso-8859-1"), ("cp1252", "x-odd")],
)
def test_a_wrong_charset_label_garbles_nothing(read, encoding, label):
    text = "Ann’s café cost €400."
    message = mail(
        text.encode(encoding), maintype="text", subtype="plain", params={"charset": label}
    )
    assert read("a.eml", bytes(message)) == text


def vtt(*cues):
    return "WEBVTT\n" + "".join(
        f"\n00:0{n}.000 --> 00:0{n}.900\n{cue}\n" for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (
            ["<v Ann Lee>We left", "<v Ann Lee>early.</v><v Bo>Yes.", "<v Cy>Yes."],
            "Ann Lee: We left early.\nBo: Yes.\nCy: Yes.",
        ),
        (
            ["Ann: We left", "Ann: at 10:30.", "Bo: She said: yes."],
            "Ann: We left at 10:30.\nBo: She said: yes.",
        ),
        (["Ann: Why?", "iPad von Bo: So.", "c.ng: No."], "Ann: Why?\niPad von Bo: So.\nc.ng: No."),
        (["(door slams)", "(I knew it.)"], "(I knew it.)"),
        (["&gt;&gt; We rented a", "[Music]", "house. ♪", "&gt;&gt; Why?"], f"{ONE}\nWhy?"),
        ([" \nwe<00:00:00.100><c> left</c>", "we left\n ", "", " \nearly"], "we left early"),
    ],
)
def test_a_transcript_has_a_line_for_each_turn(read, cues, text):
    assert read("a.vtt", vtt(*cues)) == text


def test_srt_needs_no_numbers_and_a_lost_cue_is_reported(read, caplog):
    cues = [
        f"00:00:01,000 --> {end}\n{text}"
        for end, text in (("00:00:02,000", ONE), ("3", "No."), ("00:00:04,000", TWO))
    ]
    assert read("a.srt", "\n\n".join(["Title", *cues])) == BOTH
    assert "left out 1 cue with malformed times" in caplog.text


def test_sound_labels_can_be_had(read):
    assert read("a.vtt", vtt("[Music]", ONE), all_text=True) == f"[Music] {ONE}"


def word_file(old, new):
    """With one replacement in its XML."""
    file = docx.Document()
    file.styles.add_style("Unseen", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = file.add_paragraph("We rented ")
    paragraph.add_run("a barn").font.hidden = True
    paragraph.add_run("or a barn", "Unseen")
    paragraph.add_run("X")
    file.save(saved := io.BytesIO())
    return changed(saved, "word/document.xml", old, new)


def changed(saved, part, old, new):
    with zipfile.ZipFile(saved) as archive, zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
        for name in archive.namelist():
            content = archive.read(name)
            assert name != part or old in content
            target.writestr(name, content.replace(old, new) if name == part else content)
    return copy.getvalue()


def test_a_word_file_has_its_fields_and_not_its_hidden_text(read):
    field = b'<w:fldSimple w:instr="REF a"><w:r><w:t>a house.</w:t></w:r></w:fldSimple>'
    content = word_file(b"<w:r><w:t>X</w:t></w:r>", field)
    assert read("a.docx", content) == ONE
    assert read("a.docx", content, all_text=True).count("barn") == 2


def test_a_word_file_has_the_characters_of_its_equations(read):
    equation = b"<m:oMath><m:r><m:t>x</m:t></m:r><m:r><m:t>=2</m:t></m:r></m:oMath>"
    assert read("a.docx", word_file(b"<w:r><w:t>X</w:t></w:r>", equation)) == "We rented x=2"


def test_entity_declarations_are_refused_in_word_files_and_workbooks(read):
    declaration = b'<!DOCTYPE x [<!ENTITY e "barn">]>'
    openpyxl.Workbook().save(book := io.BytesIO())
    for name, content in (
        ("a.docx", word_file(b"<w:document", declaration + b"<w:document")),
        ("a.xlsx", changed(book, "xl/workbook.xml", b"<workbook ", declaration + b"<workbook ")),
    ):
        with pytest.raises(InputError, match=f"{name}: XML entity declarations"):
            read(name, content)


def pdf(*pages, password=None):
    file = FPDF()
    if password is not None:
        method, nothing = EncryptionMethod.AES_128, AccessPermission.none()
        file.set_encryption("owner", password, encryption_method=method, permissions=nothing)
    file.set_font("Helvetica")
    for lines in pages:
        file.add_page()
        for number, line in enumerate(lines):
            for shift in (0, 0.1) if line.isupper() else (0,):
                file.text(20 + shift, 20 + 6 * number, line)
    return bytes(file.output())


def test_a_pdf_opens_unless_it_needs_a_password(read):
    assert read("a.pdf", pdf([BOTH], password="")) == BOTH
    with pytest.raises(InputError, match="a.pdf: this PDF needs a password"):
        read("a.pdf", pdf([BOTH], password="secret"))


def test_a_pdfs_heads_bold_and_hyphens(read):
    bodies = (
        ["REPORT", "A so-called expert and a so-", "called friend saw a two-", "room flat, and an"],
        ["old car-", "pet in Baden-", "Baden, in pre-", "and post-war style."],
    )
    pages = [["Trust", "Review", *body, "Members", f"Page {n}"] for n, body in enumerate(bodies)]
    assert " ".join(read("a.pdf", pdf(*pages)).split()) == (
        "REPORT A so-called expert and a so-called friend saw a two-room flat, and an old carpet "
        "in Baden-Baden, in pre- and post-war style."
    )
    assert read("a.pdf", pdf(*pages), all_text=True).count("Members") == 2


def test_a_year_at_the_foot_is_no_page_number(read):
    assert read("a.pdf", pdf(["It was built in", "1984"], ["by us."])).split()[-3] == "1984"


def test_a_table_may_have_twenty_rows_of_title(read):
    assert read("a.csv", "Note,\n" * 20 + f"id,text\n1,{BOTH}\n") == BOTH


@pytest.mark.xfail(strict=True, reason="No library that we tried tells a footnote from the text.")
def test_a_footnote_cuts_no_sentence(read):
    content = pdf(["We rented", "1 Prices include tax."], ["a house."])
    assert ONE in " ".join(read("a.pdf", content).split())


def test_a_wide_sheet_and_the_line_after_an_overlong_one_are_read(read, tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    for row in ([*(f"c{n}" for n in range(1200)), "text"], [*range(1200), BOTH]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert read("a.xlsx", saved.getvalue()) == BOTH
    monkeypatch.setattr(record, "MAX_HELD", 100)
    lines = [json.dumps({"text": text}) for text in ("x" * 350, ONE, "x" * 95, TWO)]
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines))
    errors = []
    records = list(Reader().records(find_inputs([path], fail), errors.append))
    assert [(r.document.id, r.document.text) for r in records] == [("a_2", ONE), ("a_4", TWO)]
    assert [str(error).split(":")[1] for error in errors] == ["1", "3"]


def test_stray_markup_costs_no_link(embedded, tmp_path):
    texts = [
        f"{ONE}\n\x1b[32m{TWO}\x1b[0m\n",
        f"<b>{BOTH}</b>&nbsp;",
        f"{ONE}[1][2] {TWO}",
        f"{ONE}<br>{TWO}",
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.log").write_text(text)
    with Resolver(embedded) as resolver:
        results = list(resolver.resolve_files(sorted(tmp_path.glob("*.log"))))
    assert [result.text for result in results] == texts
    assert [[link[:2] for link in pairs(x)] for x in results] == [[("The roof", "a house")]] * 4


def test_a_few_words_are_told_by_the_vocabulary():
    assert [detect(text, "a") for text in ("Old stars die young.", "Die Pumpe lief.")] == [
        "en",
        "de",
    ]


def test_decisions_follow_when_a_page_loses_its_menu(embedded, tmp_path, cli):
    menu = "".join(f"<a href=/{n}>Chapter {n} of the book</a> " for n in range(9))
    (page := tmp_path / "a.html").write_text(f"<nav>{menu}</nav><p>{BOTH}</p><nav>{menu}</nav>")
    whole = json.loads(cli("resolve", page, "--all-text", "--format", "jsonl", "--db", embedded)[1])
    with Review(embedded) as review:
        review.accept("a", (start := whole["text"].index(TWO), start + 8), by="anna")
    with Resolver(embedded) as resolver:
        [result] = resolver.resolve_files(page)
    assert (result.text, [link.status for link in result.links]) == (BOTH, ["accepted"])
