"""The staff's view of an assignment: grades, settings, exceptions and the log.

A refused form is shown at the address that it was sent to, so that address also gives its page.
"""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy.orm import Session

from ....course.dates import write_moment
from ....grades.deadlines import check_extension
from ....grades.marks import check_points
from ....grading.words import write_score
from ....report.staff import render_staff_page, staff_stylesheet
from ... import gradebook, grades, overview
from ...storage.tables import Activity, Change, Standing
from ..access import RowId, member_of
from ..listing import Listing
from ..pages import csv_download, page, redirect
from ..request_context import Scene, StaffScene
from ..staff_forms import (
    FieldRefusal,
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

Text = Annotated[str, Form()]
Listed = Annotated[Listing, Depends()]


@router.get("/students")
@router.get("/due")
def list_students(request: Request, scene: StaffScene, listing: Listed) -> Response:
    return _students_page(request, scene, listing)


@router.get("/statistics")
def statistics(request: Request, scene: StaffScene) -> Response:
    found = overview.statistics(
        scene.site.database, scene.terms, f"{scene.viewer.home}/submissions"
    )
    html = render_staff_page(found, scene.title, fragment=True)
    return page(request, "staff/statistics", statistics=html, style=staff_stylesheet())


@router.get("/submissions")
def list_submissions(request: Request, scene: StaffScene, listing: Listed) -> Response:
    with scene.site.database.reading() as db:
        listed = listing.read(db, gradebook.all_submissions(scene.activity))
        return page(request, "staff/submissions", submissions=listed, raw_score=overview.raw_score)


@router.get("/log")
def show_log(request: Request, scene: StaffScene, listing: Listed) -> Response:
    with scene.site.database.reading() as db:
        changes = listing.read(db, gradebook.changes(scene.activity))
    return page(request, "staff/log", changes=changes)


@router.get("/grades.csv")
def export_grades(scene: StaffScene) -> Response:
    rows = overview.grade_table(scene.site.database, scene.terms)
    return csv_download(f"{scene.activity.assignment}-grades.csv", rows)


@router.post("/visibility")
def set_visibility(scene: StaffScene, visible: Annotated[bool, Form()]) -> Response:
    with scene.site.database.writing() as db:
        activity = db.get_one(Activity, scene.activity.id)
        if activity.visible != visible:
            activity.visible = visible
            action = "Opened to students" if visible else "Hidden from students"
            grades.log(db, activity, scene.by_viewer(action))
    return redirect(f"{scene.viewer.home}?saved")


@router.post("/due")
def set_due_date(request: Request, scene: StaffScene, due: Text = "", shown: Text = "") -> Response:
    try:
        with checking("due-due", "Due"):
            moment = read_time(due, scene.zone)
        cause = scene.by_viewer(f"Due date: {_due_date(scene, moment)}")
        with scene.site.database.writing() as db:
            activity = db.get_one(Activity, scene.activity.id)
            if activity.due != moment:
                change = f"The due date is now {_due_date(scene, activity.due)}."
                refuse_if_stale(shown, version(activity.due), "due-due", change)
                activity.due = moment
                grades.log(db, activity, cause)
    except FieldRefusal as refusal:
        return _students_page(request, scene, Listing(), refusal, due=due, shown=shown)
    terms = scene.site.catalogue.terms(activity)
    grades.apply_policy(scene.site.database, terms, replace(cause, deliberate=False))
    return redirect(f"{scene.url}/students?saved")


@router.get("/students/{member}")
@router.get("/students/{member}/extension")
@router.get("/students/{member}/override")
def student_page(request: Request, scene: StaffScene, member: RowId) -> Response:
    return _student_page(request, scene, member)


@router.post("/students/{member}/extension")
def set_extension(
    request: Request,
    scene: StaffScene,
    member: RowId,
    due: Text = "",
    extra_attempts: Text = "",
    shown: Text = "",
) -> Response:
    try:
        with scene.site.database.writing() as db:
            _extend(db, scene, _standing(db, scene, member), due, extra_attempts, shown)
    except FieldRefusal as refusal:
        return _student_page(
            request, scene, member, refusal, due=due, extra_attempts=extra_attempts, shown=shown
        )
    return redirect(f"{scene.url}/students/{member}?saved")


@router.post("/students/{member}/override")
def set_override(
    request: Request,
    scene: StaffScene,
    member: RowId,
    score: Text = "",
    comment: Text = "",
    shown: Text = "",
) -> Response:
    try:
        with scene.site.database.writing() as db:
            _override(db, scene, _standing(db, scene, member), score, comment, shown)
    except FieldRefusal as refusal:
        return _student_page(
            request, scene, member, refusal, score=score, comment=comment, shown=shown
        )
    return redirect(f"{scene.url}/students/{member}?saved")


def _extend(
    db: Session, scene: Scene, standing: Standing, due: str, extra: str, shown: str
) -> None:
    with checking("extension-due", "Due"):
        until = read_time(due, scene.zone)
        if until and until != standing.extension:
            check_extension(scene.terms.deadline, until)
    with checking("extension-extra_attempts", "Extra attempts"):
        attempts = read_number(extra)
        if attempts != int(attempts) or not 0 <= attempts <= _MOST_ATTEMPTS:
            raise ValueError(f"expected a whole number from 0 to {_MOST_ATTEMPTS}")
    if until == standing.extension and attempts == standing.extra_attempts:
        return
    current = _extension_version(standing)
    refuse_if_stale(shown, current, "extension-due", f"{_extension(scene, standing)}.")
    standing.extension, standing.extra_attempts = until, int(attempts)
    grades.refresh(
        db, scene.terms, standing.member_id, scene.by_viewer(_extension(scene, standing))
    )


def _override(
    db: Session, scene: Scene, standing: Standing, score: str, comment: str, shown: str
) -> None:
    worth, points = scene.terms.assignment.points, None
    with checking("override-score", "Score"):
        if score.strip():
            check_points(points := read_number(score), worth, "the assignment")
        elif (
            comment.strip()
            and standing.override is None
            and shown == _override_version(scene, None)
        ):
            raise ValueError("a comment needs a score to go with it")
    with checking("override-comment", "Comment"):
        comment = "" if points is None else read_text(comment, 2000)
    before = _override_points(scene, standing)
    if (points, comment) == (before, standing.comment):
        return
    stands = "none" if before is None else write_score(before, worth)
    change = f"The override is now {stands}. {standing.comment}"
    refuse_if_stale(shown, _override_version(scene, standing), "override-score", change)
    standing.override, standing.override_out_of, standing.comment = points, worth, comment
    action = "Override removed" if points is None else f"Override: {comment or 'no comment'}"
    grades.refresh(db, scene.terms, standing.member_id, scene.by_viewer(action))


def _students_page(
    request: Request,
    scene: Scene,
    listing: Listing,
    refusal: FieldRefusal | None = None,
    **typed: str,
) -> Response:
    with scene.site.database.reading() as db:
        students = listing.read(db, gradebook.with_shown_work(scene.activity))
    shown = {"due": version(scene.activity.due)}
    return form_page(request, "staff/students", refusal, typed, shown, students=students)


def _student_page(
    request: Request, scene: Scene, member: int, refusal: FieldRefusal | None = None, **typed: str
) -> Response:
    with scene.site.database.reading() as db:
        allowance = scene.allowance(db, member_of(db, scene.viewer, member))
        standing = allowance.standing
        changes = gradebook.changes(scene.activity).where(Change.member_id == member)
        return form_page(
            request,
            "staff/student",
            refusal,
            typed,
            {
                "extension": _extension_version(standing),
                "override": _override_version(scene, standing),
            },
            allowance=allowance,
            override=_override_points(scene, standing),
            attempts=scene.attempts(db, standing),
            changes=db.execute(changes).all(),
        )


def _standing(db: Session, scene: Scene, member: int) -> Standing:
    return grades.standing_of(db, scene.activity.id, member_of(db, scene.viewer, member).id)


def _due_date(scene: Scene, due: datetime | None) -> str:
    return write_moment(due, scene.zone) if due else "as in the assignment's file"


def _extension(scene: Scene, standing: Standing) -> str:
    when = f"until {write_moment(standing.extension, scene.zone)}" if standing.extension else "none"
    return f"Extension: {when}. Extra attempts: {standing.extra_attempts}"


def _extension_version(standing: Standing | None) -> str:
    return version(standing.extension, standing.extra_attempts) if standing else version(None, 0)


def _override_points(scene: Scene, standing: Standing | None) -> float | None:
    override = standing and grades.override_of(standing)
    return override.points_of(scene.terms.assignment.points) if override else None


def _override_version(scene: Scene, standing: Standing | None) -> str:
    comment = standing.comment if standing else ""
    return version(_override_points(scene, standing), scene.terms.assignment.points, comment)
