"""`grader quiz`: write quiz variants as pages or for an LMS."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.workers import open_authoring_pool
from ..batch.workers.settings import usable_cores
from ..errors import GraderError
from ..files import write_atomically

if TYPE_CHECKING:
    from ..authoring.workers import Worker
    from ..course.course import Assignment
    from ..course.seeds import Seeds

MOST_VARIANTS = 5000
_PAGE_SUFFIXES = (".html", ".htm")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ASSIGNMENT")
    add("--format", choices=("html", "qti", "moodle"), default="html", help="default: html")
    add("--variants", type=_count, default=5, metavar="N", help="how many (default: 5)")
    add("--out", type=Path, required=True, metavar="PATH", help="a file, or a folder")
    add("--practice", action="store_true", help="a self-checking page instead of exams")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives other variants")


def run(options: argparse.Namespace) -> int:
    from ..course.course import Course

    if options.practice and options.format != "html":
        raise GraderError("--practice goes with --format html")
    assignment = Course(options.course).assignments[options.assignment]
    if not assignment.spec.questions:
        raise GraderError(f"{assignment.document.name} lists no `questions`")
    # A practice page holds its answers, so it must not share an exam's numbers.
    purpose = "practice" if options.practice else options.format
    seeds = assignment.course.seeds.branch("quiz", assignment.id, purpose, options.seed)
    write = {"html": _exams, "practice": _practice}.get(purpose, _package)
    print(*write(assignment, seeds, options), sep="\n")
    if assignment.spec.exercises:
        print("Left out the assignment's exercises, which need `grader handout`.")
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_VARIANTS:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to {MOST_VARIANTS}")
    return int(text)


def _exams(assignment: "Assignment", seeds: "Seeds", options: argparse.Namespace) -> Iterator[str]:
    out, count = options.out, options.variants
    numbers = range(1, count + 1)
    if out.suffix.lower() in _PAGE_SUFFIXES:
        keys = out.with_stem(f"{out.stem}-key")
        files = [(out, keys, numbers)]
    else:
        keys = out / "keys"
        stems = {n: f"{assignment.id}-{n:0{len(str(count))}}" for n in numbers}
        files = [
            (out / f"{stem}.html", keys / f"{stem}-key.html", range(n, n + 1))
            for n, stem in stems.items()
        ]

    with open_authoring_pool(assignment.course, min(len(files), usable_cores())) as pool:
        for written in pool.map(partial(_exam_and_key, assignment.id, seeds), files):
            for path, page in written.items():
                _write(path, page)
    yield f"Exam versions: {count}, in {out}"
    yield f"Answer keys, for staff only: {keys}"


def _exam_and_key(
    assignment_id: str, seeds: "Seeds", worker: "Worker", file: tuple[Path, Path, range]
) -> dict[Path, str]:
    from ..authoring.exports.pages import exam_page, key_page
    from ..course.questions.paper import Paper

    assignment = worker.course.assignments[assignment_id]
    exam, key, included = file
    versions = {number: Paper(assignment, seeds.branch(number)) for number in included}
    return {key: key_page(assignment, versions), exam: exam_page(assignment, versions)}


def _practice(
    assignment: "Assignment", seeds: "Seeds", options: argparse.Namespace
) -> Iterator[str]:
    from ..authoring.exports.practice import practice_page
    from ..course.questions.paper import Paper

    out = options.out
    if out.suffix.lower() not in _PAGE_SUFFIXES:
        out = out / f"{assignment.id}-practice.html"
    versions = {n: Paper(assignment, seeds.branch(n)) for n in range(1, options.variants + 1)}
    _write(out, practice_page(assignment, versions))
    yield f"Practice page, which holds its own answers: {out}"


def _package(
    assignment: "Assignment", seeds: "Seeds", options: argparse.Namespace
) -> Iterator[str]:
    from ..authoring.exports.moodle import moodle_xml
    from ..authoring.exports.qti import qti_package

    export, suffix, use = {
        "qti": (qti_package, ".zip", "Import it into Canvas as a QTI .zip file."),
        "moodle": (
            moodle_xml,
            ".xml",
            "Import it as Moodle XML, then add one random question from each category to a quiz.\n"
            "Moodle makes each worth 1 mark: set the marks that the category's name gives.",
        ),
    }[options.format]
    out = options.out / f"{assignment.id}{suffix}" if options.out.is_dir() else options.out
    with open_authoring_pool(assignment.course) as pool:
        package = export(assignment, seeds, options.variants, pool)
    _write(out, package.content)
    yield from package.notes
    yield f"Variants in each group: {options.variants}, in {out}"
    yield use


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
