"""An identity as users get it: a group with its id, its name and its aliases."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

from kg.languages.lemmas import folded
from resolver.identities.matching import Group
from resolver.identities.names import is_common, is_listed
from resolver.identities.profiles import Profile

# By this an entity is known again after its document was resolved anew, and its number changed.
Trace = tuple[str, str]  # its document, and the key of its name


@dataclass(frozen=True)
class SameAs:
    """An entity of an identity. `evidence` says why it was joined."""

    document: str
    entity: str
    confidence: float
    evidence: dict[str, Any]


@dataclass(frozen=True)
class Identity:
    """One named thing, with its entities in all documents."""

    id: str
    name: str
    type: str
    aliases: list[str]
    entities: list[SameAs]

    def to_dict(self) -> dict[str, Any]:
        """The object that `resolve unify --format jsonl` writes."""
        return asdict(self)


def as_identity(id_: str, group: Group) -> Identity:
    members = sorted(group.members, key=lambda m: (m.profile.document, m.profile.spans))
    profiles = [member.profile for member in members]
    name = _naming(profiles).label
    written = {folded(n.written): n.written for p in reversed(profiles) for n in p.names}
    written.pop(folded(name), None)
    return Identity(
        id_,
        name,
        Counter(profile.type for profile in profiles).most_common(1)[0][0],
        sorted(written.values()),
        [SameAs(p.document, p.entity, how.confidence, how.evidence) for p, how in members],
    )


def _naming(profiles: Sequence[Profile]) -> Profile:
    """The commonest name, but a surname or an acronym only if there is no other."""
    counts = Counter(profile.label for profile in profiles)

    def rank(p: Profile) -> tuple[bool, int, int]:
        is_abridged = p.name.is_acronym or (p.is_person and p.name.is_short)
        return not is_abridged, counts[p.label], -len(p.label)

    return max(profiles, key=rank)


def traces(group: Group) -> list[Trace]:
    return sorted({(profile.document, profile.name.key) for profile, _ in group.members})


def ids_for(groups: Sequence[Group], earlier: Mapping[str, Sequence[Trace]]) -> dict[Group, str]:
    """An earlier id goes to the group that has most of its entities. The others get new ones."""
    owners: dict[Trace, list[str]] = {}
    for id_, its_traces in earlier.items():
        for trace in its_traces:
            owners.setdefault(trace, []).append(id_)
    claims = []
    for at, group in enumerate(groups):
        overlaps = Counter(id_ for trace in traces(group) for id_ in owners.get(trace, ()))
        fresh = next(_new_ids(group)) if overlaps else None
        claims += [(-overlap, id_ != fresh, at, id_) for id_, overlap in overlaps.items()]
    ids: dict[Group, str] = {}
    given: set[str] = set()
    for *_, at, id_ in sorted(claims):
        if groups[at] not in ids and id_ not in given:
            ids[groups[at]] = id_
            given.add(id_)
    taken = set(earlier)
    for group in (group for group in groups if group not in ids):
        ids[group] = new_id(group, taken)
        taken.add(ids[group])
    return ids


def new_id(group: Group, taken: Collection[str]) -> str:
    return next(id_ for id_ in _new_ids(group) if id_ not in taken)


def _new_ids(group: Group) -> Iterator[str]:
    """Where a name says enough, the id comes from that alone, and is the same in any store."""
    first = group.first
    name = first.name
    words = [name.key] if is_listed(name.key, first.language) else name.words[:3]
    stem = re.sub(r"\W+", "-", " ".join(words))[:30]

    def id_from(*parts: object) -> str:
        return f"{stem}-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:8]}"

    is_ambiguous = first.is_person and (name.is_short or is_common(name))
    if not (is_ambiguous or first.is_no_real_name):
        yield id_from(name.key, first.is_person, first.region)
    for number in count():
        yield id_from(name.key, first.document, number)
