"""Tags, dates, hyphenated words and long names are each one phrase."""

import pytest

from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document
from resolver.analysis.identifiers import is_numeric_date, is_tag
from resolver.analysis.layout import paragraphs
from resolver.analysis.names import abbreviates, agree


def analysed(text, language="en"):
    [analysis] = Analyser(language)([Document("d", text)])
    return analysis


def phrases(text, language="en"):
    return [m.text for m in analysed(text, language).markables]


def names(text, language="en"):
    return [m.name for m in analysed(text, language).markables if m.name]


@pytest.mark.parametrize(
    "word", ["K-204B", "COVID-19", "X1", "20-PT-3001", "PSV-12/A", "S21u", "GPT-4", "ISO9001"]
)
def test_tags(word):
    assert is_tag(word)


@pytest.mark.parametrize("word", ["10MB", "220V", "3D", "1990s", "NATO", "X-ray", "B52s", "4th"])
def test_amounts_and_plain_words_are_no_tags(word):
    assert not is_tag(word)
    assert not is_numeric_date(word)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Okoye opened K-204B. The rotor was cracked."),
        ("de", "Okoye öffnete K-204B. Der Rotor war gerissen."),
        ("de", "Das Werk öffnete 1971. Der Rotor war gerissen."),
    ],
)
def test_a_sentence_ends_after_a_tag_or_a_year(language, text):
    analysis = analysed(text, language)
    assert [text[start:end] for start, end in analysis.sentence_spans()] == [
        text[: text.index(". ") + 1],
        text[text.index(". ") + 2 :],
    ]
    assert text.split(".")[0].split()[-1] in [m.text for m in analysis.markables]
    assert all(text[t.start : t.end] == t.form for t in analysis.document.tokens)


@pytest.mark.parametrize(
    ("language", "text", "head"),
    [
        ("en", "The valve XV-310 stuck.", "valve"),
        ("en", "Compressor XV-310 stopped.", "Compressor"),
        ("de", "Das Ventil XV-310 klemmte.", "Ventil"),
    ],
)
def test_a_tag_names_the_noun_before_it(language, text, head):
    [m] = analysed(text, language).markables
    assert (m.text, m.head, m.name) == (text.rpartition(" ")[0], head, "XV-310")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Voyager 1 left first. Voyager 2 followed.", ["Voyager 1", "Voyager 2"]),
        ("en", "See Figure 4. The Airbus 320-200 landed.", ["Figure 4", "Airbus 320-200"]),
        ("en", "Tank No. 1 leaked. Tank #2 was dry.", ["Tank No. 1", "Tank #2"]),
        (
            "en",
            "Section 4(a) applies, but Section 4(b) does not.",
            ["Section 4(a)", "Section 4(b)"],
        ),
        ("en", "Pump A failed, so we started Pump B. Nothing leaked.", ["Pump A", "Pump B"]),
        ("de", "Halle A brannte, Halle B nicht.", ["Halle A", "Halle B"]),
        ("en", "She gave Tom 5 apples.", ["Tom"]),
        ("de", "Voyager 1 startete zuerst. Voyager 2 folgte.", ["Voyager 1", "Voyager 2"]),
    ],
)
def test_a_number_belongs_to_its_name(language, text, expected):
    assert names(text, language) == expected


@pytest.mark.parametrize(
    ("language", "before", "date"),
    [
        ("en", "It opened on ", "March 9, 1988"),
        ("en", "It opened on ", "9 March 1988"),
        ("en", "It opened on ", "the 9th of March, 1988"),
        ("en", "It opened on ", "Sept. 9th"),
        ("en", "It opened in ", "March 1988"),
        ("en", "It opened on ", "1988-03-09"),
        ("en", "It opened on ", "03/09/1988"),
        ("de", "Es öffnete ", "am 9. März 1988"),
        ("de", "Es öffnete ", "am 09.03.1988"),
    ],
)
def test_a_date_is_one_phrase(language, before, date):
    _, *others = analysed(f"{before}{date}.", language).markables
    assert [(m.text, m.entity) for m in others] == [(date, "DATE")]


@pytest.mark.parametrize(
    "phrase", ["a 34-year-old woman", "an X-ray", "an e-mail", "an O-ring", "a brother-in-law"]
)
def test_a_hyphenated_word_is_not_cut(phrase):
    assert phrases(f"They mentioned {phrase}.") == ["They", phrase]


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "The {} paid.", "Georgia Institute of Technology"),
        ("en", "The {} paid.", "National Oceanic and Atmospheric Administration"),
        ("en", "The {} paid.", "Department of Housing and Urban Development"),
        ("de", "Das {} zahlte.", "Bundesamt für Migration und Flüchtlinge"),
    ],
)
def test_a_part_of_a_name_is_no_phrase(language, text, name):
    assert [m.name for m in analysed(text.format(name), language).markables] == [name]


def test_a_part_that_the_text_also_has_alone_is_a_mention():
    assert names("The Bank of Japan met. Japan waited.") == ["Bank of Japan", "Japan", "Japan"]


def test_only_a_genitive_loses_its_s():
    assert names("Bärbel Bas lobte den König Spaniens.", "de") == ["Bärbel Bas", "Spanien"]


def test_a_title_or_a_noun_with_a_capital_is_no_name():
    assert names("The President of Peru wrote to the Committee.") == ["Peru"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "items",
    [
        ["Ada Brook", "Colin Marsh", "Eva van Dijk", "J. R. Stone"],
        ["Ada Brook", "Colin Marsh"],
        ["rotor", "oil filter", "gasket"],
    ],
)
def test_each_line_of_a_bare_list_stands_alone(items, newline):
    assert [p.text for p in paragraphs(newline.join(items))] == items


def test_a_list_may_follow_a_sentence_and_wrapped_prose_is_no_list():
    listed = "These people came:\nAda Brook\nColin Marsh\nEva Lund"
    assert phrases(listed) == ["These people", "Ada Brook", "Colin Marsh", "Eva Lund"]
    wrapped = "Yesterday we met\nAda Brook and\nColin Marsh at the\nfollowing: a fair."
    assert [p.text for p in paragraphs(wrapped)] == [wrapped.replace("\n", " ")]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("ada brook", "brook", True),
        ("ada m. brook", "ada mary brook", True),
        ("a. brook", "ada brook", True),
        ("c. brook", "ada brook", False),
        ("ada brook", "colin brook", False),
        ("voyager 1", "voyager 12", False),
    ],
)
def test_names_agree_if_one_only_says_more(one, other, expected):
    assert agree(one.split(), other.split()) == agree(other.split(), one.split()) == expected


def test_an_abbreviation_has_letters_of_its_phrase_in_order():
    assert abbreviates("MRI", "magnetic resonance imaging")
    assert not abbreviates("SPD", "Ada Brook")


@pytest.mark.parametrize("dash", ["--", "—"])
def test_a_dash_without_spaces_is_no_part_of_a_phrase(dash):
    text = f"Yes, yes,{dash}Alan Frost has the keys{dash}we'll ask him."
    assert {"Alan Frost", "we"} <= set(phrases(text))
    assert names(text) == ["Alan Frost"]
