"""The staff's queue of appeals. Students make theirs on a submission's page."""

from datetime import datetime

from fastapi import APIRouter, Request, Response
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ....course.dates import write_moment
from ....grades.adjustments import check_points
from ....grades.marking import Answer
from ... import appeals, grades
from ...errors import NotFound
from ...mark_store import DatabaseMarks
from ...storage.tables import Appeal, Coursework, Member
from ..access import RowId
from ..listing import RequestedListing
from ..marking.forms import LONGEST_COMMENT, mark_version
from ..marking.work import shown_work
from ..pages import redirect
from ..request_context import RequestContext, StaffContext
from ..staff_forms import (
    FormText,
    checking,
    form_page,
    read_number,
    read_text,
    read_time,
    refuse_if_stale,
    version,
)

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}/appeals")


@router.get("")
def list_appeals(request: Request, context: StaffContext, listing: RequestedListing) -> Response:
    waiting = select(func.count(Appeal.id)).filter_by(
        coursework_id=context.coursework.id, replied_at=None
    )
    window = _window(context.coursework)
    with context.backend.database.reading() as db:
        return form_page(
            request,
            "staff/appeals",
            {"window": version(*window)},
            window=window,
            described=_describe(context, *window),
            waiting=db.scalar(waiting),
            appeals=listing.read(db, appeals.queue(context.coursework)),
        )


@router.post("")
def set_window(
    context: StaffContext, opens: FormText = "", closes: FormText = "", shown: FormText = ""
) -> Response:
    with checking("window-opens", "From"):
        start = read_time(opens, context.zone)
    with checking("window-closes", "Until"):
        end = read_time(closes, context.zone)
        if start and (end is None or end <= start):
            raise ValueError("expected a time after the opening")
    with context.backend.database.writing() as db:
        coursework = db.get_one(Coursework, context.coursework.id)
        if (start, end) != (old := _window(coursework)):
            refuse_if_stale(shown, version(*old), "window-closes", _describe(context, *old))
            coursework.appeals_open, coursework.appeals_close = start, end
            grades.log(db, coursework, context.by_viewer(_describe(context, start, end)))
    return redirect(f"{context.url}/appeals?saved")


@router.get("/{appeal}")
def appeal_page(request: Request, context: StaffContext, appeal: RowId) -> Response:
    with context.backend.database.reading() as db:
        store, found, answer = _found(db, context, appeal)
        return form_page(
            request,
            "staff/appeal",
            {"appeal": _version(found, answer)},
            appeal=found,
            member=db.get_one(Member, found.member_id),
            work=answer and shown_work(store, answer),
        )


@router.post("/{appeal}")
def answer_appeal(
    context: StaffContext,
    appeal: RowId,
    reply: FormText = "",
    score: FormText = "",
    shown: FormText = "",
) -> Response:
    with context.backend.database.writing() as db:
        _reply(*_found(db, context, appeal), reply, score, shown)
    return redirect(f"{context.url}/appeals?saved")


def _reply(
    store: DatabaseMarks, appeal: Appeal, answer: Answer | None, reply: str, typed: str, shown: str
) -> None:
    with checking("appeal-reply", "Reply"):
        if not (text := read_text(reply.replace("\r\n", "\n"), LONGEST_COMMENT)):
            raise ValueError("tell the student what you found")
    with checking("appeal-score", "New mark"):
        if (score := read_number(typed) if typed.strip() else None) is not None:
            if answer is None:
                raise ValueError("a regrade has removed this item, so leave this empty")
            check_points(score, answer.item.max_score, answer.item.title)
    if text == appeal.reply and score in (None, answer and answer.score):
        return
    change = f"{appeal.replied_by} answered “{appeal.reply}”. " * bool(appeal.replied_at)
    change += answer.describe() if answer else ""
    refuse_if_stale(shown, _version(appeal, answer), "appeal-reply", change)
    appeals.reply(store, appeal, answer, text, score)


def _found(
    db: Session, context: RequestContext, id: int
) -> tuple[DatabaseMarks, Appeal, Answer | None]:
    """There is no answer if a regrade has removed the item."""
    appeal = db.get(Appeal, id)
    if appeal is None or appeal.coursework_id != context.coursework.id:
        raise NotFound
    store = DatabaseMarks(db, context.rules, context.viewer.member.label)
    return store, appeal, store.answer(appeal.submission_id, appeal.item)


def _version(appeal: Appeal, answer: Answer | None) -> str:
    return version(appeal.reply, answer and mark_version(answer))


def _window(coursework: Coursework) -> tuple[datetime | None, datetime | None]:
    return coursework.appeals_open, coursework.appeals_close


def _describe(context: RequestContext, opens: datetime | None, closes: datetime | None) -> str:
    if closes is None:
        return "Students cannot appeal."
    start = f"from {write_moment(opens, context.zone)} " if opens else ""
    return f"Students can appeal {start}until {write_moment(closes, context.zone)}."
