"""Feeds a member's stored attempts, marks and exceptions to `grader.grades`, and keeps the grade.

Whatever can change a grade ends in `refresh`, which logs the change and fills the outbox.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades.grades import Attempt, History
from ..grades.marks import Adjustment
from ..grades.outcomes import outcome_text
from ..grades.spreadsheet import grade_cells
from ..grading.results import Result
from ..grading.results_json import result_from_json
from . import marks, outbox, submissions
from .errors import Refusal
from .storage.database import Database
from .storage.tables import Activity, Change, Link, Member, Standing, Submission
from .terms import Terms


@dataclass(frozen=True)
class Cause:
    """A `deliberate` act is logged even if no score moves."""

    actor: str
    action: str
    deliberate: bool = False


def standing_of(db: Session, activity_id: int, member_id: int) -> Standing:
    standing = db.get(Standing, (activity_id, member_id))
    if standing is None:
        standing = Standing(activity_id=activity_id, member_id=member_id)
        db.add(standing)
        db.flush()
    return standing


def attempt_of(submission: Submission, raw: Result, given: marks.Given) -> Attempt:
    adjustments = marks.adjustments(raw, given)
    return Attempt(raw, submission.arrived_at, adjustments, submission.held or (), id=submission.id)


def history_of(
    db: Session, terms: Terms, standing: Standing, instead: Mapping[int, Submission] | None = None
) -> History:
    """`instead` has stand-ins for some submissions, by id, to preview a regrade."""
    stored = submissions.history(db, standing.activity_id, standing.member_id)
    given = marks.given_to(db, standing.activity_id, standing.member_id)
    attempts = [
        attempt_of(each, result_from_json(each.summary), given)
        for each in ((instead or {}).get(each.id, each) for each in stored)
        if each.state == "graded" and each.summary
    ]
    deadline, points = terms.deadline_of(standing), terms.assignment.points
    return History(attempts, deadline, points, terms.attempts.keep, override_of(standing))


def override_of(standing: Standing) -> Adjustment | None:
    if standing.override is None:
        return None
    return Adjustment(standing.override, comment=standing.comment, out_of=standing.override_out_of)


def refresh(db: Session, terms: Terms, member_id: int, cause: Cause) -> None:
    """Work out and store a member's grade. Refuses if a regrade has outdated `terms`."""
    if db.get_one(Activity, terms.activity.id).version != terms.activity.version:
        message = "A regrade of this assignment was applied just now. Check the page and try again."
        raise Refusal(message, HTTPStatus.CONFLICT)
    standing = standing_of(db, terms.activity.id, member_id)
    history, before = history_of(db, terms, standing), standing.score
    final, waiting = history.final, history.to_mark
    standing.score = final.score if final else None
    standing.maximum = final.max_score if final else history.points
    standing.submission_id = history.counted.attempt.id if history.counted else None
    standing.unmarked_id = waiting.attempt.id if waiting else None
    standing.unmarked = waiting.unmarked if waiting else []
    store_summary(db, terms, standing, history)
    if cause.deliberate or standing.score != before:
        log(db, terms.activity, cause, member_id=member_id, before=before, after=standing.score)
    links = db.scalars(select(Link).filter_by(activity_id=terms.activity.id)).all()
    _post(db, links, standing)


def store_summary(db: Session, terms: Terms, standing: Standing, history: History) -> None:
    """Keep what the statistics and the grade table need, so that they parse no result."""
    cells = grade_cells(history.final, terms.zone) if history.final else {}
    standing.shown_id, standing.outcome = None, ""
    if counted := history.counted:
        standing.shown_id, standing.outcome = counted.attempt.id, outcome_text(counted.result)
    else:
        # An upload that could not be graded needs the staff's attention.
        for each in submissions.history(db, standing.activity_id, standing.member_id):
            if each.summary:
                standing.shown_id = each.id
                standing.outcome = outcome_text(result_from_json(each.summary))
                if not history.final:
                    cells = {"status": "grader_error" if each.state == "fault" else each.state}
    standing.cells = json.dumps(cells)


def log(db: Session, activity: Activity, cause: Cause, **details: float | None) -> None:
    db.add(Change(activity_id=activity.id, actor=cause.actor, action=cause.action, **details))


def post_all(db: Session, link: Link) -> None:
    """A new gradebook column is owed the grades that were earned before it."""
    outbox.forget(db, link)
    for standing in db.scalars(select(Standing).filter_by(activity_id=link.activity_id)).all():
        _post(db, [link], standing)


def apply_policy(database: Database, terms: Terms, cause: Cause) -> None:
    """The policy is noted last, so that a restart finishes an interrupted run."""
    if terms.activity.policy == terms.fingerprint:
        return
    with database.reading() as db:
        query = select(Standing.member_id).filter_by(activity_id=terms.activity.id)
        members = db.scalars(query).all()
    database.write_each(members, lambda db, member_id: refresh(db, terms, member_id, cause))
    with database.writing() as db:
        db.get_one(Activity, terms.activity.id).policy = terms.fingerprint


def _post(db: Session, links: Iterable[Link], standing: Standing) -> None:
    columns = [link for link in links if link.line_item]
    if not columns or db.get_one(Member, standing.member_id).is_staff:
        return
    submission = standing.submission_id and db.get_one(Submission, standing.submission_id)
    submitted_at = submission.arrived_at if submission else None
    for link in columns:
        if standing.score is None or standing.maximum is None:
            outbox.withdraw(db, link, standing.member_id)
        else:
            outbox.post(
                db, link, standing.member_id, standing.score, standing.maximum, submitted_at
            )
