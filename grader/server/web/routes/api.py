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
from ...storage.tables import Standing, Submission, SubmissionState
from ..access import CurrentSite, RowId, TokenHolder, anyone, require_staff
from ..hand_in import hand_in
from ..intake import MAX_WAIT_SECONDS, once_graded, receiving_work
from ..pages import page
from ..request_context import Scene, scene_of, scenes_of, submission_of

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


class Grade(BaseModel):
    score: float | None = Field(description="After penalties, marks and any override.")
    max_score: float
    needs_marking: bool = Field(description="An attempt that could count awaits marking.")


class AssignmentInfo(Grade):
    id: str
    title: str
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    attempts_used: int
    attempt_limit: int | None


class StudentGrade(Grade):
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


def _scene(request: Request, site: CurrentSite, viewer: TokenHolder, assignment: str) -> Scene:
    return scene_of(request, site, viewer, assignment)


ApiScene = Annotated[Scene, Depends(_scene)]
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
        id=member.subject, name=member.label, role=member.role, course=viewer.cohort.title
    )


@router.get("/v1/assignments")
def list_assignments(site: CurrentSite, viewer: TokenHolder) -> list[AssignmentInfo]:
    """The assignments that you can open, with your grade in each."""
    scenes = scenes_of(site, viewer)
    with site.database.reading() as db:
        return [_info(db, scene) for scene in scenes]


@router.get("/v1/assignments/{assignment}/questions")
def read_questions(scene: ApiScene) -> Questions:
    """Your own variant of the assignment's questions."""
    return Questions(fields=scene.ask(jobs.quiz_fields), html=scene.ask(jobs.quiz_form, {}))


@router.get("/v1/assignments/{assignment}/submissions")
def list_submissions(scene: ApiScene) -> list[Receipt]:
    """Your submissions, oldest first."""
    with scene.site.database.reading() as db:
        history = submissions.history(db, scene.activity.id, scene.viewer.member.id)
    return [_receipt(scene, submission) for submission in history]


@router.post(
    "/v1/assignments/{assignment}/submissions",
    status_code=HTTPStatus.ACCEPTED,
    openapi_extra=_UPLOAD,
)
async def submit(request: Request, scene: ApiScene) -> Acceptance:
    """Hand in `files` or `code`, and answers under the names that `questions` gives.

    If you send no code, or no answer's field, that part is taken from your last attempt. The work
    is stored before the reply is sent.
    """
    async with receiving_work(request, scene) as sent:
        accepted = await run_in_threadpool(hand_in, scene, sent)
    return Acceptance(**dict(_receipt(scene, accepted.submission)), is_repeat=accepted.is_repeat)


@router.get("/v1/submissions/{submission}")
async def read_feedback(
    request: Request, site: CurrentSite, viewer: TokenHolder, submission: RowId, wait: Wait = 0
) -> Feedback:
    """A submission's state and, once it is graded, its result."""
    scene, found = await run_in_threadpool(submission_of, request, site, viewer, submission)
    return await run_in_threadpool(_feedback, scene, await once_graded(site, found, wait))


@router.get("/v1/assignments/{assignment}/grades")
def list_grades(scene: ApiScene) -> list[StudentGrade]:
    """Every student's grade. For staff."""
    require_staff(scene.viewer)
    with scene.site.database.reading() as db:
        return [
            StudentGrade(
                id=each.subject, name=each.name, email=each.email, **_grade(scene, standing)
            )
            for each, standing in db.execute(gradebook.students(scene.activity))
        ]


def _grade(scene: Scene, standing: Standing | None) -> dict[str, Any]:
    return {
        "score": standing and standing.score,
        "max_score": (standing and standing.maximum) or scene.terms.assignment.points,
        "needs_marking": bool(standing and standing.needs_marking),
    }


def _info(db: Session, scene: Scene) -> AssignmentInfo:
    allowance = scene.allowance(db, scene.viewer.member)
    return AssignmentInfo(
        id=scene.activity.assignment,
        title=scene.title,
        opens=scene.terms.deadline.opens_at,
        due=scene.terms.due(allowance.standing),
        closes=scene.terms.closes(allowance.standing),
        attempts_used=len(allowance.used),
        attempt_limit=allowance.limit,
        **_grade(scene, allowance.standing),
    )


def _receipt(scene: Scene, submission: Submission) -> Receipt:
    return Receipt(
        id=submission.id,
        assignment=scene.activity.assignment,
        arrived_at=submission.arrived_at,
        state=submission.state,
        url=f"{scene.site.tool.url}{scene.viewer.home}/submissions/{submission.id}",
    )


def _feedback(scene: Scene, submission: Submission) -> Feedback:
    feedback = Feedback(**dict(_receipt(scene, submission)))
    with scene.site.database.reading() as db:
        attempt = None if submission.state == "queued" else scene.attempt(db, submission)
    if attempt:
        feedback.score, feedback.reasons = attempt.score, list(attempt.reasons)
        feedback.subtotal = attempt.result.score if attempt.pending else None
        feedback.result = attempt.result
        if not scene.sees_everything(submission):
            feedback.result = revealed(attempt.result, scene.terms.assignment.spec.reveal)
    return feedback
