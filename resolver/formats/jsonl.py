"""JSON Lines: an `id` with `text`, with pre-tokenised `sentences`, or with both."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from kg.languages import LANGUAGES
from kg.support.errors import InputError
from resolver.analysis.document import MAX_WORDS, Document, Token, text_id
from resolver.formats import jsonl_gold
from resolver.formats.record import MAX_HELD, Record, Source, from_sentences


def read(source: Source) -> Iterator[Record | InputError]:
    for number, item in _items(source):
        try:
            if isinstance(item, Exception):
                raise ValueError(f"not valid JSON ({getattr(item, 'msg', 'nested too deeply')})")
            found = document(item, f"{source.stem}_{number}", source)
            gold = jsonl_gold.read_gold(item, found) if jsonl_gold.is_gold(item) else None
            yield Record(found, gold, "jsonl")
        except ValueError as error:
            yield source.fault(number, str(error))


def _items(source: Source) -> Iterator[tuple[int, Any]]:
    """The lines' values, or else those of a file that is one JSON object or array."""
    first = next((line for _, line in source.lines() if line.strip()), "")
    is_lines = isinstance(_parsed(first), dict)
    whole = None if is_lines else _parsed(source.start(MAX_HELD))
    if isinstance(whole, list | dict):
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
    elif first.strip() in ("[", "{") and isinstance(whole, Exception):
        source.whole()  # it may be sound, and only too long
        yield getattr(whole, "lineno", 1), whole
    else:
        yield from ((number, _parsed(line)) for number, line in source.lines() if line.strip())


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def document(item: Any, default_id: str, source: Source) -> Document:
    if not isinstance(item, dict) or not ({"text", "sentences"} & set(item)):
        raise ValueError('expected an object with "text" or "sentences"')
    id_, text, sentences = item.get("id", default_id), item.get("text"), item.get("sentences")
    language = item.get("language")
    if type(id_) not in (str, int) or item.get("id") == "":
        raise ValueError('"id" must be a string or a whole number')
    if not isinstance(text, str) and (text is not None or sentences is None):
        raise ValueError('"text" must be a string')
    if language not in (None, *LANGUAGES):
        known = " or ".join(f'"{code}"' for code in LANGUAGES)
        raise ValueError(f'"language" must be {known}, not {language!r}')
    metadata = item.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    if sentences is None:
        found = Document(str(id_), text or "", source=source.origin)
    else:
        found = from_sentences(str(id_), _tokens(sentences), source)
        found = found if text is None else _aligned(found, text)
    try:
        written = json.dumps(metadata, ensure_ascii=False, default=str)
        (found.id + found.text + written).encode()
    except UnicodeEncodeError:
        raise ValueError("its text holds half of a surrogate pair") from None
    return replace(found, language=language, metadata=json.loads(written, parse_constant=_nothing))


def _nothing(_constant: str) -> None:
    """NaN and Infinity, which Python writes but JSON does not have."""


def _tokens(sentences: Any) -> list[list[Token]]:
    if not isinstance(sentences, list) or not all(
        isinstance(sentence, list) and all(isinstance(w, str) and w.strip() for w in sentence)
        for sentence in sentences
    ):
        raise ValueError('"sentences" must be a list of lists of words')
    if sum(map(len, sentences)) > MAX_WORDS:
        raise ValueError(f"over the limit of {MAX_WORDS:,} words for one document; split it")
    return [[Token(0, 0, word.strip()) for word in sentence] for sentence in sentences]


def _aligned(document: Document, text: str) -> Document:
    tokens, offset = [], 0
    for token in document.tokens or ():
        start = text.find(token.form, offset)
        if start < 0:
            raise ValueError(f'the word {token.form!r} is not in "text" after offset {offset}')
        offset = start + len(token.form)
        tokens.append(token._replace(start=start, end=offset))
    return replace(document, text=text, tokens=tuple(tokens))


def text_record(text: str | Mapping[str, Any]) -> Record:
    item = {"text": text} if isinstance(text, str) else dict(text)
    try:
        found = document(item, "", Source.of("", ""))
    except ValueError as error:
        raise InputError(f"Cannot resolve this text: {error}") from error
    return Record(replace(found, id=found.id or text_id(found.text), source=""))
