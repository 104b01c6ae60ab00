"""The server's worker processes, which run jobs on any version of any assignment."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from ..batch.workers import WorkerLost, WorkerSettings, open_pool
from ..course.course import Course
from . import jobs, versions
from .errors import Refusal
from .resubmission import DrawnResult, GradingJob
from .storage.database import Database

CHECK_SECONDS = 30
# More local workers than there are cores, to stand in for those that a slow upload holds.
SPARES = 4
# Grading gives way to pages and uploads, which would else wait their turn in a rush.
NICER_BY = 8

T = TypeVar("T")


class ServerWorkers:
    """`home` is an empty course that has the unpacked versions inside its folder.

    Student code can read neither that folder nor the `hidden` paths.
    """

    def __init__(
        self, home: Course, settings: WorkerSettings, database: Database, hidden: Sequence[Path]
    ) -> None:
        self._database = database
        self.are_local = not settings.scheduler
        self.spares = SPARES if self.are_local else 0
        settings.check()
        with ExitStack() as stack:
            larger = replace(settings, jobs=settings.processes + self.spares)
            self._graders = stack.enter_context(open_pool(home, larger, hidden, NICER_BY))
            # It runs no student's code, and is apart so that pages never wait for grading.
            self._for_pages = stack.enter_context(
                open_pool(home, WorkerSettings(1, confined=False))
            )
            self._pools = stack.pop_all()
        self._graders.submit(jobs.warm_up)

    @property
    def capacity(self) -> int:
        """How many jobs to run at once, not counting the spares."""
        return self._graders.capacity - self.spares

    def start_all(self) -> None:
        """Start the workers that would otherwise start when an upload first needs them."""
        for _ in range(self._graders.capacity):
            self._graders.submit(jobs.warm_up)

    def grade(self, version: str, job: GradingJob) -> Future[DrawnResult]:
        """A cluster's worker is sent the version's files only once it has said it lacks them."""
        result = Future[DrawnResult]()
        submit = partial(self._graders.submit, jobs.grade, version, job, key=job.seed)

        def settle(future: Future[DrawnResult | None]) -> None:
            try:
                if (graded := future.result()) is not None:
                    result.set_result(graded)
                    return
                with self._database.reading() as db:
                    submit(list(versions.contents(db, version))).add_done_callback(settle)
            except Exception as error:
                result.set_exception(error)

        submit(None).add_done_callback(settle)
        return result

    def check(self) -> None:
        """Raises if no job at all can be done, as when a cluster is away."""
        self._graders.submit(jobs.warm_up).result(CHECK_SECONDS)

    def ask(self, job: Callable[..., T], version: str, *arguments: Any) -> T:
        """Run `job(assignment, *arguments)` for a page, and wait for it."""
        future: Future[T] = self._for_pages.submit(jobs.run, job, version, *arguments)
        try:
            return future.result()
        except (WorkerLost, CancelledError) as error:
            message = "The server was interrupted. Please try again."
            raise Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE, retry_after=1) from error

    def close(self) -> None:
        self._pools.close()
