"""The spaCy component `bridging`. spaCy imports this whenever it starts, so it imports little."""

import inspect
import json
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, islice
from typing import TYPE_CHECKING, Any, cast

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from bridgegraph._clashes import check_for_clashes

if TYPE_CHECKING:
    from resolver.analysis.document import Analysis
    from resolver.results import Outcome

# Span groups are saved by DocBin even without its store_user_data.
ANAPHORS, ANTECEDENTS = "bridging_anaphors", "bridging_antecedents"
SUBJECTS, OBJECTS = "bridging_subjects", "bridging_objects"  # of facts
NEGATED, PREDICATES, ARGUMENTS = "bridging_negated", "bridging_predicates", "bridging_arguments"
_OF_PHRASES = (ANAPHORS, ANTECEDENTS, SUBJECTS, OBJECTS, NEGATED, PREDICATES, ARGUMENTS)
MERGERS = ("merge_entities", "merge_noun_chunks")
CLUSTERS, OWN_CLUSTERS = "coref_clusters", "bridging_clusters"


@dataclass(frozen=True)
class SpanLink:
    anaphor: Span
    antecedent: Span
    rule: str
    relation: str
    confidence: float
    evidence: dict[str, Any]
    preposition: str | None = None
    status: str = "proposed"


def _links(doc: Doc) -> list[SpanLink]:
    if ANAPHORS not in doc.spans or ANTECEDENTS not in doc.spans:
        return []
    for name, group in list(doc.spans.items()):
        if name in _OF_PHRASES or "entity" in group.attrs:
            _realign(doc, name)
    anaphors = doc.spans[ANAPHORS]
    # A span's `kb_id` is all that `from_docs` and `from_json` keep. Earlier releases left it empty.
    values = [json.loads(span.kb_id_) for span in anaphors if span.kb_id_]
    values = values or anaphors.attrs.get("links", [])
    ends = zip(anaphors, doc.spans[ANTECEDENTS], values, strict=False)
    return [SpanLink(anaphor, antecedent, **labels) for anaphor, antecedent, labels in ends]


def _realign(doc: Doc, name: str) -> None:
    """When tokens are merged or split, spaCy leaves a group's spans on their old token numbers.

    Their characters stay right, but can be read only from the group's serialised form.
    """
    group = doc.spans[name]
    stored = [struct.unpack(">QQQllll", x) for x in srsly.msgpack_loads(group.to_bytes())["spans"]]
    spans = [
        doc.char_span(start, end, label, kb_id, alignment_mode="expand")
        for _, kb_id, label, _, _, start, end in stored
    ]
    if [(span.start, span.end) for span in spans if span] != [row[3:5] for row in stored]:
        doc.spans[name] = SpanGroup(
            doc, name=name, spans=[s for s in spans if s], attrs=group.attrs
        )


if not Doc.has_extension("bridging"):  # a program that does not use us may have its own
    Doc.set_extension("bridging", getter=_links)


Names = list[str] | str
_NONE: list[str] = []


def make_component(
    nlp: Language,
    name: str,
    system: str = "rules",
    db: str | None = None,
    store: bool = False,
    rules: Names = _NONE,
    min_confidence: float | None = None,
    only: Names = _NONE,
    skip: Names = _NONE,
    relations: Names = _NONE,
    parameters: dict[str, Any] | None = None,
    weights: str | None = None,
    encoder: str | None = None,
    facts: bool = False,
    replace: bool = False,
    size: str | None = None,
    llm_model: str | None = None,
    llm_url: str | None = None,
    llm_answers: str | None = None,
    llm_concurrency: int | None = None,
    examples: Names = _NONE,
    statements: bool = False,
) -> "Bridging":
    """spaCy reads a component's options off this signature. `Settings` checks and explains them."""
    options = {key: value for key, value in locals().items() if key not in ("nlp", "name", "db")}
    # An empty string is how a config file says "none".
    return Bridging(nlp, db, {key: value for key, value in options.items() if value != ""})


Language.factory(
    "bridging",
    func=make_component,
    requires=["token.dep", "token.tag"],
    assigns=["doc.spans"],
    default_config={
        name: parameter.default
        for name, parameter in inspect.signature(make_component).parameters.items()
        if parameter.default is not parameter.empty
    },
)


class Bridging:
    def __init__(self, nlp: Language, db: str | None, options: dict[str, Any]) -> None:
        check_for_clashes()
        Doc.set_extension("bridging", getter=_links, force=True)
        from kg.languages.pipelines import label
        from kg.lending import Lender
        from resolver.pipeline.building import build_pipeline

        self.nlp, self.language, self.model, self.db = nlp, nlp.lang, label(nlp), db
        self.lent = Lender(db)
        self.pipeline = build_pipeline(language=nlp.lang, **options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from resolver.formats.record import Record

        for batch in minibatch(docs, batch_size):
            analysed = [(Record(a.document), a) for a in map(self._analysis, batch)]
            self.pipeline = self.pipeline.refreshed()
            with self.lent() as store:
                outcomes = list(self.pipeline.resolve(store, analysed))
            for doc, (_, outcome) in zip(batch, outcomes, strict=True):
                yield _annotated(self._merged(doc), outcome)

    def _merged(self, doc: Doc) -> Doc:
        """spaCy's mergers that come next run first, or they would leave the span groups broken."""
        later = dropwhile(lambda item: item[1] is not self, self.nlp.pipeline)
        for name, merge in islice(later, 1, None):
            if self.nlp.get_pipe_meta(name).factory not in MERGERS:
                break
            doc = merge(doc)
        return doc

    def _analysis(self, doc: Doc) -> "Analysis":
        from kg.support.errors import ModelError
        from resolver.analysis.document import Analysis, Document, Offsets, text_id
        from resolver.analysis.markables import extract
        from resolver.analysis.parsing import completed

        if len(doc) and not doc.has_annotation("DEP"):
            raise ModelError("The component `bridging` must come after a tagger and a parser.")
        document = Document(text_id(doc.text), doc.text, self.language)
        pieces = [(doc, [Offsets(token.idx, token.idx + len(token)) for token in doc])]
        document = (
            completed(document, pieces, self.nlp) if len(doc) else replace(document, tokens=())
        )
        return Analysis(document, extract(document, self.pipeline.analyser.cues), self.model)


def _annotated(doc: Doc, outcome: "Outcome") -> Doc:
    from resolver.results.layers.facts import FACTS

    def spans(positions: Iterable[int]) -> list[Span]:
        markables = (outcome.analysis.markables[position] for position in positions)
        return [
            cast(Span, doc.char_span(m.start_char, m.end_char, alignment_mode="expand"))
            for m in markables
        ]

    names = ("rule", "relation", "confidence", "evidence", "preposition", "status")
    values = [{name: getattr(link, name) for name in names} for link in outcome.chosen]
    anaphors = [
        Span(doc, span.start, span.end, labels["relation"], kb_id=json.dumps(labels))
        for span, labels in zip(spans(link.anaphor for link in outcome.chosen), values, strict=True)
    ]
    doc.spans[ANAPHORS] = SpanGroup(doc, name=ANAPHORS, spans=anaphors, attrs={"links": values})
    doc.spans[ANTECEDENTS] = spans(link.antecedent for link in outcome.chosen)
    if facts := outcome.items(FACTS):
        doc.spans[SUBJECTS] = [
            Span(
                doc,
                s.start,
                s.end,
                f.preposition,
                kb_id=json.dumps({"confidence": f.confidence, "implicit": f.implicit}),
            )
            for s, f in zip(spans(f.subject for f in facts), facts, strict=True)
        ]
        doc.spans[OBJECTS] = spans(f.object for f in facts)
    if denied := [m.position for m in outcome.analysis.markables if m.negated]:
        doc.spans[NEGATED] = spans(denied)
    _add_statements(doc, outcome)
    prefix = _cluster_prefix(doc)
    clusters = [entity for entity in outcome.entities if len(entity.mentions) > 1]
    for number, entity in enumerate(clusters, 1):
        name = f"{prefix}_{number}"
        about = {
            "entity": entity.id,
            "name": entity.name,
            "type": entity.type,
            "aliases": list(entity.aliases),
        }
        doc.spans[name] = SpanGroup(doc, name=name, spans=spans(entity.mentions), attrs=about)
    return doc


def _add_statements(doc: Doc, outcome: "Outcome") -> None:
    """An argument's `kb_id` is the number of its predicate."""
    from resolver.results.layers.statements import STATEMENTS

    def span(start: int, end: int, label: str, kb_id: object) -> Span:
        return cast(
            Span, doc.char_span(start, end, label, json.dumps(kb_id), alignment_mode="expand")
        )

    predicates, arguments, markables = [], [], outcome.analysis.markables
    for number, each in enumerate(outcome.items(STATEMENTS)):
        values = {"state": each.state or None, "negated": each.negated, "modality": each.modality}
        predicates.append(span(each.start, each.end, each.lemma, values))
        arguments += [span(*markables[at].offsets, role, number) for role, at in each.arguments]
    if predicates:
        doc.spans[PREDICATES], doc.spans[ARGUMENTS] = predicates, arguments


def _cluster_prefix(doc: Doc) -> str:
    """As coreference components name their groups, unless one of them has run. Ours are removed."""
    for name in [n for n in doc.spans if n.startswith((CLUSTERS, OWN_CLUSTERS))]:
        if "entity" in doc.spans[name].attrs:
            del doc.spans[name]
    return OWN_CLUSTERS if any(name.startswith(CLUSTERS) for name in doc.spans) else CLUSTERS
