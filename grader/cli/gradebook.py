"""`grader gradebook`: fill an LMS's own gradebook file from a results folder."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..batch.folder import ResultsFolder
from ..errors import GraderError
from ..files import write_atomically
from ..lms.columns import candidate_columns, is_for_assignment, is_numbered_otherwise
from ..lms.filling import FillReport, fill, read_scores
from ..lms.gradebooks import Column, read_gradebook
from ..lms.roster import Roster, read_roster
from ..lms.tables import number_in


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="a results folder written by `grader grade`")
    add("--into", type=Path, required=True, metavar="LMS_EXPORT", help="the LMS's gradebook file")
    add("--out", type=Path, required=True, metavar="FILE", help="where to write the filled copy")
    add("--column", metavar="NAME", help="the column to fill, by title or id")
    add("--out-of", type=_maximum, metavar="N", help="the column's maximum, if the file lacks it")
    add("--roster", type=Path, metavar="FILE", help="a class list with groups or further ids")


def run(options: argparse.Namespace) -> int:
    _check_target(options)
    gradebook = read_gradebook(options.into)
    roster = read_roster(options.roster) if options.roster else None
    worksheet = Roster(gradebook.people, gradebook.statuses) if gradebook.statuses else roster
    _refresh(options.results, options.course, worksheet)
    names, scores = read_scores(options.results)
    if roster:
        scores = [replace(score, origin=roster.identify(score.origin)) for score in scores]
    candidates = candidate_columns(gradebook, names, options.column)
    column = _choose(candidates)
    report = fill(gradebook, replace(column, maximum=options.out_of or column.maximum), scores)
    was_chosen = options.column or len(candidates) > 1
    if not (was_chosen or is_for_assignment(gradebook, column, names, (s.origin for s in scores))):
        _check_only_column(options.into, column, names, report)
    print_report(report)
    if len(report.without_submission) == len(gradebook.students):
        advice = "Export it with names and ids, or give a --roster that links the two."
        if gradebook.statuses and any(score.origin.lms == "moodle" for score in scores):
            advice = "It is another assignment's worksheet: each has its own participant numbers."
        raise GraderError(
            f"No submission belongs to a student in {options.into}, so nothing was written. "
            + advice
        )
    options.out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(options.out, gradebook.table.content())
    count = f"{len(report.filled)} of {len(gradebook.students)}"
    say(f"Filled {count} rows of {column.heading}: {options.out}")
    return 0


def _check_only_column(
    export: Path, column: Column, names: Sequence[str], report: FillReport
) -> None:
    """Refuse a column that nobody chose, if it seems to be another assignment's."""
    if report.replaced:
        doubt = "already holds other grades and is not named after"
    elif is_numbered_otherwise(column, names):
        doubt = "has another number than"
    else:
        return
    raise GraderError(
        f"The only grade column of {export}, {column.heading!r}, {doubt} `{names[0]}`, so nothing "
        f'was written. If it is the right one, give --column "{column.title}".'
    )


def _check_target(options: argparse.Namespace) -> None:
    out = options.out.resolve()
    if out.is_dir():
        raise GraderError(f"{options.out} is a folder. Give --out the name of a file.")
    if out.name == "results.json" or any(ResultsFolder(each).owns(out) for each in out.parents):
        raise GraderError(f"{options.out} belongs to a results folder. Give --out another name.")
    if out.exists() and out.samefile(options.into):
        raise GraderError("The export is your record of the earlier grades. Give --out a new name.")
    if out.exists() and options.roster and out.samefile(options.roster):
        raise GraderError(f"{options.out} is the roster. Give --out a new name.")


def _refresh(results: Path, course: str | None, worksheet: Roster | None) -> None:
    """Take up edited tables, a changed deadline and a worksheet's times before scores are read."""
    folder = ResultsFolder(results.parent if results.name == "results.json" else results)
    if not folder.exists:
        return
    from ..batch.adjusting import Results
    from ..batch.folder_course import CourseUnavailable
    from ..batch.publishing import is_current
    from ..batch.terminal import refresh_text

    folder.require_finished()
    try:
        text = refresh_text(Results(folder.root, course).refresh(worksheet))
    except CourseUnavailable:
        if (worksheet and worksheet.statuses) or not is_current(folder):
            raise
        text = "The course is not at hand, so these are the scores of the last run."
    if text:
        print(text, end="\n\n")


def _maximum(text: str) -> float:
    value = number_in(text)
    if value is None or value <= 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above zero")
    return value


def _choose(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        choices = "".join(f"\n  {column.heading}" for column in columns)
        raise GraderError(f"Which column is it? Give --column with one of:{choices}")
    numbered = {str(number): column for number, column in enumerate(columns, 1)}
    for number, column in numbered.items():
        say(f"{number:>3}  {column.heading}")
    try:
        while (answer := input(f"Which column is it? [1-{len(columns)}] ").strip()) not in numbered:
            pass
    except EOFError:
        raise GraderError("No column was chosen.") from None
    return numbered[answer]


def print_report(report: FillReport) -> None:
    for title, lines in report.sections.items():
        say(f"{title} ({len(lines)}):", *(f"  {line}" for line in lines))
    if report.notes:
        say(*report.notes)


def say(*lines: str) -> None:
    # Names come from students, and must not steer the terminal.
    print("\n".join(line if line.isprintable() else ascii(line)[1:-1] for line in lines))
