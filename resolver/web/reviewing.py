"""The routes of the review page."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kg.store import Store
from kg.support.errors import InputError
from resolver.review.deciding import Desk
from resolver.review.identities import follow_undoing
from resolver.review.storing import decide_at_a_desk, read_for_review
from resolver.review.worklist import worklist

Opener = Callable[[], AbstractContextManager[Store]]


class Decided(BaseModel):
    id: str
    by: str = Field(description="The annotator's name")
    verdict: Literal["accept", "reject", "add", "mend", "merge", "split", "done", "undo"]
    anaphor: tuple[int, int] | None = None
    antecedent: tuple[int, int] | None = Field(
        None, description="For mend the new span, and for merge the other mention"
    )
    relation: str | None = None
    preposition: str | None = None


def _carry_out(body: Decided, desk: Desk) -> None:
    if body.verdict == "done":
        desk.done()
    elif body.verdict == "undo":
        desk.undo(body.anaphor)
    elif body.anaphor is None:
        raise InputError(f"To {body.verdict}, name a phrase.")
    elif body.verdict == "split":
        desk.split(body.anaphor)
    elif body.verdict not in ("mend", "merge"):
        desk.link(body.verdict, body.anaphor, body.antecedent, body.relation, body.preposition)
    elif body.antecedent is None:
        raise InputError(f"To {body.verdict}, name a second span.")
    else:
        getattr(desk, body.verdict)(body.anaphor, body.antecedent)


def routes(opened: Opener, looking_up: Opener) -> APIRouter:
    router = APIRouter()

    @router.get("/api/review")
    def review(id: str, by: str = "") -> dict[str, Any]:
        """A document's anaphors with their choices, and how far one annotator has come."""
        with looking_up() as store:
            return worklist(*read_for_review(store, id), by.strip())

    @router.post("/api/review")
    def decide(body: Decided) -> dict[str, Any]:
        """Store a decision, and answer as GET then does."""

        with opened() as store:
            base, earlier, new = decide_at_a_desk(
                store, body.id, body.by, partial(_carry_out, body)
            )
            for undone in (d for d in earlier if any(each.undoes == d.id for each in new)):
                follow_undoing(store, undone)
        return worklist(base, earlier + new, body.by.strip())

    return router
