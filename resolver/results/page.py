"""One self-contained page that shows documents with their links."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

STATIC = Path(__file__).parent.parent / "web" / "static"
_MODULES = ("dom.js", "view/arcs.js", "view/evidence.js", "view/text.js", "view/documents.js")
_IMPORT = re.compile(r"^import [^;]*;\n", re.MULTILINE)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def page(documents: Iterable[dict[str, Any]]) -> Iterator[str]:
    """The documents are as in JSON Lines output. They go in as data, never as mark-up."""
    style = (STATIC / "view.css").read_text("utf-8")
    # One file can import nothing, so the view's modules stand one after the other.
    script = "\n".join(_IMPORT.sub("", (STATIC / name).read_text("utf-8")) for name in _MODULES)
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Bridging links</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        '<main id="view"><noscript>This page needs JavaScript.</noscript></main>\n'
    )
    for document in documents:
        data = json.dumps(document, ensure_ascii=False).replace("<", "\\u003c")
        yield f'<script type="application/json">{data}</script>\n'
    yield (
        f'<script type="module">\n{script}\n'
        "showDocuments(document.getElementById('view'), "
        "[...document.querySelectorAll('script[type=\"application/json\"]')]"
        ".map((data) => JSON.parse(data.textContent)));\n</script>\n</body>\n</html>\n"
    )


def framed(document: dict[str, Any]) -> str:
    """For a notebook, whose own styles and scripts the frame keeps apart."""
    height = min(330 + len(document["text"]) // 2, 700)
    return (
        f'<iframe title="Bridging links" sandbox="allow-scripts" style="width:100%;border:0;'
        f'height:{height}px" srcdoc="{html.escape("".join(page([document])))}"></iframe>'
    )
