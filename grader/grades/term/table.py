"""The term's table as rows of a spreadsheet."""

from collections.abc import Iterable, Iterator

from ..spreadsheet import Cell
from .standing import State, StudentStanding, Term

# Words in place of a score, so that no spreadsheet takes the cell for a zero.
LABELS: dict[State, str] = {
    "graded": "Graded",
    "missing": "Missing",
    "not_due": "Not due",
    "no_due_date": "No due date",
    "unmarked": "Awaits marking",
    "ungraded": "Not graded yet",
    "unsure": "In doubt",
    "excused": "Excused",
}


def term_table(term: Term, rows: Iterable[StudentStanding]) -> Iterator[list[Cell]]:
    yield [
        *("student", "name", "email", "sid", "total"),
        *(f"{name} (%)" for name in term.categories),
        *(f"{each.id} (/{each.points:g})" for each in term.assignments),
        *("missing", "dropped", "late_days", "late_days_left", "behind"),
    ]
    for id, person, standing in rows:
        lines = standing.lines
        yield [
            *(id, person.name, person.email, person.sid, standing.percent),
            *standing.percents,
            *[LABELS[line.state] if line.score is None else line.score for line in lines],
            ", ".join([line.assignment.id for line in standing.missing]),
            ", ".join([line.assignment.id for line in lines if line.dropped]),
            ", ".join([f"{line.assignment.id}: {line.days}" for line in lines if line.days]),
            term.spec.late_days - standing.days_spent,
            term.why_behind(standing),
        ]
