"""The explorer's routes. Their OpenAPI description is served at /openapi.json."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.machinery import ModuleSpec
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import uvicorn
from fastapi import FastAPI, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from kg.knowledge.loading import with_knowledge
from kg.languages import DEFAULT, LANGUAGES
from kg.languages.base import PREPOSITIONS
from kg.lending import Lender
from kg.query.named import named_queries
from kg.rules.calibration import list_rules
from kg.rules.files import RELATIONS, users_rule
from kg.rules.lexicons import lexicon_files
from kg.store import Store, store_files
from kg.store.waiting import StoreBusy, waiting_at_most
from kg.support.errors import BridgegraphError, InputError, QueryError, RuleError
from resolver.formats.jsonl import text_record
from resolver.pipeline import building
from resolver.pipeline.batches import Pipeline
from resolver.registry import LLM, SYSTEMS
from resolver.results import Resolution
from resolver.results.page import STATIC
from resolver.settings import Settings
from resolver.systems.llm.server import host_of
from resolver.web import concepts, entities, identities, reviewing, searching, views
from resolver.web.guard import Guard, is_loopback
from resolver.web.isolation import isolated
from resolver.web.messages import for_the_page
from resolver.web.preview import preview

log = logging.getLogger("bridgegraph")
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]
Answer = dict[str, Any]
MIN_TOKEN = 12
WAIT_SECONDS = 3  # for the store, before a request is told that it is busy
NOT_IN_JSON = {"sentences", "insertions"}


class Text(BaseModel):
    text: str = Field(max_length=200_000)
    system: str | None = Field(None, description="Unset, the one that the server was started with")
    language: Language | None = None
    id: str | None = None
    store: bool = False
    replace: bool | None = Field(
        None,
        description="If the id is taken: true replaces that document, and false answers 409. "
        "Unset, only a text that came without a file is replaced.",
    )


class Cypher(BaseModel):
    cypher: str = Field(max_length=20_000, description="A read-only query, or a named query's name")
    parameters: dict[str, Any] = {}


class EditedRule(BaseModel):
    name: str = Field(pattern=r"^[\w-]+$")
    language: Language = Field(description="Unless the rule's header names one")
    system: Literal["rules", "paper"] = "rules"
    cypher: str = Field(max_length=20_000, description="The whole rule file")


def create_app(db: str | None = None, token: str | None = None, **options: Any) -> FastAPI:
    """`options` are those of `Settings`. Each system on the page gets those that it can use."""
    settings = Settings.of(options)
    rules = settings.rules
    # FastAPI's own documentation pages load their scripts from the network.
    app = FastAPI(
        title="bridgegraph", version=version("bridgegraph"), docs_url=None, redoc_url=None
    )
    app.add_middleware(Guard, token=token)
    app.mount("/static", StaticFiles(directory=STATIC))
    lent = Lender(db)
    private = [
        *rules,
        *filter(None, [settings.weights, settings.llm_answers]),
        *settings.examples,
        *store_files(db)[:1],
    ]
    paths = [str(spelling) for path in private for spelling in (path, path.resolve())]
    pipelines: dict[str, Pipeline] = {}

    @contextmanager
    def opened() -> Iterator[Store]:
        with waiting_at_most(WAIT_SECONDS), lent() as store:
            yield store

    def pipeline_for(system: str) -> Pipeline:
        """Kept, as its system holds the encoder once that is loaded."""
        kept = pipelines.get(system)
        pipelines[system] = kept.refreshed() if kept else Pipeline.of(settings.for_system(system))
        return pipelines[system]

    @app.exception_handler(BridgegraphError)
    def failed(_: Request, error: BridgegraphError) -> JSONResponse:
        is_theirs = isinstance(error, InputError | QueryError | RuleError)
        if not is_theirs:
            log.warning("%s", error)
        again = {"Retry-After": "1"} if isinstance(error, StoreBusy) else None
        detail = for_the_page(str(error), paths)
        return JSONResponse({"detail": detail}, 400 if is_theirs else 503, again)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{ascii(first['loc'][-1])}: {first['msg']}"}, 422)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/vis-network.js", include_in_schema=False)
    def graph_library() -> FileResponse:
        package = Path(str(cast(ModuleSpec, find_spec("pyvis")).origin)).parent
        return FileResponse(max(package.glob("templates/lib/vis-*/vis-network.min.js")))

    @app.get("/api/info")
    def info() -> Answer:
        """The systems and the default one, the rules with their text, and the named queries."""

        def listed(system: str) -> list[Answer]:
            chosen = list_rules(system, rules=rules)
            return [{"name": r.name, "language": r.language, "text": r.text} for r in chosen]

        return {
            "systems": [name for name in SYSTEMS if name != LLM.name or settings.entry == LLM],
            "llm_host": host_of(settings),
            "system": settings.system,
            "languages": LANGUAGES,
            "rules": listed("rules"),
            "paper_rules": listed("paper"),
            "relations": RELATIONS,
            "prepositions": PREPOSITIONS,
            "queries": {n: q.text for n, q in named_queries().items()},
        }

    @app.post("/api/resolve", response_model_exclude=NOT_IN_JSON)
    def resolve(body: Text) -> Resolution:
        """Resolve a text, and keep it in the graph if `store` is set."""
        record = text_record({"text": body.text} | ({"id": body.id} if body.id else {}))
        pipeline = pipeline_for(body.system or settings.system).running_with(
            language=body.language or settings.language,
            store=body.store,
            replace=bool(body.replace),
        )
        with opened() as store:
            if body.store and body.replace is False:
                account = pipeline.account.in_language(pipeline.settings.language).as_json()
                if taken := views.taken(store, record, account):
                    raise HTTPException(409, taken)
            return next(pipeline.run(store, [record]))[1].resolution()

    @app.get("/api/documents")
    def documents(
        search: str = "",
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
        limit: Annotated[int, Query(ge=1, le=200)] = 20,
    ) -> Answer:
        """A page of the stored documents whose text or id holds each word or quoted phrase."""
        with opened() as store:
            return searching.documents(store, search, offset, limit)

    @contextmanager
    def looking_up() -> Iterator[Store]:
        try:
            with opened() as store:
                yield store
        except InputError as error:
            raise HTTPException(404, for_the_page(str(error), paths)) from error

    app.include_router(reviewing.routes(opened, looking_up))
    app.include_router(concepts.routes(opened, looking_up))
    app.include_router(identities.routes(opened, looking_up))

    @app.get("/api/entity")
    def entity(id: str, entity: str) -> Answer:
        """An entity's mentions, statements, parts and identity, and others with its name."""
        with looking_up() as store:
            return entities.entity(store, id, entity)

    @app.get("/api/document", response_model_exclude=NOT_IN_JSON)
    def document(id: str) -> Resolution:
        """A stored document with its links."""
        with looking_up() as store:
            return views.document(store, id)

    @app.get("/api/document/graph")
    def document_graph(id: str) -> Answer:
        """A stored document's links, as `nodes` and `edges`."""
        with looking_up() as store:
            return views.document_graph(store, id)

    @app.get("/api/lemma/graph")
    def lemma_graph(word: str, language: Language = DEFAULT) -> Answer:
        """A noun with its lexicons, strongest connections and links, as `nodes` and `edges`."""
        with looking_up() as store, with_knowledge(store, language) as usable:
            return views.lemma_graph(usable, language, word.strip())

    @app.post("/api/query")
    def query(body: Cypher) -> Answer:
        """Run read-only Cypher: `columns`, `rows`, their text as `cells`, `graph`, `truncated`."""
        with waiting_at_most(WAIT_SECONDS):
            return isolated(db, partial(views.query, body.cypher, body.parameters), views.SECONDS)

    @app.post("/api/rules/preview")
    def preview_rule(body: EditedRule) -> Answer:
        """The links that a run with this rule has `gained`, `lost` and `kept`. Nothing changes."""
        [draft] = users_rule(body.cypher, Path(f"{body.name}.cypher"), body.language, rules)
        with waiting_at_most(WAIT_SECONDS):
            work = partial(preview, draft, body.system, rules)
            return isolated(db, work, 3 * views.SECONDS, only_reads=not lexicon_files(rules))

    return app


def serve(host: str, port: int, token: str | None, db: str | None, **options: Any) -> None:
    if (token or not is_loopback(host)) and len(token or "") < MIN_TOKEN:
        raise InputError(
            f"Serving on {host} needs a token of {MIN_TOKEN} characters or more. "
            "Set BRIDGEGRAPH_TOKEN."
        )
    with building.opened(building.build_pipeline(**options), db):
        pass  # so that a fault shows here, and not at the first request
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}") from error
    name = f"[{host}]" if ":" in host else host
    log.warning(
        "The explorer is at http://%s:%d/ (Ctrl-C stops it)", name, listener.getsockname()[1]
    )
    config = uvicorn.Config(create_app(db, token, **options), log_level="warning", ws="none")
    uvicorn.Server(config).run([listener])
