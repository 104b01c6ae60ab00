"""One submission: its status, its report and its files."""

from functools import partial
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from ... import appeals, submissions
from ...errors import NotFound, Refusal
from ...storage.columns import now
from ...storage.database import rows
from ...storage.tables import File, Member, StoredSubmission
from ..access import AnyMember, CurrentBackend, RowId
from ..intake import MAX_WAIT_SECONDS, once_graded
from ..marking.forms import LONGEST_COMMENT
from ..pages import download, page, redirect
from ..request_context import RequestContext, submission_of
from ..staff_forms import FormText, checking, read_text

router = APIRouter(prefix="/courses/{course}/submissions/{submission}")

# Most reports are ready by then, so Hand in leads straight to them, with no page in between.
USUAL_SECONDS = 3


def _found(
    request: Request, backend: CurrentBackend, viewer: AnyMember, submission: RowId
) -> tuple[RequestContext, StoredSubmission]:
    return submission_of(request, backend, viewer, submission)


Found = Annotated[tuple[RequestContext, StoredSubmission], Depends(_found)]


@router.get("")
async def submission_page(
    request: Request, viewer: AnyMember, submission: RowId, wait: bool = False
) -> Response:
    seconds = MAX_WAIT_SECONDS if wait else 0
    show = partial(_page, request)
    return await once_graded(request, viewer, submission, show, seconds, USUAL_SECONDS)


@router.get("/appeals")
def appeal_page(request: Request, found: Found) -> Response:
    """The address at which a refused appeal is shown."""
    context, submission = found
    return _page(request, context, submission.id)


@router.post("/appeals")
def make_appeal(
    request: Request, found: Found, item: FormText = "", reason: FormText = ""
) -> Response:
    context, submission = found
    if submission.member_id != context.viewer.member.id:
        raise NotFound
    try:
        with checking("appeal-reason", "Your reason"):
            if not (text := read_text(reason.replace("\r\n", "\n"), LONGEST_COMMENT)):
                raise ValueError("say what you think was marked wrongly")
        with context.backend.database.writing() as db:
            if not (attempt := context.attempt(db, submission)):
                raise NotFound
            appeals.make(db, submission, attempt, item, text)
    except Refusal as refusal:
        return _page(request, context, submission.id, refusal, item=item, reason=reason)
    return redirect(f"{context.viewer.home}/submissions/{submission.id}?saved")


def _page(
    request: Request,
    context: RequestContext,
    submission_id: int,
    refusal: Refusal | None = None,
    **typed: str,
) -> Response:
    with context.backend.database.reading() as db, submissions.preloaded(db, [submission_id]):
        submission = db.get_one(StoredSubmission, submission_id)
        member, author = context.viewer.member, db.get_one(Member, submission.member_id)
        attempt = None if submission.state == "queued" else context.attempt(db, submission)
        can_mark = member.is_staff and submission.state == "graded"
        made = appeals.made_by(db, context.coursework.id, author.id)
        can_appeal = author.id == member.id and appeals.is_open(context.coursework, now())
        return page(
            request,
            "submission",
            refusal.status if refusal else HTTPStatus.OK,
            submission=submission,
            author=author,
            is_pending=bool(attempt and attempt.pending),
            record=context.record(db, author),
            files=rows(db, File, submission_id=submission.id),
            to_mark=[each.id for each in attempt.result.items] if attempt and can_mark else [],
            appeals=made,
            appealable=appeals.appealable(submission, attempt, made)
            if attempt and can_appeal
            else [],
            refusal=refusal,
            typed=typed,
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
