"""`grader term`: total several results folders."""

import argparse
from datetime import datetime, timezone
from pathlib import Path

from ..batch.term import TermResults, gather_term, refreshed
from ..batch.term_folder import TermFolder
from ..course.term_spec import FILE_NAME, TermSpec, read_term_spec
from ..errors import GraderError
from ..files import write_atomically
from ..lms.gradebooks import read_gradebook
from ..lms.roster import read_roster
from ..lms.term_filling import fill_term
from .gradebook import print_report, say

_MOST_DOUBTS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, nargs="+", metavar="DIR", help="folders written by `grader grade`")
    add("--out", type=Path, default=Path("term"), metavar="DIR", help="default: term")
    add(
        "--settings",
        type=Path,
        metavar="FILE",
        help=f"weights, drops and late days (default: {FILE_NAME}, here or in the course)",
    )
    add("--roster", type=Path, metavar="FILE", help="the class list, which links people's ids")
    add("--into", type=Path, metavar="LMS_EXPORT", help="also fill a copy of the LMS's gradebook")


def run(options: argparse.Namespace) -> int:
    out = TermFolder(options.out)
    gradebook = read_gradebook(options.into) if options.into else None
    roster = read_roster(options.roster).people if options.roster else ()
    # `results/*` may take in the output of the last run.
    paths = [path for path in options.results if path.resolve() != out.root.resolve()]
    states = refreshed(paths or options.results, options.course)
    settings = options.settings or _found({each.grader.assignment.course.root for each in states})
    spec = read_term_spec(settings, str(settings)) if settings else TermSpec()
    results = gather_term(states, spec, datetime.now(timezone.utc), roster)
    report = fill_term(gradebook, results.term, results.standings) if gradebook else None
    out.write(results)
    say(f"Settings: {settings}" if settings else f"No {FILE_NAME}: every point counts alike.")
    _print_summary(results, out)
    if gradebook and report:
        write_atomically(out.filled(options.into), gradebook.table.content())
        for column, filled in report.columns:
            say("", f"{column.heading}: {len(filled.filled)} of {len(gradebook.students)} filled")
            print_report(filled)
        say("", *report.skipped, f"For the LMS: {out.filled(options.into)}")
    return 0


def _found(courses: set[Path]) -> Path | None:
    if Path(FILE_NAME).is_file():
        return Path(FILE_NAME)
    found = sorted(root / FILE_NAME for root in courses if (root / FILE_NAME).is_file())
    if len(found) > 1:
        raise GraderError(f"Which settings, {' or '.join(map(str, found))}? Give --settings.")
    return next(iter(found), None)


def _print_summary(results: TermResults, out: TermFolder) -> None:
    term, doubts = results.term, results.doubts
    behind = sum(bool(term.why_behind(each.standing)) for each in results.standings)
    weak = [each.name for each in results.mastery.topics if each.percent < term.spec.mastered_from]
    say(
        f"Assignments: {', '.join(each.id for each in term.assignments)}",
        f"Students: {len(results.standings)}, with {behind} falling behind",
        f"Topics not mastered: {', '.join(weak) or 'none'}",
    )
    if doubts:
        say("", f"Doubts ({len(doubts)}):", *(f"  {each}" for each in doubts[:_MOST_DOUBTS]))
        if doubts[_MOST_DOUBTS:]:
            say(f"  The rest are in {out.page}.")
    say("", f"For staff: {out.page} and {out.table}", f"For each student: {out.standings}")
