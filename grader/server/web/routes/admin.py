"""The administrator's pages: courses and platforms."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import and_, func, select
from sqlalchemy.orm import Session

from ....lms.lti.parties import Platform
from ... import members, platforms, tokens
from ...backend import Backend
from ...errors import NotFound
from ...storage.tables import CourseInstance, Member, Registration
from ..access import CurrentBackend, RowId, administrator, forgery_check
from ..pages import page, redirect
from ..staff_forms import (
    FieldRefusal,
    FormText,
    checking,
    form_page,
    read_text,
    refuse_if_stale,
    version,
)

router = APIRouter(prefix="/admin", dependencies=[Depends(administrator), Depends(forgery_check)])

Line = Annotated[str, Field(min_length=1, max_length=500)]

MAX_TITLE = 200
_URL_LABELS = {
    "auth_url": "Authentication request URL",
    "token_url": "Access token URL",
    "keyset_url": "Public key set URL",
}


class PlatformForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    issuer: str = ""
    client_id: str = ""
    auth_url: str = ""
    token_url: str = ""
    keyset_url: str = ""
    deployments: str = ""
    token_audience: str = ""
    shown: str = ""

    def checked(self, backend: Backend, form: str) -> Platform:
        """The platform as typed. `form` is the id of the form, for a refusal to point into."""
        for name, label in {"issuer": "Issuer", "client_id": "Client id", **_URL_LABELS}.items():
            with checking(f"{form}-{name}", label):
                if not read_text(getattr(self, name), 500):
                    raise ValueError("this is needed")
                if name in _URL_LABELS:
                    backend.transport.check_address(getattr(self, name))
        urls = (self.auth_url, self.token_url, self.keyset_url)
        deployments = tuple(self.deployments.replace(",", " ").split())
        return Platform(self.issuer, self.client_id, *urls, deployments, self.token_audience)


@router.get("")
@router.get("/courses")
def courses(request: Request, backend: CurrentBackend) -> Response:
    is_student = and_(
        Member.course_id == CourseInstance.id, Member.role == "student", Member.active
    )
    students = select(func.count()).where(is_student).scalar_subquery()
    query = select(CourseInstance, Registration.issuer, students).outerjoin(Registration)
    with backend.database.reading() as db:
        rows = db.execute(query.order_by(CourseInstance.id)).all()
    return form_page(request, "admin/courses", {}, rows=rows)


@router.post("/courses")
def add_course(backend: CurrentBackend, title: FormText = "") -> Response:
    with checking("course-title", "Title"):
        name = read_text(title, MAX_TITLE) or "Course"
    with backend.database.writing() as db:
        course = _empty_course_called(db, name) or members.add_course(
            db, CourseInstance(title=name)
        )
    return redirect(f"/courses/{course.id}")


def _empty_course_called(db: Session, title: str) -> CourseInstance | None:
    """Going Back and adding the course again leads to the one that was just made."""
    course = db.scalar(select(CourseInstance).filter_by(title=title, registration_id=None))
    if course and members.everyone(db, course.id):
        message = f"Title: there is already a course called {title}. Add the term or the year."
        raise FieldRefusal("course-title", message)
    return course


@router.post("/sign-out")
def sign_out(request: Request, backend: CurrentBackend) -> Response:
    with backend.database.writing() as db:
        tokens.revoke(db, request.state.session)
    return redirect("/")


@router.get("/platforms")
@router.get("/platforms/{platform}")
def list_platforms(request: Request, backend: CurrentBackend) -> Response:
    with backend.database.reading() as db:
        known = db.scalars(select(Registration).order_by(Registration.id)).all()
    shown = {f"platform{each.id}": version(each.platform) for each in known}
    return form_page(request, "admin/platforms", shown, registrations=known)


@router.post("/platforms")
def add_platform(backend: CurrentBackend, form: Annotated[PlatformForm, Form()]) -> Response:
    platform = form.checked(backend, "new")
    with checking("new-client_id", "Client id"), backend.database.writing() as db:
        platforms.add(db, platform)
    return redirect("/admin/platforms?saved")


@router.post("/platforms/{platform}")
def change_platform(
    backend: CurrentBackend, platform: RowId, form: Annotated[PlatformForm, Form()]
) -> Response:
    with backend.database.writing() as db:
        registration, id = _registration(db, platform), f"platform{platform}"
        changed = form.checked(backend, id)
        now = f"Its deployments are: {', '.join(registration.deployments) or 'none'}."
        change = f"This platform has other settings. {now}"
        refuse_if_stale(form.shown, version(registration.platform), f"{id}-deployments", change)
        platforms.change(registration, changed)
    return redirect("/admin/platforms?saved")


@router.post("/platforms/{platform}/deployments")
def approve_deployment(
    backend: CurrentBackend, platform: RowId, deployment: Annotated[Line, Form()]
) -> Response:
    with backend.database.writing() as db:
        registration = _registration(db, platform)
        platforms.set_deployments(registration, [*registration.deployments, deployment])
    return redirect("/admin/platforms?saved")


@router.post("/invitations")
def invite_platform(request: Request, backend: CurrentBackend) -> Response:
    with backend.database.writing() as db:
        url = f"{backend.tool.url}/lti/register/{tokens.issue(db, 'invitation', None)}"
    return page(request, "admin/invitation", url=url, days=tokens.LIFETIMES["invitation"].days)


def _registration(db: Session, registration_id: int) -> Registration:
    registration = db.get(Registration, registration_id)
    if registration is None:
        raise NotFound
    return registration
