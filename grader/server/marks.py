"""Marks given by hand, the comments that markers reuse, and who is marking which answer."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..grades.marks import Adjustment, rescale
from ..grading.results import QuestionResult, Result
from .storage.columns import now
from .storage.tables import Mark, MarkerClaim, RubricComment
from .tokens import digest

# A marker who has opened an answer keeps it for this long.
CLAIM = timedelta(minutes=15)

# By question and digest of the answer.
Given = Mapping[tuple[str, str], Mark]


class Marking(BaseModel):
    """What a marker ticked and typed."""

    criteria: list[int] = []
    comments: list[int] = []
    points: float = 0
    remark: str = ""


def key_of(question: QuestionResult) -> tuple[str, str]:
    return question.id, digest(question.answer)


def given_to(db: Session, coursework_id: int, member_id: int) -> Given:
    query = select(Mark).filter_by(coursework_id=coursework_id, member_id=member_id)
    # A mark that had lapsed before revision 0002 is out of 0.
    return {(each.question, each.answer_digest): each for each in db.scalars(query) if each.out_of}


def markable(raw: Result, given: Given) -> list[QuestionResult]:
    """The answers that need a mark by hand, or have one."""
    return [
        each for each in raw.questions if each.status == "needs_marking" or key_of(each) in given
    ]


def adjustments(raw: Result, given: Given) -> list[Adjustment]:
    found = (given.get(key_of(question)) for question in raw.questions)
    return [
        Adjustment(mark.score, item=mark.question, comment=mark.comment, out_of=mark.out_of)
        for mark in found
        if mark
    ]


def saved_comments(
    db: Session, coursework_id: int, question: str | None = None
) -> Sequence[RubricComment]:
    query = select(RubricComment).filter_by(coursework_id=coursework_id).order_by(RubricComment.id)
    return db.scalars(query.filter_by(question=question) if question else query).all()


def saved_comment(
    db: Session, coursework_id: int, question: QuestionResult, text: str, points: float
) -> RubricComment:
    """The saved comment with this text and these points, which is added if there is none."""
    for each in saved_comments(db, coursework_id, question.id):
        if (each.text, each.points_of(question.max_score)) == (text, points):
            return each
    comment = RubricComment(
        coursework_id=coursework_id,
        question=question.id,
        text=text,
        points=points,
        out_of=question.max_score,
    )
    db.add(comment)
    db.flush()
    return comment


def marking_of(mark: Mark | None, worth: float) -> Marking:
    """What was ticked and typed, for a question that is now worth `worth`."""
    if mark is None:
        return Marking()
    points = rescale(mark.sheet["points"], mark.out_of, worth)
    return Marking.model_validate(mark.sheet | {"points": points})


def new_mark(
    db: Session, coursework_id: int, member_id: int, question: QuestionResult, marking: Marking
) -> Mark:
    """Not yet stored. Raises ValueError if it gives more than the question is worth."""
    rubric, automatic = question.rubric, question.score or 0
    met = sum(each.points for index, each in enumerate(rubric) if index in marking.criteria)
    # Each criterion's share was rounded, so all of them may not quite add up.
    if rubric and set(marking.criteria) >= set(range(len(rubric))):
        missing = question.max_score - automatic
        met = missing if abs(missing - met) <= 0.01 * len(rubric) else met
    mark = Mark(
        coursework_id=coursework_id,
        member_id=member_id,
        question=question.id,
        answer_digest=key_of(question)[1],
        sheet=marking.model_dump(),
        rubric_points=met,
        automatic=automatic,
        out_of=question.max_score,
    )
    _total(mark, saved_comments(db, coursework_id, question.id))
    if (total := round(automatic + mark.points, 2)) > mark.out_of:
        raise ValueError(
            f"the mark comes to {total:g}, but {question.title} is worth {mark.out_of:g}"
        )
    return mark


def follow(db: Session, comment: RubricComment) -> set[int]:
    """Bring the marks that use a changed comment up to date, and return whose they are."""
    query = select(Mark).filter_by(coursework_id=comment.coursework_id, question=comment.question)
    using = [mark for mark in db.scalars(query) if comment.id in mark.sheet["comments"]]
    saved = saved_comments(db, comment.coursework_id, comment.question)
    for mark in using:
        _total(mark, saved)
    return {mark.member_id for mark in using}


def claim(db: Session, wanted: MarkerClaim) -> MarkerClaim | None:
    """Keep other markers from being sent to an answer. Returns the claim of one who has it."""
    db.execute(
        delete(MarkerClaim).where(
            (MarkerClaim.at < now() - CLAIM) | (MarkerClaim.session == wanted.session)
        )
    )
    query = select(MarkerClaim).filter_by(
        submission_id=wanted.submission_id, question=wanted.question
    )
    if (other := db.scalar(query)) is None:
        db.add(wanted)
    return other


def claimed_by_others(db: Session, question: str, session: str) -> set[int]:
    query = select(MarkerClaim.submission_id).filter_by(question=question)
    return set(
        db.scalars(query.where(MarkerClaim.session != session, MarkerClaim.at >= now() - CLAIM))
    )


def _total(mark: Mark, saved: Sequence[RubricComment]) -> None:
    marking = Marking.model_validate(mark.sheet)
    chosen = [comment for comment in saved if comment.id in marking.comments]
    extra = sum(each.points_of(mark.out_of) for each in chosen)
    mark.points = round(mark.rubric_points + marking.points + extra, 2)
    mark.comment = " ".join([*(each.text for each in chosen), marking.remark]).strip()
