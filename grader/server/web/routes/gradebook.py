"""The staff's view of an assignment: grades, settings, exceptions and the log."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from ....course.dates import write_moment
from ....grades.adjustments import check_points
from ....grades.deadlines import check_extension
from ....grading.words import write_score
from ....report.html import stylesheet
from ....report.staff import render_staff_page
from ... import gradebook, grades
from ...storage.tables import Change, Coursework, GradeRecord
from ..access import RowId, member_of
from ..listing import RequestedListing
from ..pages import csv_download, page, redirect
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

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}")

_MOST_ATTEMPTS = 1000


@router.get("/students")
@router.get("/due")
def list_students(request: Request, context: StaffContext, listing: RequestedListing) -> Response:
    with context.backend.database.reading() as db:
        students = listing.read(db, gradebook.with_shown_work(context.coursework))
    shown = {"due": version(context.coursework.due)}
    return form_page(request, "staff/students", shown, students=students)


@router.get("/statistics")
def statistics(request: Request, context: StaffContext) -> Response:
    found = gradebook.statistics(
        context.backend.database, context.rules, f"{context.viewer.home}/submissions"
    )
    html = render_staff_page(found, context.title, fragment=True)
    return page(request, "staff/statistics", statistics=html, style=stylesheet("staff"))


@router.get("/submissions")
def list_submissions(
    request: Request, context: StaffContext, listing: RequestedListing
) -> Response:
    with context.backend.database.reading() as db:
        listed = listing.read(db, gradebook.all_submissions(context.coursework))
        return page(request, "staff/submissions", submissions=listed, raw_score=gradebook.raw_score)


@router.get("/log")
def show_log(request: Request, context: StaffContext, listing: RequestedListing) -> Response:
    with context.backend.database.reading() as db:
        changes = listing.read(db, gradebook.changes(context.coursework))
    return page(request, "staff/log", changes=changes)


@router.get("/grades.csv")
def export_grades(context: StaffContext) -> Response:
    rows = gradebook.grade_table(context.backend.database, context.rules)
    return csv_download(f"{context.coursework.assignment}-grades.csv", rows)


@router.post("/visibility")
def set_visibility(context: StaffContext, visible: Annotated[bool, Form()]) -> Response:
    with context.backend.database.writing() as db:
        coursework = db.get_one(Coursework, context.coursework.id)
        if coursework.visible != visible:
            coursework.visible = visible
            action = "Opened to students" if visible else "Hidden from students"
            grades.log(db, coursework, context.by_viewer(action))
    return redirect(f"{context.viewer.home}?saved")


@router.post("/due")
def set_due_date(context: StaffContext, due: FormText = "", shown: FormText = "") -> Response:
    with checking("due-due", "Due"):
        moment = read_time(due, context.zone)
    cause = context.by_viewer(f"Due date: {_due_date(context, moment)}")
    with context.backend.database.writing() as db:
        coursework = db.get_one(Coursework, context.coursework.id)
        if coursework.due != moment:
            change = f"The due date is now {_due_date(context, coursework.due)}."
            refuse_if_stale(shown, version(coursework.due), "due-due", change)
            coursework.due = moment
            grades.log(db, coursework, cause)
    rules = context.backend.assignments.rules(coursework)
    grades.apply_policy(context.backend.database, rules, replace(cause, deliberate=False))
    return redirect(f"{context.url}/students?saved")


@router.get("/students/{member}")
@router.get("/students/{member}/extension")
@router.get("/students/{member}/override")
def student_page(request: Request, context: StaffContext, member: RowId) -> Response:
    with context.backend.database.reading() as db:
        allowance = context.allowance(db, member_of(db, context.viewer, member))
        record = allowance.record
        changes = gradebook.changes(context.coursework).where(Change.member_id == member)
        return form_page(
            request,
            "staff/student",
            {
                "extension": _extension_version(record),
                "override": _override_version(context, record),
            },
            allowance=allowance,
            override=_override_points(context, record),
            attempts=context.attempts(db, record),
            changes=db.execute(changes).all(),
        )


@router.post("/students/{member}/extension")
def set_extension(
    context: StaffContext,
    member: RowId,
    due: FormText = "",
    extra_attempts: FormText = "",
    shown: FormText = "",
) -> Response:
    with context.backend.database.writing() as db:
        _extend(db, context, _record(db, context, member), due, extra_attempts, shown)
    return redirect(f"{context.url}/students/{member}?saved")


@router.post("/students/{member}/override")
def set_override(
    context: StaffContext,
    member: RowId,
    score: FormText = "",
    comment: FormText = "",
    shown: FormText = "",
) -> Response:
    with context.backend.database.writing() as db:
        _override(db, context, _record(db, context, member), score, comment, shown)
    return redirect(f"{context.url}/students/{member}?saved")


def _extend(
    db: Session, context: RequestContext, record: GradeRecord, due: str, extra: str, shown: str
) -> None:
    with checking("extension-due", "Due"):
        until = read_time(due, context.zone)
        if until and until != record.extension:
            check_extension(context.rules.deadline, until)
    with checking("extension-extra_attempts", "Extra attempts"):
        attempts = read_number(extra)
        if attempts != int(attempts) or not 0 <= attempts <= _MOST_ATTEMPTS:
            raise ValueError(f"expected a whole number from 0 to {_MOST_ATTEMPTS}")
    if until == record.extension and attempts == record.extra_attempts:
        return
    change = f"{_extension(context, record)}."
    refuse_if_stale(shown, _extension_version(record), "extension-due", change)
    record.extension, record.extra_attempts = until, int(attempts)
    grades.refresh(
        db, context.rules, record.member_id, context.by_viewer(_extension(context, record))
    )


def _override(
    db: Session, context: RequestContext, record: GradeRecord, score: str, comment: str, shown: str
) -> None:
    worth, points = context.rules.assignment.points, None
    with checking("override-score", "Score"):
        if score.strip():
            check_points(points := read_number(score), worth, "the assignment")
        elif (
            comment.strip()
            and record.override is None
            and shown == _override_version(context, None)
        ):
            raise ValueError("a comment needs a score to go with it")
    with checking("override-comment", "Comment"):
        comment = "" if points is None else read_text(comment, 2000)
    before = _override_points(context, record)
    if (points, comment) == (before, record.comment):
        return
    stands = "none" if before is None else write_score(before, worth)
    change = f"The override is now {stands}. {record.comment}"
    refuse_if_stale(shown, _override_version(context, record), "override-score", change)
    record.override, record.override_out_of, record.comment = points, worth, comment
    action = "Override removed" if points is None else f"Override: {comment or 'no comment'}"
    grades.refresh(db, context.rules, record.member_id, context.by_viewer(action))


def _record(db: Session, context: RequestContext, member: int) -> GradeRecord:
    return grades.record_of(db, context.coursework.id, member_of(db, context.viewer, member).id)


def _due_date(context: RequestContext, due: datetime | None) -> str:
    return write_moment(due, context.zone) if due else "as in the assignment's file"


def _extension(context: RequestContext, record: GradeRecord) -> str:
    when = f"until {write_moment(record.extension, context.zone)}" if record.extension else "none"
    return f"Extension: {when}. Extra attempts: {record.extra_attempts}"


def _extension_version(record: GradeRecord | None) -> str:
    return version(record.extension, record.extra_attempts) if record else version(None, 0)


def _override_points(context: RequestContext, record: GradeRecord | None) -> float | None:
    override = record and grades.override_of(record)
    return override.points_of(context.rules.assignment.points) if override else None


def _override_version(context: RequestContext, record: GradeRecord | None) -> str:
    comment = record.comment if record else ""
    return version(_override_points(context, record), context.rules.assignment.points, comment)
