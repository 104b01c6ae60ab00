"""Marking written answers by hand, by several markers at once."""

from collections import Counter
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel
from sqlalchemy.orm import Session

from ....grades.marks import check_points, rescale
from ....grading.results import QuestionResult
from ....grading.words import write_points, write_score
from ... import gradebook, grades, marks, submissions
from ...errors import NotFound
from ...storage.tables import Mark, MarkerClaim, Member, RubricComment, Submission
from ...tokens import digest
from ..access import RowId
from ..listing import Listing
from ..pages import redirect
from ..request_context import RequestContext, StaffContext
from ..staff_forms import (
    FieldRefusal,
    checking,
    form_page,
    read_number,
    read_text,
    refuse_if_stale,
    version,
)

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}")

_LONGEST_COMMENT = 5000

Listed = Annotated[Listing, Depends()]
Text = Annotated[str, Form()]


class MarkForm(BaseModel):
    criteria: list[int] = []
    comments: list[int] = []
    points: str = ""
    remark: str = ""
    reuse: bool = False
    shown: str = ""


@router.get("/marking")
def overview(request: Request, context: StaffContext, listing: Listed, start: str = "") -> Response:
    """With `start`, go to an answer to that question which no other marker has."""
    if not start:
        return _overview_page(request, context, listing)
    with context.backend.database.writing() as db:
        return redirect(_next_answer(db, request, context, start, after=0))


@router.get("/comments/{comment}")
def comment_page(
    request: Request, context: StaffContext, comment: RowId, listing: Listed
) -> Response:
    """The address at which a refused change is shown."""
    with context.backend.database.reading() as db:
        _comment(db, context, comment)
    return _overview_page(request, context, listing)


@router.get("/marking/{submission}/{question}")
def answer_page(
    request: Request, context: StaffContext, submission: RowId, question: str
) -> Response:
    return _answer_page(request, context, submission, question)


@router.post("/marking/{submission}/{question}")
def give_mark(
    request: Request,
    context: StaffContext,
    submission: RowId,
    question: str,
    form: Annotated[MarkForm, Form()],
) -> Response:
    try:
        with context.backend.database.writing() as db:
            member, answer, mark = _answer(db, context, submission, question)
            _save(db, context, member, answer, mark, form)
            return redirect(f"{_next_answer(db, request, context, question, member.id)}?saved")
    except FieldRefusal as refusal:
        return _answer_page(request, context, submission, question, refusal, **form.model_dump())


@router.post("/comments/{comment}")
def change_comment(
    request: Request,
    context: StaffContext,
    comment: RowId,
    text: Text = "",
    points: Text = "",
    shown: Text = "",
) -> Response:
    try:
        with context.backend.database.writing() as db:
            _change(db, context, _comment(db, context, comment), text, points, shown)
    except FieldRefusal as refusal:
        return _overview_page(
            request, context, Listing(), refusal, text=text, points=points, shown=shown
        )
    return redirect(f"{context.url}/marking?saved")


def _save(
    db: Session,
    context: RequestContext,
    member: Member,
    answer: QuestionResult,
    old: Mark | None,
    form: MarkForm,
) -> None:
    marking = _marking(db, context, answer, form)
    with checking("mark-points", "Points"):
        mark = marks.new_mark(db, context.coursework.id, member.id, answer, marking)
    worth = answer.max_score
    same_form = marking == marks.marking_of(old, worth)
    if old and same_form and mark.score == rescale(old.score, old.out_of, worth):
        return
    refuse_if_stale(form.shown, _mark_version(answer, old), "mark-points", _describe(answer, old))
    mark.marker = context.viewer.member.label
    db.merge(mark)
    action = f"Marked {answer.id}: {write_points(mark.score)}. {mark.comment}"
    grades.refresh(db, context.rules, member.id, context.by_viewer(action))


def _marking(
    db: Session, context: RequestContext, answer: QuestionResult, form: MarkForm
) -> marks.Marking:
    with checking("mark-points", "Points"):
        check_points(points := read_number(form.points), answer.max_score, answer.title, adds=True)
    with checking("mark-remark", "Comment"):
        remark = read_text(form.remark, _LONGEST_COMMENT)
        if form.reuse and not remark:
            raise ValueError("write the comment that you want to keep")
    comments = set(form.comments)
    if form.reuse:
        comments.add(marks.saved_comment(db, context.coursework.id, answer, remark, points).id)
        points, remark = 0, ""
    return marks.Marking(
        criteria=form.criteria, comments=sorted(comments), points=points, remark=remark
    )


def _change(
    db: Session, context: RequestContext, saved: RubricComment, text: str, typed: str, shown: str
) -> None:
    """Every mark that uses the comment follows it, in the same transaction."""
    form = f"comment{saved.id}"
    with checking(f"{form}-text", f"Comment on {saved.question}"):
        if not (text := read_text(text, _LONGEST_COMMENT)):
            raise ValueError("expected some text")
    with checking(f"{form}-points", "Points"):
        worth = saved.out_of or context.rules.assignment.points
        check_points(points := read_number(typed), worth, saved.question, adds=True)
    if (text, points) == (saved.text, saved.points):
        return
    change = f"That comment is now “{saved.text}”, for {saved.points:+g}."
    refuse_if_stale(shown, version(saved.text, saved.points), f"{form}-text", change)
    saved.text, saved.points = text, points
    cause = context.by_viewer(f"Changed a comment on {saved.question}: {points:+g}. {text}")
    for member_id in marks.follow(db, saved):
        grades.refresh(db, context.rules, member_id, cause)


def _next_answer(
    db: Session, request: Request, context: RequestContext, question: str, after: int
) -> str:
    """Claim the next answer that waits and that no other marker has open. Returns its address."""
    taken = marks.claimed_by_others(db, question, digest(request.state.session))
    free = [
        (member <= after, member, submission)
        for member, submission, questions in db.execute(gradebook.unmarked(context.coursework))
        if question in questions and submission and submission not in taken
    ]
    if not free:
        return f"{context.url}/marking"
    submission = min(free)[-1]
    _claim(db, request, context, submission, question)
    return f"{context.url}/marking/{submission}/{quote(question, safe='')}"


def _claim(
    db: Session, request: Request, context: RequestContext, submission: int, question: str
) -> MarkerClaim | None:
    """Claim an answer for this session, since two people may share one sign-in."""
    marker = {"session": digest(request.state.session), "marker": context.viewer.member.label}
    return marks.claim(db, MarkerClaim(submission_id=submission, question=question, **marker))


def _overview_page(
    request: Request,
    context: RequestContext,
    listing: Listing,
    refusal: FieldRefusal | None = None,
    **typed: str,
) -> Response:
    with context.backend.database.reading() as db:
        waiting = db.execute(gradebook.unmarked(context.coursework)).all()
        counts = Counter(question for _, _, questions in waiting for question in questions)
        taken = {
            id: marks.claimed_by_others(db, id, digest(request.state.session)) for id in counts
        }
        comments = marks.saved_comments(db, context.coursework.id)
        return form_page(
            request,
            "staff/marking",
            refusal,
            typed,
            {f"comment{each.id}": version(each.text, each.points) for each in comments},
            counts=counts,
            taken=Counter(id for _, answer, ids in waiting for id in ids if answer in taken[id]),
            students=listing.read(db, gradebook.awaiting_marking(context.coursework)),
            comments=comments,
        )


def _answer_page(
    request: Request,
    context: RequestContext,
    submission: int,
    question: str,
    refusal: FieldRefusal | None = None,
    **typed: object,
) -> Response:
    with context.backend.database.writing() as db:
        member, answer, mark = _answer(db, context, submission, question)
        other = _claim(db, request, context, submission, question)
        comments = marks.saved_comments(db, context.coursework.id, question)
    return form_page(
        request,
        "staff/mark",
        refusal,
        typed,
        {"mark": _mark_version(answer, mark)},
        member=member,
        answer=answer,
        saved=mark and _describe(answer, mark),
        other=other,
        marking=typed or marks.marking_of(mark, answer.max_score).model_dump(),
        comments=comments,
    )


def _mark_version(answer: QuestionResult, mark: Mark | None) -> str:
    return version(answer.score, answer.max_score, mark and sorted(mark.sheet.items()))


def _describe(answer: QuestionResult, mark: Mark | None) -> str:
    worth = answer.max_score
    if mark is None:
        return f"{answer.title} now has {write_score(answer.score, worth)} before marking."
    score = write_score(rescale(mark.score, mark.out_of, worth), worth)
    return f"{mark.marker or 'Staff'} marked this {score}. {mark.comment}".strip()


def _comment(db: Session, context: RequestContext, id: int) -> RubricComment:
    saved = db.get(RubricComment, id)
    if saved is None or saved.coursework_id != context.coursework.id:
        raise NotFound
    return saved


def _answer(
    db: Session, context: RequestContext, submission_id: int, question: str
) -> tuple[Member, QuestionResult, Mark | None]:
    submission = db.get(Submission, submission_id)
    if submission is None or submission.coursework_id != context.coursework.id:
        raise NotFound
    result = submissions.full_result(db, submission_id)
    given = marks.given_to(db, context.coursework.id, submission.member_id)
    for answer in marks.markable(result, given) if result else ():
        if answer.id == question:
            return db.get_one(Member, submission.member_id), answer, given.get(marks.key_of(answer))
    raise NotFound
