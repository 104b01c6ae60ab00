"""Reading a request to hand in work. Pages and the API share this."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import TypeVar

from fastapi import Request
from pydantic import AwareDatetime, BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from ...course.questions.paper import FIELD_PREFIX
from ...execution.submission.archives import safe_path
from ...execution.submission.limits import MAX_UPLOAD_BYTES
from ..backend import Backend
from ..drafts import CODE
from ..errors import Refusal
from ..storage.columns import now
from .access import Viewer, read_form
from .limits import MAX_FORM_BYTES, allow_body
from .request_context import RequestContext, submission_of

MAX_WAIT_SECONDS = 20
LARGE_BYTES = 5_000_000

T = TypeVar("T")


class Shown(BaseModel):
    """What the assignment's page showed: its hidden fields, and its box for attached files."""

    seen_at: AwareDatetime
    filled_from: int = 0
    attached: bool = False


@dataclass(frozen=True)
class Sent:
    """`values` has the answers and the pasted code, blank ones too. Only a page has `shown`."""

    files: Sequence[tuple[str, bytes]]
    values: Mapping[str, str]
    arrived_at: datetime
    key: str
    shown: Shown | None


@asynccontextmanager
async def receiving_work(request: Request, context: RequestContext) -> AsyncIterator[Sent]:
    """A route that uses this declares no form fields, since FastAPI would read them before it
    knew the sender.
    """
    rates = request.app.state.rates
    rates.uploads.spend(context.viewer.member.id)
    allow_body(request, MAX_UPLOAD_BYTES + MAX_FORM_BYTES)
    form = await read_form(request)
    key = request.headers.get("Idempotency-Key") or _text(form, "key") or secrets.token_hex()
    parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
    async with AsyncExitStack() as stack:
        stack.push_async_callback(form.close)
        # Large files wait on disk for their turn, so that only a few are in memory at once.
        if sum(part.size or 0 for part in parts) > LARGE_BYTES:
            await stack.enter_async_context(rates.large_uploads)
        files = [(safe_path(p.filename) or "upload", await p.read()) for p in parts if p.filename]
        yield Sent(files, _values(form), request.scope["arrived"], key, _shown(form))


async def once_graded(
    request: Request,
    viewer: Viewer,
    submission_id: int,
    show: Callable[[RequestContext, int], T],
    seconds: float,
    young: float = 0,
) -> T:
    """Show the submission when it leaves the queue, or as it is when the time is up.

    It is waited for during `seconds`, and in any case until it is `young` seconds old.
    """
    backend: Backend = request.app.state.backend

    with backend.queue.notifications.listening(submission_id) as graded:
        context, submission = await run_in_threadpool(
            submission_of, request, backend, viewer, submission_id
        )
        age = (now() - submission.arrived_at).total_seconds()
        seconds = max(seconds, min(young, young - age))
        if submission.state != "queued" or seconds <= 0:
            return await run_in_threadpool(show, context, submission_id)
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(graded.wait(), seconds)
    async with request.app.state.rates.new_reports:
        return await run_in_threadpool(show, context, submission_id)


def _values(form: FormData) -> dict[str, str]:
    answers = {name: _text(form, name).strip() for name in form if name.startswith(FIELD_PREFIX)}
    return answers | ({CODE: _text(form, CODE)} if CODE in form else {})


def _shown(form: FormData) -> Shown | None:
    try:
        return Shown.model_validate(dict(form)) if "seen_at" in form else None
    except ValidationError:
        message = "This form is damaged. Reload the assignment's page, and send it again."
        raise Refusal(message, HTTPStatus.UNPROCESSABLE_ENTITY) from None


def _text(form: FormData, name: str) -> str:
    """A field's value. Those of tick boxes are joined as a student would type them."""
    texts = (part for part in form.getlist(name) if isinstance(part, str))
    return ", ".join(texts).replace("\r\n", "\n")
