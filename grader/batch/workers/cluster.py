"""A pool whose workers are those of a Dask cluster."""

import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import distributed

from ...course.course import Course
from ...errors import GraderError
from .cluster_plugins import CleanupPlugin, CoursePlugin, refusal_of, run_job
from .pool import WorkerLost, WorkerPool
from .settings import WorkerSettings

T = TypeVar("T")
log = logging.getLogger(__name__)
# It tells of a lost scheduler with a traceback, and we tell of it in a sentence.
logging.getLogger("distributed.batched").setLevel(logging.WARNING)

_SECONDS_BETWEEN_COUNTS = 2


class ClusterPool(WorkerPool):
    """A pool on a Dask cluster. If the scheduler is lost, the next job connects afresh."""

    def __init__(self, course: Course, settings: WorkerSettings) -> None:
        self._connect = partial(_Connection, course, settings)
        self._connection = self._connect()
        self._connecting = threading.Lock()
        self._threads, self._counted = 1, 0.0

    @property
    def capacity(self) -> int:
        if self._connection.is_live and time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
            with suppress(OSError):
                self._threads = sum(self._connection.client.nthreads().values()) or 1
            self._counted = time.monotonic()
        return self._threads

    def submit(self, function: Callable[..., T], *arguments: Any, key: object = None) -> Future[T]:
        # As bytes, a job is never searched by Dask for tasks, nor unpickled by the scheduler.
        job, future = pickle.dumps((function, arguments)), Future[T]()
        try:
            with self._connecting:
                if not self._connection.is_live:
                    self._connection.close()
                    self._connection = self._connect()
                self._connection.start(job, future)
        except (GraderError, OSError, RuntimeError) as error:
            future.set_exception(_lost(error))
        return future

    def close(self) -> None:
        self._connection.close()


class _Connection:
    """One connection. Its jobs ask for a resource that only workers fit to grade offer."""

    def __init__(self, course: Course, settings: WorkerSettings) -> None:
        self._name = f"eigen-grader-{uuid.uuid4().hex}"
        self._running: dict[Future[Any], distributed.Future[Any]] = {}
        plugin = CoursePlugin(self._name, course, settings.confined)
        self.client = _open_client(settings)
        self._stream = self.client.scheduler_comm
        try:
            self._install(plugin, str(settings.scheduler))
        except BaseException:
            self.close()
            raise

    @property
    def is_live(self) -> bool:
        """Whether the connection has held. Dask reconnects, but the course is gone by then."""
        return self.client.status == "running" and self.client.scheduler_comm is self._stream

    def start(self, job: bytes, future: Future[Any]) -> None:
        task = self.client.submit(run_job, self._name, job, resources={self._name: 1}, pure=False)
        self._running[future] = task
        task.add_done_callback(partial(self._settle, future))

    def close(self) -> None:
        for future in list(self._running):
            with suppress(InvalidStateError):
                future.set_exception(WorkerLost("The connection to the cluster was closed."))
        # A client that is closed while it looks for a lost scheduler logs a traceback.
        chatter = logging.getLogger("distributed.client")
        chatter.disabled = True
        try:
            self.client.close()
        finally:
            chatter.disabled = False

    def _install(self, plugin: CoursePlugin, address: str) -> None:
        try:
            self.client.register_plugin(CleanupPlugin(self._name, self.client.id))
            self.client.register_plugin(plugin)
            answers = self.client.run(refusal_of, self._name, on_error="ignore")
        except Exception as error:
            # Dask passes on whatever a remote process raised.
            raise GraderError(
                f"The cluster at {address} could not take the course ({error!r}). Install "
                "the same eigen-grader[cluster] for the scheduler and for every worker."
            ) from None
        refusals = [f"Worker {at} refuses: {why}" for at, why in answers.items() if why]
        if refusals and len(refusals) == len(answers):
            raise GraderError("\n".join(refusals))
        for refusal in refusals:
            log.warning("%s", refusal)
        if not answers:
            log.warning("The cluster at %s has no workers yet. Waiting for one.", address)

    def _settle(self, future: Future[Any], task: "distributed.Future[Any]") -> None:
        self._running.pop(future, None)
        with suppress(InvalidStateError):
            try:
                future.set_result(task.result())
            except distributed.KilledWorker:
                future.set_exception(WorkerLost("Several workers died while they had this job."))
            except (CancelledError, OSError) as error:
                future.set_exception(_lost(error))
            except Exception as error:
                future.set_exception(error)
        task.release()


def _lost(error: BaseException) -> GraderError:
    detail = f" {error}" if isinstance(error, GraderError) else ""
    return GraderError(f"The connection to the scheduler was lost.{detail}")


def _open_client(settings: WorkerSettings) -> distributed.Client:
    address = str(settings.scheduler)
    for path in settings.tls_files:
        if not path.is_file():
            raise GraderError(f"{path} is not a file.")
    given = {
        "tls_ca_file": settings.tls_ca_file,
        "tls_client_cert": settings.tls_cert,
        "tls_client_key": settings.tls_key,
    }
    files = {name: str(path) for name, path in given.items() if path}
    try:
        # With certificates in hand, an address without a scheme never falls back to plain text.
        security = distributed.Security(require_encryption=True if files else None, **files)
        return distributed.Client(address, security=security, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        cause = error.__cause__ or error
        raise GraderError(
            f"Cannot connect to the scheduler at {address}: {cause}. Check the address and, "
            "for tls://, --tls-ca-file, --tls-cert and --tls-key."
        ) from None
