"""Cut raw text into clean paragraphs for the parser, keeping the way back to the original.

Line wrapping, Markdown and typographic variants all change a parse. Here they are undone, so that
the same prose gives the same links however it was saved.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from resolver.analysis.document import Offsets

MAX_PIECE = 8_000  # characters parsed at once, which bounds the parser's memory

_PLAIN = str.maketrans("’‘‚“”„‟«»‐‑", '\'\'\'""""""--')
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*(?:\r\n|.|$)", re.DOTALL)
_QUOTE = re.compile(r"\s*(?:>\s?)*")
_OPENER = re.compile(r"\s*(?:(?P<heading>#{1,6})|[-*+•]|(?P<number>\d{1,2}[.)]))\s+")
_RULER = re.compile(r"\s*(?:[-=_*]{3,}|```\S*)?\s*")
_CLOSED = re.compile(r"[.!?:][\"'”’“)\]*_]*$")
# The group `kept` of each is text, and the rest of the match is mark-up.
_INLINE = (
    re.compile(r"!?\[(?P<kept>[^\[\]]{1,300})\]\([^()\s]{0,500}\)"),
    re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=[^\s*_`])(?P<kept>.{1,300}?)(?<=\S)\1(?![\w*])"),
)
# What is left in text that was copied from a page or a terminal.
_STRAY_MARKUP = re.compile(
    r"</?(?:(?P<block>p|div|li|[ou]l|h[1-6]|blockquote)|(?P<space>br)|[abiu]|em|strong|span|font)"
    r"(?: +[\w-]+=[^<>\n]{0,500})? ?/?>"
    r"|(?P<entity>&(?:nbsp|amp|quot|apos|[lr][sd]quo|[mn]dash|[aouAOU]uml|szlig|#\d{2,5});)"
    r"|(?<=[.,;:!?\"”])(?:\[(?:\d{1,3}|citation needed)\])+"
    r"|\x1b\[[\d;]*[A-Za-z]"
)
_TIME = r"[\[(]?(?:\d[\d./-]{5,9},? )?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?[\])]?"
# A word of a label has a capital or a digit, and is not the hour of a time.
_PART = r"(?:[^\Wa-zäöüß_]|#\d)[\w.'’-]{0,30}(?!:\d)"
_WORDS = rf"(?!\d){_PART}(?:(?: [a-z]{{2,3}})?[ \xa0]{_PART}){{0,3}}"
_REMARK = rf"(?:, {_WORDS}){{0,2}}(?: ?[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]{{1,4}})?"
_BOLD = r"[*_]{0,3}"
# How a turn of a dialogue opens: "Anna Berg:", "[10:02] Speaker 2:", "**user:**", "Tom (host):",
# "Tom Hale, CEO:", "<anna>", "Q." or, with nothing more on its line, "Anna Berg  10:02 AM".
TURN = re.compile(
    rf"[ \t>*_-]{{0,8}}(?:{_TIME}(?: [-–])? +{_BOLD})?(?P<bracket><)?"
    rf"(?P<label>(?P<letter>[QA](?=\. ))|{_WORDS}|[a-z]\w{{1,30}}|\+\d[\d ]{{5,18}}\d)"
    rf"(?(bracket)>|{_BOLD}(?:(?(letter)\.|(?!))|{_REMARK}(?: +(?:{_TIME}|\([^()\n]{{1,40}}\)))?"
    rf"{_BOLD} ?:{_BOLD}| +{_TIME}(?= *\r?$)))(?=\s)",
    re.MULTILINE,
)
MAX_ITEM_WORDS = 6  # on a line of a list that has no bullets
_CLOSED_DASH = re.compile(r"(?<=[^\s—-])(?:--+|—+)(?=[^\s—-])")
_UNUSUAL = re.compile(r"[^ -~]| {2,}")


@dataclass(frozen=True)
class Paragraph:
    text: str
    starts: list[int]  # for each character, where it starts and ends in the original
    ends: list[int]

    def part(self, first: int, stop: int) -> "Paragraph":
        return Paragraph(self.text[first:stop], self.starts[first:stop], self.ends[first:stop])


def plain(word: str) -> str:
    """A given token in the form that the parser knows best."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", word).translate(_PLAIN).replace("\xad", "") or word


def _blanked(match: re.Match[str]) -> str:
    """As long as the match, so that offsets hold: what it stands for, and invisible characters."""
    stands_for = html.unescape(match["entity"] or "")
    stands_for = "\n\n" if match["block"] else " " if match["space"] else stands_for
    return stands_for.ljust(len(match[0]), "\u200b")


def paragraphs(text: str) -> Iterator[Paragraph]:
    text = _STRAY_MARKUP.sub(_blanked, text)
    for block in _blocks(text):
        for lines in (x for run in _items_and_turns(text, block) for x in _unwrapped(text, run)):
            paragraph = _with_spaced_dashes(_cleaned(text, _offsets(text, lines)))
            if paragraph.text:
                yield from _pieces(paragraph)


def _blocks(text: str) -> Iterator[list[Offsets]]:
    """Runs of lines between blank ones. A heading stands alone, and a list item opens a run."""
    block: list[Offsets] = []
    in_list = False
    for match in _LINE.finditer(text):
        end = match.start() + len(match.group().rstrip())
        quote = _QUOTE.match(text, match.start(), end)
        start = quote.end() if quote else match.start()
        opener = _OPENER.match(text, start, end)
        # In mid-sentence, a dash or a number that opens a line was only wrapped there.
        if opener and not opener["heading"] and block and not in_list:
            opener = opener if _CLOSED.search(text[slice(*block[-1])][-8:]) else None
        blank = _RULER.fullmatch(text, start, end)
        if (blank or opener) and block:
            yield block
            block = []
        in_list = not blank and (in_list or bool(opener and not opener["heading"]))
        if opener and opener["heading"]:
            yield [Offsets(opener.end(), end)]
        elif not blank:
            # A number may be a German ordinal ("3. Oktober"), so it stays.
            if opener and not opener["number"]:
                start = opener.end()
            block.append(Offsets(start, end))
    if block:
        yield block


def _items_and_turns(text: str, block: list[Offsets]) -> Iterator[list[Offsets]]:
    """Split a block before each turn of a dialogue, and around each item of a bare list."""
    lines = [text[start:end] for start, end in block]
    cuts, opens_turn = {0, len(block)}, [bool(TURN.match(f"{line[:200]} ")) for line in lines]
    for at in range(1, len(lines)):
        # Within a sentence, a word before a colon may have been wrapped to the start of its line.
        follows_a_turn = opens_turn[at - 1] or (opens_turn[0] and not lines[at][:1].islower())
        if opens_turn[at] and (follows_a_turn or _CLOSED.search(lines[at - 1][-8:])):
            cuts.add(at)
    # A label alone on its line is no part of the sentence below it.
    cuts.update(
        at + 1 for at, line in enumerate(lines) if opens_turn[at] and _is_only_a_label(line)
    )
    has_sentences = any(re.search(r"\w{3}[.!?,;]", line) for line in lines)
    is_item = [_is_item(line, has_sentences) for line in lines]
    for are_items, run in groupby(range(len(lines)), key=is_item.__getitem__):
        numbers = list(run)
        if are_items and (len(numbers) > 2 or len(numbers) == len(lines)):
            cuts.update(numbers, [numbers[-1] + 1])
    return (block[first:stop] for first, stop in pairwise(sorted(cuts)))


def _is_only_a_label(line: str) -> bool:
    return not TURN.sub("", f"{line} ", count=1).strip()


def _is_item(line: str, among_sentences: bool) -> bool:
    """A name alone on its line or, where nothing is punctuated, any two words."""
    words = line.split()
    if not 0 < len(words) <= MAX_ITEM_WORDS or re.search(r"\w{4}[.!?]|[,;:-]$", line):
        return False
    is_name = not any(word[0].islower() for word in (words[0], words[-1])) and all(
        len(word) < 4 or not word[0].islower() for word in words
    )
    return is_name or (len(words) < 3 and not among_sentences)


def _unwrapped(text: str, block: list[Offsets]) -> Iterator[list[Offsets]]:
    """Split a block after a title: a short, open line on which the next word had room."""
    width = max(end - start for start, end in block)
    first = 0
    for at, ((start, end), (after, stop)) in enumerate(zip(block, block[1:], strict=False), 1):
        line, word = text[start:end], text[after : min(stop, after + 40)].partition(" ")[0]
        had_room = len(line) + len(word) < min(0.8 * width, width - 8)
        opens = at - 1 == first or _CLOSED.search(text[slice(*block[at - 2])][-8:])
        if had_room and opens and word[:1].isupper() and _is_title(line):
            yield from filter(None, (block[first : at - 1], block[at - 1 : at]))
            first = at
    yield block[first:]


def _is_title(line: str) -> bool:
    return len(line) < 120 and line[-1:].isalnum() and not re.search(r"[.!?] ", line)


def _offsets(text: str, lines: list[Offsets]) -> list[int]:
    """The offsets of the lines' characters, with each line's break standing for a space."""
    offsets: list[int] = []
    for number, (start, end) in enumerate(lines, 1):
        offsets += range(start, end)
        if number < len(lines):
            after = text[lines[number].start : lines[number].start + 5]
            joined = re.fullmatch(r"\w-", text[max(end - 2, 0) : end]) and after[:1].isalnum()
            if not joined or re.match(r"(?:and|or|und|oder)\b", after):
                offsets.append(end)
    for pattern in _INLINE:
        markup: set[int] = set()
        for match in pattern.finditer(
            "".join(" " if text[i] in "\r\n" else text[i] for i in offsets)
        ):
            markup.update(range(match.start(), match.start("kept")))
            markup.update(range(match.end("kept"), match.end()))
        if markup:
            offsets = [offset for at, offset in enumerate(offsets) if at not in markup]
    return offsets


def _cleaned(text: str, offsets: list[int]) -> Paragraph:
    raw = "".join(text[offset] for offset in offsets)
    if not _UNUSUAL.search(raw) and raw == raw.strip():
        return Paragraph(raw, offsets, [offset + 1 for offset in offsets])
    characters: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for offset, character in zip(offsets, raw.translate(_PLAIN), strict=True):
        category = unicodedata.category(character)
        if character.isspace() or _is_pictograph(character) or category == "Cc":
            if not characters or characters[-1] == " ":
                continue
            character = " "
        elif category == "Cf" or "\ufe00" <= character <= "\ufe0f":  # invisible
            continue
        elif category == "Mn" and characters:
            composed = unicodedata.normalize("NFC", characters[-1] + character)
            if len(composed) == 1:
                characters[-1], ends[-1] = composed, offset + 1
                continue
        characters.append(character)
        starts.append(offset)
        ends.append(offset + 1)
    cleaned = "".join(characters)
    return Paragraph(cleaned, starts, ends).part(0, len(cleaned.rstrip()))


def _with_spaced_dashes(paragraph: Paragraph) -> Paragraph:
    """Without the spaces, the tokeniser makes one word of "ay,--Mr" and cannot split "—we'll"."""
    cuts = [at for dash in _CLOSED_DASH.finditer(paragraph.text) for at in dash.span()]
    if not cuts:
        return paragraph
    parts = [paragraph.part(*ends) for ends in pairwise([0, *cuts, len(paragraph.text)])]
    # Each new space stands, with no length, where the part before it ends.
    starts = [offset for part in parts for offset in (*part.starts, part.ends[-1])]
    ends = [offset for part in parts for offset in (*part.ends, part.ends[-1])]
    return Paragraph(" ".join(part.text for part in parts), starts[:-1], ends[:-1])


def _is_pictograph(character: str) -> bool:
    """Emoji are no words, but the parser takes them for nouns."""
    return "\U0001f000" <= character <= "\U0001faff" or "\u2600" <= character <= "\u27bf"


def _pieces(paragraph: Paragraph) -> Iterator[Paragraph]:
    """Cut a very long paragraph, between sentences where that can be told."""
    text, first = paragraph.text, 0
    while len(text) - first > MAX_PIECE:
        window = text[first : first + MAX_PIECE]
        ends = [m.end() for m in re.finditer(r"[a-zäöüß]{4}[.!?]\"? (?=[A-ZÄÖÜ\"])", window)]
        cut = ends[-1] if ends else window.rfind(" ") + 1 or MAX_PIECE
        yield paragraph.part(first, first + len(window[:cut].rstrip()))
        first += cut
        if text.startswith(" ", first):
            first += 1
    if first < len(text):
        yield paragraph.part(first, len(text))
