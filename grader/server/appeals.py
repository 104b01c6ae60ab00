"""Appeals: a student questions one item's mark, and staff answer."""

from collections.abc import Sequence
from datetime import datetime
from http import HTTPStatus

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..grades import marking
from ..grades.grades import Grade
from ..grades.marking import Answer
from ..grading.results import Item
from ..grading.words import write_score
from . import grades
from .errors import Refusal
from .mark_store import DatabaseMarks
from .storage.columns import now
from .storage.database import rows
from .storage.tables import Appeal, Coursework, Member, StoredSubmission


def is_open(coursework: Coursework, moment: datetime) -> bool:
    opens, closes = coursework.appeals_open, coursework.appeals_close
    return closes is not None and (opens or moment) <= moment <= closes


def made_by(db: Session, coursework_id: int, member_id: int) -> Sequence[Appeal]:
    return rows(db, Appeal, coursework_id=coursework_id, member_id=member_id)


def queue(coursework: Coursework) -> Select[Appeal, Member]:
    """Those that wait come first, the oldest at the top."""
    query = select(Appeal, Member).join(Member, Member.id == Appeal.member_id)
    order = (Appeal.replied_at.is_not(None), Appeal.id)
    return query.where(Appeal.coursework_id == coursework.id).order_by(*order)


def appealable(submission: StoredSubmission, grade: Grade, made: Sequence[Appeal]) -> list[Item]:
    """Marked items. Each can be appealed once an attempt, and in one attempt at a time."""
    used = {a.item for a in made if a.submission_id == submission.id or not a.replied_at}
    items = grade.result.items if submission.state == "graded" else ()
    return [each for each in items if each.id not in used and each.status != "needs_marking"]


def make(db: Session, submission: StoredSubmission, grade: Grade, id: str, reason: str) -> None:
    coursework = db.get_one(Coursework, submission.coursework_id)
    made = made_by(db, coursework.id, submission.member_id)
    if any((a.submission_id, a.item, a.reason) == (submission.id, id, reason) for a in made):
        return
    if not is_open(coursework, now()):
        raise Refusal("Appeals are not open for this assignment.", HTTPStatus.FORBIDDEN)
    item = next((each for each in appealable(submission, grade, made) if each.id == id), None)
    if item is None:
        message = "Choose an item that has its mark, and that you have not appealed already."
        raise Refusal(message, HTTPStatus.CONFLICT)
    member = db.get_one(Member, submission.member_id)
    owners = {"coursework_id": coursework.id, "member_id": member.id}
    about = {"item": id, "title": item.title, "before": item.score, "out_of": item.max_score}
    db.add(Appeal(**owners, **about, submission_id=submission.id, reason=reason))
    cause = grades.Cause(member.label, f"Appealed {id}: {reason}")
    grades.log(db, coursework, cause, member_id=member.id)


def reply(
    store: DatabaseMarks, appeal: Appeal, answer: Answer | None, text: str, score: float | None
) -> None:
    """With a `score`, the item gets it, and keeps its ticks and comments."""
    worth, before = (answer.item.max_score, answer.score) if answer else (0, None)
    after = before if score is None else score
    if appeal.out_of != worth:
        appeal.before, appeal.out_of = before, worth
    appeal.after, appeal.reply = after, text
    appeal.replied_by, appeal.replied_at = store.actor, now()
    change = "is now" if after != appeal.before else "stays"
    action = f"Answered an appeal: {appeal.item} {change} {write_score(after, worth)}. {text}"
    if answer and score is not None and score != before:
        store.save_mark(answer.owner, marking.rescored(store, answer, score, store.actor), action)
    else:
        cause = grades.Cause(store.actor, action)
        grades.log(store.db, store.rules.coursework, cause, member_id=appeal.member_id)
