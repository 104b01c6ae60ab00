"""Grading the one submission in Gradescope's folder layout."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...course.course import Assignment, Course
from ...errors import GraderError
from ...execution.protocol import Run, Runner, Task
from ...execution.sandbox import open_runner
from ...execution.submission import Submission
from ...execution.submission.folders import files_at
from ...files import write_atomically
from ...grades.deadlines import Deadline
from ...grading.grader import Grader
from ...grading.results import Result
from .bundle import FORMAT, SETTINGS
from .metadata import Metadata
from .results import results_json, staff_text

_DEFAULT_CONTAINER_MB = 768
_GRADERS_OWN_MB = 256
_MEMORY_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")


def load_assignment(root: Path) -> Assignment:
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    if settings["format"] != FORMAT:
        raise GraderError(f"{SETTINGS} comes from another version. Build the autograder again.")
    course = Course(root / "source" / "course", secret=settings["secret"])
    return course.assignments[settings["assignment"]]


def grade(root: Path) -> None:
    started = time.monotonic()
    assignment = load_assignment(root)
    metadata = Metadata.read(root / "submission_metadata.json")
    result = _result(root, assignment, metadata)
    spec = assignment.spec
    # Without a penalty of ours, Gradescope alone says what is late.
    deadline = Deadline(spec, metadata.due, waived=not spec.late_penalty)
    results = results_json(result, spec.reveal, metadata.created_at, deadline)
    results["execution_time"] = round(time.monotonic() - started)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=2))
    print(staff_text(result))


def _result(root: Path, assignment: Assignment, metadata: Metadata) -> Result:
    # Each submission has its own cases, so feedback on one is no key to the next.
    student, seed = metadata.student, metadata.id
    try:
        files = files_at(root / "submission")
        with open_runner(hidden=[root]) as runner:
            grader = Grader(assignment, seed=seed, runner=_WithinContainer(runner))
            return grader.grade(files, student, other_ids=metadata.other_ids)
    except GraderError as error:
        return Grader(assignment, seed=seed).ungraded(student, error)


class _WithinContainer:
    """Lowers memory limits, so that a greedy answer is stopped before the container is."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._room_mb = max(_container_mb() - _GRADERS_OWN_MB, _GRADERS_OWN_MB // 2)

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        fitted = [replace(task, memory_mb=min(task.memory_mb, self._room_mb)) for task in tasks]
        runs = self._runner.run(submission, fitted)
        for task, run in zip(tasks, runs, strict=True):
            if run.stop and run.stop.reason == "memory" and task.memory_mb > self._room_mb:
                raise GraderError(
                    f"The code ran out of memory, but the container has room for only "
                    f"{self._room_mb:,} MB of the {task.memory_mb:,} MB that the exercise allows. "
                    "Choose a larger container, or lower `limits.memory_mb`."
                )
        return runs

    def close(self) -> None:
        self._runner.close()


def _container_mb() -> int:
    for name in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            megabytes = int(Path("/sys/fs/cgroup", name).read_text()) >> 20
            # An absurd figure means that the limit is set where this process cannot see it.
            if megabytes < 1 << 20:
                return megabytes
    return _DEFAULT_CONTAINER_MB
