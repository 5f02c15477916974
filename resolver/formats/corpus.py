"""Read an annotated corpus."""

from collections.abc import Iterable

from kg.support.errors import InputError, fail
from kg.support.paths import PathLike
from resolver.analysis.document import Document
from resolver.analysis.spacing import running_text
from resolver.formats.reading import Reader, find_inputs
from resolver.formats.record import Gold


def read_gold(paths: Iterable[PathLike], reader: Reader) -> list[Gold]:
    """The annotated documents. Plain text in a folder, such as its licence, is passed over."""
    corpus: dict[str, Gold] = {}
    paths = list(paths)
    for item in find_inputs(paths, fail):
        for record in reader.records([item], fail):
            if record.gold is None and item.named:
                hint = (
                    "; `resolve review export` writes one that has"
                    if record.format == "jsonl"
                    else ""
                )
                cause = f"this is {record.format}, with no annotation{hint}"
                raise InputError(f"{item.path or '-'}: {cause}")
            if (
                record.gold
                and corpus.setdefault(record.document.id, record.gold) is not record.gold
            ):
                raise InputError(f"{item.path}: two documents have the id {record.document.id!r}")
    if not any(gold.antecedents for gold in corpus.values()):
        raise InputError(f"{', '.join(map(str, paths))}: no bridging links are annotated here")
    return list(corpus.values())


def raw_document(gold: Gold) -> Document:
    """Its text alone, spaced as people write."""
    document = gold.document
    tokens = document.tokens or ()
    # A text with its own spacing is raw already; most corpora put a space before each comma.
    is_spaced = all(a.end < b.start for a, b in zip(tokens, tokens[1:], strict=False))
    text = running_text(document)[0] if is_spaced else document.text
    return Document(document.id, text, document.language, document.source)
