"""The routes for identities: their list, the page of one, and decisions on them."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from kg.store import Row, Store
from kg.store.identities import entities_of
from kg.support.errors import InputError
from resolver.review import identities
from resolver.review.progress import stored_version
from resolver.web.entities import entity
from resolver.web.reviewing import Opener

MAX_LISTED = 100
ENTITIES_A_PAGE = 20
_MATCHING = (
    "MATCH (i:Identity) WHERE i.members IS NOT NULL UNWIND i.aliases + [i.name] AS alias "
    "WITH i, alias WHERE toLower(alias) CONTAINS $search OR $search = '' WITH DISTINCT i "
    "RETURN i.id AS id, i.name AS name, i.type AS type, i.aliases AS aliases, "
    f"i.documents AS documents ORDER BY documents DESC, name, id LIMIT {MAX_LISTED}"
)


class Ruled(BaseModel):
    by: str = Field(description="The annotator's name")
    verdict: Literal["merge", "split"]
    one: str = Field(description="An entity's id in the graph; for merge, also an identity's")
    other: str = Field("", description="For merge, the same of the other")
    name: str | None = Field(
        None, description="For split, the entity's name as it was shown. Another one gets 409."
    )
    version: str | None = Field(None, description="The same, of its document's text")


def identity(store: Store, id_: str, offset: int) -> Row:
    rows = entities_of(store, id_)
    if not rows:
        raise InputError(f"No identity has the id {id_!r}. It may have been merged into another.")
    shown = []
    for row in rows[offset : offset + ENTITIES_A_PAGE]:
        number = row["entity"].rpartition("#")[2]
        page = entity(store, row["document"], number)
        shown.append(
            {"document": row["document"], "entity": number, "confidence": row["confidence"]}
            | {"evidence": _as_words(row["evidence"])}
            | {"version": stored_version(store, row["document"])}
            | {name: page[name] for name in ("name", "mentions", "statements", "parts")}
        )
    about = {name: rows[0][name] for name in ("id", "name", "type", "aliases")}
    return about | {"total": len(rows), "entities": shown}


def _as_words(evidence: str) -> str:
    try:
        values = dict(json.loads(evidence))
    except (ValueError, TypeError):  # It was written in Cypher.
        return evidence
    shared = ", ".join(map(str, values.get("shared", ())))
    parts = [values.get("by"), values.get("name") or values.get("annotator")]
    return ": ".join(map(str, filter(None, parts))) + (shared and f"; both have {shared}")


def _check_unchanged(store: Store, body: Ruled) -> None:
    """An entity's id is its number in one run, and may be another entity's after the next."""
    if body.name is not None:
        document, _, number = body.one.rpartition("#")
        now = entity(store, document, number)["name"], stored_version(store, document)
        if now != (body.name, body.version or now[1]):
            raise HTTPException(409, f"{document} has been resolved again. Reload this page.")


def routes(opened: Opener, looking_up: Opener) -> APIRouter:
    router = APIRouter()

    @router.get("/api/identities")
    def list_identities(search: str = "") -> dict[str, Any]:
        """The 100 in most documents, of those whose name or alias holds `search`."""
        with opened() as store:
            rows = store.read(_MATCHING, {"search": search.strip().lower()}).rows
        return {"identities": [row | {"aliases": row["aliases"] or []} for row in rows]}

    @router.post("/api/unify")
    def unify() -> dict[str, Any]:
        """As `resolve unify`."""
        with opened() as store:
            return {"identities": len(identities.unify(store))}

    @router.get("/api/identity")
    def one_identity(id: str, offset: Annotated[int, Query(ge=0, le=10**9)] = 0) -> dict[str, Any]:
        """An identity, and what is said of 20 of its entities."""
        with looking_up() as store:
            return identity(store, id, offset)

    @router.post("/api/identity")
    def decide_on_identity(body: Ruled) -> dict[str, Any]:
        """Store a decision and unify again. `document` is where it can be undone."""
        with opened() as store:
            if body.verdict == "merge":
                decision = identities.merge_identities(store, body.one, body.other, body.by)
            else:
                _check_unchanged(store, body)
                decision = identities.split_identity(store, body.one, body.by)
        return {"document": decision.document}

    return router
