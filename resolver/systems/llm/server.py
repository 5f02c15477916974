"""Ask a server that speaks OpenAI's protocol, and keep its answers on disk."""

import hashlib
import json
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kg.query.tables import visible
from kg.support.errors import InputError, ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir
from kg.support.progress import progress
from kg.support.wording import counted
from resolver.settings import Settings
from resolver.systems.llm.answers import (
    Answer,
    AnswerSource,
    NoAnswer,
    Truncated,
    cleaned,
    content_of,
    read_answer,
)
from resolver.systems.llm.requests import Request

log = logging.getLogger("bridgegraph")
DEFAULT_URL = "https://api.openai.com/v1"
KEY_VARIABLE, TIMEOUT_VARIABLE = "OPENAI_API_KEY", "BRIDGEGRAPH_LLM_TIMEOUT"
DEFAULT_TIMEOUT = 600  # seconds
FAULTS_OF_ONE_REQUEST = (400, 413, 422)  # after any other status, the next would fail too
QUOTED_CHARACTERS = 200  # of a server's own message


class ServerFailure(ModelError):
    """The server cannot answer any request just now."""


def host_of(settings: Settings) -> str | None:
    """Where the text goes, if it is sent anywhere."""
    is_sent = settings.llm_model and not settings.llm_answers
    return urlsplit(settings.llm_url or DEFAULT_URL).netloc if is_sent else None


class Server(AnswerSource):
    def __init__(self, url: str | None, model: str, concurrency: int) -> None:
        self.url = (url or DEFAULT_URL).rstrip("/")
        self.model, self.concurrency = model, concurrency
        self.host = urlsplit(self.url).netloc
        self._causes: dict[str, str] = {}  # why a request was last left without an answer
        # Ollama would sample at 1. This is left out once a model has refused it.
        self._sampling = {"temperature": 0}

    def _check_settings(self) -> None:
        _openai(), _timeout()
        if not (_key().isascii() and _key().isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has.")
        if self.url == DEFAULT_URL and not _key():
            raise InputError(
                f"Set {KEY_VARIABLE} for {self.host}, or name a server with --llm-url."
            )

    def answer(self, request: Request) -> Answer:
        """From the cache alone. Only `ask` sends anything."""
        try:
            return read_answer(self._cached(request).read_text("utf-8"), request.excerpt)
        except (OSError, UnicodeError, NoAnswer):
            raise NoAnswer(self._causes.get(request.id, "")) from None

    def _cached(self, request: Request) -> Path:
        key = json.dumps([self.url, self.model, request.id])
        return cache_dir("answers") / hashlib.sha256(key.encode()).hexdigest()[:32]

    def ask(self, requests: Sequence[Request]) -> None:
        """Send those that have no answer yet. After a `ServerFailure`, no more are sent."""
        wanted = [request for request in requests if not self.has_answer(request)]
        if known := len(requests) - len(wanted):
            log.info("The cache has the answers to %s.", counted(known, "request"))
        if not wanted:
            return
        self._check_settings()
        tokens = f"{sum(request.tokens for request in wanted):,}"
        notice = "Sending your text to %s: %s, about %s tokens in all, for the model %s."
        log.warning(notice, self.host, counted(len(wanted), "request"), tokens, self.model)
        failures: list[ServerFailure] = []

        def send(request: Request) -> None:
            self._causes.pop(request.id, None)
            try:
                if not failures:
                    self._send(client, request)
            except Truncated as error:
                failures.append(ServerFailure(f"{self.host}: {error}"))
            except NoAnswer as error:
                self._causes[request.id] = str(error)
            except ServerFailure as error:
                failures.append(error)

        # Unlike an executor's, this pool's threads do not hold up the end of an interrupted run.
        with (
            self._client() as client,
            ThreadPool(min(self.concurrency, len(wanted))) as pool,
            progress("Asking the model", len(wanted)) as advance,
        ):
            for _ in pool.imap_unordered(send, wanted):
                advance(1)
        if failures:
            raise failures[0]

    def _client(self) -> Any:
        openai = _openai()
        return openai.OpenAI(
            base_url=self.url,
            api_key=_key() or "none",  # the package wants one even for a local server
            timeout=_timeout(),
            # A redirect would take the text to a host that the user has not named.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def _send(self, client: Any, request: Request) -> None:
        """An answer that cannot be used is not kept, so that the next run asks again."""
        content = cleaned(content_of(self._completion(client, request), request), request.excerpt)
        with replacing(self._cached(request)) as scratch:
            scratch.write_text(content, "utf-8")

    def _completion(self, client: Any, request: Request) -> object:
        openai, sampling = _openai(), self._sampling
        try:
            create = client.chat.completions.with_raw_response.create
            return json.loads(create(**request.body(self.model), **sampling).text)
        except openai.APITimeoutError:
            cause = f"no answer within {_timeout():g} seconds; {TIMEOUT_VARIABLE} allows more"
        except openai.APIConnectionError:
            cause = "cannot reach this server"
        except openai.APIStatusError as error:
            if error.status_code not in FAULTS_OF_ONE_REQUEST:
                cause = _cause(error)
            elif sampling and "temperature" in error.message:
                self._sampling = {}
                return self._completion(client, request)
            else:
                raise NoAnswer(f"{self.host} refused the request: {_quoted(error)}") from None
        except (ValueError, RecursionError):
            cause = (
                "its answer is no JSON; --llm-url must be that of its API, which mostly ends in /v1"
            )
        raise ServerFailure(f"{self.host}: {cause}")


def _cause(error: Any) -> str:
    status = error.status_code
    if status in (401, 403):  # The server's own message may hold a part of the key.
        return f"the key in {KEY_VARIABLE} is refused or missing (status {status})"
    if status == 429:
        return "over its limit or your quota (status 429); wait, or lower --llm-concurrency"
    if status == 404:
        return f"no such model or path (status 404): {_quoted(error)}"
    return f"the server failed (status {status}): {_quoted(error)}"


def _quoted(error: Any) -> str:
    message = str(error.body.get("message", "") if isinstance(error.body, dict) else error.body)
    without_key = message.replace(_key(), "...") if _key() else message
    return visible(" ".join(without_key.split())[:QUOTED_CHARACTERS]).rstrip(".")


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _timeout() -> float:
    given = os.environ.get(TIMEOUT_VARIABLE) or DEFAULT_TIMEOUT
    with suppress(ValueError):
        if 0 < float(given) < float("inf"):
            return float(given)
    raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds, not {given!r}.")


def _openai() -> Any:
    try:
        import openai
    except ImportError:
        raise InputError("--system llm needs the extra `llm` of bridgegraph.") from None
    return openai
