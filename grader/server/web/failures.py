"""Turning what went wrong into a page, or into JSON for the API."""

import logging
import math
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ...errors import CourseError, GraderError
from ...lms.lti.errors import PlatformError
from ..errors import NotFound, Refusal
from .access import NotSignedIn
from .headers import allow_framing
from .pages import page
from .repeats import Repeated
from .staff_forms import FieldRefusal, show_refused_form

log = logging.getLogger(__name__)


def handle_failures(app: FastAPI) -> None:
    expected = (GraderError, Repeated, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, OperationalError, Exception):
        app.add_exception_handler(kind, _respond)
    app.add_exception_handler(FieldRefusal, show_refused_form)


def _respond(request: Request, error: Exception) -> Response:
    if isinstance(error, Repeated):
        return error.response
    if isinstance(error, NotSignedIn) and request.url.path.endswith("/sign-out"):
        # The first of two clicks has signed them out.
        return page(request, "front", error.status, courses=[])
    refusal = _as_refusal(request, error)
    response: Response
    if request.url.path.startswith("/api/"):
        response = JSONResponse({"detail": str(refusal)}, refusal.status)
    else:
        # The page offers no action, so any LMS may show it.
        allow_framing(request)
        response = page(request, "refusal", refusal.status, refusal=refusal)
    if refusal.retry_after:
        response.headers["Retry-After"] = str(math.ceil(refusal.retry_after))
    return response


def _as_refusal(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case CourseError():
            return _course_fault(request, error)
        case PlatformError():
            return Refusal(str(error), HTTPStatus.BAD_GATEWAY)
        case GraderError() | ClientDisconnect():
            return Refusal(str(error))
        case HTTPException(status_code=HTTPStatus.NOT_FOUND):
            return NotFound()
        case HTTPException():
            return Refusal(error.detail, error.status_code)
        case RequestValidationError():
            return _bad_field(error)
        case OperationalError():
            log.error("The database failed: %s", error.orig)
            message = "The server cannot store anything just now. Please try again."
            return Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE, retry_after=5)
    return Refusal(
        "The server made a mistake, and has logged it.", HTTPStatus.INTERNAL_SERVER_ERROR
    )


def _course_fault(request: Request, error: CourseError) -> Refusal:
    """The refusal for a fault in the course. It may quote hidden cases, so only staff see it."""
    log.error("%s", error)
    viewer = getattr(request.state, "viewer", None)
    for_students = "This assignment has a fault that its staff need to put right."
    message = str(error) if viewer and viewer.member.is_staff else for_students
    return Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE)


def _bad_field(error: RequestValidationError) -> Refusal:
    problem = error.errors()[0]
    if problem["loc"][0] == "path":
        return NotFound()
    field = str(problem["loc"][-1]).replace("_", " ")
    return Refusal(f"Check “{field}”. {problem['msg']}.", HTTPStatus.UNPROCESSABLE_ENTITY)
