"""Unify a store under people's decisions on who is who, and make such decisions.

Each lies in the log of a document, on a mention of the entity, and so follows its words as all
decisions do. A merge has one half in each of its two documents, and counts while both do.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import methodcaller
from typing import NamedTuple

from kg.store import Store, documents
from kg.support.errors import InputError
from resolver.identities.grouping import FIRST, Grouping
from resolver.identities.identity import Identity
from resolver.identities.matching import Group, Match
from resolver.identities.profiles import Profile
from resolver.identities.storing import read_profiles, write_identities
from resolver.review.decisions import (
    ABOUT_IDENTITIES,
    APART,
    SAME,
    Decision,
    in_force,
    not_undone,
    read_decisions,
)
from resolver.review.storing import decide_at_a_desk

_ENTITIES_OF = (
    "MATCH (e:Entity)-[s:SAME_AS]->(i:Identity {id: $id}) "
    "RETURN e.id AS id ORDER BY s.confidence DESC, id LIMIT 1"
)
_NAMING = (
    "MATCH (m:Markable)-[:MENTIONS]->(e:Entity {id: $id}) WHERE m.form = 'name' OR m.name <> '' "
    "OR EXISTS { MATCH (m)-[d:DENOTES]->(k:Concept) WHERE d.fit = 'exact' AND k.name <> '' } "
    "RETURN e.doc AS doc, m.text AS text, m.start_char AS first, m.end_char AS stop "
    "ORDER BY CASE WHEN m.position = e.naming THEN 0 ELSE 1 END, first LIMIT 1"
)


class Ruling(NamedTuple):
    """A decision that is in force, with the entity of each of its halves."""

    decision: Decision
    profiles: list[Profile]


def unify(store: Store) -> list[Identity]:
    if not store.format:
        return []
    store.prepare()
    with store.exclusively("unify"):
        profiles = read_profiles(store)
        return write_identities(store, _groups(profiles, list(_rulings(store, profiles))))


def _logs(store: Store) -> dict[str, list[Decision]]:
    return read_decisions(store.read, list(documents.decision_counts(store)))


def _rulings(store: Store, profiles: Sequence[Profile]) -> Iterator[Ruling]:
    """In the order in which they were made."""
    logs, halves = _logs(store), defaultdict(list)
    for decision in (d for log in logs.values() for d in in_force(log)):
        if decision.verdict in ABOUT_IDENTITIES:
            halves[decision.details["turn"], str(decision.details["pair"])].append(decision)
    by_document = defaultdict(list)
    for profile in (profile for profile in profiles if profile.document in logs):
        by_document[profile.document].append(profile)
    for _, decisions in sorted(halves.items()):
        ends = [p for d in decisions if (p := _profile_at(d, by_document[d.document]))]
        if len(ends) == (2 if decisions[0].verdict == SAME else 1):
            yield Ruling(decisions[0], ends)


def _profile_at(decision: Decision, profiles: Sequence[Profile]) -> Profile | None:
    """That whose mention is most like the decision's, as a span may have been mended since."""
    start, end = decision.anaphor or (0, 0)

    def likeness(profile: Profile) -> float:
        return max(
            (min(end, span.end) - max(start, span.start))
            / (max(end, span.end) - min(start, span.start))
            for span in profile.spans
        )

    return max((p for p in profiles if likeness(p) > 0), key=likeness, default=None)


def _groups(profiles: Sequence[Profile], rulings: Sequence[Ruling]) -> list[Group]:
    """An entity that was split off is left out of the grouping, and of all earlier merges."""
    split_off: dict[Profile, Decision] = {}
    merges: list[Ruling] = []
    for ruling in rulings:
        if ruling.decision.verdict == APART:
            split_off[ruling.profiles[0]] = ruling.decision
            merges = [merge for merge in merges if ruling.profiles[0] not in merge.profiles]
        else:
            merges.append(ruling)
    grouping = Grouping()
    group_of = grouping.add(profile for profile in profiles if profile not in split_off)
    for profile, decision in split_off.items():
        grouping.groups.append(group := Group())
        group.add(profile, _by_review(decision))
        group_of[profile.document, profile.entity] = group
    for decision, ends in merges:
        kept, gone = (group_of[end.document, end.entity] for end in ends)
        for profile, how in gone.members if gone is not kept else ():
            is_decided = how == FIRST or profile is ends[1] or profile in split_off
            kept.add(profile, _by_review(decision) if is_decided else how)
            group_of[profile.document, profile.entity] = kept
    remaining = set(group_of.values())
    return [group for group in grouping.groups if group in remaining]


def _by_review(decision: Decision) -> Match:
    return Match(1.0, {"by": "review", "annotator": decision.annotator, "time": decision.time})


def merge_identities(store: Store, one: str, other: str, by: str) -> Decision:
    """Each is the id of an identity, or that of an entity in the graph."""
    entities = [
        next((row["id"] for row in store.read(_ENTITIES_OF, {"id": id_})), id_)
        for id_ in (one, other)
    ]
    if entities[0] == entities[1]:
        raise InputError(f"{one!r} cannot be merged with itself.")
    return _decide(store, SAME, entities, by)


def split_identity(store: Store, entity: str, by: str) -> Decision:
    return _decide(store, APART, [entity], by)


def _decide(store: Store, verdict: str, entities: list[str], by: str) -> Decision:
    namings = []
    for id_ in entities:
        if not (rows := store.read(_NAMING, {"id": id_}).rows):
            raise InputError(f"{store.location}: {_unknown(store, id_, verdict)}")
        namings.append(rows[0])
    turns = (d.details.get("turn", 0) for log in _logs(store).values() for d in log)
    tie = {"turn": 1 + max(turns, default=0), "pair": [row["text"] for row in namings]}
    made = []
    for row in namings:
        work = methodcaller("identify", verdict, (row["first"], row["stop"]), tie)
        made += decide_at_a_desk(store, row["doc"], by, work).new
    unify(store)
    return made[0]


def _unknown(store: Store, id_: str, verdict: str) -> str:
    if verdict == SAME:
        return f"no identity or named entity has the id {id_!r}; `resolve unify` lists them"
    if entity := next((row["id"] for row in store.read(_ENTITIES_OF, {"id": id_})), None):
        return f"{id_!r} is an identity. Name the entity that is to leave it, such as {entity!r}."
    return f"no named entity has the id {id_!r}, which should look like 'report#e2'"


def follow_undoing(store: Store, undone: Decision) -> None:
    """If the decision was on an identity, undo its other half too, and unify again."""
    if undone.verdict not in ABOUT_IDENTITIES:
        return
    for half in (d for log in _logs(store).values() for d in not_undone(log)):
        if all(half.details.get(name) == undone.details[name] for name in ("turn", "pair")):
            decide_at_a_desk(store, half.document, half.annotator, methodcaller("take_back", half))
    unify(store)
