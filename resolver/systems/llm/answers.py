"""Read the model's answer, which is untrusted. Only numbers and words of our own lists get by."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, StrictInt, ValidationError

from kg.languages.base import PREPOSITIONS
from kg.rules.files import RELATIONS, default_preposition
from kg.support.errors import ModelError
from resolver.systems.llm.excerpts import Excerpt
from resolver.systems.llm.requests import Request

MIN_TOKENS_A_PIECE = 0.85  # a server that counted fewer has not read the whole prompt
CONTEXT_SIZES = {2**power for power in range(9, 18)}


class NoAnswer(ModelError):
    """A request has no answer that can be used."""


class Truncated(NoAnswer):
    """The server cut the prompt, and so will cut the next."""


class ModelLink(NamedTuple):
    """Between the positions of two markables."""

    anaphor: int
    antecedent: int
    probability: float
    relation: str
    preposition: str | None = None


class Answer(NamedTuple):
    links: list[ModelLink]
    impossible: int  # the number of links that were left out


class AnswerSource(ABC):
    """A server, or a file of answers."""

    @abstractmethod
    def ask(self, requests: Sequence[Request]) -> None:
        """Get the answers that can be had."""

    @abstractmethod
    def answer(self, request: Request) -> Answer:
        """One that `ask` got. Raises `NoAnswer` otherwise."""

    def has_answer(self, request: Request) -> bool:
        with suppress(NoAnswer):
            self.answer(request)
            return True
        return False


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]
    usage: _Usage | None = None


class _Link(BaseModel):
    anaphor: StrictInt
    antecedent: StrictInt
    probability: Annotated[float, Field(ge=0, le=1, strict=True)]
    relation: str
    preposition: str | None = None


class _Links(BaseModel):
    links: list[Any]


def content_of(completion: object, request: Request) -> str:
    """What the model wrote, if it read all of the prompt and came to an end."""
    try:
        parsed = _Completion.model_validate(completion)
    except ValidationError:
        raise NoAnswer("the answer is no chat completion") from None
    choice, counted = parsed.choices[0], parsed.usage and parsed.usage.prompt_tokens
    if counted and _is_truncated(counted, request):
        raise Truncated(
            f"the server read only {counted:,} of about {request.tokens:,} tokens; "
            "give the model a longer context"
        )
    if choice.finish_reason == "length":
        raise NoAnswer(
            "the answer was cut off; let the model write more, or give it a longer context"
        )
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        raise NoAnswer("the model refused to answer")
    return choice.message.content or ""


def _is_truncated(counted: int, request: Request) -> bool:
    """Ollama cuts a prompt to its context without a word, and then counts just that many tokens."""
    fills_a_context = counted in CONTEXT_SIZES or counted + 1 in CONTEXT_SIZES
    if fills_a_context and counted < request.tokens:
        return True
    return counted < MIN_TOKENS_A_PIECE * request.pieces


def read_answer(content: str, excerpt: Excerpt) -> Answer:
    """Of several links from one anaphor, the likeliest stays."""
    checked = _checked_links(content, excerpt)
    possible = sorted(filter(None, checked), key=lambda link: link.probability)
    by_anaphor = {
        link.anaphor: ModelLink(
            excerpt.positions[link.anaphor],
            excerpt.positions[link.antecedent],
            link.probability,
            link.relation,
            link.preposition,
        )
        for link in possible
    }
    return Answer(sorted(by_anaphor.values()), checked.count(None))


def cleaned(content: str, excerpt: Excerpt) -> str:
    """An answer that reads the same, but holds none of the model's own words."""
    return json.dumps({"links": [link and dict(link) for link in _checked_links(content, excerpt)]})


def _checked_links(content: str, excerpt: Excerpt) -> list[_Link | None]:
    """None stands for an impossible link."""
    # Where a server does not enforce the schema, a model may think aloud, and fence its answer.
    answer = content.rpartition("</think>")[2].strip().removeprefix("```json").strip("`")
    try:
        items = _Links.model_validate_json(answer).links
    except ValidationError:
        cause = "the answer is not the JSON that was asked for; does the server enforce a schema?"
        raise NoAnswer(cause) from None
    checked = [_possible_link(item, excerpt) for item in items]
    if (wrong := checked.count(None)) > len(items) / 2:
        raise NoAnswer(f"the answer has a wrong number or value in {wrong} of {len(items)} links")
    return checked


def _possible_link(item: object, excerpt: Excerpt) -> _Link | None:
    try:
        link = _Link.model_validate(item)
    except ValidationError:
        return None
    is_in_order = link.anaphor in excerpt.anaphors and 0 <= link.antecedent < link.anaphor
    if not (is_in_order and link.relation in RELATIONS):
        return None
    preposition = default_preposition(link.relation)
    if preposition and link.preposition in PREPOSITIONS:
        preposition = link.preposition
    return link.model_copy(update={"preposition": preposition})
