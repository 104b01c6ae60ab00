"""Feeds a member's stored attempts, marks and exceptions to `grader.grades`, and keeps the grade.

Whatever can change a grade ends in `refresh`, which logs the change and fills the outbox.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades import hand_marks
from ..grades.adjustments import Adjustment
from ..grades.answer_groups import summary_text
from ..grades.grades import Attempt, History
from ..grades.outcomes import outcome_text
from ..grades.spreadsheet import grade_cells
from ..grading.results import Result
from ..grading.results_json import result_from_json
from . import outbox, submissions, term_entries
from .errors import Refusal
from .rules import Rules
from .storage.database import Database, rows
from .storage.tables import Change, Coursework, GradeRecord, Link, Mark, Member, StoredSubmission


@dataclass(frozen=True)
class Cause:
    """Who changed a grade, and how. A `deliberate` act is logged even if no score moves."""

    actor: str
    action: str
    deliberate: bool = False


def record_of(db: Session, coursework_id: int, member_id: int) -> GradeRecord:
    record = db.get(GradeRecord, (coursework_id, member_id))
    if record is None:
        record = GradeRecord(coursework_id=coursework_id, member_id=member_id)
        db.add(record)
        db.flush()
    return record


def marks_of(db: Session, coursework_id: int, member_id: int) -> hand_marks.Given:
    marks = filter(is_in_force, rows(db, Mark, coursework_id=coursework_id, member_id=member_id))
    return hand_marks.by_key(map(hand_marks.HandMark.model_validate, marks))


def is_in_force(mark: Mark) -> bool:
    """A mark that had lapsed before revision 0002 is out of 0, and is from before `ticks`."""
    return bool(mark.out_of) or "ticks" in mark.sheet


def attempt_of(submission: StoredSubmission, raw: Result, given: hand_marks.Given) -> Attempt:
    adjustments = hand_marks.adjustments(raw, str(submission.id), given)
    return Attempt(raw, submission.arrived_at, adjustments, submission.held or (), id=submission.id)


def history_of(
    db: Session,
    rules: Rules,
    record: GradeRecord,
    instead: Mapping[int, StoredSubmission] | None = None,
) -> History:
    """A member's attempts and rules. A preview replaces some submissions with `instead`."""
    stored = submissions.history(db, record.coursework_id, record.member_id)
    given = marks_of(db, record.coursework_id, record.member_id)
    attempts = [
        attempt_of(each, result_from_json(each.summary), given)
        for each in ((instead or {}).get(each.id, each) for each in stored)
        if each.state == "graded" and each.summary
    ]
    deadline, points = rules.deadline_of(record), rules.assignment.points
    return History(attempts, deadline, points, rules.attempts.keep, override_of(record))


def override_of(record: GradeRecord) -> Adjustment | None:
    if record.override is None:
        return None
    return Adjustment(record.override, comment=record.comment, out_of=record.override_out_of)


def refresh(db: Session, rules: Rules, member_id: int, cause: Cause) -> None:
    """Work out and store a member's grade. Refuses if a regrade has outdated `rules`."""
    coursework = db.get_one(Coursework, rules.coursework.id)
    if coursework.version != rules.coursework.version:
        message = "A regrade of this assignment was applied just now. Check the page and try again."
        raise Refusal(message, HTTPStatus.CONFLICT)
    record = record_of(db, rules.coursework.id, member_id)
    history, before = history_of(db, rules, record), record.score
    final, waiting = history.final, history.to_mark
    record.score = final.score if final else None
    record.maximum = final.max_score if final else history.points
    record.submission_id = history.counted.attempt.id if history.counted else None
    record.unmarked_id = waiting.attempt.id if waiting else None
    record.unmarked = waiting.unmarked if waiting else []
    record.preview_key = None
    _store_summaries(db, rules, record, history)
    if cause.deliberate or record.score != before:
        log(db, rules.coursework, cause, member_id=member_id, before=before, after=record.score)
    _post(db, coursework.links, record)


def summarise(db: Session, rules: Rules, member_id: int) -> None:
    """Store the summaries of a grade that lacks them, as one from an older database does."""
    record = record_of(db, rules.coursework.id, member_id)
    _store_summaries(db, rules, record, history_of(db, rules, record))


def _store_summaries(db: Session, rules: Rules, record: GradeRecord, history: History) -> None:
    """Keep what the staff's pages need of a grade, so that they parse no result."""
    term_entries.store(db, record, history)
    cells = grade_cells(history.final, rules.zone) if history.final else {}
    record.shown_id, record.outcome = None, ""
    if counted := history.counted:
        record.shown_id, record.outcome = counted.attempt.id, outcome_text(counted.result)
    else:
        # An upload that could not be graded needs the staff's attention.
        for each in submissions.history(db, record.coursework_id, record.member_id):
            if each.summary:
                record.shown_id = each.id
                record.outcome = outcome_text(result_from_json(each.summary))
                if not history.final:
                    cells = {"status": "grader_error" if each.state == "fault" else each.state}
    record.cells = json.dumps(cells)
    to_mark = history.to_mark or counted
    record.answers = summary_text(to_mark) if to_mark else ""


def log(db: Session, coursework: Coursework, cause: Cause, **details: float | None) -> None:
    db.add(Change(coursework_id=coursework.id, actor=cause.actor, action=cause.action, **details))


def post_all(db: Session, link: Link) -> None:
    """Queue every grade so far for a link's new gradebook column."""
    outbox.forget(db, link)
    for record in rows(db, GradeRecord, coursework_id=link.coursework_id):
        _post(db, [link], record)


def apply_policy(database: Database, rules: Rules, cause: Cause) -> None:
    """Work out all grades again if the rules have changed. A restart finishes the job."""
    if rules.coursework.policy == rules.fingerprint:
        return
    with database.reading() as db:
        query = select(GradeRecord.member_id).filter_by(coursework_id=rules.coursework.id)
        members = db.scalars(query).all()
    database.write_each(members, lambda db, member_id: refresh(db, rules, member_id, cause))
    with database.writing() as db:
        db.get_one(Coursework, rules.coursework.id).policy = rules.fingerprint


def _post(db: Session, links: Iterable[Link], record: GradeRecord) -> None:
    columns = [link for link in links if link.line_item]
    if not columns or db.get_one(Member, record.member_id).is_staff:
        return
    submission = record.submission_id and db.get_one(StoredSubmission, record.submission_id)
    submitted_at = submission.arrived_at if submission else None
    for link in columns:
        if record.score is None or record.maximum is None:
            outbox.withdraw(db, link, record.member_id)
        else:
            outbox.post(db, link, record.member_id, record.score, record.maximum, submitted_at)
