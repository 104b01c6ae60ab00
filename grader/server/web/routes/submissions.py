"""One submission: its status, its report and its files."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from ....grading.results_json import result_from_json
from ... import marks
from ...errors import NotFound
from ...storage.tables import File, Member, Submission
from ..access import AnyMember, CurrentBackend, RowId
from ..intake import MAX_WAIT_SECONDS, once_graded
from ..pages import download, page
from ..request_context import RequestContext, submission_of

router = APIRouter(prefix="/courses/{course}/submissions/{submission}")


def _found(
    request: Request, backend: CurrentBackend, viewer: AnyMember, submission: RowId
) -> tuple[RequestContext, Submission]:
    return submission_of(request, backend, viewer, submission)


Found = Annotated[tuple[RequestContext, Submission], Depends(_found)]


@router.get("")
async def submission_page(request: Request, found: Found, wait: bool = False) -> Response:
    context, submission = found
    submission = await once_graded(context.backend, submission, MAX_WAIT_SECONDS if wait else 0)
    return await run_in_threadpool(_page, request, context, submission)


def _page(request: Request, context: RequestContext, submission: Submission) -> Response:
    with context.backend.database.reading() as db:
        author = db.get_one(Member, submission.member_id)
        attempt = None if submission.state == "queued" else context.attempt(db, submission)
        summary = submission.summary if context.viewer.member.is_staff else None
        given = marks.given_to(db, context.coursework.id, author.id)
        to_mark = marks.markable(result_from_json(summary), given) if summary else []
        files = db.scalars(select(File).filter_by(submission_id=submission.id).order_by(File.id))
        return page(
            request,
            "submission",
            submission=submission,
            author=author,
            is_pending=bool(attempt and attempt.pending),
            record=context.record(db, author),
            files=files.all(),
            to_mark=[each.id for each in to_mark],
            report=attempt and context.report(submission, attempt, author, fragment=True),
        )


@router.get("/report")
def download_report(found: Found) -> Response:
    context, submission = found
    with context.backend.database.reading() as db:
        author = db.get_one(Member, submission.member_id)
        attempt = context.attempt(db, submission)
    if attempt is None:
        raise NotFound
    report = context.report(submission, attempt, author, fragment=False).encode(errors="replace")
    return download(f"{context.coursework.assignment}-{submission.id}.html", report)


@router.get("/files/{file}")
def download_file(found: Found, file: RowId) -> Response:
    context, submission = found
    with context.backend.database.reading() as db:
        stored = db.get(File, file)
        if stored is None or stored.submission_id != submission.id:
            raise NotFound
        return download(PurePosixPath(stored.name).name, stored.data)
