"""What needs no sign-in, such as the front page and sign-in links, and signing out."""

from http import HTTPStatus

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import select

from ... import tokens
from ...errors import Refusal
from ...storage.columns import now
from ...storage.tables import CourseInstance
from ..access import ADMIN_COOKIE, AnyMember, CurrentBackend, anyone
from ..pages import page, redirect

router = APIRouter()
public = APIRouter(dependencies=[Depends(anyone)])


@public.get("/")
def front_page(request: Request, backend: CurrentBackend) -> Response:
    cookies = request.app.state.cookies
    with backend.database.reading() as db:
        if tokens.find(db, cookies.get(request, ADMIN_COOKIE), "session"):
            return redirect("/admin")
        sessions = [tokens.find(db, secret, "session") for secret in cookies.all(request)]
        ids = [token.member.course_id for token in sessions if token and token.member]
        courses = db.scalars(select(CourseInstance).where(CourseInstance.id.in_(ids))).all()
    return page(request, "front", courses=courses)


@public.get("/health")
def health(backend: CurrentBackend) -> dict[str, bool]:
    with backend.database.reading() as db:
        db.execute(select(1))
    return {"ok": True}


@public.get("/sign-in/{secret}")
def sign_in(request: Request, backend: CurrentBackend, secret: str) -> Response:
    with backend.database.writing() as db:
        link = tokens.find(db, secret, "link")
        if link is None:
            message = "This sign-in link has expired or been replaced. Ask for a new one."
            raise Refusal(message, HTTPStatus.UNAUTHORIZED)
        member = link.member
        # Another site must not be able to slip a visitor into someone else's account.
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return page(
                request, "confirm_sign_in", name=member.label if member else "Administrator"
            )
        purpose = str(member.course_id) if member else ADMIN_COOKIE
        session = request.app.state.cookies.get(request, purpose)
        current = tokens.find(db, session, "session")
        # A new session would put every form that is open in this browser out of date.
        if current and current.member_id == link.member_id:
            current.expires_at = now() + tokens.LIFETIMES["session"]
        else:
            session = tokens.start_session(db, link.member_id)
    response = redirect(f"/courses/{member.course_id}" if member else "/admin")
    request.app.state.cookies.set(request, response, purpose, session, tokens.LIFETIMES["session"])
    return response


@router.post("/courses/{course}/sign-out")
def sign_out(request: Request, backend: CurrentBackend, _: AnyMember) -> Response:
    with backend.database.writing() as db:
        tokens.revoke(db, request.state.session)
    return redirect("/")


@router.post("/courses/{course}/token")
def make_api_token(request: Request, backend: CurrentBackend, viewer: AnyMember) -> Response:
    with backend.database.writing() as db:
        token = tokens.replace(db, "api", viewer.member.id)
    return page(request, "api_token", token=token, days=tokens.LIFETIMES["api"].days)


router.include_router(public)
