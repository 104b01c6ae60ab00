"""Who is asking, and what they may reach. Every private route depends on one of these."""

from dataclasses import dataclass
from http import HTTPStatus
from secrets import compare_digest
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session
from starlette.datastructures import FormData

from ...execution.submission.limits import MAX_FILES
from .. import members, tokens
from ..backend import Backend
from ..errors import NotFound, Refusal
from ..storage.tables import ADMINISTRATOR, CourseInstance, Member
from .headers import allow_framing
from .limits import MAX_FORM_BYTES
from .repeats import stop_repeat

ADMIN_COOKIE = "admin"

RowId = Annotated[int, Path(ge=1, lt=2**31)]


@dataclass(frozen=True)
class Viewer:
    member: Member
    course: CourseInstance

    @property
    def home(self) -> str:
        return f"/courses/{self.course.id}"


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


CurrentBackend = Annotated[Backend, Depends(_backend)]


async def anyone(request: Request) -> None:
    request.app.state.rates.address.spend(request.client and request.client.host)


def administrator(request: Request, backend: CurrentBackend) -> None:
    secret = request.app.state.cookies.get(request, ADMIN_COOKIE)
    with backend.database.reading() as db:
        token = tokens.find(db, secret, "session")
    if token is None or token.member is not None:
        raise _stranger(request, "Sign in with the link that `grader serve` prints.")
    _accept_session(request, secret, ADMINISTRATOR)


def _in_course(request: Request, backend: CurrentBackend, course: RowId) -> Viewer:
    cookies = request.app.state.cookies
    offered = [
        _bearer(request),
        *(cookies.get(request, name) for name in (str(course), ADMIN_COOKIE)),
    ]
    with backend.database.reading() as db:
        for secret in offered:
            if member := _session_member(db, secret, course):
                _accept_session(request, secret, member.id)
                return _viewer(request, member)
    raise _stranger(request, "Open the assignment from your LMS, or use your sign-in link.")


def _session_member(db: Session, secret: str, course: int) -> Member | None:
    token = tokens.find(db, secret, "session")
    member = token and (token.member or members.find(db, course, ADMINISTRATOR))
    return member if member and member.course_id == course else None


def _token_holder(
    request: Request,
    backend: CurrentBackend,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> Viewer:
    with backend.database.reading() as db:
        token = tokens.find(db, given.credentials if given else "", "api")
        if token is None or token.member is None:
            raise _stranger(request, "The API token is missing, wrong or expired.")
        request.app.state.rates.member.spend(token.member.id)
        return _viewer(request, token.member)


async def read_form(request: Request) -> FormData:
    return await request.form(max_files=MAX_FILES, max_part_size=MAX_FORM_BYTES)


async def forgery_check(request: Request) -> None:
    """Let a form through only if it comes from a page of ours, and only the first time."""
    if request.method == "GET":
        return
    form = await read_form(request)
    is_ours = compare_digest(
        tokens.digest(str(form.get("csrf"))), tokens.digest(request.state.csrf)
    )
    # Other sites cannot set the Authorization header.
    if not is_ours and _bearer(request) != request.state.session:
        message = "This form is out of date. Go back, reload the page and send it again."
        raise Refusal(message, HTTPStatus.FORBIDDEN)
    await stop_repeat(request, form)


SignedIn = Annotated[Viewer, Depends(_in_course)]
TokenHolder = Annotated[Viewer, Depends(_token_holder)]


async def _member(request: Request, viewer: SignedIn) -> Viewer:
    await forgery_check(request)
    return viewer


AnyMember = Annotated[Viewer, Depends(_member)]


async def _staff(viewer: AnyMember) -> Viewer:
    return require_staff(viewer)


Staff = Annotated[Viewer, Depends(_staff)]


def require_staff(viewer: Viewer) -> Viewer:
    if not viewer.member.is_staff:
        raise Refusal("This is for the course's staff.", HTTPStatus.FORBIDDEN)
    return viewer


def member_of(db: Session, viewer: Viewer, member_id: int) -> Member:
    member = db.get(Member, member_id)
    if member is None or member.course_id != viewer.course.id:
        raise NotFound
    return member


def _bearer(request: Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _accept_session(request: Request, secret: str, client: object) -> None:
    request.app.state.rates.member.spend(client)
    request.state.session = secret
    request.state.csrf = tokens.digest(f"csrf {secret}")


def _viewer(request: Request, member: Member) -> Viewer:
    viewer = request.state.viewer = Viewer(member, member.course)
    if viewer.course.in_lms and not member.is_administrator:
        allow_framing(request)
    return viewer


class NotSignedIn(Refusal):
    def __init__(self, advice: str) -> None:
        super().__init__(f"You are not signed in. {advice}", HTTPStatus.UNAUTHORIZED)


def _stranger(request: Request, advice: str) -> Refusal:
    request.app.state.rates.address.spend(request.client and request.client.host)
    return NotSignedIn(advice)
