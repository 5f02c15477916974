"""Requests and answers as files, in OpenAI's batch format."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from kg.support.errors import InputError
from kg.support.files import read_text, writing
from kg.support.wording import counted
from resolver.systems.llm.answers import Answer, AnswerSource, NoAnswer, content_of, read_answer
from resolver.systems.llm.requests import Request

log = logging.getLogger("bridgegraph")
MOST_LINES, MOST_BYTES = 50_000, 200_000_000  # of a batch that OpenAI takes


def write_requests(requests: Iterable[Request], model: str, path: Path) -> None:
    """A request that comes twice is written once, as a batch's ids must differ."""
    written, tokens, size = set(), 0, 0
    with writing(path) as stream:
        for request in requests:
            if request.id not in written:
                address = {"custom_id": request.id, "method": "POST", "url": "/v1/chat/completions"}
                size += stream.write(json.dumps(address | {"body": request.body(model)}) + "\n")
                written.add(request.id)
                tokens += request.tokens
    amount = counted(len(written), "request")
    log.warning(
        "Wrote %s, about %s tokens in all, to %s. Nothing was sent.", amount, f"{tokens:,}", path
    )
    if len(written) > MOST_LINES or size > MOST_BYTES:
        log.warning("That is too much for one batch of OpenAI's. Split the file by lines.")


class AnswerFile(AnswerSource):
    """The output of one batch, or of several that were joined."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def responses(self) -> Mapping[str, list[Any]]:
        """The lines, by the id of their request. One that failed may have been sent again."""
        responses: dict[str, list[Any]] = {}
        for number, line in enumerate(read_text(self.path).split("\n"), 1):
            if not line.strip():
                continue
            try:
                item = json.loads(line)
                if "response" not in item and "error" not in item:
                    raise ValueError
                responses.setdefault(item["custom_id"], []).append(item)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                cause = "not a line of a batch's output, with `custom_id` and `response`"
                raise InputError(f"{self.path}:{number}: {cause}") from None
        return responses

    def check(self) -> None:
        _ = self.responses

    def ask(self, requests: Sequence[Request]) -> None:
        """The answers are all here, so a file that fits none of them is the wrong one."""
        if requests and not any(request.id in self.responses for request in requests):
            raise InputError(
                f"{self.path}: it answers none of these requests. The texts, --examples and the "
                "release must be those with which --llm-requests wrote them."
            )

    def answer(self, request: Request) -> Answer:
        failure = NoAnswer(f"{self.path} has no answer to its request {request.id}")
        for line in self.responses.get(request.id, ()):
            response = line.get("response")
            try:
                if not isinstance(response, dict) or response.get("status_code") != 200:
                    raise NoAnswer(f"the request failed with {_failure(line)}")
                return read_answer(content_of(response.get("body"), request), request.excerpt)
            except NoAnswer as error:
                failure = NoAnswer(f"{error} ({request.id} in {self.path})")
        raise failure


def _failure(line: dict[str, Any]) -> str:
    """Only the code, as a message may hold anything."""
    error, response = line.get("error"), line.get("response")
    if isinstance(response, dict):
        return f"status {response.get('status_code')!r:.20}"
    return f"{error.get('code')!r:.40}" if isinstance(error, dict) else "no response"
