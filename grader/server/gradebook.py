"""What staff read about a whole class: lists, statistics and the grade table."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Select, and_, func, select
from sqlalchemy.orm import aliased

from ..grades.people import Person
from ..grades.spreadsheet import Cell, header, table_row
from ..grades.statistics import ClassStatistics, Mention
from ..grading.results_json import result_from_json
from . import grades
from .rules import Rules
from .storage.database import Database
from .storage.tables import Change, Coursework, GradeRecord, Member, StoredSubmission

# `Member.label` as a column, for lists too long to load as members.
LABEL = func.coalesce(func.nullif(Member.name, ""), func.nullif(Member.email, ""), Member.subject)


def students(coursework: Coursework) -> Select[Member, GradeRecord]:
    """Everyone enrolled, and anyone who left with a grade. The grade record may be None."""
    theirs = and_(GradeRecord.member_id == Member.id, GradeRecord.coursework_id == coursework.id)
    return (
        select(Member, GradeRecord)
        .outerjoin(GradeRecord, theirs)
        .where(Member.course_id == coursework.course_id, Member.role == "student")
        .where(Member.active | GradeRecord.score.is_not(None))
        .order_by(Member.sort_key, Member.id)
    )


def with_shown_work(coursework: Coursework) -> Select[Member, GradeRecord, StoredSubmission]:
    """Each student with the attempt that counts or, failing that, their last one."""
    other = aliased(StoredSubmission)
    last = select(func.max(other.id)).where(
        other.coursework_id == coursework.id, other.member_id == Member.id
    )
    shown = func.coalesce(GradeRecord.submission_id, last.correlate(Member).scalar_subquery())
    return (
        students(coursework)
        .add_columns(StoredSubmission)
        .outerjoin(StoredSubmission, StoredSubmission.id == shown)
    )


def all_submissions(coursework: Coursework) -> Select[StoredSubmission, Member]:
    query = select(StoredSubmission, Member).join(Member, Member.id == StoredSubmission.member_id)
    faults_first = (StoredSubmission.state != "fault", StoredSubmission.id.desc())
    return query.where(StoredSubmission.coursework_id == coursework.id).order_by(*faults_first)


def fault_count(coursework: Coursework) -> Select[int]:
    return select(func.count(StoredSubmission.id)).filter_by(
        coursework_id=coursework.id, state="fault"
    )


def changes(coursework: Coursework) -> Select[Change, Member]:
    query = select(Change, Member).outerjoin(Member, Member.id == Change.member_id)
    return query.where(Change.coursework_id == coursework.id).order_by(Change.id.desc())


def raw_score(submission: StoredSubmission) -> float | None:
    if submission.state != "graded" or not submission.summary:
        return None
    return result_from_json(submission.summary).score


def statistics(database: Database, rules: Rules, reports_url: str) -> ClassStatistics:
    found, points = ClassStatistics(), rules.assignment.points
    columns = (GradeRecord.score, GradeRecord.maximum, GradeRecord.shown_id, GradeRecord.outcome)
    for label, score, maximum, shown, outcome in _class(database, rules, LABEL, *columns):
        student = Mention(label, f"{reports_url}/{shown}" if shown else "")
        found.add(student, score, maximum or points, outcome or "")
    return found


def grade_table(database: Database, rules: Rules) -> Iterator[list[Cell]]:
    ids = rules.assignment.item_ids
    yield header(ids)
    waiting = select(StoredSubmission.member_id).filter_by(
        coursework_id=rules.coursework.id, state="queued"
    )
    who = (Member.subject, Member.name, Member.email)
    columns = (*who, GradeRecord.cells, Member.active, Member.id.in_(waiting))
    for id, name, email, text, active, is_queued in _class(database, rules, *columns):
        cells = json.loads(text or "{}") or ({"status": "queued"} if is_queued else {})
        if not active:
            cells["comments"] = f"Removed from the course. {cells.get('comments', '')}".strip()
        yield table_row(id, [Person(name, email)], cells, ids)


def _class(database: Database, rules: Rules, *columns: Any) -> Sequence[Any]:
    """These columns of each student."""
    complete_records(database, rules)
    with database.reading() as db:
        return db.execute(students(rules.coursework).with_only_columns(*columns)).all()


def complete_records(database: Database, rules: Rules) -> None:
    """Grade records from version 0.1.0 get their summaries when these are first needed."""
    with database.reading() as db:
        query = select(GradeRecord.member_id).filter_by(
            coursework_id=rules.coursework.id, answers=None
        )
        members = db.scalars(query).all()
    database.write_each(members, lambda db, id: grades.summarise(db, rules, id))
