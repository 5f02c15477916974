"""Take documents through analysis, the graph and a system, in batches and in order."""

import json
import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeVar

from kg.knowledge.loading import ensure_loaded, with_knowledge
from kg.store import TRIAL_BATCH, BatchWork, Store, Transaction
from kg.store import documents as stored
from kg.store.reading import read_some
from kg.support.errors import BridgegraphError, InputError, OnError, fail
from kg.support.wording import counted
from resolver.analysis.analyser import Analyser, name
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis
from resolver.formats.record import Record
from resolver.pipeline.grouping import (
    BATCH_CHARACTERS,
    PARSE_CHARACTERS,
    groups,
    map_documents,
    size,
)
from resolver.pipeline.ids import distinct
from resolver.pipeline.parses import pack
from resolver.pipeline.reading import outcome_of
from resolver.pipeline.replacing import Replacement, make_room
from resolver.pipeline.resuming import Digests
from resolver.pipeline.storing import write_documents, write_outcomes
from resolver.results import Outcome
from resolver.review.applying import Reviewed
from resolver.review.decisions import in_force
from resolver.review.storing import report_unplaced, under_stored_decisions, write_reviewed
from resolver.systems.rules import RuleSystem

log = logging.getLogger("bridgegraph")
T = TypeVar("T")
Analysed = tuple[Record, Analysis]
Work = Callable[[Transaction, Batch], Sequence[T | InputError]]  # one result for each document


class _Decided(NamedTuple):
    batch: Batch
    room: Replacement
    outcomes: dict[str, Outcome]  # the system's, by id
    reviewed: dict[str, Outcome]  # under their decisions, of the documents that have any


@dataclass(frozen=True)
class Pipeline:
    """Made by `build_pipeline`. It holds no store, so that it can outlive one or go to a worker."""

    system: RuleSystem
    analyser: Analyser
    keep: bool
    may_replace: bool
    resume: bool
    jobs: int
    scheduler: str | None
    own_files: tuple[str, ...]  # the user's rules, weights and models, which it reads

    def for_evaluation(self) -> "Pipeline":
        return replace(self, keep=False, analyser=replace(self.analyser, cache=True))

    def run(
        self,
        store: Store,
        records: Iterable[Record],
        on_error: OnError = fail,
        files: Collection[str] = (),
    ) -> Iterator[tuple[Record, Outcome]]:
        """Each record that can be resolved, with its outcome. The others go to `on_error`."""
        named = distinct(store, records, files, self.may_replace, on_error)
        if self.scheduler:
            from resolver.pipeline.clusters import on_cluster

            return on_cluster(self, store, named, on_error)
        if self.resume:
            return self._resumed(store, named, on_error)
        return self.resolve(store, self.analysed(store, named, on_error), on_error)

    def _resumed(
        self, store: Store, records: Iterable[Record], on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        """What is stored and unchanged is read back, so that the output is whole all the same."""
        skipped, knowledge = 0, dict[str, str]()
        looked_up = (
            pair
            for group in groups(records, size, BATCH_CHARACTERS)
            for pair in zip(group, self._unchanged(store, group, knowledge), strict=True)
        )
        for is_unchanged, pairs in groupby(looked_up, key=lambda pair: pair[1]):
            run = (record for record, _ in pairs)
            if not is_unchanged:
                yield from self.resolve(store, self.analysed(store, run, on_error), on_error)
                continue
            for part in groups(run, size, BATCH_CHARACTERS):
                found = read_some(store.read, [record.document.id for record in part])
                yield from zip(part, map(outcome_of, found), strict=True)
                skipped += len(part)
        log.info("Skipped %s.", counted(skipped, "stored and unchanged document"))

    def _unchanged(
        self, store: Store, group: list[Record], knowledge: dict[str, str]
    ) -> list[bool]:
        ids = [record.document.id for record in group]
        rows = {row["id"]: row for row in store.read(stored.STORED, {"ids": ids})}
        digests, found = Digests(self.system, self.analyser), []
        for document in (record.document for record in group):
            row = rows.get(document.id, {})
            if row.get("source") != document.source or row["language"] not in self.system.rules:
                found.append(False)
                continue
            if (code := row["language"]) not in knowledge:
                knowledge[code] = ensure_loaded(store, code)
            found.append(digests.of(document, code, knowledge[code]) == row["digest"])
        return found

    def analysed(
        self, store: Store, records: Iterable[Record], on_error: OnError = fail
    ) -> Iterator[Analysed]:
        shares = groups(records, size, PARSE_CHARACTERS)
        # While another process works on one batch, this one would be idle, so it parses the next.
        ahead = store.shared_address is not None
        for group, results in map_documents(self.analyser, shares, self.jobs, ahead=ahead):
            for record, result in zip(group, results, strict=True):
                if isinstance(result, BridgegraphError):
                    on_error(result)
                elif (code := result.document.language) not in self.system.rules:
                    cause = f"--system {self.system.name} cannot resolve '{code}'"
                    on_error(InputError(f"{name(record.document)}: {cause}"))
                else:
                    yield record, result

    def resolve(
        self, store: Store, analysed: Iterable[Analysed], on_error: OnError = fail
    ) -> Iterator[tuple[Record, Outcome]]:
        if not self.keep:
            return under_stored_decisions(
                store, try_out(store, self.system.resolve, analysed, on_error)
            )
        return _in_batches(
            lambda code, own: self._store_batch(store, code, own), analysed, on_error
        )

    def _store_batch(
        self, store: Store, language: str, group: list[Analysed]
    ) -> dict[str, Outcome | InputError]:
        knowledge, number = ensure_loaded(store, language), store.next_batch()
        digests = Digests(self.system, self.analyser)
        properties = {
            analysis.document.id: {
                "system": self.system.name,
                "knowledge": knowledge,
                "digest": digests.of(record.document, language, knowledge),
                "parse": pack(analysis.document),
                "metadata": json.dumps(analysis.document.metadata, ensure_ascii=False),
            }
            for record, analysis in group
        }

        def put(tx: Transaction) -> tuple[Batch, Replacement]:
            room = make_room(tx, [record.document for record, _ in group], self.may_replace)
            batch = Batch(
                number, language, [a for _, a in group if a.document.id not in room.refused]
            )
            write_documents(tx, batch, [properties[a.document.id] for a in batch.analyses])
            return batch, room

        def decide(tx: Transaction, placed: tuple[Batch, Replacement]) -> _Decided:
            batch, room = placed
            found = map(room.with_users_links, self.system.resolve(tx, batch))
            outcomes = {outcome.analysis.document.id: outcome for outcome in found}
            reviewed = {
                id_: Reviewed(outcomes[id_], in_force(decisions)).outcome
                for id_, decisions in room.decisions.items()
            }
            return _Decided(batch, room, outcomes, reviewed)

        def finish(tx: Transaction, made: _Decided) -> None:
            for id_, outcome in made.reviewed.items():
                write_reviewed(tx, number, made.outcomes[id_], outcome, made.room.decisions[id_])
            others = (outcome for id_, outcome in made.outcomes.items() if id_ not in made.reviewed)
            write_outcomes(tx, made.batch, others)

        is_scratch = self.system.needs_scratch(language)
        made = store.write_batch(
            BatchWork(list(properties), number, _markables(group), put, decide, finish, is_scratch)
        )
        stored.drop_unused_names(store, made.room.names)
        for notice in made.room.notices:
            log.warning("%s", notice)
        for id_, decisions in made.room.decisions.items():
            report_unplaced(id_, decisions)
        return {**made.room.refused, **made.outcomes, **made.reviewed}


def try_out(
    store: Store, work: Work[T], analysed: Iterable[Analysed], on_error: OnError = fail
) -> Iterator[tuple[Record, T]]:
    """Put the documents in the graph just for as long as `work` takes."""

    def attempt(language: str, group: list[Analysed]) -> dict[str, T | InputError]:
        batch = Batch(TRIAL_BATCH, language, [analysis for _, analysis in group])
        ids = [analysis.document.id for analysis in batch.analyses]

        def run(tx: Transaction) -> Sequence[T | InputError]:
            stored.delete(tx, tx.run(stored.STORED, {"ids": ids}).rows)
            write_documents(tx, batch, [{}] * len(ids))
            return work(tx, batch)

        # Knowledge is not loaded into someone else's database for a run that stores nothing.
        is_foreign = store.is_someone_elses()
        with with_knowledge(store, language) if is_foreign else nullcontext(store) as usable:
            ensure_loaded(usable, language)
            return dict(zip(ids, usable.trial(run, _markables(group)), strict=True))

    return _in_batches(attempt, analysed, on_error)


def _markables(group: Sequence[Analysed]) -> int:
    return sum(len(analysis.markables) for _, analysis in group)


def _in_batches(
    process: Callable[[str, list[Analysed]], dict[str, T | InputError]],
    analysed: Iterable[Analysed],
    on_error: OnError,
) -> Iterator[tuple[Record, T]]:
    """A batch has one language, but the results come in the order of the input."""
    for group in groups(
        analysed, lambda x: size(x[0]), BATCH_CHARACTERS, lambda x: x[0].document.id
    ):
        results: dict[str, T | InputError] = {}
        for code in sorted({str(analysis.document.language) for _, analysis in group}):
            results |= process(code, [pair for pair in group if pair[1].document.language == code])
        for record, _ in group:
            result = results[record.document.id]
            if isinstance(result, InputError):
                on_error(result)
            else:
                yield record, result
