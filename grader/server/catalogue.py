"""The course's files as the server last read them, and the workers that go by them."""

import shutil
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from ..batch.workers import WorkerLost, WorkerSettings, open_pool
from ..course.course import Assignment, Course
from ..course.location import FOLDERS
from ..errors import CourseError
from ..grading.results import Result
from .errors import Refusal
from .jobs import warm_up
from .storage.tables import Activity
from .terms import Terms

CHECK_SECONDS = 30

T = TypeVar("T")


class _Edition:
    """A copy of the course, so that no worker ever reads a file that is halfway through an edit.

    An assignment with a fault does not keep the others from use.
    """

    def __init__(
        self, source: Course, settings: WorkerSettings, copies: Path, hidden: Sequence[Path]
    ) -> None:
        self.assignments: dict[str, Assignment] = {}
        self.faults: dict[str, str] = {}
        with ExitStack() as stack:
            course = _copied(source, Path(stack.enter_context(TemporaryDirectory(dir=copies))))
            for id in course.assignments:
                try:
                    self.assignments[id] = course.assignments[id]
                except CourseError as error:
                    self.faults[id] = str(error)
            hidden = [source.root, source.private_folder, *hidden]
            self.graders = stack.enter_context(open_pool(course, settings, hidden))
            # It runs no student's code, and is apart so that pages never wait for grading.
            self.clerk = stack.enter_context(open_pool(course, WorkerSettings(1, confined=False)))
            self._resources = stack.pop_all()
        self.graders.submit(warm_up)

    def close(self) -> None:
        self._resources.close()


def _copied(source: Course, root: Path) -> Course:
    for name in (*FOLDERS, "data"):
        (root / name).mkdir()
        if (source.root / name).is_dir():
            shutil.copytree(
                source.root / name, root / name, ignore_dangling_symlinks=True, dirs_exist_ok=True
            )
    return Course(root, secret=source.secret)


class Catalogue:
    """Student code cannot read the `hidden` paths. The folder `copies` is emptied first."""

    def __init__(
        self, course: Course, settings: WorkerSettings, copies: Path, hidden: Sequence[Path]
    ) -> None:
        shutil.rmtree(copies, ignore_errors=True)
        copies.mkdir(mode=0o700, exist_ok=True)
        self._read = partial(_Edition, course, settings, copies, hidden)
        # No job may go to a pool that is being closed. A cluster can be slow to take one.
        self._grading, self._asking = threading.Lock(), threading.Lock()
        self._edition = self._read()

    def __contains__(self, assignment: str) -> bool:
        return assignment in self._edition.assignments or assignment in self._edition.faults

    @property
    def capacity(self) -> int:
        return self._edition.graders.capacity

    def assignments(self) -> list[Assignment]:
        return list(self._edition.assignments.values())

    def faults(self) -> list[str]:
        return list(self._edition.faults.values())

    def terms(self, activity: Activity) -> Terms:
        id, edition = activity.assignment, self._edition
        if id not in edition.assignments:
            raise CourseError(edition.faults.get(id, f"The course has no assignment `{id}` now."))
        return Terms(activity, edition.assignments[id])

    def grade(
        self,
        assignment: str,
        files: Mapping[str, bytes],
        student: str,
        seed: int,
        answers: Mapping[str, str],
    ) -> Future[Result]:
        with self._grading:
            return self._edition.graders.grade(assignment, files, student, seed, answers)

    def check_workers(self) -> None:
        """Raises if no job at all can be done, as when a cluster is away."""
        with self._grading:
            future = self._edition.graders.submit(warm_up)
        future.result(CHECK_SECONDS)

    def ask(self, job: Callable[..., T], *arguments: Any) -> T:
        """Run one of the jobs in `paperwork`, and wait for it."""
        with self._asking:
            future = self._edition.clerk.submit(job, *arguments)
        try:
            return future.result()
        except (WorkerLost, CancelledError) as error:
            message = "The server was interrupted. Please try again."
            raise Refusal(message, HTTPStatus.SERVICE_UNAVAILABLE, retry_after=1) from error

    def reload(self) -> None:
        """Files that would break an assignment that works now are not taken up."""
        edition = self._read()
        if broken := [
            edition.faults[id] for id in self._edition.assignments if id in edition.faults
        ]:
            edition.close()
            raise CourseError(broken[0])
        with self._grading, self._asking:
            self._edition, retired = edition, self._edition
        retired.close()

    def close(self) -> None:
        self._edition.close()
