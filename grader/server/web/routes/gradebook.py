"""The staff's view of an assignment: grades, settings, exceptions and the log."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import AfterValidator, Field

from ....course.dates import write_moment
from ....grading.words import write_points
from ....report.staff import staff_stylesheet
from ... import gradebook, grades, overview
from ...errors import Refusal
from ...storage.tables import Activity, Change
from ..access import RowId, member_of
from ..listing import Listing
from ..pages import csv_download, page, redirect
from ..request_context import Scene, StaffScene

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}")


def _plausible(moment: datetime) -> datetime:
    if not 2000 <= moment.year < 2200:
        raise ValueError("the year looks mistyped")
    return moment


Moment = Annotated[Annotated[datetime, AfterValidator(_plausible)] | None, Form()]
Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Listed = Annotated[Listing, Depends()]


@router.get("/students")
def list_students(request: Request, scene: StaffScene, listing: Listed) -> Response:
    with scene.site.database.reading() as db:
        students = listing.read(db, gradebook.with_shown_work(scene.activity))
    return page(request, "staff/students", students=students)


@router.get("/statistics")
def statistics(request: Request, scene: StaffScene) -> Response:
    with scene.site.database.reading() as db:
        html = overview.statistics_html(db, scene.terms, f"{scene.viewer.home}/submissions")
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
    with scene.site.database.reading() as db:
        rows = overview.grade_table(db, scene.terms)
        return csv_download(f"{scene.activity.assignment}-grades.csv", rows)


@router.post("/visibility")
def set_visibility(scene: StaffScene, visible: Annotated[bool, Form()]) -> Response:
    with scene.site.database.writing() as db:
        db.get_one(Activity, scene.activity.id).visible = visible
        action = "Opened to students" if visible else "Hidden from students"
        grades.log(db, scene.activity, scene.by_viewer(action))
    return redirect(f"{scene.viewer.home}?saved")


@router.post("/due")
def set_due_date(scene: StaffScene, due: Moment = None) -> Response:
    due = _in_zone(scene, due)
    when = write_moment(due, scene.zone) if due else "as in the assignment's file"
    cause = scene.by_viewer(f"Due date: {when}")
    with scene.site.database.writing() as db:
        activity = db.get_one(Activity, scene.activity.id)
        activity.due = due
        grades.log(db, activity, cause)
    terms = scene.site.catalogue.terms(activity)
    grades.apply_policy(scene.site.database, terms, replace(cause, deliberate=False))
    return redirect(f"{scene.url}/students?saved")


@router.get("/students/{member}")
def student_page(request: Request, scene: StaffScene, member: RowId) -> Response:
    with scene.site.database.reading() as db:
        student = member_of(db, scene.viewer, member)
        allowance = scene.allowance(db, student)
        changes = gradebook.changes(scene.activity).where(Change.member_id == member)
        return page(
            request,
            "staff/student",
            allowance=allowance,
            attempts=scene.attempts(db, allowance.standing),
            changes=db.execute(changes).all(),
        )


@router.post("/students/{member}/extension")
def set_extension(
    scene: StaffScene,
    member: RowId,
    due: Moment = None,
    extra_attempts: Annotated[int, Form(ge=0, le=1000)] = 0,
) -> Response:
    due, usual = _in_zone(scene, due), scene.terms.due(None)
    if due and not (usual and due > usual):
        raise Refusal("An extension must come after the due date, and there must be one.")
    when = f"until {write_moment(due, scene.zone)}" if due else "none"
    cause = scene.by_viewer(f"Extension: {when}. Extra attempts: {extra_attempts}")
    with scene.site.database.writing() as db:
        standing = grades.standing_of(db, scene.activity.id, member_of(db, scene.viewer, member).id)
        standing.extension, standing.extra_attempts = due, extra_attempts
        grades.refresh(db, scene.terms, member, cause)
    return redirect(f"{scene.url}/students/{member}?saved")


@router.post("/students/{member}/override")
def set_override(
    scene: StaffScene,
    member: RowId,
    score: Annotated[Points | None, Form()] = None,
    comment: Annotated[str, Form(max_length=2000)] = "",
) -> Response:
    maximum = scene.terms.assignment.points
    if score is not None and score > maximum:
        raise Refusal(f"The assignment is out of {write_points(maximum)}.")
    action = "Override removed" if score is None else f"Override: {comment or 'no comment'}"
    with scene.site.database.writing() as db:
        standing = grades.standing_of(db, scene.activity.id, member_of(db, scene.viewer, member).id)
        standing.override, standing.comment = score, "" if score is None else comment
        standing.override_out_of = maximum
        grades.refresh(db, scene.terms, member, scene.by_viewer(action))
    return redirect(f"{scene.url}/students/{member}?saved")


def _in_zone(scene: Scene, moment: datetime | None) -> datetime | None:
    """Browsers send the time as it was typed, and the form says in which zone."""
    return moment and moment.replace(tzinfo=moment.tzinfo or scene.zone)
