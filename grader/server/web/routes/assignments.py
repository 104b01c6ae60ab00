"""A course's assignments: the list, the statement, the handout, the draft, and handing in."""

import secrets
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import AwareDatetime, BaseModel, Field, Json, model_validator
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ....course.questions.paper import FIELD_PREFIX
from ....course.questions.slots import LONGEST_TEXT
from ....handout.sheet import sheet_for
from ....report.html import stylesheet
from ... import appeals, jobs, submissions
from ...attempts import Allowance
from ...drafts import CODE, MAX_FIELDS, PASTED_NAME, Contents, Draft, Edit
from ...errors import Refusal
from ...storage.columns import now
from ...storage.tables import GradeRecord, Link
from ..access import AnyMember, CurrentBackend, SignedIn, forgery_check
from ..hand_in import WorkRefusal, draft_of, hand_in, keep_refused
from ..intake import receiving_work
from ..pages import download, page, redirect
from ..request_context import MemberContext, RequestContext, context_of, contexts_of

router = APIRouter(prefix="/courses/{course}")

Row = tuple[RequestContext, GradeRecord | None]


class SentEdit(BaseModel):
    """`age` is the seconds since it was typed, which holds even if the device's clock is wrong."""

    field: str = Field(pattern=rf"^({CODE}|{FIELD_PREFIX}\w+)$", max_length=400)
    text: str
    page: str = Field(max_length=64)
    seen_at: AwareDatetime
    age: float = Field(0, ge=0, le=1e9)

    @model_validator(mode="after")
    def _fits_its_field(self) -> "SentEdit":
        if self.field != CODE and len(self.text) > LONGEST_TEXT:
            raise ValueError(f"an answer holds at most {LONGEST_TEXT:,} characters")
        return self


class SentEdits(BaseModel):
    edits: Json[Annotated[list[SentEdit], Field(max_length=MAX_FIELDS)]]


@router.get("")
def course_page(request: Request, backend: CurrentBackend, viewer: AnyMember) -> Response:
    contexts = contexts_of(backend, viewer)
    with backend.database.reading() as db:
        rows = [(context, context.record(db, viewer.member)) for context in contexts]
        links = db.scalars(select(Link).filter_by(course_id=viewer.course.id).order_by(Link.id))
        moment = now()
        return page(
            request,
            "course",
            rows=rows,
            groups=_by_date(rows, moment),
            moment=moment,
            subtotals={row[0].url: _subtotal(db, *row) for row in rows},
            links=links.all(),
            faults=backend.assignments.faults(),
        )


@router.get("/assignments/{assignment}")
def assignment_page(request: Request, context: MemberContext) -> Response:
    return _assignment_page(request, context)


@router.get("/assignments/{assignment}/handout")
def handout(request: Request, context: MemberContext) -> Response:
    request.app.state.rates.handouts.spend(context.viewer.member.id)
    archive = context.ask(jobs.handout)
    return download(f"{context.coursework.assignment}.zip", archive, "application/zip")


@router.get("/assignments/{assignment}/draft")
def read_draft(request: Request, context: MemberContext) -> dict[str, Any]:
    """All that an open page needs to bring itself up to date."""
    with context.backend.database.reading() as db:
        contents = draft_of(db, context).contents()
        allowance = context.allowance(db, context.viewer.member)
    return {
        "author": context.viewer.member.id,
        "values": contents.values,
        "other_texts": contents.other_texts,
        "hidden": {"csrf": request.state.csrf, **_hidden_fields(contents)},
        "timing": _timing(allowance),
    }


@router.post("/assignments/{assignment}/draft")
def save_draft(context: MemberContext, form: Annotated[SentEdits, Form()]) -> dict[str, Any]:
    """With no edits, this only shows that the page is still signed in."""
    if not form.edits:
        return {}
    moment = now()
    edits = [
        Edit(each.field, each.text, each.page, each.seen_at, moment - timedelta(seconds=each.age))
        for each in form.edits
    ]
    with context.backend.database.writing() as db:
        draft = draft_of(db, context)
        draft.save(edits)
        return {"other_texts": draft.other_texts()}


@router.post("/assignments/{assignment}/submissions")
async def submit(
    request: Request, backend: CurrentBackend, viewer: SignedIn, assignment: str
) -> Response:
    context = await run_in_threadpool(context_of, request, backend, viewer, assignment)
    async with receiving_work(request, context) as sent:
        await forgery_check(request)
        try:
            accepted = await run_in_threadpool(hand_in, context, sent)
        except Refusal as refusal:
            await run_in_threadpool(keep_refused, context, sent)
            return await run_in_threadpool(_assignment_page, request, context, refusal)
    query = "?repeat=true" if accepted.is_repeat else ""
    return redirect(f"{viewer.home}/submissions/{accepted.submission.id}{query}")


def _by_date(rows: list[Row], moment: datetime) -> dict[str, list[Row]]:
    """Open assignments by due date, coming ones by opening, and the last to close first."""
    dated: dict[str, list[tuple[float, Row]]] = {"Open": [], "Coming": [], "Closed": []}
    for row in rows:
        rules, record = row[0].rules, row[1]
        opens, closes = rules.deadline.opens_at, rules.closes(record)
        if opens and moment < opens:
            dated["Coming"].append((opens.timestamp(), row))
        elif closes and moment > closes:
            dated["Closed"].append((-closes.timestamp(), row))
        else:
            end = rules.due(record) or closes
            dated["Open"].append((end.timestamp() if end else float("inf"), row))
    return {
        name: [row for _, row in sorted(pairs, key=lambda pair: pair[0])]
        for name, pairs in dated.items()
        if pairs
    }


def _subtotal(db: Session, context: RequestContext, record: GradeRecord | None) -> float | None:
    """The points so far of the attempt that awaits marking."""
    if record is None or record.unmarked_id is None:
        return None
    return context.attempts(db, record)[record.unmarked_id].result.score


def _assignment_page(
    request: Request, context: RequestContext, refusal: Refusal | None = None
) -> Response:
    member, assignment = context.viewer.member, context.rules.assignment
    with context.backend.database.reading() as db:
        allowance = context.allowance(db, member)
        attempts = context.attempts(db, allowance.record)
        made = appeals.made_by(db, context.coursework.id, member.id)
        draft = draft_of(db, context)
        contents, kept = draft.contents(), draft.kept_names()
        earlier = [] if kept else _earlier_names(db, context, draft, contents)
    return page(
        request,
        "assignment",
        refusal.status if refusal else HTTPStatus.OK,
        allowance=allowance,
        attempts=attempts,
        appeals=made,
        can_appeal=appeals.is_open(context.coursework, now()),
        timing=_timing(allowance),
        refusal=refusal,
        problems=refusal.problems if isinstance(refusal, WorkRefusal) else (),
        sheet=sheet_for(assignment, member.subject),
        quiz=context.ask(jobs.quiz_form, contents.values) if assignment.spec.questions else None,
        quiz_style=stylesheet("questions"),
        draft=contents,
        kept_files=kept,
        earlier_files=earlier,
        hidden_fields={"key": secrets.token_hex(16), **_hidden_fields(contents)},
    )


def _earlier_names(
    db: Session, context: RequestContext, draft: Draft, contents: Contents
) -> list[str]:
    """The last attempt's files, where new answers may need them and the form lacks the code."""
    spec, last = context.rules.assignment.spec, draft.last_attempt
    if not (last and context.takes_code and spec.questions):
        return []
    names = submissions.file_names(db, last.id)
    return [] if names == [PASTED_NAME] and last.id == contents.filled_from else names


def _hidden_fields(contents: Contents) -> dict[str, object]:
    return {"seen_at": contents.seen_at.isoformat(), "filled_from": contents.filled_from or 0}


def _timing(allowance: Allowance) -> dict[str, Any]:
    """What to say beside Hand in, and for how many `seconds` that will hold."""
    moment = now()
    refusal = allowance.refusal(moment)
    is_open = refusal is None or bool(refusal.retry_after)
    notices = [str(refusal or ""), allowance.late_notice(moment) if is_open else ""]
    return {
        "is_open": is_open,
        "notice": " ".join(filter(None, notices)),
        "seconds": allowance.seconds_unchanged(moment),
    }
