"""A gradebook export or roster, once its rows and columns are understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from ...grades.names import squashed
from ...grades.people import Lms, Person
from ..tables import Row, Table
from .people import person_in

# What stands in place of a student in the rows that people add at the foot.
_NOBODY = {"", "total", "average", "mean"}


@dataclass(frozen=True)
class Column:
    """A column that takes grades. `maximum` is None where the file does not give one."""

    index: int
    heading: str
    title: str
    maximum: float | None = None
    id: str = ""


@dataclass(frozen=True)
class SubmissionStatus:
    """What Moodle's grading worksheet says about a student's work. The times have no zone."""

    submitted: datetime | None
    late: bool
    draft: bool
    extension: datetime | None


@dataclass(frozen=True)
class Sheet:
    """`locked` holds the lines of the rows whose grade the LMS will not let change.

    Only Moodle's grading worksheet has `statuses`, by participant number.
    """

    lms: Lms
    table: Table
    students: list[tuple[Person, Row]]
    columns: list[Column]
    locked: frozenset[int] = frozenset()
    statuses: Mapping[str, SubmissionStatus] = field(default_factory=dict)

    @property
    def people(self) -> list[Person]:
        return [person for person, _ in self.students]


def students_in(rows: list[Row], columns: Mapping[str, int]) -> list[tuple[Person, Row]]:
    found = ((person_in(row, columns), row) for row in rows)
    return [(person, row) for person, row in found if squashed(person.handle) not in _NOBODY]
