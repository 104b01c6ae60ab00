"""Jobs that run the course's own code, and so belong in a worker and not in the web process."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from ..batch.workers.worker_state import Desk
from ..course.course import Assignment
from ..course.questions.paper import paper_for
from ..grading.grader import Grader
from ..grading.results import Result
from ..handout.build import Handouts, zipped
from ..report import question_forms
from ..values.markup import Html
from .versions import read_assignment, write_course

T = TypeVar("T")

_VERSIONS_KEPT = 32

_handouts = lru_cache(_VERSIONS_KEPT)(Handouts)
_paper = lru_cache(256)(paper_for)


@lru_cache(_VERSIONS_KEPT)
def _assignment(desk: Desk, version: str) -> Assignment:
    return read_assignment(desk.course.root / version, desk.course.secret)


@lru_cache(_VERSIONS_KEPT)
def _grader(desk: Desk, version: str) -> Grader:
    return Grader(_assignment(desk, version), runner=desk.runner)


def warm_up(desk: Desk) -> None:
    """Start the sandbox now, so that the first student does not wait for it."""
    desk.runner.start()


def grade(
    desk: Desk,
    version: str,
    files: Mapping[str, bytes],
    student: str,
    seed: int,
    answers: Mapping[str, str],
    version_files: Sequence[tuple[str, bytes]] | None,
) -> Result | None:
    """Returns None if this machine lacks the version, and the job must bring `version_files`."""
    folder = desk.course.root / version
    if version_files is not None:
        write_course(folder, version_files)
    if not folder.exists():
        return None
    return _grader(desk, version).grade(files, student, seed=seed, answers=answers)


def run(desk: Desk, job: Callable[..., T], version: str, *arguments: Any) -> T:
    """Call one of the jobs below with the assignment of this version."""
    return job(_assignment(desk, version), *arguments)


def check_files(assignment: Assignment) -> None:
    """Raises CourseError if a reference or a data file does not load."""
    for exercise in assignment.used_exercises:
        _ = exercise.reference


def handout(assignment: Assignment, student: str) -> bytes:
    return zipped(_handouts(assignment).files(student))


def quiz_form(assignment: Assignment, student: str, answers: Mapping[str, str]) -> Html:
    """With `answers` filled in, and a note beside each that cannot be read."""
    paper = _paper(assignment, student)
    return question_forms.form_html(paper, answers, question_forms.unreadable(paper, answers))


def unreadable_answers(
    assignment: Assignment, student: str, answers: Mapping[str, str]
) -> dict[str, str]:
    return question_forms.unreadable(_paper(assignment, student), answers)


def quiz_fields(assignment: Assignment, student: str) -> list[str]:
    paper = _paper(assignment, student)
    return [item.field(part) for item in paper.items for part in item.variant.parts]
