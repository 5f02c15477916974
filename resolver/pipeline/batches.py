"""Take documents through analysis, the graph and a system, in batches and in order."""

import json
import logging
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from kg.knowledge.loading import ensure_loaded_with_sources
from kg.store import Store, documents
from kg.store.reading import read_some
from kg.support.errors import BridgegraphError, InputError, OnError, fail
from kg.support.stamps import stamp
from kg.support.wording import counted
from resolver.analysis.analyser import Analyser, name
from resolver.analysis.cues import users_cues
from resolver.formats.record import Record
from resolver.pipeline.clusters import on_cluster
from resolver.pipeline.gathering import Analysed, in_batches, try_out
from resolver.pipeline.grouping import (
    BATCH_CHARACTERS,
    PARSE_CHARACTERS,
    groups,
    map_documents,
    size,
)
from resolver.pipeline.ids import distinct
from resolver.pipeline.provenance import Account
from resolver.pipeline.resuming import Digests
from resolver.pipeline.storing import BatchWriter
from resolver.results import Outcome
from resolver.review.storing import under_stored_decisions
from resolver.settings import Settings
from resolver.storage.parses import pack
from resolver.storage.reading import outcome_of
from resolver.systems.rules import RuleSystem, make_system

log = logging.getLogger("bridgegraph")
Results = Iterator[tuple[Record, Outcome]]


@dataclass(frozen=True)
class Pipeline:
    """It holds no store, so that it can outlive one or go to a worker."""

    settings: Settings
    system: RuleSystem
    account: Account  # of its settings and of the files that they name, as the system read them
    models_stamp: str
    caches_parses: bool = False

    @classmethod
    def of(cls, settings: Settings) -> "Pipeline":
        models_stamp = _models_stamp(settings)
        return cls(settings, make_system(settings), Account.of(settings), models_stamp)

    def refreshed(self) -> "Pipeline":
        """Itself, unless the user's weights, encoder or answers have been written again since."""
        weights = self.settings.weights
        is_gone = weights is not None and not weights.is_file()
        if is_gone or _models_stamp(self.settings) == self.models_stamp:
            return self
        return Pipeline.of(self.settings)

    def running_with(self, **options: Any) -> "Pipeline":
        """The same system, with another language or other `RUN_OPTIONS`."""
        return replace(self, settings=self.settings.model_copy(update=options))

    def for_evaluation(self) -> "Pipeline":
        return replace(self.running_with(store=False), caches_parses=True)

    @property
    def analyser(self) -> Analyser:
        cues = users_cues(self.system.lexicons)
        return Analyser(self.settings.language, self.settings.model, self.caches_parses, cues)

    def run(
        self,
        store: Store,
        records: Iterable[Record],
        on_error: OnError = fail,
        files: Collection[str] = (),
    ) -> Results:
        """Each record that can be resolved, with its outcome. The others go to `on_error`."""
        named = distinct(store, records, files, self.settings.replace, on_error)
        if scheduler := self.settings.scheduler:
            if self.settings.store:
                store.prepare()  # here, so that the user is told of a migration
            on_a_worker = self.running_with(jobs=1, scheduler=None)
            return on_cluster(scheduler, on_a_worker.run, store, named, on_error)
        if self.settings.resume:
            return self._resumed(store, named, on_error)
        return self.resolve(store, self.analysed(store, named, on_error), on_error)

    def _resumed(self, store: Store, records: Iterable[Record], on_error: OnError) -> Results:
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
                stored = read_some(store.read, [record.document.id for record in part])
                yield from zip(part, map(outcome_of, stored), strict=True)
                skipped += len(part)
        log.info("Skipped %s.", counted(skipped, "stored and unchanged document"))

    def _unchanged(
        self, store: Store, group: list[Record], knowledge: dict[str, str]
    ) -> list[bool]:
        """`knowledge` remembers each language's fingerprint."""
        ids = [record.document.id for record in group]
        rows = {row["id"]: row for row in store.read(documents.STORED, {"ids": ids})}
        digests = Digests(self.system, self.analyser)

        def is_unchanged(record: Record) -> bool:
            document, row = record.document, rows.get(record.document.id, {})
            if row.get("source") != document.source or row["language"] not in self.system.rules:
                return False
            if (code := row["language"]) not in knowledge:
                knowledge[code] = ensure_loaded_with_sources(store, code)
            return bool(digests.of(document, code, knowledge[code]) == row["digest"])

        return list(map(is_unchanged, group))

    def analysed(
        self, store: Store, records: Iterable[Record], on_error: OnError = fail
    ) -> Iterator[Analysed]:
        shares, jobs = groups(records, size, PARSE_CHARACTERS), self.settings.jobs
        # While another process works on one batch, this one would be idle, so it parses the next.
        ahead = store.shared_address is not None
        for group, results in map_documents(self.analyser, shares, jobs, ahead=ahead):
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
    ) -> Results:
        analysed = self.system.prepared(analysed, on_error)
        if self.settings.store:
            return in_batches(partial(self._store_batch, store), analysed, on_error)
        drafts = try_out(store, self.system.gather, analysed, on_error)
        outcomes = ((record, self.system.decide(draft)) for record, draft in drafts)
        return under_stored_decisions(store, outcomes)

    def write_requests(
        self, store: Store, records: Iterable[Record], path: Path, on_error: OnError = fail
    ) -> None:
        """Write what a language model would be asked. Nothing is sent or stored."""
        analyses = (analysis for _, analysis in self.analysed(store, records, on_error))
        self.system.write_requests(analyses, path)

    def _store_batch(
        self, store: Store, language: str, group: list[Analysed]
    ) -> dict[str, Outcome | InputError]:
        knowledge, digests = (
            ensure_loaded_with_sources(store, language),
            Digests(self.system, self.analyser),
        )
        account = self.account.in_language(self.settings.language).as_json()
        provenance = {
            analysis.document.id: {
                "system": self.system.name,
                "settings": account,
                "knowledge": knowledge,
                "digest": digests.of(record.document, language, knowledge),
                "parse": pack(analysis.document),
                "metadata": json.dumps(analysis.document.metadata, ensure_ascii=False),
            }
            for record, analysis in group
        }
        writer = BatchWriter(store, self.system, language, self.settings.replace, provenance)
        return writer.run([analysis for _, analysis in group])


def _models_stamp(settings: Settings) -> str:
    files = list(Path(settings.encoder).glob("*")) if settings.encoder else []
    return stamp([*files, *filter(None, [settings.weights, settings.llm_answers])])
