"""What the adapters for other frameworks share."""

import logging
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import bridgegraph
from resolver.api import outcomes_of
from resolver.results import Outcome

log = logging.getLogger("bridgegraph")
# Good enough to cut a text that no parser has read: up to a full stop or the end of a line.
_ROUGH_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)


class Text(NamedTuple):
    name: str  # by which a warning calls it
    content: str


class Resolved(NamedTuple):
    resolution: "bridgegraph.Resolution"
    outcome: Outcome | None = None  # None for a text that was refused


def opened(
    resolver: "bridgegraph.Resolver | None", options: dict[str, Any]
) -> AbstractContextManager["bridgegraph.Resolver"]:
    """Without a resolver of the user's, one is open for just this call, and stores nothing."""
    if resolver:
        return nullcontext(resolver)
    options = {"store": False, **options}
    return bridgegraph.Resolver(**options)


def resolved(texts: Sequence[Text], resolver: "bridgegraph.Resolver") -> list[Resolved]:
    """One result a text. A text that is refused gets a warning, and has no links or entities."""
    results: list[Resolved] = []
    try:
        for outcome in outcomes_of(resolver, (text.content for text in texts)):
            results.append(Resolved(outcome.resolution(), outcome))
    except bridgegraph.InputError as error:
        if len(texts) == 1:
            log.warning("%s is left without links or entities (%s)", texts[0].name, error)
            return [Resolved(_unresolved(texts[0]))]
        # The error stops the whole batch. Halving finds its text, and keeps the others in batches.
        rest = texts[len(results) :]
        middle = (len(rest) + 1) // 2
        for half in (rest[:middle], rest[middle:]):
            results += resolved(half, resolver)
    return results


def _unresolved(text: Text) -> "bridgegraph.Resolution":
    sentences = [match.span() for match in _ROUGH_SENTENCE.finditer(text.content)]
    return bridgegraph.Resolution(text.name, "", text.content, [], sentences=sentences)
