"""The addresses that an LMS sends browsers to."""

from datetime import timedelta
from http import HTTPStatus
from secrets import compare_digest
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from ....lms.lti.deep_linking import read_ticket, selection, write_ticket
from ....lms.lti.errors import LtiError, UnknownDeployment
from ....lms.lti.launch import authentication_url, verify_launch
from ....lms.lti.messages import Launch
from ....lms.lti.registration import canvas_developer_key, register
from ....lms.lti.transport import origin
from ... import launches, platforms, tokens
from ...backend import Backend
from ...errors import NotFound, Refusal
from ...storage.tables import Login, Registration
from ..access import CurrentBackend, anyone
from ..headers import allow_framing, relax_policy
from ..pages import page, redirect

router = APIRouter(prefix="/lti", dependencies=[Depends(anyone)])


async def _parameters(request: Request) -> dict[str, str]:
    allow_framing(request)
    given = await request.form() if request.method == "POST" else request.query_params
    return {name: value for name, value in given.items() if isinstance(value, str)}


Parameters = Annotated[dict[str, str], Depends(_parameters)]


@router.get("/jwks")
def public_keys(backend: CurrentBackend) -> dict[str, Any]:
    return backend.tool.public_keys()


@router.get("/canvas.json")
def canvas_configuration(backend: CurrentBackend) -> dict[str, Any]:
    return canvas_developer_key(backend.tool)


@router.api_route("/login", methods=["GET", "POST"])
def begin_launch(request: Request, backend: CurrentBackend, given: Parameters) -> Response:
    with backend.database.writing() as db:
        login = platforms.begin_login(db, given)
        platform = login.registration.platform
        url = authentication_url(backend.tool, platform, given, login.state, login.nonce)
    # Moodle's hint works once, so a frame must learn now whether it can keep the proof.
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame"):
        cookie = request.app.state.cookies.name(login.state)
        response = page(request, "lti/login", login=login, next=url, cookie=cookie, fields=given)
    else:
        response = redirect(url)
    _keep_proof(request, response, login.state, login.proof, platforms.LOGIN_LIFETIME)
    return response


@router.post("/launch")
def finish_launch(request: Request, backend: CurrentBackend, given: Parameters) -> Response:
    if "error" in given:
        reason = given.get("error_description") or given["error"]
        raise LtiError(f"The LMS did not sign you in ({reason[:200]}).")
    with backend.database.reading() as db:
        login = platforms.pending_login(db, given.get("state", ""))
    cookie = request.app.state.cookies.get(request, login.state)
    if not cookie and "proof" not in given:
        fields = {"state": login.state, "id_token": given.get("id_token", ""), "proof": ""}
        return page(request, "lti/launch", HTTPStatus.UNAUTHORIZED, login=login, fields=fields)
    # A proof in the form counts only if our own page put it there.
    from_our_page = request.headers.get("Origin") == backend.tool.url
    proof = cookie or (given["proof"] if from_our_page else "")
    if not compare_digest(tokens.digest(proof), tokens.digest(login.proof)):
        raise Refusal("This launch was begun in another browser.", HTTPStatus.UNAUTHORIZED)
    launch = _verified(backend, login, given.get("id_token", ""))
    with backend.database.writing() as db:
        platforms.end_login(db, login.state)
    if launch.is_deep_linking:
        response = _assignment_picker(request, backend, login.registration, launch)
    else:
        response = _enter(request, backend, login.registration, launch, has_cookies=bool(cookie))
    _keep_proof(request, response, login.state, "", timedelta())
    return response


@router.post("/choose")
def choose_assignment(request: Request, backend: CurrentBackend, given: Parameters) -> Response:
    """Sign the reply to a Deep Linking launch, on a page that posts it to the platform."""
    link_request = read_ticket(backend.tool, given.get("ticket", ""))
    offered = {each.id: each for each in backend.assignments.in_files()}
    chosen = offered.get(given.get("assignment", ""))
    if chosen is None:
        raise NotFound("such assignment")
    reply = selection(backend.tool, link_request, chosen.id, chosen.spec.title, chosen.points)
    return_url = link_request.settings.deep_link_return_url
    # The platform may redirect to another of its hosts, and the policy covers redirects.
    relax_policy(request, "form-action", f"https: {origin(return_url)}")
    return page(request, "lti/chosen", reply=reply, return_url=return_url)


@router.get("/register/{secret}")
def register_platform(
    request: Request, backend: CurrentBackend, secret: str, given: Parameters
) -> Response:
    with backend.database.reading() as db:
        if tokens.find(db, secret, "invitation") is None:
            message = "This registration address has expired or was already used."
            raise Refusal(message, HTTPStatus.UNAUTHORIZED)
    if "openid_configuration" not in given:
        raise Refusal("Paste this address into your LMS, which will open it for you.")
    token = given.get("registration_token", "")
    platform = register(backend.tool, backend.transport, given["openid_configuration"], token)
    with backend.database.writing() as db:
        platforms.add(db, platform)
        tokens.revoke(db, secret)
    return page(request, "lti/registered", platform=platform)


def _keep_proof(
    request: Request, response: Response, state: str, proof: str, lifetime: timedelta
) -> None:
    cookies = request.app.state.cookies
    cookies.set(request, response, state, proof, lifetime, cross_site=True, for_script=True)


def _verified(backend: Backend, login: Login, id_token: str) -> Launch:
    platform = login.registration.platform
    try:
        return verify_launch(backend.tool, platform, id_token, login.nonce, backend.keysets)
    except LtiError as error:
        if isinstance(error, UnknownDeployment):
            with backend.database.writing() as db:
                registration = db.get_one(Registration, login.registration_id)
                platforms.note_unapproved(registration, error.deployment)
        raise Refusal(str(error), HTTPStatus.UNAUTHORIZED) from error


def _enter(
    request: Request,
    backend: Backend,
    registration: Registration,
    launch: Launch,
    *,
    has_cookies: bool,
) -> Response:
    with backend.database.writing() as db:
        member, assignment = launches.admit(db, backend.assignments, registration.id, launch)
        session = tokens.start_session(db, member.id)
    course = member.course_id
    start = f"/courses/{course}"
    if assignment:
        start += f"/assignments/{quote(assignment, safe='')}"
    if not has_cookies:
        return page(request, "lti/enter", session=session, start=start)
    response = redirect(start)
    lifetime = tokens.LIFETIMES["session"]
    cookies = request.app.state.cookies
    cookies.set(request, response, str(course), session, lifetime, cross_site=True)
    return response


def _assignment_picker(
    request: Request, backend: Backend, registration: Registration, launch: Launch
) -> Response:
    """The page carries a signed ticket, so it needs no session and no cookie."""
    if launch.role != "staff" or launch.deep_linking is None:
        raise Refusal("Only the course's staff can add an assignment.", HTTPStatus.FORBIDDEN)
    backend.transport.check_address(launch.deep_linking.deep_link_return_url)
    ticket = write_ticket(backend.tool, registration.platform, launch)
    return page(request, "lti/picker", assignments=backend.assignments.in_files(), ticket=ticket)
