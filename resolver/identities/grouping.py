"""Put each entity into the group that fits it best, or into one of its own.

Entities are taken in an order that depends only on what they are. Each is compared with the few
groups that an index offers, so the work grows in step with their number.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from resolver.identities.matching import Group, Match, match, telling_names
from resolver.identities.profiles import Profile

MAX_OFFERED = 10  # groups, for each heading of the index
MAX_OFFERED_BY_A_CLUE = 2
CLEAR_LEAD = 0.015  # in confidence, by which the best group must beat the next
FAR_LARGER = 4  # times, by which it may instead be larger than all its rivals together
FIRST = Match(1.0, {"by": "first"})
Heading = tuple[str, ...]


class Grouping:
    """More entities may be added later. They never change the groups of the earlier ones."""

    def __init__(self) -> None:
        self.groups: list[Group] = []
        self._index: dict[Heading, list[Group]] = defaultdict(list)

    def add(self, profiles: Iterable[Profile]) -> dict[tuple[str, str], Group]:
        """Returns the group of each, by its document and its entity."""
        return {
            (p.document, p.entity): self._place(p) for p in sorted(profiles, key=_fullest_first)
        }

    def _place(self, profile: Profile) -> Group:
        is_comparable = not profile.is_no_real_name
        group, how = (self._best(profile) if is_comparable else None) or (Group(), FIRST)
        if not group.members:
            self.groups.append(group)
        group.add(profile, how)
        for heading in _filed_under(profile) if is_comparable else ():
            self._file(heading, group, MAX_OFFERED)
            for clue in _clues(profile):
                self._file((*heading, clue), group, MAX_OFFERED_BY_A_CLUE)
        return group

    def _file(self, heading: Heading, group: Group, most: int) -> None:
        filed = self._index[heading]
        if len(filed) < most and group not in filed:
            filed.append(group)

    def _best(self, profile: Profile) -> tuple[Group, Match] | None:
        offered: dict[Group, None] = {}
        for heading in _sought_under(profile):
            if filed := self._index.get(heading):
                offered |= dict.fromkeys(filed)
                for clue in _clues(profile) if len(filed) == MAX_OFFERED else ():
                    offered |= dict.fromkeys(self._index.get((*heading, clue), ()))
        matches = [(group, how) for group in offered if (how := match(profile, group))]
        if not matches:
            return None
        most = max(how.confidence for _, how in matches)
        close = [(group, how) for group, how in matches if how.confidence > most - CLEAR_LEAD]
        best, how = max(close, key=lambda pair: len(pair[0].members))
        size, total = len(best.members), sum(len(group.members) for group, _ in close)
        if size < FAR_LARGER * (total - size):
            return None
        return best, how._replace(confidence=round(how.confidence * size / total, 2))


def _fullest_first(profile: Profile) -> tuple[object, ...]:
    """A bare surname or acronym comes late, so that it meets all that it might stand for."""
    return (
        -len(telling_names(profile)),
        not profile.is_person,
        -len(profile.name.words),
        not profile.region,
        not profile.descriptions,
        -len(profile.neighbours),
        profile.document,
        profile.spans,
    )


def _clues(profile: Profile) -> list[str]:
    return sorted(profile.descriptions | profile.neighbours)


def _filed_under(profile: Profile) -> Iterator[Heading]:
    for name in telling_names(profile):
        yield "name", name.key
        yield from (("initials", letters) for letters in sorted(name.initials))
    if profile.bare_key:
        yield "name", profile.bare_key
    words = profile.name.words
    if profile.is_person and len(words) > 1:
        yield "surname", words[-1]
        yield "initial and surname", words[0][0], words[-1]


def _sought_under(profile: Profile) -> Iterator[Heading]:
    yield from (("name", name.key) for name in telling_names(profile))
    if profile.bare_key:
        yield "name", profile.bare_key
    name = profile.name
    yield from (("name", letters) for letters in sorted(name.initials))
    if name.is_short:
        yield "initials" if name.is_acronym else "surname", name.words[0]
    else:
        yield "name", name.words[-1]
        yield "initial and surname", name.words[0][0], name.words[-1]
