"""`grader adjust`: record an extension or a manual mark in a results folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import GraderError
from ..lms.tables import number_in

if TYPE_CHECKING:
    from ..batch.adjusting import Results
    from ..batch.summary import Summary


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Without a STUDENT, it takes up a changed deadline and tables edited by hand."
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="a results folder written by `grader grade`")
    add("student", nargs="?", metavar="STUDENT", help="an id, a username, an address or a name")
    act = parser.add_mutually_exclusive_group().add_argument
    act("--set", type=_points, metavar="N", help="set the item's score, or the final total")
    act("--add", type=_points, metavar="N", help="add to it; a negative number deducts")
    act("--extend", metavar="UNTIL", help='a date, a length such as "2 days", or "waived"')
    act("--submitted", metavar="TIME", help="when the work really came in")
    act("--forget", action="store_const", const=True, help="remove this student's submission")
    add("--item", default="", metavar="ID", help="the exercise or question to --set or --add to")
    add("--comment", default="", metavar="TEXT", help="why; a mark's comment is in the report")


def run(options: argparse.Namespace) -> int:
    from ..batch.adjusting import Results
    from ..batch.terminal import adjustment_text

    summary = _act(Results(options.results, options.course), options)
    print(adjustment_text(summary, brief=options.student is not None))
    return 0


def _act(results: "Results", options: argparse.Namespace) -> "Summary":
    student, comment = options.student, options.comment.strip()
    marks = options.set is not None or options.add is not None
    dates = bool(options.extend or options.submitted)
    if options.item and not marks:
        raise GraderError("--item goes with --set or --add.")
    if (student is not None) != bool(marks or dates or options.forget):
        raise GraderError(
            "Give a STUDENT together with --set, --add, --extend, --submitted or --forget."
        )
    if marks and not comment:
        raise GraderError("Give a --comment, which tells the student why.")
    if marks:
        return results.adjust(
            student, item=options.item, score=options.set, add=options.add, comment=comment
        )
    if dates:
        return results.extend(
            student, until=options.extend or "", submitted=options.submitted or "", comment=comment
        )
    return results.forget(student) if options.forget else results.refresh()


def _points(text: str) -> float:
    if (value := number_in(text)) is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number")
    return value
