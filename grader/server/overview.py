"""A class's statistics and grade table, from what each standing has stored for them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades.people import Person
from ..grades.spreadsheet import Cell, header, item_ids, table_row
from ..grades.statistics import ClassStatistics, Mention
from ..grading.results_json import result_from_json
from . import gradebook, grades
from .storage.database import Database
from .storage.tables import Member, Standing, Submission
from .terms import Terms


def raw_score(submission: Submission) -> float | None:
    if submission.state != "graded" or not submission.summary:
        return None
    return result_from_json(submission.summary).score


def statistics(database: Database, terms: Terms, reports_url: str) -> ClassStatistics:
    found, points = ClassStatistics(), terms.assignment.points
    columns = (Standing.score, Standing.maximum, Standing.shown_id, Standing.outcome)
    for id, name, email, score, maximum, shown, outcome in _class(database, terms, *columns):
        student = Mention(name or email or id, f"{reports_url}/{shown}" if shown else "")
        found.add_outcome(student, score, maximum or points, outcome or "")
    return found


def grade_table(database: Database, terms: Terms) -> Iterator[list[Cell]]:
    ids = item_ids(terms.assignment)
    yield header(ids)
    waiting = select(Submission.member_id).filter_by(activity_id=terms.activity.id, state="queued")
    columns = (Standing.cells, Member.active, Member.id.in_(waiting))
    for id, name, email, text, active, is_queued in _class(database, terms, *columns):
        cells = json.loads(text or "{}") or ({"status": "queued"} if is_queued else {})
        if not active:
            cells["comments"] = f"Removed from the course. {cells.get('comments', '')}".strip()
        yield table_row(id, [Person(name, email)], cells, ids)


def _class(database: Database, terms: Terms, *columns: Any) -> Sequence[Any]:
    """Each student's id, name and email, and the `columns`."""
    _complete(database, terms)
    who = (Member.subject, Member.name, Member.email)
    with database.reading() as db:
        return db.execute(
            gradebook.students(terms.activity).with_only_columns(*who, *columns)
        ).all()


def _complete(database: Database, terms: Terms) -> None:
    """Standings from version 0.1.0 get their outcome and cells when these are first needed."""

    def complete(db: Session, member_id: int) -> None:
        standing = db.get_one(Standing, (terms.activity.id, member_id))
        grades.store_summary(db, terms, standing, grades.history_of(db, terms, standing))

    with database.reading() as db:
        query = select(Standing.member_id).filter_by(activity_id=terms.activity.id, outcome=None)
        members = db.scalars(query).all()
    database.write_each(members, complete)
