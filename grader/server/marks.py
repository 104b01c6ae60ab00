"""Marks given by hand, and the comments that markers reuse."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades.marks import Adjustment, rescale
from ..grading.results import QuestionResult, Result
from .storage.tables import Mark, RubricComment
from .tokens import digest

MAX_POINTS = 10_000

# By question and digest of the answer.
Given = Mapping[tuple[str, str], Mark]


class Marking(BaseModel):
    """What a marker ticked and typed."""

    criteria: list[int] = []
    comments: list[int] = []
    points: float = Field(0, ge=-MAX_POINTS, le=MAX_POINTS)
    remark: str = Field("", max_length=5000)


def key_of(question: QuestionResult) -> tuple[str, str]:
    return question.id, digest(question.answer)


def by_member(db: Session, activity_id: int, member_id: int | None = None) -> Mapping[int, Given]:
    # A mark that had lapsed before revision 0002 is out of 0.
    query = select(Mark).filter_by(activity_id=activity_id).where(Mark.out_of > 0)
    given: defaultdict[int, dict[tuple[str, str], Mark]] = defaultdict(dict)
    for mark in db.scalars(query.filter_by(member_id=member_id) if member_id else query):
        given[mark.member_id][mark.question, mark.answer_digest] = mark
    return given


def given_to(db: Session, activity_id: int, member_id: int) -> Given:
    return by_member(db, activity_id, member_id)[member_id]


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
    db: Session, activity_id: int, question: str | None = None
) -> Sequence[RubricComment]:
    query = select(RubricComment).filter_by(activity_id=activity_id).order_by(RubricComment.id)
    return db.scalars(query.filter_by(question=question) if question else query).all()


def give(
    db: Session, activity_id: int, member_id: int, question: QuestionResult, sheet: Marking
) -> Mark:
    id, answer_digest = key_of(question)
    rubric = question.rubric
    met = sum(each.points for index, each in enumerate(rubric) if index in sheet.criteria)
    # Each criterion's share was rounded, so all of them may not quite add up.
    if rubric and set(sheet.criteria) >= set(range(len(rubric))):
        missing = question.max_score - (question.score or 0)
        met = missing if abs(missing - met) <= 0.01 * len(rubric) else met
    mark = Mark(
        activity_id=activity_id,
        member_id=member_id,
        question=id,
        answer_digest=answer_digest,
        sheet=sheet.model_dump(),
        rubric_points=met,
        automatic=question.score or 0,
        out_of=question.max_score,
    )
    _total(db, mark)
    return db.merge(mark)


def follow(db: Session, comment: RubricComment) -> set[int]:
    """Bring the marks that use a changed comment up to date, and return whose they are."""
    query = select(Mark).filter_by(activity_id=comment.activity_id, question=comment.question)
    using = [mark for mark in db.scalars(query) if comment.id in mark.sheet["comments"]]
    for mark in using:
        _total(db, mark)
    return {mark.member_id for mark in using}


def _total(db: Session, mark: Mark) -> None:
    sheet = Marking.model_validate(mark.sheet)
    saved = saved_comments(db, mark.activity_id, mark.question)
    chosen = [comment for comment in saved if comment.id in sheet.comments]
    extra = sum(rescale(each.points, each.out_of or mark.out_of, mark.out_of) for each in chosen)
    mark.points = round(mark.rubric_points + sheet.points + extra, 2)
    mark.comment = " ".join([*(each.text for each in chosen), sheet.remark]).strip()
