"""A class's results as statistics and as a spreadsheet."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from ..grades.grades import Grade
from ..grades.people import Person
from ..grades.spreadsheet import Cell, grade_cells, header, item_ids, table_row
from ..grades.statistics import ClassStatistics, Row
from ..grading.results_json import result_from_json
from ..report.staff import render_staff_page
from . import gradebook, grades
from .storage.tables import Member, Submission
from .terms import Terms


def raw_score(submission: Submission) -> float | None:
    if submission.state != "graded" or not submission.summary:
        return None
    return result_from_json(submission.summary).score


def statistics_html(db: Session, terms: Terms, reports_url: str) -> str:
    statistics = ClassStatistics()
    for member, grade, submission in _class(db, terms):
        if submission and submission.summary:
            result = grade.result if grade else result_from_json(submission.summary)
            href = f"{reports_url}/{submission.id}"
            statistics.add(Row(member.label, result, grade.score if grade else None, href))
    return render_staff_page(statistics, terms.assignment.spec.title, fragment=True)


def grade_table(db: Session, terms: Terms) -> Iterator[list[Cell]]:
    ids = item_ids(terms.assignment)
    yield header(ids)
    for member, grade, submission in _class(db, terms):
        state: dict[str, Cell] = {"status": submission.state} if submission else {}
        cells = grade_cells(grade, terms.zone) if grade else state
        yield table_row(member.subject, [Person(member.name, member.email)], cells, ids)


def _class(db: Session, terms: Terms) -> Iterator[tuple[Member, Grade | None, Submission | None]]:
    for member, standing, submission in db.execute(gradebook.with_shown_work(terms.activity)).all():
        yield member, grades.history_of(db, terms, standing).final if standing else None, submission
