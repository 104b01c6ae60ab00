"""What a worker keeps from one job to the next: the course, prepared cases and a sandbox."""

from pathlib import Path
from typing import Any

from ...course.course import Course
from ...grading.grader import Grader
from .runner import LazyRunner

_GRADERS_KEPT = 4


class WorkerState:
    """A worker's course, graders and runner. A fork inherits them; a pickle opens them afresh."""

    def __init__(self, course: Course, runner: LazyRunner) -> None:
        self.course = course
        self.runner = runner
        self._graders: dict[tuple[str, int], Grader] = {}
        runner.hide([course.root, course.private_folder])

    def __reduce__(self) -> tuple[Any, ...]:
        return open_worker_state, (self.course.root, self.course.secret, self.runner)

    def grader(self, assignment_id: str, seed: int = 0) -> Grader:
        """The graders last used are kept, since each holds its prepared cases."""
        grader = self._graders.pop((assignment_id, seed), None) or Grader(
            self.course.assignments[assignment_id], seed=seed, runner=self.runner
        )
        self._graders[assignment_id, seed] = grader
        if len(self._graders) > _GRADERS_KEPT:
            del self._graders[next(iter(self._graders))]
        return grader


def open_worker_state(root: Path, secret: str, runner: LazyRunner) -> WorkerState:
    return WorkerState(Course(root, secret=secret), runner)
