"""What every pool of workers offers, and the choice between them."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...errors import GraderError
from ...execution.sandbox.support import can_confine
from .runner import LazyRunner
from .settings import CAN_FORK, WorkerSettings, usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ...course.course import Course
    from ...grading.results import Result
    from .worker_state import Desk

T = TypeVar("T")
R = TypeVar("R")

# Enough that one slow job leaves no worker idle, and few enough that memory stays flat.
_JOBS_AHEAD = 8


class WorkerLost(GraderError):
    """A worker died with this job in hand. The pool goes on, and the job may be tried again."""


class Pool(ABC):
    """Any thread may use a pool. It serves every assignment of one course."""

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many jobs can run at once."""

    @abstractmethod
    def submit(self, function: Callable[..., T], *arguments: Any) -> "Future[T]":
        """Call `function(desk, *arguments)` in a worker's main thread. All must be picklable."""

    @abstractmethod
    def close(self) -> None:
        """Abandon unfinished jobs, and wait for the workers to end."""

    def map(
        self, function: Callable[["Desk", T], R], items: Iterable[T], if_lost: R | None = None
    ) -> Iterator[R]:
        """The result for each item, in order, or `if_lost` where its worker died."""
        waiting, running = iter(items), deque["Future[R]"]()
        while True:
            for item in islice(waiting, _JOBS_AHEAD * self.capacity - len(running)):
                running.append(self.submit(function, item))
            if not running:
                return
            try:
                yield running.popleft().result()
            except WorkerLost:
                if if_lost is None:
                    raise
                yield if_lost

    def grade(
        self,
        assignment_id: str,
        files: Mapping[str, bytes],
        student: str,
        seed: int = 0,
        answers: Mapping[str, str] | None = None,
    ) -> "Future[Result]":
        return self.submit(_grade, assignment_id, files, student, seed, answers)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_pool(course: "Course", settings: WorkerSettings, hidden: Sequence[Path] = ()) -> Pool:
    """Student code reads neither the course nor the `hidden` paths."""
    settings.check()
    if settings.scheduler:
        try:
            from .cluster import ClusterPool
        except ModuleNotFoundError as error:
            raise GraderError(
                f"--scheduler needs {error.name}: pip install 'eigen-grader[cluster]'"
            ) from None
        return ClusterPool(course, settings)
    from .local import LocalPool
    from .worker_state import Desk

    return LocalPool(Desk(course, LazyRunner(settings.confined, hidden)), settings.processes)


def open_authoring_pool(course: "Course", jobs: int | None = None) -> Pool:
    """Local workers for the course's own code. Their runners are confined where that exists."""
    from .local import LocalPool
    from .worker_state import open_desk

    # Its jobs bring their own seeds, so it must not create the course's secret.
    desk = open_desk(course.root, "unused", LazyRunner(can_confine(), ()))
    can_fork = CAN_FORK and threading.active_count() == 1
    return LocalPool(desk, jobs or usable_cores(), fork=can_fork)


def _grade(
    desk: "Desk",
    assignment_id: str,
    files: Mapping[str, bytes],
    student: str,
    seed: int,
    answers: Mapping[str, str] | None,
) -> "Result":
    return desk.grader(assignment_id).grade(files, student, seed=seed, answers=answers)
