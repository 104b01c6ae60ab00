"""`grader handout`: write the files that students work in."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from ..course.course import Course
from ..errors import GraderError
from ..handout.build import Handouts, zipped
from ..handout.folder import HandoutFolder

_MOST_LISTED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    add("--zip", action="store_true", help="also write ASSIGNMENT.zip, to hand out as one file")
    add("--solutions", action="store_true", help="fill in the reference solutions, for staff")
    add("--force", action="store_true", help="overwrite files that were edited")
    whose = parser.add_mutually_exclusive_group().add_argument
    whose("--student", metavar="ID", help="the exercises and variants drawn for this student")
    whose("--roster", type=Path, metavar="FILE", help="a folder for each student of a class list")


def run(options: argparse.Namespace) -> int:
    assignment = Course(options.course).assignments[options.assignment]
    handouts = Handouts(assignment)
    places = _places(options.roster, options.out) if options.roster else {}
    planned = []
    for student, path in (places or {options.student: options.out}).items():
        folder = HandoutFolder(path, solutions=options.solutions)
        files = handouts.files(student, solutions=options.solutions)
        archive = f"{assignment.id}{'-solutions' * options.solutions}.zip"
        # A zip from an earlier build must not be left to go stale.
        if options.zip or folder.was_given(archive):
            files[archive] = zipped(files)
        planned.append((folder, files))
    if not options.force:
        _refuse_edited([path for folder, files in planned for path in folder.edited(files)])
    for folder, files in planned:
        folder.write(files)
    what = "the solutions to" if options.solutions else "the handout of"
    whose = f" for {len(places)} students" if places else ""
    print(f"Wrote {what} {assignment.id}{whose} in {options.out}")
    if assignment.exercises.varies and not places and options.student is None:
        print(
            "It has every exercise of the pools. --student or --roster gives each student's own.",
            file=sys.stderr,
        )
    return 0


def _places(roster: Path, out: Path) -> dict[str | None, Path]:
    from ..lms.roster import read_roster

    students = [person.handle for person in read_roster(roster).people]
    if not students:
        raise GraderError(f"{roster} lists no students.")
    [(commonest, count)] = Counter(student.casefold() for student in students).most_common(1)
    if count > 1:
        raise GraderError(f"{roster} lists {commonest!r} {count} times. Give each student an id.")
    return {student: out / _folder_name(student) for student in students}


def _folder_name(student: str) -> str:
    """Escaped as in a URL, so that no two students share one and none leaves the folder."""
    name = "".join(c if c.isalnum() else quote(c, safe="@ ,") for c in student)
    return name if name.strip(".") == name else name.replace(".", "%2E")


def _refuse_edited(edited: list[Path]) -> None:
    if edited:
        listed = "".join(f"\n  {path}" for path in edited[:_MOST_LISTED])
        more = f"\n  and {len(edited) - _MOST_LISTED} more" * (len(edited) > _MOST_LISTED)
        raise GraderError(
            f"Nothing was written, because these files were edited, or come from elsewhere:"
            f"{listed}{more}\nChoose another folder, or overwrite them with --force."
        )
