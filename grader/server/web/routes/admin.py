"""The administrator's pages: courses and platforms."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import and_, func, select
from sqlalchemy.orm import Session

from ....lms.lti.parties import Platform
from ... import people, platforms, tokens
from ...errors import NotFound
from ...site import Site
from ...storage.tables import Cohort, Member, Registration
from ..access import CurrentSite, RowId, administrator, forgery_check
from ..pages import page, redirect

router = APIRouter(prefix="/admin", dependencies=[Depends(administrator), Depends(forgery_check)])

Line = Annotated[str, Field(min_length=1, max_length=500)]


class PlatformForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    issuer: Line
    client_id: Line
    auth_url: Line
    token_url: Line
    keyset_url: Line
    deployments: str = ""
    token_audience: str = ""

    def checked(self, site: Site) -> Platform:
        urls = (self.auth_url, self.token_url, self.keyset_url)
        for url in urls:
            site.transport.check_address(url)
        deployments = tuple(self.deployments.replace(",", " ").split())
        return Platform(self.issuer, self.client_id, *urls, deployments, self.token_audience)


@router.get("")
def courses(request: Request, site: CurrentSite) -> Response:
    is_student = and_(Member.cohort_id == Cohort.id, Member.role == "student", Member.active)
    students = select(func.count()).where(is_student).scalar_subquery()
    query = select(Cohort, Registration.issuer, students).outerjoin(Registration)
    with site.database.reading() as db:
        return page(request, "admin/courses", rows=db.execute(query.order_by(Cohort.id)).all())


@router.post("/courses")
def add_course(site: CurrentSite, title: Annotated[str, Form(max_length=200)]) -> Response:
    with site.database.writing() as db:
        cohort = people.add_cohort(db, Cohort(title=title.strip() or "Course"))
    return redirect(f"/courses/{cohort.id}")


@router.post("/sign-out")
def sign_out(request: Request, site: CurrentSite) -> Response:
    with site.database.writing() as db:
        tokens.revoke(db, request.state.session)
    return redirect("/")


@router.get("/platforms")
def list_platforms(request: Request, site: CurrentSite) -> Response:
    with site.database.reading() as db:
        registrations = db.scalars(select(Registration).order_by(Registration.id)).all()
    return page(request, "admin/platforms", registrations=registrations)


@router.post("/platforms")
def add_platform(site: CurrentSite, form: Annotated[PlatformForm, Form()]) -> Response:
    with site.database.writing() as db:
        platforms.add(db, form.checked(site))
    return redirect("/admin/platforms?saved")


@router.post("/platforms/{platform}")
def change_platform(
    site: CurrentSite, platform: RowId, form: Annotated[PlatformForm, Form()]
) -> Response:
    with site.database.writing() as db:
        platforms.change(_registration(db, platform), form.checked(site))
    return redirect("/admin/platforms?saved")


@router.post("/platforms/{platform}/deployments")
def approve_deployment(
    site: CurrentSite, platform: RowId, deployment: Annotated[Line, Form()]
) -> Response:
    with site.database.writing() as db:
        registration = _registration(db, platform)
        platforms.set_deployments(registration, [*registration.deployments, deployment])
    return redirect("/admin/platforms?saved")


@router.post("/invitations")
def invite_platform(request: Request, site: CurrentSite) -> Response:
    with site.database.writing() as db:
        url = f"{site.tool.url}/lti/register/{tokens.issue(db, 'invitation', None)}"
    return page(request, "admin/invitation", url=url, days=tokens.LIFETIMES["invitation"].days)


def _registration(db: Session, registration_id: int) -> Registration:
    registration = db.get(Registration, registration_id)
    if registration is None:
        raise NotFound
    return registration
