"""The routes of the review page."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from kg.store import Store
from kg.support.errors import InputError
from resolver.review.deciding import Desk, TextChanged
from resolver.review.decisions import ABOUT_LINKS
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
    version: str | None = Field(
        None, description="That of the text which was shown. If it has changed, the answer is 409."
    )
    key: str | None = Field(
        None,
        pattern="^[0-9a-f]{32}$",
        description="The id for this decision, so that sending it again stores nothing twice",
    )
    undoes: str | None = Field(None, description="For undo, a decision's id. Unset, the latest.")
    settle: bool = Field(False, description="It overrules all annotators on this anaphor")


def _once(body: Decided, desk: Desk) -> None:
    if not any(decision.id == body.key for decision in desk.log):
        _carry_out(body, desk)
        desk.new[-1] = desk.log[-1] = replace(desk.new[-1], id=body.key or desk.new[-1].id)


def _carry_out(body: Decided, desk: Desk) -> None:
    if body.verdict == "done":
        desk.done()
    elif body.verdict == "undo" and body.undoes:
        desk.undo_by_id(body.undoes)
    elif body.verdict == "undo":
        desk.undo(body.anaphor)
    elif body.anaphor is None:
        raise InputError(f"To {body.verdict}, name a phrase.")
    elif body.settle:
        antecedent = None if body.verdict == "reject" else body.antecedent
        if body.verdict not in ABOUT_LINKS or not (antecedent or body.verdict == "reject"):
            raise InputError("To settle, reject the anaphor or name its antecedent.")
        desk.settle(body.anaphor, antecedent, body.relation, body.preposition)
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
    def review(id: str, by: str = "", settle: bool = False) -> dict[str, Any]:
        """A document's anaphors as one annotator has them, or with `settle` the disputed ones."""
        with looking_up() as store:
            return worklist(*read_for_review(store, id), by.strip(), settle)

    @router.post("/api/review")
    def decide(body: Decided) -> dict[str, Any]:
        """Store a decision, and answer as GET then does. `said` tells what it did."""
        with opened() as store:
            try:
                desk = decide_at_a_desk(store, body.id, body.by, partial(_once, body), body.version)
            except TextChanged as error:
                raise HTTPException(409, str(error)) from error
            for undone in (d for d in desk.log if any(each.undoes == d.id for each in desk.new)):
                follow_undoing(store, undone)
        listed = worklist(desk.base, desk.log, desk.annotator, body.settle)
        return listed | {"said": " ".join(desk.said)}

    return router
