"""The graph's schema, stated once for both engines. docs/graph.md explains each property.

Each format adds to the one before. What a released format added is never edited.
"""

from dataclasses import dataclass, field, replace
from functools import cache

from kg.support.formats import STORE

TEXT, INTEGER, REAL, FLAG, TEXTS = "STRING", "INT64", "DOUBLE", "BOOLEAN", "STRING[]"


def _typed(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


# Every node has a unique `id`, its first property.
_NODES_1 = {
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


_EDGES_1 = {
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
_INDEXES_1 = (
    ("Markable", ("batch",)),
    ("Markable", ("doc", "sentence")),
    ("Markable", ("doc", "lemma")),
    ("Markable", ("doc",)),
    ("Sentence", ("batch",)),
    ("Document", ("batch",)),
    ("Lemma", ("language",)),
)


@dataclass(frozen=True)
class Schema:
    nodes: dict[str, dict[str, str]]
    edges: dict[str, EdgeType]
    indexes: tuple[tuple[str, tuple[str, ...]], ...] = ()
    purpose: str = ""  # of what a format adds, for the notice of a migration

    @property
    def properties(self) -> dict[str, dict[str, str]]:
        """By label or edge type."""
        return self.nodes | {name: edge.properties for name, edge in self.edges.items()}


_NODES_2 = {
    "Document": _typed(TEXT, "parse metadata unreviewed"),
    "Markable": {
        **_typed(TEXT, "gender name name_id initials"),
        **_typed(INTEGER, "speaker describes"),
        **_typed(FLAG, "expletive added conjunct"),
        **_typed(TEXTS, "attributes compounds"),
    },
    "Entity": {
        **_typed(TEXT, "id doc name type lemma"),
        **_typed(INTEGER, "batch mentions naming opening"),
    },
    "Name": _typed(TEXT, "id language text"),
    "Metadata": {**_typed(TEXT, "id doc key value"), "numeric": REAL, "batch": INTEGER},
    # No batch: a decision outlives the run whose link it concerns.
    "Decision": {
        **_typed(TEXT, "id doc annotator verdict time relation preposition undoes details"),
        **_typed(INTEGER, "sequence anaphor_start anaphor_end antecedent_start antecedent_end"),
        "placed": FLAG,
    },
}
_EDGES_2 = {
    "BRIDGES_TO": EdgeType("Markable", "Markable", _typed(TEXT, "preposition status")),
    "MENTIONS": EdgeType("Markable", "Entity", {"confidence": REAL}),
    "NAMED": EdgeType("Entity", "Name"),
    "RELATES_TO": EdgeType(
        "Entity",
        "Entity",
        {
            **_typed(TEXT, "preposition relation origin status subject object"),
            "confidence": REAL,
            "implicit": FLAG,
        },
    ),
    "HAS_METADATA": EdgeType("Document", "Metadata"),
    "HAS_DECISION": EdgeType("Document", "Decision"),
}
_INDEXES_2 = (("Entity", ("batch",)), ("Metadata", ("batch",)), ("Decision", ("doc",)))

_NODES_3 = {
    "Document": {"settings": TEXT},
    "Markable": {
        "name_head": TEXT,
        **_typed(FLAG, "titled negated"),
        **_typed(INTEGER, "turn stands_for"),
        **_typed(TEXTS, "name_words numbers"),
    },
    "Entity": {"aliases": TEXTS},
    "Statement": {
        **_typed(TEXT, "id doc lemma state modality text"),
        **_typed(INTEGER, "batch sentence position start_char end_char head_start head_end"),
        "negated": FLAG,
    },
    # No batch: it spans documents. `members` is how it keeps its id when they are resolved again.
    "Identity": {**_typed(TEXT, "id name type members"), "aliases": TEXTS, "documents": INTEGER},
    "Concept": {**_typed(TEXT, "id iri label source name"), "aliases": TEXTS},
    # `meanings` is JSON and no edge, as following any edge from here would read all of them.
    "ConceptLabel": _typed(TEXT, "id source meanings"),
    "ConceptSource": _typed(TEXT, "id fingerprint origin counts"),
}
_EDGES_3 = {
    "HAS_STATEMENT": EdgeType("Sentence", "Statement"),
    "ARGUMENT": EdgeType(
        "Statement", "Entity", {**_typed(TEXT, "role mention text"), "negated": FLAG}
    ),
    "SAME_AS": EdgeType("Entity", "Identity", {"confidence": REAL, "evidence": TEXT}),
    "PART_OF": EdgeType("Concept", "Concept"),
    "KIND_OF": EdgeType("Concept", "Concept"),
    "DENOTES": EdgeType("Markable", "Concept", _typed(TEXT, "label fit")),
    "INSTANCE_OF": EdgeType("Entity", "Concept"),
}
_INDEXES_3 = (("Markable", ("doc", "position")), ("Statement", ("batch",)))

ADDED = {
    1: Schema(_NODES_1, _EDGES_1, _INDEXES_1),
    2: Schema(_NODES_2, _EDGES_2, _INDEXES_2, "parses, metadata, entities and decisions"),
    3: Schema(
        _NODES_3,
        _EDGES_3,
        _INDEXES_3,
        "settings, aliases, denial, statements, identities and concepts",
    ),
}


@cache
def of_format(number: int) -> Schema:
    """Format 0 is a database in which nothing is set up."""
    if number == 0:
        return Schema({}, {})
    old, new = of_format(number - 1), ADDED[number]
    nodes = {name: old.nodes.get(name, {}) | added for name, added in new.nodes.items()}
    edges = {
        name: replace(edge, properties=old.properties.get(name, {}) | edge.properties)
        for name, edge in new.edges.items()
    }
    return Schema(old.nodes | nodes, old.edges | edges, old.indexes + new.indexes)


CURRENT = of_format(STORE.current)
NODES, EDGES = CURRENT.nodes, CURRENT.edges
# What a run makes of a document, each with the property that holds the document's id.
_OF_A_DOCUMENT = ("Statement", "Entity", "Metadata", "Markable", "Sentence")
BATCHED = dict.fromkeys(_OF_A_DOCUMENT, "doc") | {"Document": "id"}
