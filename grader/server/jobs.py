"""Jobs that run the course's own code, and so belong in a worker and not in the web process."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from ..batch.workers.worker_state import WorkerState
from ..course.course import Assignment
from ..course.questions.paper import paper_for
from ..course.questions.slots import TypedAnswer
from ..course.suites import prepare
from ..execution.protocol import Task
from ..execution.submission import Submission
from ..grading.grader import Grader
from ..grading.results import Result
from ..grading.results_json import result_from_json, result_to_json
from ..handout.build import Handouts, zipped
from ..report import question_forms
from ..values.markup import Html
from . import resubmission
from .answers import Answers, merge
from .versions import read_assignment, write_course

T = TypeVar("T")

_VERSIONS_KEPT = 32

_handouts = lru_cache(_VERSIONS_KEPT)(Handouts)
# Uploads that arrive together share a seed, and so their cases.
_draw = lru_cache(64)(prepare)
_paper = lru_cache(256)(paper_for)


@lru_cache(_VERSIONS_KEPT)
def _assignment(worker: WorkerState, version: str) -> Assignment:
    return read_assignment(worker.course.root / version, worker.course.secret)


@lru_cache(_VERSIONS_KEPT)
def _grader(worker: WorkerState, version: str) -> Grader:
    return Grader(_assignment(worker, version), runner=worker.runner, draw=_draw)


def warm_up(worker: WorkerState) -> None:
    """Start the sandbox, and build the reader of results, so that no student waits for either."""
    result_from_json(result_to_json(Result("", "", 0, ())))
    worker.runner.run(Submission.of_script(""), [Task((), ())])


def grade(
    worker: WorkerState,
    version: str,
    job: resubmission.GradingJob,
    version_files: Sequence[tuple[str, bytes]] | None,
) -> resubmission.DrawnResult | None:
    """Returns None if this machine lacks the version, and the job must bring `version_files`."""
    folder = worker.course.root / version
    if version_files is not None:
        write_course(folder, version_files)
    if not folder.exists():
        return None
    return resubmission.grade(_grader(worker, version), job)


def run(worker: WorkerState, job: Callable[..., T], version: str, *arguments: Any) -> T:
    """Call one of the jobs below with the assignment of this version."""
    return job(_assignment(worker, version), *arguments)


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


def merge_answers(
    assignment: Assignment,
    student: str,
    typed: Mapping[str, str],
    filled_in: Mapping[str, str],
    in_files: Sequence[TypedAnswer],
) -> Answers:
    return merge(_paper(assignment, student), typed, filled_in, in_files)


def quiz_fields(assignment: Assignment, student: str) -> list[str]:
    return list(question_forms.field_names(_paper(assignment, student)))
