"""The routes for the user's concepts: their list, and the page of one."""

from typing import Any

from fastapi import APIRouter

from kg.store import Row, Store
from kg.support.errors import InputError
from resolver.web.reviewing import Opener

MAX_LISTED = 100
_OURS = "c.iri IS NOT NULL AND c.source IS NOT NULL"
_MATCHING = (
    f"MATCH (c:Concept) WHERE {_OURS} UNWIND c.aliases + [c.label] AS alias "
    "WITH c, alias WHERE toLower(alias) CONTAINS $search OR $search = '' WITH DISTINCT c "
    "OPTIONAL MATCH (c)<-[:INSTANCE_OF]-(e:Entity) "
    "RETURN c.id AS id, c.label AS label, c.source AS source, count(DISTINCT e.doc) AS documents "
    f"ORDER BY documents DESC, label, id LIMIT {MAX_LISTED}"
)
_NEIGHBOURS = {
    "wholes": "-[:PART_OF]->",
    "parts": "<-[:PART_OF]-",
    "kind_of": "-[:KIND_OF]->",
    "kinds": "<-[:KIND_OF]-",
}
_ENTITIES = (
    "MATCH (:Concept {id: $id})<-[:INSTANCE_OF]-(e:Entity) "
    "RETURN e.doc AS document, e.id AS id, e.name AS name, e.mentions AS mentions "
    f"ORDER BY document, id LIMIT {10 * MAX_LISTED}"
)


def concept(store: Store, id_: str) -> Row:
    where = {"id": id_}
    rows = store.read(f"MATCH (c:Concept {{id: $id}}) WHERE {_OURS} RETURN c", where).rows
    if not rows:
        raise InputError(f"No concept has the id {id_!r}. Its source may have been unloaded.")
    neighbours = {
        name: store.read(
            f"MATCH (:Concept {{id: $id}}){arrow}(c:Concept) "
            "OPTIONAL MATCH (c)<-[:INSTANCE_OF]-(e:Entity) "
            "RETURN c.id AS id, c.label AS label, count(DISTINCT e.doc) AS documents "
            f"ORDER BY documents DESC, label, id LIMIT {10 * MAX_LISTED}",
            where,
        ).rows
        for name, arrow in _NEIGHBOURS.items()
    }
    entities = [row | {"id": row["id"].rpartition("#")[2]} for row in store.read(_ENTITIES, where)]
    return {"aliases": []} | rows[0]["c"].properties | neighbours | {"entities": entities}


def routes(opened: Opener, looking_up: Opener) -> APIRouter:
    router = APIRouter()

    @router.get("/api/concepts")
    def list_concepts(search: str = "") -> dict[str, Any]:
        """The 100 in most documents, of those whose label or alias holds `search`."""
        with opened() as store:
            return {"concepts": store.read(_MATCHING, {"search": search.strip().lower()}).rows}

    @router.get("/api/concept")
    def one_concept(id: str) -> dict[str, Any]:
        """A concept with its wholes, parts and kinds, and the entities that are its instances."""
        with looking_up() as store:
            return concept(store, id)

    return router
