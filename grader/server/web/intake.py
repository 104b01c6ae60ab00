"""Reading an upload from a request. Pages and the API share this."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from ...course.questions.paper import FIELD_PREFIX
from ...execution.submission.archives import safe_path
from ...execution.submission.limits import MAX_UPLOAD_BYTES
from .. import jobs, submissions
from ..errors import Refusal
from ..site import Site
from ..storage.tables import Submission
from .access import read_form
from .limits import MAX_FORM_BYTES, allow_body
from .request_context import Scene

PASTED_NAME = "pasted_code.py"
MAX_WAIT_SECONDS = 20
LARGE_BYTES = 5_000_000


@asynccontextmanager
async def receiving_work(request: Request, scene: Scene) -> AsyncIterator[submissions.Work]:
    """A route that uses this declares no form fields, since FastAPI would read them before it
    knew the sender.
    """
    rates = request.app.state.rates
    rates.uploads.spend(scene.viewer.member.id)
    allow_body(request, MAX_UPLOAD_BYTES + MAX_FORM_BYTES)
    form = await read_form(request)
    key = request.headers.get("Idempotency-Key") or _text(form, "key") or secrets.token_hex()
    parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
    async with AsyncExitStack() as stack:
        stack.push_async_callback(form.close)
        # Large files wait on disk for their turn, so that only a few are in memory at once.
        if sum(part.size or 0 for part in parts) > LARGE_BYTES:
            await stack.enter_async_context(rates.large_uploads)
        files = await _files(parts, _text(form, "code"))
        yield submissions.Work(files, _answers(form), request.scope["arrived"], key)


def hand_in(scene: Scene, work: submissions.Work) -> Submission:
    if not work.files and not work.answers:
        raise Refusal("There is nothing to grade.", HTTPStatus.UNPROCESSABLE_ENTITY)
    if PASTED_NAME in work.files and len(work.files) > 1:
        message = "Send either files or pasted code, so that it is clear which to grade."
        raise Refusal(message, HTTPStatus.UNPROCESSABLE_ENTITY)
    if work.answers and (problems := scene.ask(jobs.unreadable_answers, work.answers)):
        message = " ".join(
            ["An answer could not be read, so no attempt was used.", *problems.values()]
        )
        raise Refusal(message, HTTPStatus.UNPROCESSABLE_ENTITY)
    with scene.site.database.writing() as db:
        submission = submissions.accept(db, scene.terms, scene.viewer.member, work)
    scene.site.queue.wake()
    return submission


async def once_graded(site: Site, submission: Submission, seconds: float) -> Submission:
    """The submission when it leaves the queue, or as it is when the time is up."""

    def current() -> Submission:
        with site.database.reading() as db:
            return db.get_one(Submission, submission.id)

    if submission.state != "queued" or not seconds:
        return submission
    with site.queue.news.listening(submission.id) as graded:
        if (await run_in_threadpool(current)).state == "queued":
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(graded.wait(), seconds)
    return await run_in_threadpool(current)


async def _files(parts: Sequence[UploadFile], code: str) -> dict[str, bytes]:
    files = {}
    for part in parts:
        if part.filename:
            name = safe_path(part.filename) or "upload"
            if name in files:
                raise Refusal(f"Two files are named {name}.", HTTPStatus.UNPROCESSABLE_ENTITY)
            files[name] = await part.read()
    if code.strip():
        files[PASTED_NAME] = code.encode(errors="replace")
    return files


def _answers(form: FormData) -> dict[str, str]:
    """Tick boxes repeat a name, and their values are joined as a student would type them."""
    answers = {name: _text(form, name).strip() for name in form if name.startswith(FIELD_PREFIX)}
    return {name: text for name, text in answers.items() if text}


def _text(form: FormData, name: str) -> str:
    texts = (part for part in form.getlist(name) if isinstance(part, str))
    return ", ".join(texts).replace("\r\n", "\n")
