"""What a worker keeps from one job to the next: the course, prepared cases and a sandbox."""

from pathlib import Path
from typing import Any

from ...course.course import Course
from ...grading.grader import Grader
from .runner import LazyRunner


class Desk:
    """A fork inherits all that is prepared. A pickled desk reads the course again."""

    def __init__(self, course: Course, runner: LazyRunner) -> None:
        self.course = course
        self.runner = runner
        self._graders: dict[tuple[str, int], Grader] = {}
        runner.hide([course.root, course.private_folder])

    def __reduce__(self) -> tuple[Any, ...]:
        return open_desk, (self.course.root, self.course.secret, self.runner)

    def grader(self, assignment_id: str, seed: int = 0) -> Grader:
        if (assignment_id, seed) not in self._graders:
            assignment = self.course.assignments[assignment_id]
            self._graders[assignment_id, seed] = Grader(assignment, seed=seed, runner=self.runner)
        return self._graders[assignment_id, seed]


def open_desk(root: Path, secret: str, runner: LazyRunner) -> Desk:
    return Desk(Course(root, secret=secret), runner)
