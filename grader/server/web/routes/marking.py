"""The marking pages of a course's assignment, for its staff."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from fastapi import APIRouter, Depends, Request
from sqlalchemy.orm import Session

from ... import gradebook
from ...mark_store import DatabaseMarks
from ...tokens import digest
from ..marking import answer_page, lists
from ..marking.site import Site
from ..request_context import StaffContext


def _enter(request: Request, context: StaffContext) -> None:
    database, marker = context.backend.database, context.viewer.member.label
    gradebook.complete_records(database, context.rules)

    @contextmanager
    def store(transaction: AbstractContextManager[Session]) -> Iterator[DatabaseMarks]:
        with transaction as db:
            yield DatabaseMarks(db, context.rules, marker)

    request.state.site = Site(
        context.url,
        context.title,
        "staff/layout.html",
        f"{context.viewer.home}/submissions",
        marker,
        digest(request.state.session),
        reading=lambda: store(database.reading()),
        writing=lambda: store(database.writing()),
    )


router = APIRouter(
    prefix="/courses/{course}/assignments/{assignment}", dependencies=[Depends(_enter)]
)
router.include_router(lists.router)
router.include_router(answer_page.router)
