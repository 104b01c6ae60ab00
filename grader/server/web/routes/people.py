"""A course's name, roster and sign-in links."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from ....lms.lti.roster import fetch_roster
from ....lms.lti.vocabulary import Role
from ... import people, tokens
from ...errors import NotFound, Refusal
from ...site import Site
from ...storage.tables import ADMINISTRATOR, Cohort, Member, Registration
from ..access import (
    CurrentSite,
    RowId,
    SignedIn,
    Staff,
    Viewer,
    forgery_check,
    member_of,
    require_staff,
)
from ..limits import allow_body
from ..listing import Listing
from ..pages import csv_download, page, redirect

MAX_ROSTER_BYTES = 10 << 20

router = APIRouter(prefix="/courses/{course}")


async def _keeps_own_roster(viewer: Staff) -> Viewer:
    if viewer.cohort.in_lms:
        raise Refusal("The LMS decides who is in this course, and signs them in.")
    return viewer


RosterKeeper = Annotated[Viewer, Depends(_keeps_own_roster)]


@router.get("/people")
def list_people(
    request: Request, site: CurrentSite, viewer: Staff, listing: Annotated[Listing, Depends()]
) -> Response:
    query = select(Member).filter_by(cohort_id=viewer.cohort.id)
    query = query.where(Member.subject != ADMINISTRATOR).order_by(
        Member.role, Member.sort_key, Member.id
    )
    with site.database.reading() as db:
        return page(request, "staff/people", people=listing.read(db, query))


@router.post("/people")
def add_person(
    site: CurrentSite,
    viewer: RosterKeeper,
    role: Annotated[Role, Form()] = "student",
    subject: Annotated[str, Form()] = "",
    name: Annotated[str, Form()] = "",
    email: Annotated[str, Form()] = "",
) -> Response:
    subject, name, email = subject.strip(), name.strip(), email.strip()
    entry = people.Entry(subject or email, name, email, role)
    _check_may_manage(viewer, role)
    with site.database.writing() as db:
        known = entry.subject and people.find(db, viewer.cohort.id, entry.subject)
        if known and known.active:
            raise Refusal(f"{known.label} already has the id {entry.subject}.")
        people.enrol(db, viewer.cohort.id, entry)
    return redirect(f"{viewer.home}/people?saved")


@router.post("/title")
def rename_course(
    site: CurrentSite, viewer: RosterKeeper, title: Annotated[str, Form(max_length=200)]
) -> Response:
    with site.database.writing() as db:
        db.get_one(Cohort, viewer.cohort.id).title = title.strip() or viewer.cohort.title
    return redirect(f"{viewer.home}?saved")


@router.post("/people/import")
async def import_roster(request: Request, site: CurrentSite, viewer: SignedIn) -> Response:
    require_staff(viewer)
    allow_body(request, MAX_ROSTER_BYTES)
    await forgery_check(request)
    await _keeps_own_roster(viewer)
    file = (await request.form()).get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        raise Refusal("Choose a roster file.")
    await run_in_threadpool(_merge, site, viewer, file.filename, await file.read())
    return redirect(f"{viewer.home}/people?saved")


def _merge(site: Site, viewer: Viewer, file_name: str, data: bytes) -> None:
    entries = people.read_entries(file_name, data)
    with site.database.writing() as db:
        people.merge_roster(db, viewer.cohort.id, entries)


@router.post("/people/sync")
def sync_roster(site: CurrentSite, viewer: Staff) -> Response:
    cohort = viewer.cohort
    if not cohort.roster_url:
        raise Refusal("No LMS has offered this course's roster.")
    with site.database.reading() as db:
        platform = db.get_one(Registration, cohort.registration_id).platform
    found = fetch_roster(site.services, platform, cohort.roster_url)
    entries = [people.Entry(each.user_id, each.full_name, each.email, each.role) for each in found]
    with site.database.writing() as db:
        people.mirror_roster(db, cohort.id, entries)
    return redirect(f"{viewer.home}/people?saved")


@router.post("/people/links")
def issue_links(
    site: CurrentSite, viewer: RosterKeeper, replace: Annotated[bool, Form()] = False
) -> Response:
    with site.database.writing() as db:
        if replace:
            people.revoke_students(db, viewer.cohort.id)
        rows = [
            (each.subject, each.name, each.email, site.link(tokens.issue(db, "link", each.id)))
            for each in people.without_links(db, viewer.cohort.id)
        ]
        if not rows:
            raise Refusal("There is no student without a link.")
    return csv_download("sign-in-links.csv", [("id", "name", "email", "link"), *rows])


@router.post("/people/{member}/link")
def replace_link(
    request: Request, site: CurrentSite, viewer: RosterKeeper, member: RowId
) -> Response:
    with site.database.writing() as db:
        person = _manageable(db, viewer, member)
        tokens.revoke_all(db, person.id)
        person.active = True
        link = site.link(tokens.issue(db, "link", person.id))
    return page(request, "staff/link", person=person, link=link)


@router.post("/people/{member}/remove")
def remove_person(site: CurrentSite, viewer: RosterKeeper, member: RowId) -> Response:
    with site.database.writing() as db:
        people.remove(db, _manageable(db, viewer, member))
    return redirect(f"{viewer.home}/people?saved")


def _manageable(db: Session, viewer: Viewer, member_id: int) -> Member:
    member = member_of(db, viewer, member_id)
    if member.is_administrator:
        raise NotFound
    _check_may_manage(viewer, member.role)
    return member


def _check_may_manage(viewer: Viewer, role: Role) -> None:
    """A colleague's link would let one member of staff change grades under another's name."""
    if role == "staff" and not viewer.member.is_administrator:
        raise Refusal("Only the server's administrator manages staff.", HTTPStatus.FORBIDDEN)
