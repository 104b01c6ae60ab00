"""Staff forms that refuse a bad value or a stale save without losing what was typed.

A route that takes a form just raises `FieldRefusal`. The answer is then the page that a GET of the
same address gives, with the refusal and the typed values, so every such address needs a GET route.

A form carries `shown`, the `version` of what it displayed. The page that refuses a stale form has
the present version, so that a second save is deliberate.
"""

import hashlib
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, tzinfo
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Form, Request, Response
from starlette.datastructures import FormData, UploadFile
from starlette.types import ASGIApp

from ...lms.lti.errors import LtiError
from ..errors import Refusal
from .access import Viewer, forgery_check, require_staff
from .limits import allow_body
from .pages import page

FormText = Annotated[str, Form()]


class FieldRefusal(Refusal):
    """`field` is the id of the input at fault, as `FORM-NAME`."""

    def __init__(
        self, field: str, message: str, status: int = HTTPStatus.UNPROCESSABLE_ENTITY
    ) -> None:
        super().__init__(message, status)
        self.field = field
        self.form = field.rpartition("-")[0]


async def show_refused_form(request: Request, refusal: Any) -> Any:
    """The application's handler of `FieldRefusal`: it routes the request again, as a GET."""
    request.state.refused, request.state.typed = refusal, await request.form()
    router: ASGIApp = request.app.router
    return lambda scope, receive, send: router({**scope, "method": "GET"}, receive, send)


def form_page(
    request: Request, template: str, shown: Mapping[str, str], /, **values: object
) -> Response:
    """`shown` has the version of each form on the page."""
    refusal: FieldRefusal | None = getattr(request.state, "refused", None)
    typed = request.state.typed if refusal else FormData()
    status = refusal.status if refusal else HTTPStatus.OK
    if refusal and refusal.status != HTTPStatus.CONFLICT and typed.get("shown"):
        # Its sender has not been told of any change, so the form is as stale as it was.
        shown = {**shown, refusal.form: str(typed["shown"])}
    return page(request, template, status, refused=refusal, typed=typed, shown=shown, **values)


@contextmanager
def checking(field: str, label: str) -> Iterator[None]:
    """Turn a ValueError, or an address that LTI cannot use, into a refusal that names the field."""
    try:
        yield
    except (ValueError, LtiError) as error:
        raise FieldRefusal(field, f"{label}: {str(error).removesuffix('.')}.") from None


def version(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def refuse_if_stale(shown: str, current: str, field: str, change: str) -> None:
    """`change` says what has changed, and how it stands now. A script may leave out `shown`."""
    if shown and shown != current:
        message = f"{change} That changed after you opened this page. Save again to replace it."
        raise FieldRefusal(field, message, HTTPStatus.CONFLICT)


def read_number(text: str) -> float:
    try:
        number = float(text.replace(",", ".").strip() or 0)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("expected a number")
    return round(number, 2)


def read_time(text: str, zone: tzinfo) -> datetime | None:
    """Browsers send the time as it was typed, and the form says in which zone."""
    if not text.strip():
        return None
    try:
        moment = datetime.fromisoformat(text.strip().replace("Z", "+00:00"))
    except ValueError:
        raise ValueError("expected a date and time, as in 2030-03-25T23:59") from None
    if not 2000 <= moment.year < 2200:
        raise ValueError("the year looks mistyped")
    return moment.replace(tzinfo=moment.tzinfo or zone)


def read_text(text: str, longest: int) -> str:
    if len(text) > longest:
        raise ValueError(f"expected at most {longest} characters")
    return text.strip()


async def read_file(request: Request, viewer: Viewer, largest: int) -> tuple[str, bytes]:
    """The name and contents of the form's `file`, both empty if none was chosen.

    Only staff may send `largest` bytes, so their role is checked before the body is read.
    """
    require_staff(viewer)
    allow_body(request, largest)
    await forgery_check(request)
    file = (await request.form()).get("file")
    return (file.filename or "", await file.read()) if isinstance(file, UploadFile) else ("", b"")
