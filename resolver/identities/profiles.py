"""What one document says of a named entity, as far as that tells it from others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from kg.languages import language
from kg.languages.lemmas import folded, lemma_id, vocabulary
from kg.languages.noun_types import noun_type
from resolver.analysis.document import Markable, Offsets
from resolver.analysis.entities import has_proper_name, is_like_a_name
from resolver.analysis.identifiers import is_tag
from resolver.identities.names import (
    Name,
    is_listed,
    is_local,
    read_name,
    sex_by_given_name,
    without_its_noun,
)

PERSON, PLACE, ORGANIZATION = "person", "place", "organization"
MAX_NEIGHBOURS = 30  # of an entity, and of names in a sentence


# The properties of a markable that a profile is made from.
READ = """sentence start_char end_char head_end text form term name name_id entity role determiner
    gender titled conjunct coordinated modifiers name_words""".split()


class NamedEntity(NamedTuple):
    id: str  # within its document
    name: str
    type: str
    mentions: Sequence[Markable]  # in text order
    # The name that the user's own knowledge has for it, and the offset of the mention that says so.
    known_as: tuple[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Profile:
    document: str
    entity: str
    language: str
    label: str  # the entity's name, as its document has it
    type: str
    names: tuple[Name, ...]  # the chief one first
    spans: tuple[Offsets, ...]  # of the mentions that are names
    sex: str = ""
    descriptions: frozenset[str] = frozenset()  # what a person is said to be: en:dentist
    neighbours: frozenset[str] = frozenset()  # the keys of other names in its sentences
    region: str = ""  # the key of the Texas of "Paris, Texas"
    is_a_noun: bool = False  # with a capital, which each place may have one of: the Senate

    @property
    def name(self) -> Name:
        return self.names[0]

    @property
    def is_person(self) -> bool:
        return self.type == PERSON

    @property
    def bare_key(self) -> str | None:
        """That of the shorter name by which it may also go."""
        return without_its_noun(self.name, self.type, self.language)

    @property
    def is_no_real_name(self) -> bool:
        """Where all nouns have a capital, a tagger takes some for names. The vocabulary knows."""
        entry = vocabulary(self.language).get(folded(self.name.written), "").split("\t")
        is_a_noun = "noun" in entry and not is_listed(self.name.key, self.language)
        if is_a_noun and not self.name.is_acronym:
            return True
        return len(self.name.key) < 2 or is_local(self.name, self.language)


def profiles_of(document: str, code: str, entities: Iterable[NamedEntity]) -> list[Profile]:
    """Of those of a document's entities that have a name."""
    entities = [_under_its_known_name(entity, code) for entity in entities]
    pairs = [(e, _alone(document, code, e, named)) for e in entities if (named := _named(e))]
    keys_by_sentence: dict[int, list[str]] = defaultdict(list)
    places_by_start = {}
    for entity, profile in pairs:
        for m in entity.mentions:
            keys_by_sentence[m.sentence].append(profile.name.key)
            if profile.type == PLACE and m.name and not m.conjunct:
                places_by_start[m.start_char] = profile.name.key

    def in_context(entity: NamedEntity, profile: Profile) -> Profile:
        near = (keys_by_sentence[m.sentence][:MAX_NEIGHBOURS] for m in entity.mentions)
        neighbours = dict.fromkeys(key for keys in near for key in keys if key != profile.name.key)
        regions = (
            places_by_start.get(start, "")
            for m in entity.mentions
            for start in _where_a_region_starts(m, profile)
        )
        return replace(
            profile,
            neighbours=frozenset(islice(neighbours, MAX_NEIGHBOURS)),
            region=next((key for key in regions if key and key != profile.name.key), ""),
        )

    return [in_context(*pair) for pair in pairs]


def only_known_name(known: Sequence[tuple[str, int]]) -> tuple[str, int] | None:
    """A label that several named concepts share says nothing."""
    return min(known) if len({name for name, _ in known}) == 1 else None


def _under_its_known_name(entity: NamedEntity, code: str) -> NamedEntity:
    """If the knowledge calls the feed pump P-101A, it is as if the document did."""
    if not entity.known_as:
        return entity
    name, start = entity.known_as
    mention = next(m for m in entity.mentions if m.start_char == start)
    # A tag of its own shows it to be another one, and "a pump" is no particular one.
    has_another_tag = any(
        is_tag(m.name) and m.name != name for m in entity.mentions if m is not mention
    )
    is_particular = any(m.name or m.determiner == "definite" for m in entity.mentions)
    if (has_another_tag and not mention.name) or not is_particular:
        return entity
    named = replace(
        mention, form="name", name=name, name_id=lemma_id(code, folded(name)), text=name
    )
    return entity._replace(name=name, mentions=[named, *entity.mentions])


def _where_a_region_starts(m: Markable, profile: Profile) -> Iterator[int]:
    """Paris, Texas; the Parliament of India."""
    if m.form != "name" or m.conjunct or profile.is_person:
        return
    _, name, after = m.text.partition(m.name or _head(m) or m.term)
    end, preposition = m.end_char - len(after), "".join(after.split()[:1])
    if profile.type == PLACE:
        yield end + len(", ")
    elif name and preposition in language(profile.language).name_hints.prepositions:
        yield end + len(f" {preposition} ")


def _head(m: Markable) -> str:
    return "".join(m.text[: m.head_end - m.start_char].split()[-1:])


def _named(entity: NamedEntity) -> list[Markable]:
    """Its mentions by name, the one that gave the entity its name first."""
    named = [m for m in entity.mentions if has_proper_name(m) or is_like_a_name(m)]
    # A speaker's role or number is no name: User, Speaker 2.
    named = [m for m in named if m.role != "speaker" or m.name_words]
    return sorted(
        named, key=lambda m: (not (m.name and entity.name.endswith(m.name)), -len(m.name))
    )


def _name(m: Markable, code: str, is_person: bool) -> Name:
    """With the words before it that make it another's: southern Russia, the 2012 Paralympics."""
    plain_form = (m.name_id or m.term).partition(":")[2]
    written = m.name or _head(m) or plain_form
    before, hints = m.text.partition(written)[0].split(), language(code).name_hints
    while before and not is_person:
        word = before.pop()
        is_a_year = word.isdigit() and len(word) == 4 and m.entity not in ("GPE", "LOC")
        if not (is_a_year or word.lower().removesuffix("-") in hints.narrowing_words):
            break
        written, plain_form = f"{word} {written}", f"{folded(word)} {plain_form}"
    return read_name(written, plain_form, code, is_person)


def _alone(document: str, code: str, entity: NamedEntity, named: list[Markable]) -> Profile:
    # A tag names a thing, and "Americans" no one person, whatever type the entity was given.
    is_no_person = is_tag(named[0].name) or not named[0].name
    kind = "other" if entity.type == PERSON and is_no_person else entity.type
    names: dict[str, Name] = {}
    read = [(m, _name(m, code, kind == PERSON)) for m in named if m.name or not named[0].name]
    # An entity that is "Iran" as well as "central Iran" is the former.
    for _, name in sorted(read, key=lambda pair: pair[1].written != pair[0].name == named[0].name):
        names.setdefault(folded(name.written), name)
    profile = Profile(
        document,
        entity.id,
        code,
        entity.name if entity.name.endswith(chief := next(iter(names.values())).written) else chief,
        kind,
        tuple(names.values()),
        tuple(Offsets(m.start_char, m.end_char) for m in named),
        is_a_noun=not named[0].name and named[0].entity in ("ORG", "LAW", "EVENT", "FAC"),
    )
    if not profile.is_person:
        return profile
    descriptions = frozenset(_descriptions(code, entity.mentions))
    return replace(profile, sex=_sex(entity.mentions, profile.name), descriptions=descriptions)


def _sex(mentions: Sequence[Markable], name: Name) -> str:
    """By a title, or else by the given name, or else by the pronouns."""
    titled = [m.gender for m in mentions if m.titled]
    if not titled and (sex := sex_by_given_name(name)):
        return sex
    votes = Counter(titled or [m.gender for m in mentions if m.form == "pronoun"])
    # A name of one word is often a firm's, and one pronoun for it a mistake.
    least = 1 if name.is_short and not titled else 0
    sexes = ("masculine", "feminine")
    return next((sex for sex in sexes if votes[sex] > max(votes.total() / 2, least)), "")


def _descriptions(code: str, mentions: Sequence[Markable]) -> Iterator[str]:
    """From "Tom Lee, a dentist", "he is a dentist" and "the dentist Tom Lee"."""
    vague = language(code).name_hints.vague_persons
    for m in mentions:
        for lemma in [m.term] if m.form == "common" else m.modifiers if m.name else []:
            word = lemma.partition(":")[2]
            is_telling = word not in vague and word not in folded(m.name).split()
            kind = noun_type(code, word)
            if is_telling and (kind == PERSON or (m.form == "common" and not kind)):
                yield lemma
