"""Filling a column of an LMS's gradebook file. Every other cell stays as it was."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

from ..errors import GraderError
from ..grades.matching import Directory, names_agree
from ..grades.names import squashed
from ..grades.people import Origin, Person
from ..grading.results import RESULTS_FORMAT
from .gradebooks import Column, Gradebook
from .tables import Row, number_in

_EXCUSED = {"ex", "excused", "exempt", "exempted", "na"}
_DECIMAL = re.compile(r"\d+[.,]\d\d?(000)?")
_STEP = Decimal("0.01")


@dataclass(frozen=True)
class FinalScore:
    """`points` is None while the score is not final, and `waiting_for` then says why."""

    origin: Origin
    points: float | None
    maximum: float
    waiting_for: str = ""
    is_excused: bool = False


def read_scores(folder: Path) -> tuple[list[str], list[FinalScore]]:
    """The assignment's id and title, and each submission's final score."""
    path = folder if folder.is_file() else folder / "results.json"
    if not path.is_file():
        raise GraderError(f"{folder} has no results.json. Run `grader grade` to its end first.")
    try:
        results = json.loads(path.read_bytes())
        if results["format"] > RESULTS_FORMAT:
            raise GraderError(f"{path} was written by a newer eigen-grader. Upgrade to read it.")
        names = [str(results["assignment"]), str(results.get("title", ""))]
        return names, [_score(entry) for entry in results["submissions"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise GraderError(f"{path} is damaged ({error!r}). Run `grader grade` again.") from error


def _score(entry: dict[str, Any]) -> FinalScore:
    student = str(entry["student"])
    origin = Origin(student, person=Person(labels=(student,)))
    if "origin" in entry:
        origin = Origin.from_json(entry["origin"])
    maximum = float(entry["max_score"])
    if entry.get("pending"):
        return FinalScore(origin, None, maximum, "an answer has yet to be marked by hand")
    if entry["score"] is None:
        return FinalScore(origin, None, maximum, "a grader error left it unscored")
    return FinalScore(origin, float(entry["score"]), maximum)


@dataclass
class FillReport:
    """The lines of the filled rows, and a sentence for each thing that staff should know."""

    filled: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unfilled: list[str] = field(default_factory=list)
    not_in_gradebook: list[str] = field(default_factory=list)
    without_submission: list[str] = field(default_factory=list)

    @property
    def sections(self) -> dict[str, list[str]]:
        """The lists that are not empty, under their headings."""
        sections = {
            "Earlier grades replaced": self.replaced,
            "Left unfilled": self.unfilled,
            "Submissions that match no row": self.not_in_gradebook,
            "Students with no submission, left as they were": self.without_submission,
        }
        return {title: lines for title, lines in sections.items() if lines}


def fill(gradebook: Gradebook, column: Column, scores: Sequence[FinalScore]) -> FillReport:
    """Fill one column, and leave the gradebook ready to be saved."""
    report = write_scores(gradebook, column, scores, "Use --out-of N to scale them.")
    omit_harmful_rows(gradebook, [column], report.filled)
    return report


def write_scores(
    gradebook: Gradebook, column: Column, scores: Sequence[FinalScore], how_to_scale: str
) -> FillReport:
    """`how_to_scale` is the advice to give if the file has no maximum for the column."""
    report = FillReport(notes=_scaling_notes(column, scores, how_to_scale))
    claims, doubtful = _claims(gradebook, scores, report)
    mark = _decimal_mark(gradebook)
    for position, (person, row) in enumerate(gradebook.students):
        own, old = claims.get(position), row[column.index]
        if not own:
            if position not in doubtful:
                report.without_submission.append(f"{person}: keeps {old}" if old else str(person))
        elif reason := _obstacle(own, old, locked=row.line in gradebook.locked):
            report.unfilled.append(f"{person}: {reason}")
        elif own[0].is_excused and gradebook.lms == "canvas":
            if old:
                report.replaced.append(f"{person}: {old} -> EX")
            _set(row, column.index, "EX")
            report.filled.add(row.line)
        elif own[0].points is None:
            report.unfilled.append(f"{person}: {own[0].waiting_for}")
        else:
            points = scaled_points(own[0].points, own[0].maximum, column.maximum)
            if gradebook.lms == "moodle":
                points = _within_range(points, column.maximum, person, report)
            text = f"{points.normalize():f}".replace(".", mark)
            if number_in(old) not in (None, float(points)):
                report.replaced.append(f"{person}: {old} -> {text}")
            _set(row, column.index, text)
            report.filled.add(row.line)
    return report


def omit_harmful_rows(gradebook: Gradebook, columns: list[Column], filled: set[int]) -> None:
    """Leave out the unfilled rows that the LMS would take as changes."""
    rows = [row for _, row in gradebook.students if row.line not in filled]
    if gradebook.lms == "moodle" and not gradebook.statuses:
        # The gradebook's import overrides and locks the grade of every row that it is given.
        omitted = {row.line for row in rows}
    elif gradebook.lms == "canvas" and len(gradebook.columns) == 1:
        # A blank clears a grade given since the export. With more columns, a later fill needs them.
        omitted = {row.line for row in rows if not row[columns[0].index]}
    else:
        return
    gradebook.table.rows[:] = [row for row in gradebook.table.rows if row.line not in omitted]


def _claims(
    gradebook: Gradebook, scores: Sequence[FinalScore], report: FillReport
) -> tuple[dict[int, list[FinalScore]], set[int]]:
    """The scores that belong to each row, and the rows that an ambiguous name may mean."""
    people = _with_shared_ids(gradebook.people, scores)
    directory = Directory(people)
    claims, doubtful = defaultdict(list), set()
    for score in scores:
        origin = score.origin
        for author, rows in directory.authors(origin):
            who = str(author) or origin.student
            if origin.student not in (who, *author.ids[:1]):
                who = f"{origin.student}, {who}"
            if len(rows) == 1:
                claims[rows[0]].append(score)
                if origin.lms == "canvas" and not names_agree(author, people[rows[0]]):
                    report.notes.append(
                        f"{people[rows[0]]} handed in as {author.name}. If that is a group, give "
                        "--roster with a group column to fill its other members."
                    )
            elif rows:
                doubtful.update(rows)
                lines = ", ".join(str(gradebook.students[row][1].line) for row in rows[:10])
                report.unfilled.append(f"{who}: could be the student on any of lines {lines}")
            else:
                report.not_in_gradebook.append(who)
    return claims, doubtful


def _with_shared_ids(people: list[Person], scores: Sequence[FinalScore]) -> list[Person]:
    """Brightspace's user ids count as student numbers only where most of them are found there."""
    ids = {score.origin.person.brightspace_id for score in scores} - {""}
    if 2 * len(ids & {person.sid for person in people}) <= len(ids):
        return people
    return [replace(person, labels=(*person.labels, person.sid)) for person in people]


def _obstacle(scores: list[FinalScore], old: str, *, locked: bool) -> str | None:
    """Why a cell that holds `old` must stay as it is, if it must."""
    if squashed(old) in _EXCUSED:
        return f"keeps {old}"
    if locked:
        return "the grade is locked"
    if len({(score.points, score.maximum) for score in scores}) > 1:
        students = ", ".join(score.origin.student for score in scores)
        return f"has several submissions with different scores ({students})"
    return None


def scaled_points(score: float, maximum: float, column_maximum: float | None) -> Decimal:
    """To two decimals, and never rounded up to full marks."""
    points, full = Decimal(str(score)), Decimal(str(maximum))
    target = Decimal(str(column_maximum)) if column_maximum and full else full
    if points == full:
        return target
    scaled = (points * target / full if full else points).quantize(_STEP, ROUND_HALF_UP)
    return min(scaled, target - _STEP) if points < full else scaled


def _within_range(
    points: Decimal, maximum: float | None, person: Person, report: FillReport
) -> Decimal:
    allowed = max(Decimal(0), min(points, Decimal(str(maximum))) if maximum else points)
    if allowed != points:
        report.notes.append(f"{person}: {points} is written as {allowed}, or Moodle would skip it.")
    return allowed


def _scaling_notes(column: Column, scores: Sequence[FinalScore], advice: str) -> list[str]:
    maxima = sorted({score.maximum for score in scores} - {column.maximum})
    if column.maximum:
        return [
            f"Scores out of {m:g} are scaled to the column's {column.maximum:g}." for m in maxima
        ]
    return [
        f"The file gives the column no maximum, so scores stay out of {maximum:g}. {advice}"
        for maximum in maxima
    ]


def _decimal_mark(gradebook: Gradebook) -> str:
    """Moodle reads numbers in the teacher's language, so follow those that the file has."""
    cells = (cell for row in gradebook.table.rows for cell in row.cells)
    return "," if "," in next(filter(_DECIMAL.fullmatch, cells), "") else "."


def _set(row: Row, index: int, text: str) -> None:
    row.cells.extend([""] * (index + 1 - len(row.cells)))
    row.cells[index] = text
