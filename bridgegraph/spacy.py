"""The spaCy component `bridging`. spaCy imports this whenever it starts, so it imports little."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from bridgegraph._clashes import check_for_clashes

if TYPE_CHECKING:
    from resolver.analysis.document import Analysis
    from resolver.results import Outcome

# Span groups are saved by DocBin even without its store_user_data.
ANAPHORS, ANTECEDENTS = "bridging_anaphors", "bridging_antecedents"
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


def _links(doc: Doc) -> list[SpanLink]:
    if ANAPHORS not in doc.spans:
        return []
    ends = zip(
        doc.spans[ANAPHORS], doc.spans[ANTECEDENTS], doc.spans[ANAPHORS].attrs["links"], strict=True
    )
    return [SpanLink(anaphor, antecedent, **values) for anaphor, antecedent, values in ends]


if not Doc.has_extension("bridging"):  # a program that does not use us may have its own
    Doc.set_extension("bridging", getter=_links)


@Language.factory(
    "bridging",
    requires=["token.dep", "token.tag"],
    assigns=["doc.spans"],
    default_config={
        "system": "rules",
        "db": None,
        "store": False,
        "rules": [],
        "min_confidence": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    system: str,
    db: str | None,
    store: bool,
    rules: list[str],
    min_confidence: float | None,
) -> "Bridging":
    return Bridging(nlp, system, db, store, rules, min_confidence)


class Bridging:
    def __init__(
        self,
        nlp: Language,
        system: str,
        db: str | None,
        store: bool,
        rules: list[str],
        min_confidence: float | None,
    ) -> None:
        check_for_clashes()
        Doc.set_extension("bridging", getter=_links, force=True)
        from kg.languages.pipelines import label
        from resolver.pipeline.building import build_pipeline

        self.nlp, self.language, self.model, self.db = nlp, nlp.lang, label(nlp), db
        self.pipeline = build_pipeline(
            system=system,
            language=nlp.lang,
            rules=rules,
            min_confidence=min_confidence,
            store=store,
        )

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from kg.api import Graph, store_of
        from resolver.formats.record import Record

        for batch in minibatch(docs, batch_size):
            analysed = [(Record(a.document), a) for a in map(self._analysis, batch)]
            # Opened for each batch, as nobody closes a pipeline.
            with Graph(self.db) as graph:
                outcomes = list(self.pipeline.resolve(store_of(graph), analysed))
            for doc, (_, outcome) in zip(batch, outcomes, strict=True):
                yield _annotated(doc, outcome)

    def _analysis(self, doc: Doc) -> "Analysis":
        from kg.support.errors import ModelError
        from resolver.analysis.document import Analysis, Document, text_id
        from resolver.analysis.markables import extract
        from resolver.analysis.parsing import completed

        if len(doc) and not doc.has_annotation("DEP"):
            raise ModelError("The component `bridging` must come after a tagger and a parser.")
        document = Document(text_id(doc.text), doc.text, self.language)
        pieces = [(doc, [(token.idx, token.idx + len(token)) for token in doc])]
        document = (
            completed(document, pieces, self.nlp) if len(doc) else replace(document, tokens=())
        )
        return Analysis(document, extract(document), self.model)


def _annotated(doc: Doc, outcome: "Outcome") -> Doc:
    def spans(positions: Iterable[int]) -> list[Span]:
        markables = (outcome.analysis.markables[position] for position in positions)
        return [doc[m.first_word : m.last_word + 1] for m in markables]

    names = ("rule", "relation", "confidence", "evidence", "preposition")
    values = [{name: getattr(link, name) for name in names} for link in outcome.chosen]
    anaphors = spans(link.anaphor for link in outcome.chosen)
    doc.spans[ANAPHORS] = SpanGroup(doc, name=ANAPHORS, spans=anaphors, attrs={"links": values})
    doc.spans[ANTECEDENTS] = spans(link.antecedent for link in outcome.chosen)
    prefix = _cluster_prefix(doc)
    clusters = [entity for entity in outcome.entities if len(entity.mentions) > 1]
    for number, entity in enumerate(clusters, 1):
        name = f"{prefix}_{number}"
        about = {"entity": entity.id, "name": entity.name, "type": entity.type}
        doc.spans[name] = SpanGroup(doc, name=name, spans=spans(entity.mentions), attrs=about)
    return doc


def _cluster_prefix(doc: Doc) -> str:
    """As coreference components name their groups, unless one of them has run. Ours are removed."""
    for name in [n for n in doc.spans if n.startswith((CLUSTERS, OWN_CLUSTERS))]:
        if "entity" in doc.spans[name].attrs:
            del doc.spans[name]
    return OWN_CLUSTERS if any(name.startswith(CLUSTERS) for name in doc.spans) else CLUSTERS
