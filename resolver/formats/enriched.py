"""Text that stands alone: the author's words, with what they leave unsaid in brackets."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kg.support.errors import InputError
from resolver.analysis.document import Markable
from resolver.analysis.entities import has_proper_name, is_pronoun, worded

if TYPE_CHECKING:
    from resolver.results import Outcome, Resolution

CHUNK_SIZE = 1_000  # characters
LINK, MENTION = "link", "mention"
# From here on, three insertions in four were right on GUMBridge dev: benchmarks/insertions.py
THRESHOLDS = {LINK: 0.8, MENTION: 0.75}


@dataclass(frozen=True)
class Insertion:
    """What could be said after a phrase: whose it is (a `link`), or who it is (a `mention`)."""

    start: int  # of the phrase
    end: int
    text: str
    kind: str
    entity: str
    confidence: float
    named_at: tuple[int, ...]  # where the text itself names the entity


@dataclass(frozen=True)
class Chunk:
    """A passage. `entities` are those that it depends on: it refers to them without naming them."""

    id: str
    document: str
    start: int
    end: int
    text: str
    enriched: str
    metadata: dict[str, Any]
    entities: list[dict[str, str]]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format chunks` writes."""
        return asdict(self)


def possible_insertions(outcome: "Outcome") -> list[Insertion]:
    """All of them, however unsure, in text order."""
    analysis, markables = outcome.analysis, outcome.analysis.markables
    found, namings = [], {}
    for at, entity in enumerate(outcome.entities if analysis.document.tokens else ()):
        named = markables[entity.naming]
        if named.form not in ("name", "common"):
            continue
        mentions = [markables[position] for position in entity.mentions]
        namings[at] = named, tuple(m.head_start for m in mentions if _names(m, named))
        words = worded(analysis, named) if len(mentions) > 1 else ""
        found += [
            Insertion(m.start_char, m.end_char, words, MENTION, entity.id, sure, namings[at][1])
            for m, sure in zip(mentions, entity.confidences, strict=True)
            if _needs_a_name(m, named)
        ]
    for link in outcome.chosen:
        at = outcome.entity_of.get(link.antecedent, -1)
        if link.preposition and at in namings:
            entity, (named, places), m = outcome.entities[at], namings[at], markables[link.anaphor]
            words = worded(analysis, named, link.preposition)
            sure = min(link.confidence, entity.confidences[entity.mentions.index(link.antecedent)])
            found.append(Insertion(m.start_char, m.end_char, words, LINK, entity.id, sure, places))
    return sorted(found, key=lambda x: (x.end, -x.start, x.kind))


def _names(m: Markable, named: Markable) -> bool:
    return bool(m.name) if named.name else m.lemma == named.lemma and not is_pronoun(m)


def _needs_a_name(m: Markable, named: Markable) -> bool:
    """A pronoun, or a bare description of something that has a proper name: the company."""
    if is_pronoun(m):
        return not m.head.lower().endswith(("self", "selves"))
    is_bare = m.form == "common" and m.determiner == "definite" and not (m.embeds or m.has_name)
    is_beside = m.describes >= 0 or named.describes == m.position or m.has_apposition
    return has_proper_name(named) and is_bare and not is_beside


def likely(insertions: Iterable[Insertion], min_confidence: float | None) -> list[Insertion]:
    """`min_confidence` is for links, as everywhere."""
    if min_confidence is not None and not (
        isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
    ):
        raise InputError(f"min_confidence must be a number from 0 to 1, not {min_confidence!r}.")
    least = THRESHOLDS if min_confidence is None else THRESHOLDS | {LINK: min_confidence}
    return [insertion for insertion in insertions if insertion.confidence >= least[insertion.kind]]


def with_insertions(text: str, insertions: Iterable[Insertion], offset: int = 0) -> str:
    """`offset` is where the text starts in its document."""
    parts, done = [], 0
    for insertion in insertions:
        # Brackets within would keep a reader from telling where the insertion ends.
        inserted = insertion.text.replace("[", "(").replace("]", ")")
        parts += [text[done : insertion.end - offset], f" [{inserted}]"]
        done = insertion.end - offset
    return "".join(parts) + text[done:]


def chunks(resolution: "Resolution", size: int, min_confidence: float | None) -> list[Chunk]:
    if not isinstance(size, int) or size < 1:
        raise InputError(f"The size of a chunk must be 1 character or more, not {size!r}.")
    entities = {e.id: {"id": e.id, "name": e.name, "type": e.type} for e in resolution.entities}
    insertions = likely(resolution.insertions, min_confidence)
    ends, found = [insertion.end for insertion in insertions], list[Chunk]()
    for start, end in _passages(resolution, size):
        own = insertions[bisect_left(ends, start + 1) : bisect_left(ends, end + 1)]
        needed, introduced = [], set()
        for insertion in own:
            is_named = any(start <= place < end for place in insertion.named_at)
            # Once a pronoun has its name, the passage names the entity.
            if not is_named and (insertion.kind == LINK or insertion.entity not in introduced):
                needed.append(insertion)
                introduced.add(insertion.entity)
        text = resolution.text[start:end]
        found.append(
            Chunk(
                f"{resolution.id}#c{len(found)}",
                resolution.id,
                start,
                end,
                text,
                with_insertions(text, needed, start),
                dict(resolution.metadata),
                [entities[id_] for id_ in dict.fromkeys(x.entity for x in needed)],
            )
        )
    return found


def _passages(resolution: "Resolution", size: int) -> Iterator[tuple[int, int]]:
    """Between them they hold all of the text but spaces. A longer sentence stands by itself."""
    text = resolution.text
    # What the parser never saw, such as a list's bullet, goes with the sentence of its line.
    cuts = [
        text.rfind("\n", end, start) + 1 or start
        for (_, end), (start, _) in zip(
            resolution.sentences, resolution.sentences[1:], strict=False
        )
    ]
    first = last = None
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        part = text[start:end]
        if not part.strip():
            continue
        start, end = start + len(part) - len(part.lstrip()), start + len(part.rstrip())
        if first is not None and last is not None and end - first > size:
            yield first, last
            first = None
        first, last = start if first is None else first, end
    if first is not None and last is not None:
        yield first, last
