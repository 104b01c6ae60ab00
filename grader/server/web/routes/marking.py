"""Marking written answers by hand."""

from collections import Counter
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response
from sqlalchemy.orm import Session

from ....grading.results import QuestionResult
from ....grading.words import write_points
from ... import gradebook, grades, marks, submissions
from ...errors import NotFound, Refusal
from ...storage.tables import Member, RubricComment, Submission
from ..access import RowId
from ..listing import Listing
from ..pages import page, redirect
from ..request_context import Scene, StaffScene

router = APIRouter(prefix="/courses/{course}/assignments/{assignment}")


class MarkForm(marks.Marking):
    reuse: bool = False


@router.get("/marking")
def overview(
    request: Request, scene: StaffScene, listing: Annotated[Listing, Depends()]
) -> Response:
    with scene.site.database.reading() as db:
        waiting = db.execute(gradebook.unmarked(scene.activity)).all()
        return page(
            request,
            "staff/marking",
            counts=Counter(question for _, _, questions in waiting for question in questions),
            first={
                question: id for _, id, questions in reversed(waiting) for question in questions
            },
            students=listing.read(db, gradebook.awaiting_marking(scene.activity)),
            comments=marks.saved_comments(db, scene.activity.id),
        )


@router.get("/marking/{submission}/{question}")
def answer_page(request: Request, scene: StaffScene, submission: RowId, question: str) -> Response:
    with scene.site.database.reading() as db:
        member, answer = _answer(db, scene, submission, question)
        mark = marks.given_to(db, scene.activity.id, member.id).get(marks.key_of(answer))
        return page(
            request,
            "staff/mark",
            member=member,
            answer=answer,
            sheet=marks.Marking.model_validate(mark.sheet if mark else {}),
            comments=marks.saved_comments(db, scene.activity.id, question),
        )


@router.post("/marking/{submission}/{question}")
def give_mark(
    scene: StaffScene, submission: RowId, question: str, form: Annotated[MarkForm, Form()]
) -> Response:
    with scene.site.database.writing() as db:
        member, answer = _answer(db, scene, submission, question)
        sheet = _with_saved_remark(db, scene, answer, form) if form.reuse else form
        mark = marks.give(db, scene.activity.id, member.id, answer, sheet)
        action = f"Marked {question}: {write_points(mark.points)}. {mark.comment}"
        grades.refresh(db, scene.terms, member.id, scene.by_viewer(action))
        waiting = db.execute(gradebook.unmarked(scene.activity)).all()
    # Going on from this student keeps two markers who began apart from meeting at once.
    upcoming = [
        (who <= member.id, who, id) for who, id, questions in waiting if question in questions
    ]
    rest = f"/{min(upcoming)[-1]}/{quote(question, safe='')}" if upcoming else ""
    return redirect(f"{scene.url}/marking{rest}?saved")


@router.post("/comments/{comment}")
def change_comment(
    scene: StaffScene,
    comment: RowId,
    text: Annotated[str, Form(max_length=5000)],
    points: Annotated[float, Form(ge=-marks.MAX_POINTS, le=marks.MAX_POINTS)] = 0,
) -> Response:
    """Every mark that uses the comment follows it, in the same transaction."""
    with scene.site.database.writing() as db:
        saved = db.get(RubricComment, comment)
        if saved is None or saved.activity_id != scene.activity.id:
            raise NotFound
        saved.text, saved.points = text, points
        cause = scene.by_viewer(f"Changed a comment on {saved.question}: {points:+g}. {text}")
        for member_id in marks.follow(db, saved):
            grades.refresh(db, scene.terms, member_id, cause)
    return redirect(f"{scene.url}/marking?saved")


def _with_saved_remark(
    db: Session, scene: Scene, answer: QuestionResult, form: MarkForm
) -> marks.Marking:
    if not form.remark.strip():
        raise Refusal("Write the comment that you want to keep.")
    comment = RubricComment(
        activity_id=scene.activity.id,
        question=answer.id,
        text=form.remark,
        points=form.points,
        out_of=answer.max_score,
    )
    db.add(comment)
    db.flush()
    return marks.Marking(criteria=form.criteria, comments=[*form.comments, comment.id])


def _answer(
    db: Session, scene: Scene, submission_id: int, question: str
) -> tuple[Member, QuestionResult]:
    submission = db.get(Submission, submission_id)
    if submission is None or submission.activity_id != scene.activity.id:
        raise NotFound
    result = submissions.full_result(db, submission_id)
    given = marks.given_to(db, scene.activity.id, submission.member_id)
    for answer in marks.markable(result, given) if result else ():
        if answer.id == question:
            return db.get_one(Member, submission.member_id), answer
    raise NotFound
