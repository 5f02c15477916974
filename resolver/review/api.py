"""`resolve review`, for Python programs."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

from kg.api import Graph, store_of
from kg.outputs import Protected
from kg.store import documents
from kg.support.errors import InputError, fail
from kg.support.paths import PathLike, Paths, as_list
from kg.support.wording import counted
from resolver.formats import GOLD_FORMATS
from resolver.formats.reading import Reader, find_inputs
from resolver.formats.record import PARTIAL, Gold
from resolver.formats.writing import Output
from resolver.results import PROPOSED
from resolver.review import identities
from resolver.review.agreement import agreement
from resolver.review.applying import Reviewed
from resolver.review.deciding import Desk
from resolver.review.decisions import (
    ABOUT_IDENTITIES,
    ACCEPT,
    ADD,
    REJECT,
    Decision,
    GivenSpan,
    in_force,
    not_undone,
    read_decisions,
)
from resolver.review.gold import as_gold
from resolver.review.importing import take_back
from resolver.review.progress import progress, stored_version
from resolver.review.storing import decide_at_a_desk, read_for_review

log = logging.getLogger("bridgegraph")


class Review:
    """Decisions about stored documents. Each is stored before its method returns.

    A span is `(start, end)` in the document's text, and `by` is the annotator's name. `db` is as
    for `Graph`. With a `version`, which `status` gives, a decision is refused if the text is no
    longer the one that its spans were taken from.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        self.graph = Graph(db)

    def accept(
        self,
        id: str,
        anaphor: GivenSpan,
        antecedent: GivenSpan | None = None,
        *,
        by: str,
        relation: str | None = None,
        preposition: str | None = None,
        version: str | None = None,
    ) -> Decision:
        """Confirm a link, perhaps with another relation, preposition or antecedent."""
        return self._decide(
            id, by, lambda d: d.link(ACCEPT, anaphor, antecedent, relation, preposition), version
        )[0]

    def reject(
        self,
        id: str,
        anaphor: GivenSpan,
        antecedent: GivenSpan | None = None,
        *,
        by: str,
        version: str | None = None,
    ) -> Decision:
        """Say that a phrase has no link at all or, with an `antecedent`, none to that entity."""
        return self._decide(id, by, lambda d: d.link(REJECT, anaphor, antecedent), version)[0]

    def add(
        self,
        id: str,
        anaphor: GivenSpan,
        antecedent: GivenSpan,
        *,
        by: str,
        relation: str | None = None,
        preposition: str | None = None,
        version: str | None = None,
    ) -> Decision:
        """Link any two spans. A link that the anaphor had gives way, so this also re-attaches."""
        return self._decide(
            id, by, lambda d: d.link(ADD, anaphor, antecedent, relation, preposition), version
        )[0]

    def settle(
        self,
        id: str,
        anaphor: GivenSpan,
        antecedent: GivenSpan | None = None,
        *,
        by: str,
        relation: str | None = None,
        preposition: str | None = None,
        version: str | None = None,
    ) -> Decision:
        """Overrule all annotators on an anaphor: it has this link or, without one, none."""
        return self._decide(
            id, by, lambda d: d.settle(anaphor, antecedent, relation, preposition), version
        )[0]

    def mend(
        self, id: str, phrase: GivenSpan, to: GivenSpan, *, by: str, version: str | None = None
    ) -> Decision:
        """Give a markable another span, in every link and entity that has it."""
        return self._decide(id, by, lambda desk: desk.mend(phrase, to), version)[0]

    def merge(
        self, id: str, one: GivenSpan, other: GivenSpan, *, by: str, version: str | None = None
    ) -> Decision:
        """Make one entity of the entities of two mentions. A link between them is withdrawn."""
        return self._decide(id, by, lambda desk: desk.merge(one, other), version)[0]

    def split(
        self, id: str, mention: GivenSpan, *, by: str, version: str | None = None
    ) -> Decision:
        """Take a mention out of its entity."""
        return self._decide(id, by, lambda desk: desk.split(mention), version)[0]

    def merge_identities(self, one: str, other: str, *, by: str) -> Decision:
        """Make one identity of two. Each is named by its id, or by an entity's: `report#e2`."""
        return identities.merge_identities(store_of(self.graph), one, other, by)

    def split_identity(self, entity: str, *, by: str) -> Decision:
        """Take an entity, such as `report#e2`, out of its identity."""
        return identities.split_identity(store_of(self.graph), entity, by)

    def done(self, id: str, *, by: str, version: str | None = None) -> Decision:
        """Say that a document has no links but the confirmed ones."""
        undecided = 0

        def work(desk: Desk) -> None:
            nonlocal undecided
            undecided = sum(link.status == PROPOSED for link in desk.view.outcome.chosen)
            desk.done()

        [decision] = self._decide(id, by, work, version)
        if undecided:
            log.warning(
                "%s: %s stayed undecided, and will not be gold.", id, counted(undecided, "link")
            )
        return decision

    def undo(self, id: str, anaphor: GivenSpan | None = None, *, by: str) -> Decision:
        """Take back the annotator's latest decision, on one phrase or on any. Returns that one."""
        new = self._decide(id, by, lambda desk: desk.undo(anaphor))[0]
        undone = next(d for d in self.decisions(id, history=True) if d.id == new.undoes)
        identities.follow_undoing(store_of(self.graph), undone)
        return undone

    def decisions(
        self, ids: str | Iterable[str] = (), *, by: str | None = None, history: bool = False
    ) -> list[Decision]:
        """With `history`, also those that were undone, and the undoing."""
        logs = read_decisions(store_of(self.graph).read, self._reviewed(ids))
        decisions: list[Decision] = []
        for _, of_document in sorted(logs.items()):
            decisions += of_document if history else not_undone(of_document)
        return [decision for decision in decisions if by in (None, decision.annotator)]

    def status(self, ids: str | Iterable[str] = ()) -> list[dict[str, Any]]:
        """For each document, its text's `version`, who is done, and the open disputes."""
        store = store_of(self.graph)
        named = [row["id"] for row in documents.stored(store, as_list(ids))]
        return [
            {"id": id_, "version": stored_version(store, id_), **progress(store, id_)}
            for id_ in named or documents.document_ids(store)
        ]

    def agree(self, ids: str | Iterable[str] = ()) -> dict[str, Any]:
        """The agreement of each pair of annotators, and the anaphors on which they differ."""
        return agreement(view.poll for view in self._views(ids, None))

    def export(
        self,
        output: PathLike | None = None,
        format: str = "jsonl",
        *,
        ids: str | Iterable[str] = (),
        by: str | None = None,
    ) -> int:
        """Write as gold what counts, or what one annotator decided. Returns how many documents."""
        if format not in GOLD_FORMATS:
            raise InputError(f"Gold is written as {', '.join(GOLD_FORMATS)}, not as {format!r}.")
        store = store_of(self.graph)
        decided = (d for d in self.decisions(ids, by=by) if d.verdict not in ABOUT_IDENTITIES)
        chosen = sorted({d.document for d in decided if d.placed and not (by and d.settles)})
        if not chosen:
            whose = f" by {by}" if by else ""
            raise InputError(f"{store.location}: there are no decisions{whose} to export")
        sources = [row["source"] for row in documents.stored(store, chosen) if row["source"] != "-"]
        target = Output.to(output, format, len(chosen), Protected(store.location, sources))
        target.check(lambda: chosen)
        partial = []

        def results() -> Iterator[Any]:
            for result in map(as_gold, self._views(chosen, by)):
                partial.append(result[0].gold and result[0].gold.review == PARTIAL)
                yield result

        target.write(results())
        if any(partial):
            how_many = counted(sum(map(bool, partial)), "document")
            log.warning("Marked as partial, for being disputed or not done: %s.", how_many)
        return len(chosen)

    def import_files(
        self,
        paths: Paths,
        *,
        by: str,
        id: str | None = None,
        partial: bool = False,
        done: bool = False,
    ) -> list[Decision]:
        """Take back corrected files. Unless `partial`, a link that a file lacks is rejected."""
        known, made = set(self.graph.documents()), []
        corrected: list[tuple[str, Gold]] = []
        for item in Reader(id=id).records(find_inputs(as_list(paths), fail), fail):
            source, named = item.document.source, item.document.id
            # A file's name has its id percent-encoded. INCEpTION exports NAME.tsv/ANNOTATOR.tsv.
            names = [unquote(named), named] if item.file_stem else [named, unquote(named)]
            names = [named] if id else [*names, unquote(Path(source).parent.stem)]
            if item.gold is None:
                raise InputError(f"{source}: this is {item.format}, with no annotation")
            if not (matching := [name for name in names if name in known]):
                raise InputError(
                    f"{source}: no stored document has the id {named!r}; name one with --id"
                )
            corrected.append((matching[0], item.gold))
        for id_, gold in corrected:

            def work(desk: Desk, gold: Gold = gold) -> None:
                take_back(desk, gold, partial)
                if done:
                    desk.done()

            made += self._decide(id_, by, work)
        return made

    def _decide(
        self, id_: str, by: str, work: Callable[[Desk], None], version: str | None = None
    ) -> list[Decision]:
        desk = decide_at_a_desk(store_of(self.graph), id_, by, work, version)
        for sentence in desk.said if len(desk.new) == 1 and not desk.new[0].undoes else ():
            log.info("%s", sentence)
        return desk.new

    def _reviewed(self, ids: str | Iterable[str]) -> list[str]:
        store = store_of(self.graph)
        named = {row["id"] for row in documents.stored(store, as_list(ids))}
        return sorted(x for x in documents.decision_counts(store) if not named or x in named)

    def _views(self, ids: str | Iterable[str], by: str | None) -> Iterator[Reviewed]:
        for id_ in self._reviewed(ids):
            base, decisions = read_for_review(store_of(self.graph), id_)
            yield Reviewed(base, in_force(decisions, by))

    def close(self) -> None:
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
