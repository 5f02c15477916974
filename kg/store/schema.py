"""The graph's schema, stated once for both engines. docs/graph.md explains each property."""

from dataclasses import dataclass, field

FORMAT = 1

TEXT, INTEGER, REAL, FLAG, TEXTS = "STRING", "INT64", "DOUBLE", "BOOLEAN", "STRING[]"


def _typed(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


# Every node has a unique `id`, its first property.
NODES: dict[str, dict[str, str]] = {
    "Store": {"id": TEXT, "format": INTEGER, "last_batch": INTEGER},
    "Knowledge": {**_typed(TEXT, "id fingerprint origin manifest"), "complete": FLAG},
    "Lexicon": _typed(TEXT, "id language name source"),
    "Lemma": {**_typed(TEXT, "id language text ratio_source category"), "ratio": REAL},
    "Document": {
        **_typed(TEXT, "id language text source digest system model knowledge"),
        "batch": INTEGER,
    },
    "Sentence": {
        **_typed(TEXT, "id doc text"),
        **_typed(INTEGER, "batch position start_char end_char"),
    },
    "Markable": {
        **_typed(TEXT, "id doc text head lemma term form determiner number role entity"),
        **_typed(TEXT, "preposition governor verb"),
        **_typed(INTEGER, "batch sentence position start_char end_char head_start head_end"),
        **_typed(INTEGER, "first_word last_word person clause parent"),
        **_typed(INTEGER, "mentions salience_rank next_mention"),
        **_typed(FLAG, "repeated embeds coordinated comparative superlative ordinal"),
        **_typed(FLAG, "has_adjective has_noun has_name has_number has_possessor has_pp"),
        **_typed(FLAG, "has_clause has_apposition"),
        **_typed(TEXTS, "modifiers arguments"),
    },
}


@dataclass(frozen=True)
class EdgeType:
    source: str
    target: str
    properties: dict[str, str] = field(default_factory=dict)


EDGES: dict[str, EdgeType] = {
    "IN_LEXICON": EdgeType("Lemma", "Lexicon"),
    "CONNECTED": EdgeType("Lemma", "Lemma", {"score": REAL, "count": INTEGER}),
    "GENITIVE": EdgeType("Lemma", "Lemma", {"score": REAL, "count": INTEGER}),
    "RELATED": EdgeType("Lemma", "Lemma", {"kind": TEXT, "distance": INTEGER}),
    "HAS_SENTENCE": EdgeType("Document", "Sentence"),
    "HAS_MARKABLE": EdgeType("Sentence", "Markable"),
    "HEAD": EdgeType("Markable", "Lemma"),
    "PROPOSED": EdgeType("Markable", "Markable", {"rule": TEXT, "score": REAL, "evidence": TEXT}),
    "BRIDGES_TO": EdgeType(
        "Markable",
        "Markable",
        {"rule": TEXT, "relation": TEXT, "confidence": REAL, "evidence": TEXT},
    ),
}

# For Neo4j. Ladybug has no secondary indexes, and skips blocks by their range of `batch`.
INDEXES: tuple[tuple[str, tuple[str, ...]], ...] = (
    ("Markable", ("batch",)),
    ("Markable", ("doc", "sentence")),
    ("Markable", ("doc", "lemma")),
    ("Markable", ("doc",)),
    ("Sentence", ("batch",)),
    ("Document", ("batch",)),
    ("Lemma", ("language",)),
)
