"""DOCX: what Word shows."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from resolver.formats.everyday.extracted import check_archive, parsing, record
from resolver.formats.everyday.markup import visible_text
from resolver.formats.record import Record, Source

_TEXT_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
# mammoth drops these with the text that they hold, such as a field's result.
_WRAPPERS = ("{*}fldSimple", "{*}customXml", "{*}moveTo", "{*}dir", "{*}bdo", "{*}oMathPara")
_HIDES = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]"


def read(raw: IO[bytes], source: Source) -> Iterator[Record]:
    import mammoth

    with parsing(source, "DOCX"):
        check_archive(raw, source, "docx")
        shown = _as_shown(zipfile.ZipFile(raw), source.all_text)
        html = mammoth.convert_to_html(shown, convert_image=lambda _: []).value
    yield record(source, "docx", visible_text(html, source))


def _as_shown(archive: zipfile.ZipFile, with_hidden: bool) -> IO[bytes]:
    from lxml import etree

    def select(tree: Any, path: str, **values: str) -> Any:
        return tree.xpath(path, namespaces={"w": etree.QName(tree).namespace}, **values)

    styles = []
    if "word/styles.xml" in archive.namelist():
        tree = etree.fromstring(archive.read("word/styles.xml"))
        styles = select(tree, f"w:style[{_HIDES}]/@w:styleId")
    with zipfile.ZipFile(shown := io.BytesIO(), "w") as copy:
        for name in archive.namelist():
            content = archive.read(name)
            if name in _TEXT_PARTS:
                tree = etree.fromstring(content)
                etree.strip_tags(tree, *_WRAPPERS)
                _write_out_equations(tree)
                hidden = select(tree, f"//w:r[{_HIDES}]")
                for style in styles:
                    by_style = "w:rPr/w:rStyle/@w:val = $id or ../w:pPr/w:pStyle/@w:val = $id"
                    hidden += select(tree, f"//w:r[not(w:rPr/w:vanish)][{by_style}]", id=style)
                for run in () if with_hidden else hidden:
                    etree.strip_elements(run, "{*}t")
                content = etree.tostring(tree)
            copy.writestr(name, content)
    return shown


def _write_out_equations(tree: Any) -> None:
    """mammoth drops them, so each becomes a run of its characters."""
    from lxml import etree

    namespace = etree.QName(tree).namespace
    for equation in list(tree.iter("{*}oMath")):
        characters = "".join(equation.itertext("{*}t"))
        equation.clear()
        equation.tag = f"{{{namespace}}}r"
        etree.SubElement(equation, f"{{{namespace}}}t").text = characters
