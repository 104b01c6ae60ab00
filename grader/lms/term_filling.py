"""Filling a column of an LMS's gradebook file for each assignment of a term, in one go."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..errors import GraderError
from ..grades.people import Origin
from ..grades.term.standing import Line, StudentStanding, Term
from ..grades.term.table import LABELS
from .columns import candidate_columns, titled_columns
from .filling import FillReport, FinalScore, omit_harmful_rows, write_scores
from .gradebooks import Column, Gradebook

_HOW_TO_SCALE = "To scale them, give it under `out_of` in the term's settings."


@dataclass
class TermFillReport:
    """What came of each column, and a sentence for each assignment that has none."""

    columns: list[tuple[Column, FillReport]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def fill_term(
    gradebook: Gradebook, term: Term, students: Iterable[StudentStanding]
) -> TermFillReport:
    """Scores include free late days, and dropped work keeps its score. Absence is never written."""
    report = TermFillReport()
    standings = [(Origin(id, person=person), standing) for id, person, standing in students]
    scores: dict[Column, list[FinalScore]] = {}
    for at, assignment in enumerate(term.assignments):
        if column := _column_of(gradebook, term, assignment.id, assignment.title, report):
            _check_unused(column, scores)
            column = replace(column, maximum=term.spec.out_of.get(assignment.id, column.maximum))
            lines = ((origin, standing.lines[at]) for origin, standing in standings)
            scores[column] = [score for pair in lines if (score := _score(*pair))]
    if wanted := term.spec.total_column:
        _check_unused(column := _chosen(gradebook, wanted), scores)
        scores[column] = [
            FinalScore(origin, standing.percent, 100, "no work counts yet")
            for origin, standing in standings
        ]
    if not scores:
        headings = "".join(f"\n  {column.heading}" for column in gradebook.columns)
        raise GraderError(
            f"No column of {gradebook.table.path} is named after one assignment. Name them under "
            f"`columns` in the term's settings. It has:{headings or ' none that takes points.'}"
        )
    report.columns = [
        (each, write_scores(gradebook, each, scores[each], _HOW_TO_SCALE)) for each in scores
    ]
    if all(len(each.without_submission) == len(gradebook.students) for _, each in report.columns):
        raise GraderError(
            f"No work belongs to a student in {gradebook.table.path}. Export it with names and ids."
        )
    filled = {line for _, each in report.columns for line in each.filled}
    omit_harmful_rows(gradebook, list(scores), filled)
    return report


def _column_of(
    gradebook: Gradebook, term: Term, id: str, title: str, report: TermFillReport
) -> Column | None:
    if wanted := term.spec.columns.get(id):
        return _chosen(gradebook, wanted)
    found = titled_columns(gradebook.columns, (id, title))
    if len(found) == 1:
        return found[0]
    report.skipped.append(
        f"{'Several columns are' if found else 'No column is'} named after {title}. "
        f"To fill one, give it for `{id}` under `columns` in the term's settings."
    )
    return None


def _chosen(gradebook: Gradebook, wanted: str) -> Column:
    found = candidate_columns(gradebook, (), wanted)
    if len(found) > 1:
        headings = " or ".join(column.heading for column in found)
        raise GraderError(f"The column {wanted!r} could be {headings}. Give its whole heading.")
    return found[0]


def _check_unused(column: Column, scores: dict[Column, list[FinalScore]]) -> None:
    if any(column.index == used.index for used in scores):
        raise GraderError(
            f"Two scores would go in the column {column.heading!r}. "
            "Give each its own under `columns` in the term's settings."
        )


def _score(origin: Origin, line: Line) -> FinalScore | None:
    if line.state in ("missing", "not_due", "no_due_date"):
        return None
    reason, excused = LABELS[line.state].lower(), line.state == "excused"
    return FinalScore(origin, line.score, line.assignment.points, reason, excused)
