"""The JSON API."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ....grading.results import Result
from ....grading.reveal import revealed
from ....lms.lti.vocabulary import Role
from ... import gradebook, jobs, submissions
from ...storage.tables import GradeRecord, StoredSubmission, SubmissionState
from ..access import CurrentBackend, RowId, TokenHolder, anyone, require_staff
from ..hand_in import hand_in
from ..intake import MAX_WAIT_SECONDS, once_graded, receiving_work
from ..pages import page
from ..request_context import RequestContext, context_of, contexts_of

DESCRIPTION = (
    "Make a token on your course's page, and send it as `Authorization: Bearer TOKEN`. "
    "It acts as you in that course. A refusal has a 4xx status and a sentence in `detail`."
)

router = APIRouter(prefix="/api")


class Identity(BaseModel):
    id: str
    name: str
    role: Role
    course: str


class _GradeFields(BaseModel):
    score: float | None = Field(description="After penalties, marks and any override.")
    max_score: float
    needs_marking: bool = Field(description="An attempt that could count awaits marking.")


class AssignmentInfo(_GradeFields):
    id: str
    title: str
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    attempts_used: int
    attempt_limit: int | None


class StudentGrade(_GradeFields):
    id: str
    name: str
    email: str


class Questions(BaseModel):
    fields: list[str] = Field(description="The name of each answer, in order.")
    html: str = Field(description="The questions as form fields.")


class Receipt(BaseModel):
    id: int
    assignment: str
    arrived_at: datetime
    state: SubmissionState = Field(description="`unreadable` and `fault` use no attempt.")
    url: str = Field(description="The report's page.")


class Acceptance(Receipt):
    is_repeat: bool = Field(
        description="The same work was handed in before. This is its receipt; no attempt was used."
    )


class Feedback(Receipt):
    score: float | None = Field(None, description="For this attempt, after penalties and marks.")
    subtotal: float | None = Field(
        None, description="While answers await marking: the points so far, before any penalty."
    )
    reasons: list[str] = Field([], description="A sentence for each penalty.")
    result: Result | None = Field(None, description="As much as the assignment reveals.")


_UPLOAD_FIELDS = {
    "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
    "code": {"type": "string", "description": "A script, in place of files."},
}
_UPLOAD_SCHEMA = {
    "type": "object",
    "properties": _UPLOAD_FIELDS,
    "additionalProperties": {"type": "string", "description": "An answer, by its field's name."},
}
_UPLOAD = {
    "requestBody": {"content": {"multipart/form-data": {"schema": _UPLOAD_SCHEMA}}},
    "parameters": [
        {
            "name": "Idempotency-Key",
            "in": "header",
            "schema": {"type": "string"},
            "description": "The same work sent again with the same key uses no second attempt.",
        }
    ],
}


def _context(
    request: Request, backend: CurrentBackend, viewer: TokenHolder, assignment: str
) -> RequestContext:
    return context_of(request, backend, viewer, assignment)


ApiContext = Annotated[RequestContext, Depends(_context)]
Wait = Annotated[
    float, Query(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for grading to end.")
]


@router.get("/openapi.json", include_in_schema=False, dependencies=[Depends(anyone)])
def specification(request: Request) -> Any:
    return request.app.openapi()


@router.get("/docs", include_in_schema=False, dependencies=[Depends(anyone)])
def documentation(request: Request) -> Response:
    return page(request, "api_docs", api=request.app.openapi())


@router.get("/v1/me")
def who_am_i(viewer: TokenHolder) -> Identity:
    """Whose token this is."""
    member = viewer.member
    return Identity(
        id=member.subject, name=member.label, role=member.role, course=viewer.course.title
    )


@router.get("/v1/assignments")
def list_assignments(backend: CurrentBackend, viewer: TokenHolder) -> list[AssignmentInfo]:
    """The assignments that you can open, with your grade in each."""
    contexts = contexts_of(backend, viewer)
    with backend.database.reading() as db:
        return [_info(db, context) for context in contexts]


@router.get("/v1/assignments/{assignment}/questions")
def read_questions(context: ApiContext) -> Questions:
    """Your own variant of the assignment's questions."""
    return Questions(fields=context.ask(jobs.quiz_fields), html=context.ask(jobs.quiz_form, {}))


@router.get("/v1/assignments/{assignment}/submissions")
def list_submissions(context: ApiContext) -> list[Receipt]:
    """Your submissions, oldest first."""
    with context.backend.database.reading() as db:
        history = submissions.history(db, context.coursework.id, context.viewer.member.id)
    return [_receipt(context, submission) for submission in history]


@router.post(
    "/v1/assignments/{assignment}/submissions",
    status_code=HTTPStatus.ACCEPTED,
    openapi_extra=_UPLOAD,
)
async def submit(request: Request, context: ApiContext) -> Acceptance:
    """Hand in `files` or `code`, and answers under the names that `questions` gives.

    If you send no code, or no answer's field, that part is taken from your last attempt. The work
    is stored before the reply is sent.
    """
    async with receiving_work(request, context) as sent:
        accepted = await run_in_threadpool(hand_in, context, sent)
    return Acceptance(**dict(_receipt(context, accepted.submission)), is_repeat=accepted.is_repeat)


@router.get("/v1/submissions/{submission}")
async def read_feedback(
    request: Request, viewer: TokenHolder, submission: RowId, wait: Wait = 0
) -> Feedback:
    """A submission's state and, once it is graded, its result."""
    return await once_graded(request, viewer, submission, _feedback, wait)


@router.get("/v1/assignments/{assignment}/grades")
def list_grades(context: ApiContext) -> list[StudentGrade]:
    """Every student's grade. For staff."""
    require_staff(context.viewer)
    with context.backend.database.reading() as db:
        return [
            StudentGrade(
                id=each.subject, name=each.name, email=each.email, **_grade(context, record)
            )
            for each, record in db.execute(gradebook.students(context.coursework))
        ]


def _grade(context: RequestContext, record: GradeRecord | None) -> dict[str, Any]:
    return {
        "score": record and record.score,
        "max_score": (record and record.maximum) or context.rules.assignment.points,
        "needs_marking": bool(record and record.needs_marking),
    }


def _info(db: Session, context: RequestContext) -> AssignmentInfo:
    allowance = context.allowance(db, context.viewer.member)
    return AssignmentInfo(
        id=context.coursework.assignment,
        title=context.title,
        opens=context.rules.deadline.opens_at,
        due=context.rules.due(allowance.record),
        closes=context.rules.closes(allowance.record),
        attempts_used=len(allowance.used),
        attempt_limit=allowance.limit,
        **_grade(context, allowance.record),
    )


def _receipt(context: RequestContext, submission: StoredSubmission) -> Receipt:
    return Receipt(
        id=submission.id,
        assignment=context.coursework.assignment,
        arrived_at=submission.arrived_at,
        state=submission.state,
        url=f"{context.backend.tool.url}{context.viewer.home}/submissions/{submission.id}",
    )


def _feedback(context: RequestContext, submission_id: int) -> Feedback:
    with context.backend.database.reading() as db, submissions.preloaded(db, [submission_id]):
        submission = db.get_one(StoredSubmission, submission_id)
        attempt = None if submission.state == "queued" else context.attempt(db, submission)
    feedback = Feedback(**dict(_receipt(context, submission)))
    if attempt and submission.state != "unreadable":
        feedback.score, feedback.reasons = attempt.score, list(attempt.reasons)
        feedback.subtotal = attempt.result.score if attempt.pending else None
    if attempt:
        feedback.result = attempt.result
        if not context.sees_everything(submission):
            feedback.result = revealed(attempt.result, context.rules.assignment.spec.reveal)
    return feedback
