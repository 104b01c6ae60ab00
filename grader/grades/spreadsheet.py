"""The grade table, as a CSV file that is safe to open in a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import tzinfo
from functools import lru_cache
from typing import BinaryIO

from ..grading.words import write_points
from ..values.markup import printable
from .grades import Grade
from .people import Person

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


def header(ids: Sequence[str]) -> list[Cell]:
    return [*_WHO, *_GRADE, *_WHEN, *ids, "comments"]


def grade_cells(grade: Grade, zone: tzinfo) -> dict[str, Cell]:
    """A grade's cells by heading. An item's key is its id after a `#`, so that none clashes."""
    result, arrived = grade.result, grade.attempt.arrived
    if arrived and arrived.tzinfo:
        arrived = arrived.astimezone(zone)
    numbers = (grade.score, grade.max_score, result.score, grade.held, grade.penalty)
    when = ("yes" * grade.lateness.late, arrived.isoformat(" ", "minutes") if arrived else "")
    values: list[Cell] = [_status(grade), *numbers, grade.adjustment, *when]
    cells = dict(zip((*_GRADE, *_WHEN), values, strict=True))
    for item in result.items:
        cells[f"#{item.id}"] = item.score or None if item.id in grade.unmarked else item.score
    return cells | {"comments": " ".join(grade.reasons)}


def table_row(
    student: str, people: Sequence[Person], cells: Mapping[str, Cell], ids: Sequence[str]
) -> list[Cell]:
    """The row of one student or group. Without `cells` they are absent."""
    who = (", ".join(filter(None, (getattr(each, key) for each in people))) for key in _WHO[1:])
    keys = (*_GRADE[1:], *_WHEN, *(f"#{id}" for id in ids), "comments")
    return [student, *who, cells.get("status", "absent"), *map(cells.get, keys)]


def _status(grade: Grade) -> str:
    if grade.score is None:
        return "needs_marking" if grade.pending else "grader_error"
    return "override" if grade.overridden else "graded"


# A large class has the same few scores many times over.
@lru_cache(4096)
def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return safe_cell(printable(cell))
    return "" if cell is None else write_points(cell)
