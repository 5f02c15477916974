"""JSON Lines: an `id` with `text`, with pre-tokenised `sentences`, or with both."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from kg.languages import LANGUAGES
from kg.languages.detection import named_language
from kg.support.errors import InputError
from resolver.analysis.document import MAX_WORDS, Document, Token, text_id
from resolver.formats import jsonl_gold
from resolver.formats.everyday import fields
from resolver.formats.everyday.extracted import as_json
from resolver.formats.record import MAX_HELD, Record, Source, from_sentences

_OURS = {"id", "text", "sentences", "language", "metadata"}
_OUTPUT = {"links", "entities", "negated", "facts", "statements", "concepts", "review", "rejected"}


def read(source: Source) -> Iterator[Record | InputError]:
    items = _items(source)
    opening = list(islice(items, 20))
    chosen = _fields([item for _, item in opening if isinstance(item, dict)], source)
    for number, item in chain(opening, items):
        if isinstance(item, InputError):
            yield item
            continue
        try:
            if isinstance(item, Exception):
                raise ValueError(f"not valid JSON ({getattr(item, 'msg', 'nested too deeply')})")
            renamed = _renamed(item, chosen, source)
            built = document(renamed, f"{source.stem}_{number}", source)
            gold = jsonl_gold.read_gold(item, built) if jsonl_gold.is_gold(item) else None
            yield Record(built, gold, "jsonl", is_numbered="id" not in renamed)
        except ValueError as error:
            yield source.fault(number, str(error))


def _flat(item: Mapping[str, Any]) -> dict[str, Any]:
    """With the keys of nested objects too, as `post.body`."""
    inner = {k: v for k, v in item.items() if isinstance(v, dict)}
    return {**item, **{f"{k}.{name}": cell for k, v in inner.items() for name, cell in v.items()}}


def _fields(sample: Sequence[Mapping[str, Any]], source: Source) -> fields.Fields:
    flat = [_flat(item) for item in sample]
    names = dict.fromkeys(name for item in flat for name in item)
    is_plain = {"text", "sentences"} & names.keys() or all(len(_usual(one)) == 1 for one in sample)
    if is_plain and not source.text_field:
        source, names["text"] = replace(source, text_field="text"), None
    return fields.choose(names, flat, source, "key") if sample else fields.Fields("text", None)


def _usual(item: Mapping[str, Any]) -> list[str]:
    """The keys that hold a string, and have a name that texts often have."""
    named = (key for key in item if fields.simplified(key) in fields.TEXT_NAMES)
    return [key for key in named if isinstance(item[key], str)]


def _renamed(item: Any, chosen: fields.Fields, source: Source) -> Any:
    """With its text and its id under our keys."""
    if not isinstance(item, dict):
        return item
    flat = _flat(item)
    text = chosen.text
    if text not in flat and not source.text_field:  # files are joined from several sources
        text = next(iter(_usual(item)), text)
    id_ = chosen.id if source.id_field else fields.id_among(item)
    if text not in flat and "sentences" not in item:
        raise ValueError(f'expected an object with "{text}" or "sentences"')
    ours = {new: flat[old] for new, old in (("text", text), ("id", id_)) if old and old in flat}
    rest = {key: value for key, value in item.items() if key not in (text, id_)}
    displaced = {key: rest.pop(key) for key in ("id", "text") if key in rest}
    given = rest.get("metadata")
    given = given if isinstance(given, dict) else {}
    return rest | ours | ({"metadata": displaced | given} if displaced else {})


def _opening(source: Source) -> tuple[bool, bool]:
    """Whether the first line is a whole document, and whether it is just an opening bracket."""
    line = next((line for _, line in source.single_lines() if str(line).strip()), "")
    if isinstance(line, InputError):
        return True, False
    value = _parsed(line)
    return isinstance(value, dict) and not _wrapped(value), line.strip() in ("[", "{")


def _items(source: Source) -> Iterator[tuple[int, Any]]:
    """The lines' values, or else those of a file that is one JSON object or array."""
    is_lines, opens_with_bracket = _opening(source)
    whole = None if is_lines else _parsed(source.start(MAX_HELD))
    if isinstance(whole, list | dict):
        listed = whole if isinstance(whole, list) else _wrapped(whole) or [whole]
        items = ({"text": item} if isinstance(item, str) else item for item in listed)
        yield from enumerate(items, 1)
    elif opens_with_bracket and isinstance(whole, Exception):
        source.whole()  # it may be sound, and only too long
        yield getattr(whole, "lineno", 1), whole
    else:
        for number, line in source.single_lines():
            if isinstance(line, InputError):
                yield number, line
            elif line.strip():
                yield number, _parsed(line)


def _wrapped(whole: dict[str, Any]) -> list[Any]:
    """The documents of an object such as {"data": [...]}, which has no text of its own."""
    lists = [v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    has_text = "sentences" in whole or _usual(whole)
    return lists[0] if len(lists) == 1 and not has_text else []


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def document(item: Any, default_id: str, source: Source) -> Document:
    if not isinstance(item, dict) or not ({"text", "sentences"} & set(item)):
        raise ValueError('expected an object with "text" or "sentences"')
    id_, text, sentences = item.get("id", default_id), item.get("text"), item.get("sentences")
    language = named_language(item.get("language") or item.get("lang"))
    id_ = id_.get("$oid") if isinstance(id_, dict) else id_  # as MongoDB exports it
    id_ = int(id_) if isinstance(id_, float) and id_.is_integer() else id_
    if type(id_) not in (str, int, float) or item.get("id") == "":
        raise ValueError('"id" must be a string or a number')
    if not isinstance(text, str) and (text is not None or sentences is None):
        raise ValueError('"text" must be a string')
    if item.get("language") and not language:
        known = " or ".join(f'"{code}"' for code in LANGUAGES)
        raise ValueError(f'"language" must be {known}, not {item["language"]!r}')
    is_output = {"links", "language"} <= item.keys() or jsonl_gold.is_gold(item)
    reserved = _OURS | _OUTPUT if is_output else _OURS
    given = item.get("metadata")
    metadata = {key: value for key, value in item.items() if key not in reserved}
    metadata |= given if isinstance(given, dict) else {} if given is None else {"metadata": given}
    if sentences is None:
        built = Document(str(id_), text or "", source=source.origin)
    else:
        built = from_sentences(str(id_), _tokens(sentences), source)
        built = built if text is None else _aligned(built, text)
    try:
        (built.id + built.text + json.dumps(metadata, ensure_ascii=False, default=str)).encode()
    except UnicodeEncodeError:
        raise ValueError("its text holds half of a surrogate pair") from None
    return replace(built, language=language, metadata=as_json(metadata))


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
        built = document(item, "", Source.of("", ""))
    except ValueError as error:
        raise InputError(f"Cannot resolve this text: {error}") from error
    return Record(replace(built, id=built.id or text_id(built.text), source=""))
