"""Processes that grade, on this machine or on a cluster. Importing this loads nothing heavy."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GraderError
from ...execution.sandbox.support import can_confine
from .pool import WorkerLost, WorkerPool
from .runner import LazyRunner
from .settings import CAN_FORK, WorkerSettings, add_worker_arguments, usable_cores

if TYPE_CHECKING:
    from ...course.course import Course

__all__ = [
    "WorkerLost",
    "WorkerPool",
    "WorkerSettings",
    "add_worker_arguments",
    "open_authoring_pool",
    "open_pool",
]


def open_pool(
    course: "Course", settings: WorkerSettings, hidden: Sequence[Path] = (), nicer_by: int = 0
) -> WorkerPool:
    """Open a local or a cluster pool. Student code reads neither the course nor `hidden`."""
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
    from .worker_state import WorkerState

    state = WorkerState(course, LazyRunner(settings.confined, hidden))
    state.runner.warm_up(nicer_by=nicer_by)
    return LocalPool(state, settings.processes, nicer_by=nicer_by)


def open_authoring_pool(
    course: "Course", jobs: int | None = None, *, runs_uploads: bool = False
) -> WorkerPool:
    """Local workers for the course's own code. Their runners are confined where that exists."""
    from .local import LocalPool
    from .worker_state import open_worker_state

    # Its jobs bring their own seeds, so it must not create the course's secret.
    state = open_worker_state(course.root, "unused", LazyRunner(can_confine(), ()))
    if runs_uploads:
        state.runner.warm_up()
    can_fork = CAN_FORK and threading.active_count() == 1
    return LocalPool(state, jobs or usable_cores(), fork=can_fork)
