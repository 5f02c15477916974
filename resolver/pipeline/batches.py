"""Take documents through analysis, the graph and a system, in batches and in order."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TypeVar

from kg.knowledge.loading import ensure_loaded
from kg.store import Row, Store, Transaction
from kg.store import documents as stored
from kg.store.documents import stored_knowledge
from kg.support.errors import BridgegraphError, InputError
from kg.support.workers import mapped
from resolver.analysis.analyser import Analyser, name
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis, Document, text_id
from resolver.formats.record import Record
from resolver.pipeline.storing import read_outcomes, write_documents, write_links
from resolver.results import Outcome
from resolver.systems.rules import RuleSystem

log = logging.getLogger("bridgegraph")
T = TypeVar("T")
OnError = Callable[[BridgegraphError], None]

PARSE_CHARACTERS = 40_000  # a worker's share: small, so that the workers finish together
BATCH_CHARACTERS = 300_000  # a transaction's: large, as each has a fixed cost
BATCH_DOCUMENTS = 500


def fail(error: BridgegraphError) -> None:
    raise error


@dataclass
class Pipeline:
    store: Store
    system: RuleSystem
    analyser: Analyser = field(default_factory=Analyser)
    keep: bool = True
    replace: bool = False
    resume: bool = False
    jobs: int = 1
    _has_stored: bool = field(default=False, init=False)

    def for_evaluation(self) -> "Pipeline":
        return replace(self, keep=False, analyser=replace(self.analyser, cache=True))

    def run(
        self, records: Iterable[Record], on_error: OnError = fail
    ) -> Iterator[tuple[Record, Outcome]]:
        """Each record that can be resolved, with its outcome. The others go to `on_error`."""
        if not self.resume:
            return self.apply(self.system.resolve, self.analysed(records, on_error), on_error)
        return self._resumed(records, on_error)

    def _resumed(
        self, records: Iterable[Record], on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        """What is stored and unchanged is read back, so that the output is whole all the same."""
        fresh, skipped = replace(self, resume=False), 0
        looked_up = (
            pair
            for group in groups(self.distinct(records, on_error), size, BATCH_CHARACTERS)
            for pair in zip(group, self._unchanged(group), strict=True)
        )
        for is_new, run in groupby(looked_up, key=lambda pair: pair[1] is None):
            if is_new:
                yield from fresh.run((record for record, _ in run), on_error)
                continue
            for part in groups(run, lambda pair: size(pair[0]), BATCH_CHARACTERS):
                outcomes = read_outcomes(self.store, [(r.document, row) for r, row in part if row])
                yield from zip((record for record, _ in part), outcomes, strict=True)
                skipped += len(part)
        log.info("Skipped %d stored and unchanged document%s.", skipped, "s" * (skipped != 1))

    def _unchanged(self, group: list[Record]) -> list[Row | None]:
        ids = [record.document.id for record in group]
        rows = {row["id"]: row for row in self.store.read(stored.STORED, {"ids": ids})}
        knowledge = {code: k["fingerprint"] for code, k in stored_knowledge(self.store).items()}

        def matching(document: Document) -> Row | None:
            row = rows.get(document.id)
            if (
                not row
                or row["source"] != document.source
                or row["language"] not in self.system.rules
            ):
                return None
            now = self._provenance(document, row["language"], knowledge.get(row["language"], ""))
            return row if now.get("digest") == row["digest"] else None

        return [matching(record.document) for record in group]

    def analysed(
        self, records: Iterable[Record], on_error: OnError = fail
    ) -> Iterator[tuple[Record, Analysis]]:
        shares = groups(self.distinct(records, on_error), size, PARSE_CHARACTERS)
        # While a server works on one batch, this process would be idle, so it parses the next.
        ahead = self.store.is_server
        for group, results in map_documents(self.analyser, shares, self.jobs, ahead=ahead):
            for record, result in zip(group, results, strict=True):
                if isinstance(result, BridgegraphError):
                    on_error(result)
                elif (code := result.document.language) not in self.system.rules:
                    system = f"--system {self.system.name}"
                    on_error(
                        InputError(f"{name(record.document)}: {system} cannot resolve '{code}'")
                    )
                else:
                    yield record, result

    def apply(
        self,
        work: Callable[[Transaction, Batch], Sequence[T | InputError]],
        analysed: Iterable[tuple[Record, Analysis]],
        on_error: OnError = fail,
    ) -> Iterator[tuple[Record, T]]:
        """Put the documents in the graph and run `work`, which gives one result for each."""
        for group in groups(analysed, lambda pair: size(pair[0]), BATCH_CHARACTERS, _id):
            results: dict[str, T | InputError] = {}
            for code in sorted({str(analysis.document.language) for _, analysis in group}):
                own = [pair for pair in group if pair[1].document.language == code]
                results |= self._transact(work, code, own)
            for record, _ in group:
                result = results[record.document.id]
                if isinstance(result, InputError):
                    on_error(result)
                else:
                    yield record, result

    def _transact(
        self,
        work: Callable[[Transaction, Batch], Sequence[T | InputError]],
        language: str,
        group: list[tuple[Record, Analysis]],
    ) -> dict[str, T | InputError]:
        knowledge = ensure_loaded(self.store, language)
        number = self.store.next_batch()
        ids = {"ids": list(map(_id, group))}

        def put(tx: Transaction) -> tuple[Batch, dict[str, InputError]]:
            present = {row["id"]: row for row in tx.run(stored.STORED, ids)}
            refused = {
                d.id: _taken(d, present[d.id]["source"], "the store has from")
                for d in (record.document for record, _ in group)
                if d.id in present and present[d.id]["source"] != d.source
                if self.keep and not self.replace
            }
            admitted = [pair for pair in group if _id(pair) not in refused]
            stored.delete(tx, [row for id_, row in present.items() if id_ not in refused])
            batch = Batch(number, language, [analysis for _, analysis in admitted])
            made_by = [self._provenance(r.document, language, knowledge) for r, _ in admitted]
            write_documents(tx, batch, made_by)
            return batch, refused

        def attempt(tx: Transaction) -> dict[str, T | InputError]:
            batch, refused = put(tx)
            admitted = (id_ for id_ in ids["ids"] if id_ not in refused)
            return {**refused, **dict(zip(admitted, work(tx, batch), strict=True))}

        def link(tx: Transaction, results: dict[str, T | InputError]) -> dict[str, T | InputError]:
            write_links(tx, [result for result in results.values() if isinstance(result, Outcome)])
            return results

        if not self.keep:
            return self.store.write(attempt, keep=False)
        if self.store.is_server:
            return self.store.write(lambda tx: link(tx, attempt(tx)))
        with self.store.exclusively("documents"):
            is_new = not self.store.read(stored.STORED, ids).rows
            if is_new and self._has_stored and self.store.suits_bulk():
                return self.store.write(lambda tx: link(tx, attempt(tx)), bulk=True)
            # A bulk write could lose the documents that it replaces, and may not survive a
            # rollback after a large removal. So these are resolved in a trial, and then stored.
            results = self.store.write(attempt, keep=False)
            self.store.write(lambda tx: (put(tx), link(tx, results)))
            self._has_stored = True
            return results

    def _provenance(self, document: Document, language: str, knowledge: str) -> Row:
        if not self.keep:
            return {}
        settings = (self.analyser.language, self.analyser.model, self.system.identity(language))
        digest = hashlib.sha256(repr((replace(document, source=""), settings, knowledge)).encode())
        return {"system": self.system.name, "knowledge": knowledge, "digest": digest.hexdigest()}

    def distinct(self, records: Iterable[Record], on_error: OnError) -> Iterator[Record]:
        """Within one run, an id may be used once, unless it was made from its text."""
        sources: dict[str, str] = {}
        for record in records:
            document = record.document
            is_taken = document.id in sources and document.id != text_id(document.text)
            if is_taken and not self.replace:
                on_error(_taken(document, sources[document.id], "this run has from"))
            else:
                sources[document.id] = document.source
                yield record


def map_documents(
    function: Callable[[list[Document]], T],
    shares: Iterable[list[Record]],
    jobs: int,
    scheduler: str | None = None,
    ahead: bool = False,
) -> Iterator[tuple[list[Record], T]]:
    """Each share with its result. Workers get only the documents, not the rest of the records."""
    sent: deque[list[Record]] = deque()

    def documents() -> Iterator[list[Document]]:
        for share in shares:
            sent.append(share)
            yield [record.document for record in share]

    results = mapped(function, documents(), jobs, scheduler, ahead)
    return ((sent.popleft(), result) for result in results)


def _taken(document: Document, other: str, where: str) -> InputError:
    return InputError(
        f"{name(document)}: its id {document.id!r} is one that {where} "
        f"{other or 'a text given in Python'}. Rename it, or use --replace."
    )


def size(record: Record) -> int:
    return len(record.document.text)


def _id(pair: tuple[Record, Analysis]) -> str:
    return pair[0].document.id


def groups(
    items: Iterable[T], size: Callable[[T], int], most: int, key: Callable[[T], object] = id
) -> Iterator[list[T]]:
    """Runs of items of about `most` in size, in none of which a key is repeated."""
    group: dict[object, T] = {}
    total = 0
    for item in items:
        if key(item) in group:
            yield list(group.values())
            group, total = {}, 0
        group[key(item)] = item
        total += size(item)
        if total >= most or len(group) >= BATCH_DOCUMENTS:
            yield list(group.values())
            group, total = {}, 0
    if group:
        yield list(group.values())
