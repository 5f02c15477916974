"""Explain a stored document, or a file."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kg.api import Graph
from kg.rules.lexicons import with_lexicons
from kg.store import Row, Run, Store, Transaction
from kg.store.reading import StoredDocument, read_some
from kg.support.errors import BridgegraphError, InputError, fail
from kg.support.paths import PathLike
from resolver.analysis.batch import Batch
from resolver.analysis.document import Analysis
from resolver.explaining.explainer import Explainer, Question, Unstored
from resolver.explaining.replaying import replay, system_of
from resolver.formats.reading import Reader, find_inputs
from resolver.formats.record import Record, printable
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.gathering import try_out
from resolver.pipeline.provenance import Account
from resolver.review.unreviewed import unreviewed
from resolver.storage.backfill import add_parse
from resolver.storage.writing import write_outcomes
from resolver.systems.llm.answers import NoAnswer
from resolver.systems.rules import RuleSystem
from resolver.systems.steps import Draft

log = logging.getLogger("bridgegraph")


def explain_stored(pipeline: Pipeline, store: Store, id_: str, question: Question) -> list[Row]:
    [stored] = read_some(store.read, [id_])
    node = stored.properties
    settings, stored_options, is_faithful = replay(node, pipeline.settings)
    # The caller's own system may have its encoder loaded already.
    is_callers = pipeline.account.options == stored_options or settings == pipeline.settings
    system = pipeline.system if is_callers else system_of(id_, settings, pipeline.settings)
    unstored = Unstored()
    if question.is_narrow and is_faithful and (settings.relations or settings.entry.has_judge):
        # Neither a judge's verdicts nor the links that were left out are stored.
        if "parse" not in node:
            add_parse(store, stored, pipeline.analyser, keep=False)
        try:
            unstored = _unstored(system, _decided_again(system, store, unreviewed(stored).analysis))
        except NoAnswer as error:  # To explain a stored document, nothing is ever sent.
            log.warning("%s", error)
    unstored = replace(unstored, dropped={**unstored.dropped, **_dropped_in_review(stored)})

    def explained(run: Run) -> list[Row]:
        return Explainer(run, stored, system.rules[node["language"]], unstored).explain(question)

    explanations = with_lexicons(store, system.lexicons, [node["batch"]], explained)
    return [explanation | {"settings": _set(stored_options)} for explanation in explanations]


def stored_rule_folders(db: PathLike | None, id_: str) -> list[str]:
    """Those of a stored document's own rules that are still there."""
    query = "MATCH (d:Document {id: $id}) RETURN d"
    with Graph(db) as graph:
        nodes = [row["d"].properties for row in graph.query(query, {"id": printable(id_)})]
    account = Account.stored_with(nodes[0]) if nodes else None
    folders = account.options.get("rules", ()) if account else ()
    return [folder for folder in folders if Path(folder).exists()]


def explain_file(pipeline: Pipeline, store: Store, path: PathLike, question: Question) -> list[Row]:
    """Nothing is stored."""
    system, records = pipeline.system, Reader().records(find_inputs([path], fail), fail)
    drafts = try_out(store, system.gather, system.prepared(pipeline.analysed(store, records), fail))
    decided = {record.document.id: system.after_steps(draft) for record, draft in drafts}

    def explained(tx: Transaction, batch: Batch) -> Sequence[list[Row] | InputError]:
        ids = [analysis.document.id for analysis in batch.analyses]
        if system.needs_scratch(batch.language):
            system.gather(tx, batch)  # which puts the word lists and entities that rules ask for
        write_outcomes(tx, batch, (replace(decided[id_].finished(), entities=[]) for id_ in ids))
        results: list[list[Row] | InputError] = []
        for id_, stored in zip(ids, read_some(tx.run, ids), strict=True):
            unstored = _unstored(system, decided[id_])
            explainer = Explainer(tx.run, stored, system.rules[batch.language], unstored)
            try:
                results.append(explainer.explain(question))
            except InputError as error:  # the phrase may be in another document of the file
                results.append(error)
        return results

    failures = list[BridgegraphError]()
    analysed = ((Record(draft.analysis.document), draft.analysis) for draft in decided.values())
    explanations = [
        explanation | {"settings": _set(pipeline.account.options)}
        for _, of_one_document in try_out(store, explained, analysed, failures.append)
        for explanation in of_one_document
    ]
    if failures and not explanations:
        raise failures[0]
    return explanations


def _decided_again(system: RuleSystem, store: Store, analysis: Analysis) -> Draft:
    [(_, draft)] = try_out(store, system.gather, [(Record(analysis.document), analysis)])
    return system.after_steps(draft)


def _unstored(system: RuleSystem, decided: Draft) -> Unstored:
    dropped = {link.anaphor: "left out by --relation" for link in decided.left_out}
    return Unstored(system.verdicts(decided), dropped)


def _dropped_in_review(stored: StoredDocument) -> dict[int, str]:
    """It is asked only about markables that have no link now."""
    links = unreviewed(stored).chosen if "unreviewed" in stored.properties else []
    return {link.anaphor: "taken out in review" for link in links}


def _set(options: Row) -> Row:
    """Those that have a value. A confidence of 0 is one."""
    return {
        name: value
        for name, value in options.items()
        if value or (name == "min_confidence" and value is not None)
    }
