"""A class's results as statistics and as a spreadsheet."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from ..grades.spreadsheet import Cell, item_cells, item_ids
from ..grades.statistics import ClassStatistics, Row
from ..grading.results_json import result_from_json
from ..report.staff import render_staff_page
from . import gradebook, grades, marks
from .storage.tables import Member, Standing, Submission
from .terms import Terms

_STUDENT_COLUMNS = ("student", "name", "email", "status", "score", "max_score")
_ATTEMPT_COLUMNS = ("raw_score", "penalty", "late", "submitted")


def raw_score(submission: Submission) -> float | None:
    if submission.state != "graded" or not submission.summary:
        return None
    return result_from_json(submission.summary).score


def statistics_html(db: Session, terms: Terms, reports_url: str) -> str:
    statistics = ClassStatistics()
    for member, standing, attempt in _class(db, terms):
        if attempt:
            href = f"{reports_url}/{attempt.submission.id}"
            score = standing.score if standing else None
            statistics.add(Row(member.label, attempt.result, score, href))
    return render_staff_page(statistics, terms.assignment.spec.title, fragment=True)


def grade_table(db: Session, terms: Terms) -> Iterator[list[Cell]]:
    ids = item_ids(terms.assignment)
    header: list[Cell] = [*_STUDENT_COLUMNS, *_ATTEMPT_COLUMNS, *ids]
    yield header
    for member, standing, attempt in _class(db, terms):
        row: list[Cell] = [member.subject, member.name, member.email, _status(standing, attempt)]
        row += [standing.score, standing.maximum] if standing else [None, None]
        if attempt and attempt.submission.state == "graded":
            grade, arrived = attempt.grade, attempt.submission.arrived_at.astimezone(terms.zone)
            row += [attempt.result.score, grade.penalty, "yes" if grade.lateness.late else ""]
            row += [arrived.isoformat(" ", "seconds"), *item_cells(attempt.result, ids)]
        yield row + [None] * (len(header) - len(row))


def _status(standing: Standing | None, attempt: grades.Attempt | None) -> str:
    if standing and standing.override is not None:
        return "override"
    if standing and standing.needs_marking:
        return "needs_marking"
    return attempt.submission.state if attempt else "absent"


def _class(
    db: Session, terms: Terms
) -> Iterator[tuple[Member, Standing | None, grades.Attempt | None]]:
    given = marks.by_member(db, terms.activity.id)
    everyone = gradebook.with_shown_work(terms.activity).execution_options(yield_per=20)
    for member, standing, submission in db.execute(everyone):
        attempt = None
        if submission and submission.summary:
            raw = result_from_json(submission.summary)
            attempt = grades.assess(terms, standing, submission, raw, given[member.id])
        yield member, standing, attempt
