"""Sharing a student's tasks among as few processes as keep them from harming each other."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from ...errors import GraderError
from ..protocol import Run, Task
from ..reloading import reconsidered, skipping_more, stopped_while_loading
from ..resuming import resumed
from ..submission.records import Submission

# Stops that an earlier task in the same process may have brought about.
_MAY_BE_INHERITED = ("memory", "crash", "exit", "threads", "scratch")

_Self = TypeVar("_Self")


class ProcessRunner(ABC):
    """A `Runner` that gives each student a process, and a fresh one after any trouble."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def run(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        def run_again(task: Task) -> Run:
            return self._run_once(submission, [task])[0]

        return [
            resumed(*reconsidered(task, run, run_again), run_again)
            for task, run in zip(tasks, self._run_once(submission, tasks), strict=True)
        ]

    def _run_once(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        """Run each task until it ends or is first stopped, in as few processes as possible."""
        runs: dict[int, Run] = {}
        while waiting := [index for index in range(len(tasks)) if index not in runs]:
            batch = [index for index in waiting if _can_share(tasks[waiting[0]], tasks[index])]
            try:
                with self._lock:
                    done = self._run_in_one_process(submission, [tasks[index] for index in batch])
            except OSError as error:
                raise GraderError(f"Student code could not be run: {error}") from error
            if len(done) > 1 and done[-1].stop and done[-1].stop.reason in _MAY_BE_INHERITED:
                done.pop()
            elif stopped_while_loading(tasks[batch[len(done) - 1]], done[-1]):
                stopped = done.pop()
                tasks = [skipping_more(task, stopped) for task in tasks]
            runs.update(zip(batch, done, strict=False))
        return [runs[index] for index in range(len(tasks))]

    def hide(self, paths: Iterable[Path]) -> None:  # noqa: B027
        """Keep more paths from student code, if this runner confines it."""

    @abstractmethod
    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        """Run the tasks in order until the process ends. Returns at least the first one's run."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _can_share(one: Task, other: Task) -> bool:
    if one is not other and (one.answer or other.answer):
        return False
    return one.memory_mb == other.memory_mb and one.data == other.data
