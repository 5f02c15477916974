"""What the adapters for other frameworks share."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import bridgegraph


class Relation(NamedTuple):
    subject: str  # the ids of two entities
    object: str
    type: str  # the preposition, as graph databases spell a type: OF, MEMBER_OF
    properties: dict[str, Any]


def resolved(
    texts: Sequence[str], resolver: "bridgegraph.Resolver | None", options: dict[str, Any]
) -> list["bridgegraph.Resolution"]:
    """Without a resolver of the user's, one is open for just this call, and stores nothing."""
    options = {"store": False, **options}
    own = nullcontext(resolver) if resolver else bridgegraph.Resolver(**options)
    with own as opened:
        return list(opened.resolve_texts(texts))


def relations(found: "bridgegraph.Resolution") -> Iterator[Relation]:
    """For two entities and a preposition, the surest link or fact."""
    said = [
        (x.anaphor, x.antecedent, x.preposition or x.relation, x.confidence, x.relation)
        for x in found.links
    ]
    said += [(x.subject, x.object, x.preposition, x.confidence, "fact") for x in found.facts]
    seen = set()
    for subject, object_, word, confidence, relation in sorted(said, key=lambda row: -row[3]):
        key = str(subject.entity), str(object_.entity), word.upper().replace(" ", "_")
        if key not in seen and key[0] != key[1]:
            seen.add(key)
            yield Relation(*key, {"confidence": confidence, "relation": relation})
