"""A resolved text as plain nodes and edges, which the adapters hand to their frameworks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from threading import Lock
from typing import Any, NamedTuple

from bridgegraph import Entity, Resolution, Span
from bridgegraph._adapting import Resolved
from kg.languages.lemmas import folded, lemma_key, vocabulary
from kg.languages.noun_types import noun_type
from resolver.identities.grouping import Grouping
from resolver.identities.identity import as_identity, new_id
from resolver.identities.matching import Group
from resolver.identities.profiles import NamedEntity, Profile, only_known_name, profiles_of
from resolver.results.layers.concepts import CONCEPTS
from resolver.storage.denoting import EXACT


class PlainNode(NamedTuple):
    id: str
    label: str
    properties: dict[str, Any]
    offsets: list[int]  # where the text speaks of it


class PlainEdge(NamedTuple):
    source: str
    target: str
    type: str  # as graph databases spell one: OF, MEMBER_OF, SUBJECT
    properties: dict[str, Any]


class Identities:
    """Those of the named things in all texts that one adapter has seen."""

    def __init__(self) -> None:
        self._grouping, self._lock = Grouping(), Lock()
        self._groups: dict[tuple[str, str], Group] = {}
        self._ids: dict[Group, str] = {}
        self._taken: set[str] = set()

    def of(self, results: Sequence[Resolved]) -> list[dict[str, PlainNode]]:
        """For each result, the node of each of its named entities by the entity's id."""
        profiles = [list(_profiles(result)) for result in results]
        with self._lock:
            new = {(p.document, p.entity): p for of_one in profiles for p in of_one}
            self._groups |= self._grouping.add(p for k, p in new.items() if k not in self._groups)
            for group in self._grouping.groups[len(self._ids) :]:
                self._ids[group] = new_id(group, self._taken)
                self._taken.add(self._ids[group])
            nodes = {group: self._node(group) for group in {self._groups[key] for key in new}}
            return [
                {p.entity: nodes[self._groups[p.document, p.entity]] for p in of_one}
                for of_one in profiles
            ]

    def _node(self, group: Group) -> PlainNode:
        identity = as_identity(self._ids[group], group)
        properties = _naming(identity.name, identity.aliases) | {"identity": identity.id}
        # A writer merges on the label too, so that must not change when more texts come.
        return PlainNode(identity.id, group.first.type.title(), properties, [])


def _profiles(result: Resolved) -> Iterator[Profile]:
    resolution, outcome = result
    if outcome is None:
        return
    markables = outcome.analysis.markables
    named = {entity.id for entity in resolution.entities if has_proper_name(entity, resolution)}
    known = defaultdict(list)
    for each in (each for each in outcome.items(CONCEPTS) if each.name and each.fit == EXACT):
        known[outcome.entity_of[each.position]].append(
            (each.name, markables[each.position].start_char)
        )
    named |= {outcome.entities[at].id for at in known}
    entities = [
        NamedEntity(
            e.id, e.name, e.type, [markables[p] for p in e.mentions], only_known_name(known[at])
        )
        for at, e in enumerate(outcome.entities)
    ]
    digest = hashlib.sha256(resolution.text.encode(errors="surrogatepass")).hexdigest()
    yield from (p for p in profiles_of(digest, resolution.language, entities) if p.entity in named)


def _naming(name: str, aliases: list[str]) -> dict[str, Any]:
    return {"name": name} | ({"aliases": aliases} if aliases else {})


def plain_graph(
    result: Resolution, prefix: str, identities: dict[str, PlainNode]
) -> tuple[list[PlainNode], list[PlainEdge]]:
    """The ids of all nodes but the identities start with `prefix`."""
    nodes: dict[str, PlainNode] = {}
    ids, denied = {}, set(result.negated)
    for entity in result.entities:
        properties = _naming(entity.name, entity.aliases)
        properties |= {"negated": True} if denied.issuperset(entity.mentions) else {}
        node = PlainNode(prefix + entity.id, entity.type.title(), properties, [])
        if identity := identities.get(entity.id):
            node = identity._replace(properties=dict(identity.properties), offsets=[])
        node = nodes.setdefault(node.id, node)
        node.properties.update({"concepts": entity.concepts} if entity.concepts else {})
        node.offsets.extend(mention.head_start for mention in entity.mentions)
        ids[entity.id] = node.id
    for span in (span for span in result.negated if not span.entity):
        id_, properties = f"{prefix}denied{span.start}", {"name": span.text, "negated": True}
        nodes[id_] = PlainNode(id_, "Other", properties, [span.head_start])
    edges = list(_relations(result, ids))
    for number, statement in enumerate(result.statements):
        id_, (start, end) = f"{prefix}statement{number}", result.sentences[statement.sentence]
        properties = {name: getattr(statement, name) for name in ("lemma", "negated", "modality")}
        properties |= {"text": statement.predicate.text, "sentence": result.text[start:end]}
        properties |= {"state": statement.state} if statement.state else {}
        nodes[id_] = PlainNode(id_, "Statement", properties, [statement.predicate.head_start])
        edges += [
            PlainEdge(
                id_,
                ids[str(argument.phrase.entity)],
                _as_type(argument.role),
                {"role": argument.role, "negated": argument.phrase in denied},
            )
            for argument in statement.arguments
        ]
    return list(nodes.values()), edges


def _as_type(word: str) -> str:
    return "".join(letter if letter.isalnum() else "_" for letter in word.upper())


def _relations(result: Resolution, ids: dict[str, str]) -> Iterator[PlainEdge]:
    """For two entities and a preposition, the surest link or fact. What is denied has none."""
    ties: list[tuple[Span, Span, str | None, float, str]] = [
        (link.anaphor, link.antecedent, link.preposition, link.confidence, link.relation)
        for link in result.links
    ]
    ties += [(f.subject, f.object, f.preposition, f.confidence, "fact") for f in result.facts]
    seen, denied = set(), set(result.negated)
    for subject, object_, preposition, confidence, kind in sorted(ties, key=lambda tie: -tie[3]):
        key = ids[str(subject.entity)], ids[str(object_.entity)], _as_type(preposition or kind)
        if key not in seen and key[0] != key[1] and denied.isdisjoint((subject, object_)):
            seen.add(key)
            yield PlainEdge(*key, {"confidence": confidence, "relation": kind})


def has_proper_name(entity: Entity, result: Resolution) -> bool:
    """In doubt it has none, as a missed merge loses less than a wrong one.

    An entity's name starts in lower case unless its first word always has a capital.
    """
    if entity.type in ("time", "number") or not entity.name[:1].isupper():
        return False
    words = [word for word in entity.name.split() if len(word) > 1 and not word[0].isdigit()]
    kind = noun_type(result.language, words[0]) if len(words) == 1 else ""
    if kind == "person" or (kind and words[0] != entity.name):  # User, Speaker 2, Figure 3
        return False
    heads = (result.text[mention.head_start : mention.head_end] for mention in entity.mentions)
    return any(
        len(head) > 1  # not "I"
        and head[0].isupper()
        and head in entity.name
        and not _is_common_noun(head, result.language)
        for head in heads
    )


def _is_common_noun(word: str, language: str) -> bool:
    """Where all nouns have a capital, the language's vocabulary says which are names."""
    entries = vocabulary(language)
    entry = entries.get(folded(word)) or entries.get(lemma_key(language, word), "")
    return "noun" in entry.split("\t")
