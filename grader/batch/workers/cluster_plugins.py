"""What runs on a Dask cluster's own machines."""

import asyncio
import pickle
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker
from distributed.core import Status

from ... import __version__
from ...course.course import Course
from ...course.location import FOLDERS
from ...errors import CourseError, GraderError
from ...execution.sandbox import prove_confinement
from .local import LocalPool
from .runner import LazyRunner
from .worker_state import open_worker_state


class CoursePlugin(WorkerPlugin):
    """Carries the course to each worker once, also to those that join later.

    Dask runs tasks in threads, where the course's code could not be timed or given a working
    folder. So each thread hands its job to a process of a local pool.
    """

    def __init__(self, name: str, course: Course, confined: bool) -> None:
        self.name = name
        self.refusal = ""
        self.pool: LocalPool | None = None
        self._version, self._confined, self._secret = __version__, confined, course.secret
        self._files = _course_files(course)
        self._root: Path | None = None

    async def setup(self, worker: Worker) -> None:
        try:
            self.pool = await asyncio.to_thread(self._open_pool, worker)
        except (GraderError, OSError) as error:
            self.refusal = str(error)
            return
        await worker.set_resources(**{self.name: worker.state.nthreads})
        # The scheduler looks again at jobs that wait for a resource only when a worker resumes.
        if worker.status == Status.running:
            worker.status = Status.paused
            worker.status = Status.running

    async def teardown(self, worker: Worker) -> None:
        if self.pool:
            await asyncio.to_thread(self.pool.close)
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    def _open_pool(self, worker: Worker) -> LocalPool:
        if self._version != __version__:
            raise GraderError(f"it has eigen-grader {__version__}, not {self._version}.")
        if self._confined:
            prove_confinement()
        # Dask clears a dead worker's folder, so no course outlives even a killed one for long.
        self._root = root = Path(tempfile.mkdtemp(dir=worker.local_directory))
        for folder in FOLDERS:
            (root / folder).mkdir()
        while self._files:
            name, content = self._files.popitem()
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        runner = LazyRunner(self._confined, [Path(worker.local_directory)])
        state = open_worker_state(root, self._secret, runner)
        runner.warm_up()
        return LocalPool(state, worker.state.nthreads)


class CleanupPlugin(SchedulerPlugin):
    """Takes the course off the cluster when its client leaves, however that happens."""

    def __init__(self, course_plugin: str, client: str) -> None:
        self.name = course_plugin
        self._client = client
        self._clearing: asyncio.Future[Any] | None = None

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client and not self._clearing:
            self._clearing = asyncio.ensure_future(self._clear(scheduler))

    async def _clear(self, scheduler: Scheduler) -> None:
        if self.name in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self.name)
        scheduler.remove_plugin(self.name)


def refusal_of(name: str, dask_worker: Worker) -> str:
    """Why this worker takes no jobs, or nothing if it does."""
    return _plugin(dask_worker, name).refusal


def run_job(name: str, job: bytes) -> Any:
    plugin = _plugin(get_worker(), name)
    if plugin.pool is None:
        raise GraderError(plugin.refusal)
    function, arguments = pickle.loads(job)
    return plugin.pool.submit(function, *arguments).result()


def _plugin(worker: Worker, name: str) -> CoursePlugin:
    plugin = worker.plugins[name]
    assert isinstance(plugin, CoursePlugin)
    return plugin


def _course_files(course: Course) -> dict[str, bytes]:
    """The course's folders, and whatever else its assignments use, such as notebooks and images."""
    root = course.root
    paths = {path for folder in (*FOLDERS, "data") for path in (root / folder).rglob("*")}
    for id in course.assignments:
        with suppress(CourseError):
            paths.update(course.assignments[id].files)
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
