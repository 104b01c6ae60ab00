"""Grades as a table that is safe to open in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO

from ..batch.terms import Terms
from ..course.course import Assignment
from ..grading.results import Result
from ..grading.words import write_points
from ..values.markup import printable
from .grades import Grade
from .people import Person, id_of

Cell = str | float | None

_WHO = ("student", "name", "email", "sid")
_GRADE = ("status", "score", "max_score", "raw_score", "held", "penalty", "adjustment")
_WHEN = ("late", "submitted")


def safe_cell(text: str) -> str:
    """Text that a spreadsheet shows as it is, and never runs as a formula."""
    # A spreadsheet set to another separator starts a new cell after each of these.
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", text)


def row_writer(file: BinaryIO) -> Callable[[Iterable[Cell]], object]:
    """The byte-order mark tells Excel that the names are UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    return lambda row: writer.writerow(map(_written, row))


def write_csv(file: BinaryIO, rows: Iterable[Iterable[Cell]]) -> None:
    write = row_writer(file)
    for row in rows:
        write(row)


def item_ids(assignment: Assignment) -> list[str]:
    return [*assignment.exercises.candidates, *assignment.questions.candidates]


def item_cells(result: Result, ids: Sequence[str]) -> list[Cell]:
    """Empty for an item that the student was not given."""
    scores = {item.id: item.score for item in result.items}
    return [scores.get(id) for id in ids]


def header(ids: Sequence[str]) -> list[Cell]:
    return [*_WHO, *_GRADE, *_WHEN, *ids, "comments"]


def graded_row(terms: Terms, grade: Grade, ids: Sequence[str]) -> list[Cell]:
    people, result = terms.origin.members or [terms.origin.person], grade.result
    unscored = "needs_marking" if grade.pending else "grader_error"
    return [
        terms.origin.student,
        terms.name,
        ", ".join(filter(None, (person.email for person in people))),
        ", ".join(filter(None, (person.sid for person in people))),
        unscored if grade.score is None else "graded",
        *(grade.score, result.max_score, result.score),
        *(grade.held, grade.penalty, grade.adjustment),
        "yes" if grade.lateness.late else "",
        terms.arrived.isoformat(" ", "minutes") if terms.arrived else "",
        *item_cells(result, ids),
        " ".join(grade.reasons),
    ]


def absent_row(person: Person, ids: Sequence[str]) -> list[Cell]:
    known: list[Cell] = [id_of(person), person.name, person.email, person.sid, "absent"]
    return known + [None] * (len(header(ids)) - len(known))


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return safe_cell(printable(cell))
    return "" if cell is None else write_points(cell)
