"""`--system llm`."""

import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from sys import intern

from kg.store import Row, Store
from kg.support.errors import InputError, ModelError, OnError
from kg.support.stamps import file_digest
from kg.support.wording import counted
from resolver.analysis.analyser import Analyser, name
from resolver.analysis.document import Analysis
from resolver.formats.record import Record
from resolver.registry import DEFAULT_CONCURRENCY
from resolver.settings import Settings
from resolver.systems.hybrid.links import above_threshold
from resolver.systems.hybrid.system import Hybrid, JudgeDraft
from resolver.systems.hybrid.verdicts import span_of
from resolver.systems.llm.answers import AnswerSource, ModelLink, NoAnswer
from resolver.systems.llm.batch_files import AnswerFile, write_requests
from resolver.systems.llm.examples import Example, example_files, for_prompt, read_examples
from resolver.systems.llm.excerpts import excerpts
from resolver.systems.llm.mixing import (
    THRESHOLD,
    Opinions,
    best_of,
    opinions,
)
from resolver.systems.llm.requests import INSTRUCTIONS, Request
from resolver.systems.llm.server import Server, ServerFailure
from resolver.systems.steps import Draft, Step

log = logging.getLogger("bridgegraph")
_NEEDS_MODEL = "--system llm needs --llm-model, the name of the model on its server."


class Llm(Hybrid):
    """Only `prepared` sends anything. The steps read the answers that it got."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.answers: AnswerSource
        if settings.llm_answers:
            self.answers = AnswerFile(settings.llm_answers)
        else:
            self.answers = Server(
                settings.llm_url,
                settings.llm_model or "",
                settings.llm_concurrency or DEFAULT_CONCURRENCY,
            )

    @cached_property
    def examples(self) -> list[Example]:
        paths = self.settings.examples
        return read_examples(paths, Analyser(None, self.settings.model, True)) if paths else []

    def identity(self, language: str) -> str:
        settings = self.settings
        files = [*example_files(settings.examples), *filter(None, [settings.llm_answers])]
        model = settings.llm_model, settings.llm_url, list(map(file_digest, files))
        return repr((super().identity(language), model))

    def check(self, store: Store) -> None:
        super().check(store)
        if isinstance(self.answers, AnswerFile):
            self.answers.check()
        elif not self.settings.llm_model:
            raise InputError(_NEEDS_MODEL)
        _ = self.examples

    def requests(self, analysis: Analysis) -> list[Request]:
        # Thousands of requests then share one copy of the examples.
        prompt = intern(INSTRUCTIONS + for_prompt(self.examples, analysis))
        return [Request(prompt, excerpt) for excerpt in excerpts(analysis)]

    def write_requests(self, analyses: Iterable[Analysis], path: Path) -> None:
        """With a file of answers, only those that it leaves open."""
        if not self.settings.llm_model:
            raise InputError(_NEEDS_MODEL)
        requests = (request for analysis in analyses for request in self.requests(analysis))
        if isinstance(answers := self.answers, AnswerFile):
            requests = (request for request in requests if not answers.has_answer(request))
        write_requests(requests, self.settings.llm_model, path)

    def prepared(
        self, analysed: Iterable[tuple[Record, Analysis]], on_error: OnError
    ) -> Iterator[tuple[Record, Analysis]]:
        """All documents are parsed first, so that the user learns the size of the whole run."""
        if not (self.settings.llm_model or self.settings.llm_answers):
            raise InputError(_NEEDS_MODEL)
        # The parses wait in a file that has no name, as a corpus of them would fill the memory.
        with tempfile.TemporaryFile() as parses:
            by_document = []
            for record, analysis in analysed:
                # A judge that cannot be loaded must fail before anything is paid for.
                self.models.panel(str(analysis.document.language))
                pickle.dump((record, analysis), parses)
                by_document.append((name(record.document), self.requests(analysis)))
            are_answered = self._asked(by_document, on_error)
            parses.seek(0)
            for is_answered in are_answered:
                record, analysis = pickle.load(parses)
                if is_answered:
                    yield record, analysis

    def _asked(
        self, by_document: Sequence[tuple[str, list[Request]]], on_error: OnError
    ) -> list[bool]:
        """For each document, whether all of its requests have an answer that can be used."""
        distinct = {request.id: request for _, requests in by_document for request in requests}
        failure = None
        try:
            self.answers.ask(list(distinct.values()))
        except ServerFailure as error:
            failure = error
        are_answered = []
        for document, requests in by_document:
            try:
                answers = list(map(self.answers.answer, requests))
            except NoAnswer as error:
                are_answered.append(False)
                if not failure:
                    on_error(ModelError(f"{document}: not resolved, as {error}"))
                continue
            are_answered.append(True)
            if impossible := sum(answer.impossible for answer in answers):
                notice = "%s: left out %s that the model gave with a wrong number or value."
                log.warning(notice, document, counted(impossible, "link"))
        if failure:
            left = counted(are_answered.count(False), "document")
            on_error(ModelError(f"{failure}. This leaves {left} unresolved."))
        return are_answered

    def linking_steps(self) -> Sequence[Step]:
        return [self.judge, self.mix]

    def choose_prepositions(self, draft: JudgeDraft) -> JudgeDraft:
        """The model has chosen them."""
        return draft

    def _model_links(self, analysis: Analysis) -> list[ModelLink]:
        try:
            answers = list(map(self.answers.answer, self.requests(analysis)))
        except (InputError, NoAnswer) as error:
            cause = "the model's answers, or the examples, are no longer at hand"
            raise NoAnswer(f"{name(analysis.document)}: {cause}") from error
        return [link for answer in answers for link in answer.links]

    def opinions(self, draft: JudgeDraft) -> list[list[Opinions]]:
        assert draft.decoder
        judge = self.models.panel(draft.language).judge
        return list(
            opinions(judge, draft.features, draft.decoder, self._model_links(draft.analysis))
        )

    def mix(self, draft: JudgeDraft) -> JudgeDraft:
        """Put the links of both readers in the place of the judge's."""
        candidates = map(best_of, self.opinions(draft))
        outcome = above_threshold(draft.features, candidates, self._threshold(THRESHOLD))
        return replace(draft, proposals=outcome.proposals, chosen=outcome.chosen)

    def verdicts(self, decided: Draft) -> dict[int, Row]:
        """The judge's, each with what the model said of the same phrase."""
        markables, by_position = decided.analysis.markables, super().verdicts(decided)
        said = {link.anaphor: link for link in self._model_links(decided.analysis)}
        for position, verdict in by_position.items():
            verdict |= {"model": None, "mixed_threshold": self._threshold(THRESHOLD)}
            if link := said.get(position):
                antecedent = span_of(markables[link.antecedent])
                verdict["model"] = {"antecedent": antecedent, "probability": link.probability}
        return by_position
