"""Whether an entity is the same thing as a group of others, how surely, and why."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from resolver.analysis.identifiers import is_tag
from resolver.identities.names import Name, given_names_agree, is_common, is_listed
from resolver.identities.profiles import ORGANIZATION, PLACE, Profile

SAME_NAME, OTHER_NAME, FULLER_NAME = "same name", "other name", "fuller name"
SURNAME, INITIALS, SHORTER_NAME = "surname", "initials", "shorter name"
# These are estimates, which order the kinds of evidence.
CONFIDENCE = {SAME_NAME: 0.9, OTHER_NAME: 0.85, FULLER_NAME: 0.8}
BY_A_PART = 0.7  # of a name, which all other kinds go by
FOR_A_SHARED_CLUE = 0.02  # each of up to `MAX_CLUES`
MAX_CLUES = 4
# Less for another type, for a region that only one side has, and twice for a bare common name.
FOR_A_DOUBT = 0.1
MAX_NAMES = 20  # of a group, with which an entity's are compared one by one


class Match(NamedTuple):
    confidence: float
    evidence: dict[str, Any]


class Member(NamedTuple):
    profile: Profile
    match: Match


@dataclass(eq=False)
class Group:
    """The entities of one identity, with all that their documents say."""

    members: list[Member] = field(default_factory=list)
    names: dict[str, Name] = field(default_factory=dict)  # by key, those that are of use abroad
    documents: set[str] = field(default_factory=set)
    descriptions: set[str] = field(default_factory=set)
    neighbours: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)
    sex: str = ""
    region: str = ""

    @property
    def first(self) -> Profile:
        return self.members[0].profile

    def add(self, profile: Profile, match: Match) -> None:
        self.members.append(Member(profile, match))
        for name in telling_names(profile):
            self.names.setdefault(name.key, name)
        self.documents.add(profile.document)
        self.descriptions |= profile.descriptions
        self.neighbours |= profile.neighbours
        self.types.add(profile.type)
        self.sex, self.region = self.sex or profile.sex, self.region or profile.region

    def full_names(self) -> list[Name]:
        return [name for name in list(self.names.values())[:MAX_NAMES] if not name.is_short]


def telling_names(profile: Profile) -> list[Name]:
    """A short form, such as "the Bank", stands for the thing only within its own document."""
    chief, *others = profile.names
    if profile.is_person:
        return [chief]
    return [
        chief,
        *(
            name
            for name in others
            if name.is_acronym
            or is_tag(name.written)
            or name.words[: len(chief.words)] == chief.words
        ),
    ]


def match(profile: Profile, group: Group) -> Match | None:
    if _is_ruled_out(profile, group) or not (by_name := _by_name(profile, group)):
        return None
    reason, name = by_name
    described = sorted(
        lemma.partition(":")[2] for lemma in profile.descriptions & group.descriptions
    )
    shared = described + sorted(profile.neighbours & group.neighbours)
    is_person = profile.is_person or group.first.is_person
    needed = (_clues_for_a_person if is_person else _clues_for_a_thing)(profile, group)
    is_far_fetched = reason == SURNAME and ORGANIZATION in (profile.type, group.first.type)
    if len(shared) < max(needed, 1 if is_far_fetched else 0):
        return None
    confidence = BY_A_PART if is_person and name.is_short else CONFIDENCE.get(reason, BY_A_PART)
    confidence += FOR_A_SHARED_CLUE * len(shared[:MAX_CLUES])
    doubts = [profile.type not in group.types, profile.region != group.region]
    doubts += 2 * [is_person and is_common(name) and not shared]
    confidence -= FOR_A_DOUBT * doubts.count(True)
    evidence = {"by": reason, "name": name.written, "shared": shared[:MAX_CLUES]}
    return Match(round(confidence, 2), evidence)


def _is_ruled_out(profile: Profile, group: Group) -> bool:
    pairs = (profile.sex, group.sex), (profile.region, group.region)
    if any(ours and theirs and ours != theirs for ours, theirs in pairs):
        return True
    # The type of a long name is wrong more often than a person and a thing share it.
    if profile.is_person == group.first.is_person or not profile.name.is_short:
        return False
    person, thing = (profile, group.first) if profile.is_person else (group.first, profile)
    is_surely_a_person = person.sex or person.descriptions or is_common(person.name)
    return thing.type == PLACE or bool(is_surely_a_person and thing.type == ORGANIZATION)


def _by_name(profile: Profile, group: Group) -> tuple[str, Name] | None:
    """Why the names fit, and the group's name that does."""
    name, full_names = profile.name, group.full_names()
    for ours in telling_names(profile):
        if theirs := group.names.get(ours.key):
            # One acronym may stand for two things, if both documents spell it out.
            if ours.is_acronym and ours is not name and full_names and not name.is_short:
                continue
            return SAME_NAME if ours.words == theirs.words else OTHER_NAME, theirs
    if profile.document in group.documents:
        return None  # The document's own resolver has weighed the rest, and kept the two apart.
    first = group.first
    if profile.is_person or first.is_person:
        return None if PLACE in (profile.type, first.type) else _by_surname(name, group, full_names)
    if profile.type == first.type and (
        profile.bare_key in group.names or first.bare_key == name.key
    ):
        return SHORTER_NAME, first.name
    if name.is_acronym:
        return next(((INITIALS, each) for each in full_names if name.key in each.initials), None)
    is_bare_acronym = group.first.name.is_acronym and not full_names
    fits = is_bare_acronym and group.first.name.key in name.initials
    return (INITIALS, group.first.name) if fits else None


def _by_surname(name: Name, group: Group, full_names: list[Name]) -> tuple[str, Name] | None:
    if not full_names:
        return (SURNAME, group.first.name) if group.first.name.words == name.words[-1:] else None
    if any(each.words[-1] != name.words[-1] for each in full_names):
        return None
    if name.is_short:
        return (SURNAME, full_names[0]) if group.first.is_person else None
    agrees = all(given_names_agree(name, each) for each in full_names)
    return (FULLER_NAME, full_names[0]) if agrees else None


def _clues_for_a_person(profile: Profile, group: Group) -> int:
    """How many descriptions and neighbours the two must share."""
    in_one_language = profile.language == group.first.language
    are_described = bool(profile.descriptions and group.descriptions) and in_one_language
    if are_described and profile.descriptions.isdisjoint(group.descriptions):
        return 2
    shorter = min(profile.name, group.first.name, key=lambda name: len(name.words))
    if not is_common(shorter):
        return 0
    if shorter.is_short:
        return 2
    both_say_something = (profile.descriptions or profile.neighbours) and (
        group.descriptions or group.neighbours
    )
    return 1 if both_say_something else 0


def _clues_for_a_thing(profile: Profile, group: Group) -> int:
    name = profile.name
    has_few_letters = name.is_acronym and len(name.key) < 3
    is_ambiguous = has_few_letters or profile.is_a_noun or group.first.is_a_noun
    is_placed = bool(profile.region) and profile.region == group.region
    return 1 if is_ambiguous and not (is_placed or is_listed(name.key, profile.language)) else 0
