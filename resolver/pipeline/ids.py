"""Give each document of a run an id of its own, the same on every run."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import PurePath

from kg.store import Row, Store
from kg.store.documents import STORED
from kg.support.errors import InputError, OnError
from kg.support.wording import opening
from resolver.analysis.analyser import name
from resolver.analysis.document import Document, text_id
from resolver.formats.record import Record
from resolver.pipeline.grouping import PARSE_CHARACTERS, groups, size
from resolver.pipeline.renumbering import renumbered

_WITHOUT_FILE = {"": "a text given in Python or on the page", "-": "standard input"}


def distinct(
    store: Store,
    records: Iterable[Record],
    files: Collection[str],
    may_replace: bool,
    on_error: OnError,
) -> Iterator[Record]:
    """Within one run an id is used once, unless it was made from its text.

    `files` are the run's inputs. Of those that share a name, the first has it as its id and the
    others add their folder. An id that the store knows for a file stays that file's.
    """
    used: dict[str, str] = {}
    if files:
        records = renumbered(store, records, partial(_possible_ids, rival=""))
    for group in groups(records, size, PARSE_CHARACTERS) if files else ([one] for one in records):
        wanted = [id_ for record in group if record.file_stem for id_ in _possible_ids(record, "")]
        rows = store.read(STORED, {"ids": wanted}).rows if wanted and store.format else []
        owners = {row["id"]: row["source"] for row in rows}
        for record in group:
            if record.file_stem:
                record = record.with_id(_free_id(record, used, owners, files))
            document = record.document
            if error := _too_long(document, store):
                on_error(error)
            elif document.id in used and document.id != text_id(document.text) and not may_replace:
                on_error(_taken(document, used[document.id], "this run has"))
            else:
                used[document.id] = document.source
                yield record


def _too_long(document: Document, store: Store) -> InputError | None:
    """The engine would refuse such an id together with all the rest of its batch."""
    size_in_bytes = len(document.id.encode(errors="surrogatepass"))
    if store.max_id_bytes is None or size_in_bytes <= store.max_id_bytes:
        return None
    source = _WITHOUT_FILE.get(document.source, document.source)
    return InputError(
        f"{source}: the id {opening(document.id)} has {size_in_bytes:,} bytes, and "
        f"{store.location} takes at most {store.max_id_bytes:,}. Give the document a shorter "
        "one with --id or --id-field, or use an embedded store."
    )


def _possible_ids(record: Record, rival: str) -> list[str]:
    """Such as notes, 2024/notes and notes.txt. Beside a rival, the folder tells nothing."""
    id_, path = record.document.id, PurePath(record.document.source)
    if not id_.startswith(record.file_stem):  # a row's own
        within = f"{record.file_stem}/{id_}"
        return [id_, within, f"{path.name}/{id_}", f"{path.parent.name}/{within}"]
    with_ending = path.name + id_.removeprefix(record.file_stem)
    folders = ["/".join(path.parts[-1 - n : -1]) for n in range(1, len(path.parts) - 1)]
    longer = [f"{folder}/{end}" for folder in folders for end in (id_, with_ending)]
    is_beside = bool(rival) and PurePath(rival).parent == path.parent
    return [id_, with_ending, *longer] if is_beside else [id_, *longer, with_ending]


def _free_id(
    record: Record, used: dict[str, str], owners: dict[str, str], files: Collection[str]
) -> str:
    plain, source = record.document.id, record.document.source
    rival = used.get(plain) or (owners[plain] if owners.get(plain) in files else "")
    possible = [id_ for id_ in _possible_ids(record, rival) if id_ not in used]
    if known := [id_ for id_ in possible if owners.get(id_) == source]:
        return known[0]
    if not rival or rival == source:
        return plain
    return next((id_ for id_ in possible if id_ not in owners), plain)


def refusal(document: Document, stored: Row, may_replace: bool) -> InputError | None:
    """Why a document may not take the place of the stored one of its id, if it may not."""
    if stored["batch"] is None:
        return InputError(
            f"{name(document)}: its id {document.id!r} is that of a Document which bridgegraph "
            "did not make. Give it another with --id."
        )
    if stored["source"] == document.source or may_replace:
        return None
    return _taken(document, stored["source"], "the store has")


def _taken(document: Document, other: str, where: str) -> InputError:
    return InputError(
        f"{name(document)}: its id {document.id!r} is one that {where} from "
        f"{_WITHOUT_FILE.get(other, other)}. Give it another with --id or --id-field to keep both; "
        "--replace would drop the other."
    )


def replacement_notice(document: Document, stored: Row) -> str | None:
    """Nothing need be said where a file takes the place of its own earlier state."""
    is_same_source = stored["source"] == document.source
    if is_same_source and (document.source not in _WITHOUT_FILE or stored["text"] == document.text):
        return None
    source = _WITHOUT_FILE.get(stored["source"], stored["source"])
    advice = " Use --id to keep texts apart." if document.source == "-" else ""
    return (
        f"Replaced the stored document {document.id!r} from {source}, "
        f"which began {opening(stored['text'] or '')}.{advice}"
    )
