"""Checking files in another process, read and loaded just as the grader will."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import GraderError, UnreadableUpload
from ...execution.protocol import Run, Runner, Task
from ...execution.submission import Submission, read_submission
from ...execution.submission.folders import files_at
from ...grading.results import ExerciseResult
from ...grading.second_file import for_second_file, has_second_file, second_file_is_better
from .practice import HANDOUT, Practice, task_of


def read_work(paths: Sequence[Path]) -> Submission:
    """What the student would hand in: `paths` together, or else the handout's whole folder."""
    for path in paths:
        if not path.exists():
            raise GraderError(f"There is no file {path}.")
    try:
        files = [files_at(path) for path in paths or [HANDOUT]]
        return read_submission({name: content for each in files for name, content in each.items()})
    except UnreadableUpload as error:
        advice = "" if paths else " To check one file, name it: python check.py FILE"
        raise UnreadableUpload(f"{error}{advice}") from None


def check_work(practice: Practice, work: Submission, runner: Runner) -> list[ExerciseResult]:
    tasks = [task_of(suite) for suite in practice.suites]
    data = {name: content for task in tasks for name, content in task.data.items()}
    runs = runner.run(work, [replace(task, data=data) for task in tasks])

    def run_one(task: Task) -> Run:
        return runner.run(work, [replace(task, data=data)])[0]

    results = []
    for suite, task, run in zip(practice.suites, tasks, runs, strict=True):
        suite = replace(suite, task=task)
        if has_second_file(run) and second_file_is_better(suite, run_one):
            run = run_one(for_second_file(suite).task)
        results.append(practice.result(suite, run))
    if not practice.outlines:
        return results
    # Imported here, so that an assignment without a notebook of its own does not pay for it.
    from .tests import check_saved

    return [*check_saved(practice, work, runner), *results]
