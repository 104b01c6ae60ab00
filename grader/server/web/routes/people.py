"""A course's name, roster and sign-in links."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from pydantic import BaseModel, ConfigDict
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ....errors import GraderError
from ....lms.lti.roster_service import fetch_roster
from ....lms.lti.vocabulary import Role
from ... import members, rosters, tokens
from ...backend import Backend
from ...errors import NotFound, Refusal
from ...storage.tables import ADMINISTRATOR, CourseInstance, Member, Registration, RosterChange
from ..access import CurrentBackend, RowId, SignedIn, Staff, Viewer, member_of
from ..listing import RequestedListing
from ..pages import csv_download, page, redirect
from ..staff_forms import FieldRefusal, checking, form_page, read_file, read_text

MAX_ROSTER_BYTES = 10 << 20

router = APIRouter(prefix="/courses/{course}")


async def _keeps_own_roster(viewer: Staff) -> Viewer:
    if viewer.course.in_lms:
        raise Refusal("The LMS decides who is in this course, and signs them in.")
    return viewer


RosterKeeper = Annotated[Viewer, Depends(_keeps_own_roster)]


class PersonForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    name: str = ""
    email: str = ""
    subject: str = ""
    role: Role = "student"


@router.get("/people")
@router.get("/people/import")
def list_people(
    request: Request,
    backend: CurrentBackend,
    viewer: Staff,
    listing: RequestedListing,
    change: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> Response:
    """`change` is a line of the log to show above the list."""
    query = select(Member).filter_by(course_id=viewer.course.id)
    query = query.where(Member.subject != ADMINISTRATOR)
    query = query.order_by(Member.role, Member.sort_key, Member.id)
    with backend.database.reading() as db:
        listed = listing.read(db, query)
        logged = db.scalar(select(RosterChange).filter_by(id=change, course_id=viewer.course.id))
    return form_page(request, "staff/people", {}, people=listed, change=logged)


@router.get("/people/log")
def show_log(request: Request, backend: CurrentBackend, viewer: Staff) -> Response:
    query = select(RosterChange).filter_by(course_id=viewer.course.id)
    with backend.database.reading() as db:
        changes = db.scalars(query.order_by(RosterChange.id.desc())).all()
    return page(request, "staff/people_log", changes=changes)


@router.post("/people")
def add_person(
    backend: CurrentBackend, viewer: RosterKeeper, form: Annotated[PersonForm, Form()]
) -> Response:
    _check_may_manage(viewer, form.role)
    entry = members.MemberDetails(form.subject or form.email, form.name, form.email, form.role)
    with backend.database.writing() as db:
        _check_newcomer(db, viewer, entry)
        members.enrol(db, viewer.course.id, entry)
        change = members.log(db, viewer.member, f"Added {entry} as {form.role}")
    return _show_change(viewer, change)


def _check_newcomer(db: Session, viewer: Viewer, entry: members.MemberDetails) -> None:
    texts = {"name": entry.name, "email": entry.email, "subject": entry.subject}
    for (name, text), label in zip(texts.items(), ("Name", "Email", "Id"), strict=True):
        with checking(f"person-{name}", label):
            read_text(text, members.MAX_TEXT)
    if not entry.subject:
        message = "Id: each person needs an id or an email."
        raise FieldRefusal("person-subject", message, HTTPStatus.BAD_REQUEST)
    known = members.MemberIndex(members.everyone(db, viewer.course.id)).find(entry)
    if known is None:
        return
    has_email = entry.email and known.email.casefold() == entry.email.casefold()
    name, label = ("email", "Email") if has_email else ("subject", "Id")
    advice = "" if known.active else " They were removed: press Reinstate to bring them back."
    message = f"{label}: {known.label} already has {texts[name]}.{advice}"
    raise FieldRefusal(f"person-{name}", message, HTTPStatus.BAD_REQUEST)


@router.post("/title")
def rename_course(
    backend: CurrentBackend, viewer: RosterKeeper, title: Annotated[str, Form(max_length=200)]
) -> Response:
    with backend.database.writing() as db:
        db.get_one(CourseInstance, viewer.course.id).title = title.strip() or viewer.course.title
    return redirect(f"{viewer.home}?saved")


@router.post("/people/import")
async def import_roster(request: Request, backend: CurrentBackend, viewer: SignedIn) -> Response:
    name, data = await read_file(request, viewer, MAX_ROSTER_BYTES)
    await _keeps_own_roster(viewer)
    return await run_in_threadpool(_import, backend, viewer, name, data)


def _import(backend: Backend, viewer: Viewer, name: str, data: bytes) -> Response:
    try:
        if not name:
            raise Refusal("Choose a file.")
        entries = rosters.read_file(name, data)
        with backend.database.writing() as db:
            report = rosters.merge(db, viewer.course.id, entries)
            action = f"Imported {name}: {report.counts}"
            change = members.log(db, viewer.member, action, report.details)
    except GraderError as error:
        raise FieldRefusal("roster-file", f"Roster: {error}", HTTPStatus.BAD_REQUEST) from None
    return _show_change(viewer, change)


@router.post("/people/sync")
def sync_roster(backend: CurrentBackend, viewer: Staff) -> Response:
    course = viewer.course
    if not course.roster_url:
        raise Refusal("No LMS has offered this course's roster.")
    with backend.database.reading() as db:
        platform = db.get_one(Registration, course.registration_id).platform
    enrolments = fetch_roster(backend.services, platform, course.roster_url)
    with backend.database.writing() as db:
        report = rosters.mirror(db, course.id, enrolments)
        action = f"Fetched the roster from the LMS: {report.counts}"
        change = members.log(db, viewer.member, action, report.details)
    return _show_change(viewer, change)


@router.get("/people/links")
def confirm_replacing_links(request: Request, _: Staff) -> Response:
    return page(request, "staff/confirm", action="links", person=None)


@router.post("/people/links")
def issue_links(
    backend: CurrentBackend, viewer: RosterKeeper, replace: Annotated[bool, Form()] = False
) -> Response:
    with backend.database.writing() as db:
        if replace:
            members.revoke_students(db, viewer.course.id)
        students = members.without_links(db, viewer.course.id)
        if not students:
            raise Refusal(
                "There is no student without a link. If the file of links is lost, "
                "use “Replace every link” under People."
            )
        rows = [
            (each.subject, each.name, each.email, backend.link(tokens.issue(db, "link", each.id)))
            for each in students
        ]
        action = "Replaced every student's link" if replace else "Made links for those without one"
        members.log(db, viewer.member, action, [str(members.details_of(each)) for each in students])
    return csv_download("sign-in-links.csv", [("id", "name", "email", "link"), *rows])


@router.get("/people/{member}/link")
@router.get("/people/{member}/remove")
def confirm(request: Request, backend: CurrentBackend, viewer: Staff, member: RowId) -> Response:
    with backend.database.reading() as db:
        person = _manageable(db, viewer, member)
    action = request.url.path.rpartition("/")[2]
    return page(request, "staff/confirm", action=action, person=person)


@router.post("/people/{member}/link")
def replace_link(
    request: Request,
    backend: CurrentBackend,
    viewer: RosterKeeper,
    member: RowId,
    reinstate: Annotated[bool, Form()] = True,
) -> Response:
    with backend.database.writing() as db:
        person = _manageable(db, viewer, member)
        if not (person.active or reinstate):
            message = f"{person.label} was removed after you opened that page, so has no link."
            raise Refusal(message, HTTPStatus.CONFLICT)
        action = "Made a new link for" if person.active else "Reinstated, with a new link,"
        members.log(db, viewer.member, f"{action} {members.details_of(person)}")
        tokens.revoke_all(db, person.id)
        person.active = True
        link = backend.link(tokens.issue(db, "link", person.id))
    return page(request, "staff/link", person=person, link=link)


@router.post("/people/{member}/remove")
def remove_person(backend: CurrentBackend, viewer: RosterKeeper, member: RowId) -> Response:
    with backend.database.writing() as db:
        person = _manageable(db, viewer, member)
        if not person.active:
            return redirect(f"{viewer.home}/people?saved")
        members.remove(db, person)
        change = members.log(db, viewer.member, f"Removed {members.details_of(person)}")
    return _show_change(viewer, change)


def _show_change(viewer: Viewer, change: RosterChange) -> Response:
    return redirect(f"{viewer.home}/people?change={change.id}")


def _manageable(db: Session, viewer: Viewer, member_id: int) -> Member:
    member = member_of(db, viewer, member_id)
    if member.is_administrator:
        raise NotFound
    _check_may_manage(viewer, member.role)
    return member


def _check_may_manage(viewer: Viewer, role: Role) -> None:
    """Only the administrator manages staff: a colleague's link would act in their name."""
    if role == "staff" and not viewer.member.is_administrator:
        raise Refusal("Only the server's administrator manages staff.", HTTPStatus.FORBIDDEN)
