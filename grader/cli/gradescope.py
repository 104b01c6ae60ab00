"""`grader gradescope`: write an autograder to upload to Gradescope."""

import argparse
from pathlib import Path

from ..errors import GraderError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT")
    add("--out", type=Path, required=True, metavar="FILE.zip", help="the autograder to write")


def run(options: argparse.Namespace) -> int:
    from ..course.course import Course
    from ..lms.gradescope.bundle import write_bundle

    if options.out.suffix.lower() != ".zip" or options.out.is_dir():
        raise GraderError(f"--out needs a file name that ends in .zip, not {options.out}.")
    assignment = Course(options.course).assignments[options.assignment]
    write_bundle(assignment, options.out)
    print(
        f"Wrote {options.out}. Upload it under Configure Autograder, and set the autograder's "
        f"points to {assignment.points:g}.\nIt holds the references and the course secret, so keep "
        "it from students."
    )
    return 0
