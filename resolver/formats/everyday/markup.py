"""HTML and Markdown: the text that a reader sees, a paragraph for each block."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any

from kg.support.errors import InputError
from resolver.formats.everyday.extracted import parsing, record
from resolver.formats.record import Record, Source

MAX_TAGS = 1_000_000
LEAST_MAIN_TEXT = 25  # characters
_NO_TEXT = "script, style, template, svg, iframe, object"
_HIDING = ("display:none", "display: none", "visibility:hidden", "visibility: hidden")
# What a reader does not see, and code and citation marks, which are no prose.
_LEFT_OUT = ", ".join(
    [
        "noscript, select, rt, del, pre code, [hidden], dialog:not([open])",
        *(f'[style*="{style}" i]' for style in _HIDING),
        'sup.reference, sup a[href*="#"], a[href^="#"] > sup, [role=doc-noteref]',
        'a[href^="#footnote-ref"], a[href^="#endnote-ref"], sup.noprint, .mw-editsection',
    ]
)
# What a page itself declares to stand beside its content.
_LANDMARKS = (
    "nav, aside, body > footer, [role=navigation], [role=complementary], [role=contentinfo], "
    "[role=banner], [role=search], [role=dialog], [role=alertdialog]"
)
# trafilatura would drop these from a sentence, or make a paragraph of each.
_INLINE = "time, code, kbd, samp, tt, var, q, ins, label, p button"
_BLOCKS = (
    "address article aside blockquote button caption dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table "
    "td th tr ul"
).replace(" ", ",")
PARAGRAPH, _LINE = "\u2029", "\u2028"


def parsed(html: str, source: Source, left_out: str = "") -> Any:
    """The tree of what is to be read. `left_out` selects more that is not."""
    from selectolax.lexbor import LexborHTMLParser

    if html.count("<") > MAX_TAGS:
        raise InputError(f"{source.name}: over the limit of {MAX_TAGS:,} tags; split it")
    page = LexborHTMLParser(html)
    unwanted = [_NO_TEXT] if source.all_text else [_NO_TEXT, _LEFT_OUT, left_out]
    for node in reversed(page.css(", ".join(filter(None, unwanted)))):  # the inner ones first
        # A page may hide itself until its scripts have run.
        if node.tag not in ("html", "body"):
            node.remove(recursive=False)
    for node in reversed(page.css("pre")):
        for paragraph in re.split(r"\n\s*\n", node.text().strip()):
            lines = escape(paragraph).replace("\n", "<br>")
            node.insert_before(LexborHTMLParser(f"<p>{lines}</p>").css("p")[0])
        node.remove(recursive=False)
    return page


def text_of(page: Any) -> str:
    for node in page.css(_BLOCKS):
        node.insert_before(PARAGRAPH)
        node.insert_after(PARAGRAPH)
    for node in page.css("br"):
        node.insert_after(_LINE)
    text = re.sub(r"[ \t\r\n\f]+", " ", page.body.text() if page.body else "")
    blocks = re.split(rf"{PARAGRAPH}|{_LINE} ?{_LINE}", text)
    paragraphs = (re.sub(f" ?{_LINE} ?", "\n", block).strip() for block in blocks)
    return "\n\n".join(filter(None, paragraphs))


def visible_text(html: str, source: Source) -> str:
    return text_of(parsed(html, source))


def read_html(source: Source) -> Iterator[Record]:
    page = parsed(source.whole(), source, _LANDMARKS)
    about = {"title": "".join(node.text() for node in page.css("head title")[:1])} | {
        str(node.attributes["name"]): node.attributes.get("content") or ""
        for node in page.css("meta[name=author], meta[name=description]")
    }
    metadata = {key: " ".join(value.split()) for key, value in about.items() if value.strip()}
    main = "" if source.all_text else _main_text(page, source)
    # A list or a poem may have no main text, and then all of it is read.
    text = main or text_of(page) or visible_text(source.whole(), source)
    yield record(source, "html", text, metadata)


def _main_text(page: Any, source: Source) -> str:
    # Its import warns that a SOCKS proxy would need another package, but nothing is fetched here.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")
        import trafilatura
        from trafilatura.settings import use_config

    for node in reversed(page.css(_INLINE)):
        node.unwrap()
    # Below its usual least size it would fall back on the whole page, without the paragraphs.
    config = use_config()
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = str(LEAST_MAIN_TEXT)
    with parsing(source, "HTML"):
        html = trafilatura.extract(
            page.html,
            output_format="html",
            include_comments=False,
            favor_recall=True,
            config=config,
        )
    text = visible_text(html or "", source)
    headline = " ".join("".join(node.text() for node in page.css("h1")[:1]).split())
    return f"{headline}\n\n{text}" if text and headline not in " ".join(text.split()) else text


def read_markdown(source: Source) -> Iterator[Record]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(front_matter_plugin).use(footnote_plugin)
    # Front matter in TOML is left out too.
    content = re.sub(r"(?s)\A\+\+\+\s.*?\n\+\+\+", "", source.whole().lstrip("\r\n"))
    with parsing(source, "Markdown"):
        tokens = markdown.parse(content, environment := dict[str, Any]())
        html = markdown.renderer.render(tokens, markdown.options, environment)
    front = [token.content for token in tokens[:1] if token.type == "front_matter"]
    text = visible_text(html, source).replace("↩︎", "")
    yield record(source, "markdown", text, _keys(front[0]) if front else {})


def _keys(front_matter: str) -> dict[str, Any]:
    import yaml

    # An alias can stand for a structure of any size.
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if not any(isinstance(token, yaml.AliasToken) for token in yaml.scan(front_matter)):
            parsed = yaml.safe_load(front_matter)
            return parsed if isinstance(parsed, dict) else {"front_matter": front_matter}
    return {"front_matter": front_matter}
