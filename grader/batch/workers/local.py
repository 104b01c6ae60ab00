"""Worker processes on this machine.

The standard library's pool will not do: one dead worker breaks it, its workers outlive a killed
parent, and it cannot start inside a Dask worker or from a script without a `__main__` guard.
The workers of loky and of pebble outlive a killed parent too.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from ...course.time_limit import MOST_RESTARTS, stuck_message
from ...execution.priority import pass_on_priority
from ...threads import ONE_THREAD
from . import child
from .pool import WorkerLost, WorkerPool
from .worker_state import WorkerState

T = TypeVar("T")
log = logging.getLogger(__name__)

_BOOT = "import sys; sys.path[:] = {path!r}; from {module} import main; main()"


class LocalPool(WorkerPool):
    """A pool of local processes.

    With `fork`, the first workers inherit `state`. Otherwise each starts when it is needed, and
    gives way to this process if `nicer_by` is above zero. Closing it closes the state's runner.
    """

    def __init__(
        self, state: WorkerState, size: int, *, fork: bool = False, nicer_by: int = 0
    ) -> None:
        self._runner = state.runner
        self._workers = [_WorkerProcess(state, nicer_by) for _ in range(size)]
        # Last in, first out: a quiet server keeps one worker warm and never starts the others.
        self._idle = list(self._workers)
        self._choosing = threading.Lock()
        self._threads = ThreadPoolExecutor(size, "grader-worker")
        self._starting = threading.Lock()
        self._closed = False
        for worker in self._workers if fork else ():
            worker.fork(siblings=self._workers)

    @property
    def capacity(self) -> int:
        return len(self._workers)

    def submit(self, function: Callable[..., T], *arguments: Any, key: object = None) -> Future[T]:
        return self._threads.submit(self._call, function, arguments, key)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._closed = True
        for worker in self._workers:
            worker.ask_to_stop()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()
        self._runner.close()

    def _take_idle(self, key: object) -> "_WorkerProcess":
        with self._choosing:
            # There are no more threads than workers, so one is idle.
            same = [each for each in self._idle if key is not None and each.key == key]
            worker = (same or self._idle)[-1]
            self._idle.remove(worker)
        worker.key = key
        return worker

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...], key: object) -> T:
        """A job that gets stuck in the course's code starts again, and then skips that code."""
        worker, stuck = self._take_idle(key), list[str]()
        try:
            while len(stuck) <= MOST_RESTARTS:
                with self._starting:
                    if self._closed:
                        raise WorkerLost("The workers were stopped.")
                    worker.ensure_running()
                value: T
                value, error = worker.call((function, arguments, stuck))
                if error is None:
                    return value
                if isinstance(error, Exception):
                    raise error
                worker.reap()
                stuck.append(error)
                log.warning("%s. Going on without it.", stuck_message(error))
            raise WorkerLost(stuck_message(stuck[-1]))
        finally:
            with self._choosing:
                self._idle.append(worker)


class _Fork:
    """A forked worker, with as much of Popen's interface as is needed here."""

    def __init__(self, state: WorkerState, inherited: Iterable[IO[bytes]]) -> None:
        (their_jobs, jobs), (replies, their_replies) = os.pipe(), os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        self._pid = os.fork()
        if not self._pid:
            try:
                os.setsid()
                pass_on_priority(os.getpid())
                # While any other process holds these, no worker sees that its parent is gone.
                for descriptor in (jobs, replies, *(pipe.fileno() for pipe in inherited)):
                    os.close(descriptor)
                child.serve(their_jobs, their_replies, state)
            finally:
                os._exit(1)
        os.close(their_jobs)
        os.close(their_replies)
        self.stdin, self.stdout = os.fdopen(jobs, "wb"), os.fdopen(replies, "rb")
        self._code: int | None = None

    def poll(self) -> int | None:
        return self._wait(os.WNOHANG)

    def wait(self) -> int | None:
        return self._wait(0)

    def _wait(self, options: int) -> int | None:
        if self._code is None:
            pid, status = os.waitpid(self._pid, options)
            self._code = os.waitstatus_to_exitcode(status) if pid else None
        return self._code


class _WorkerProcess:
    """The parent's handle on a worker. It has a session of its own, so Ctrl-C misses it."""

    def __init__(self, state: WorkerState, nicer_by: int) -> None:
        self.key: object = None
        self._state, self._nicer_by = state, nicer_by
        self._process: _Fork | subprocess.Popen[bytes] | None = None
        self._pipes: tuple[IO[bytes], ...] = ()

    def fork(self, siblings: Iterable["_WorkerProcess"]) -> None:
        self._process = _Fork(self._state, [pipe for each in siblings for pipe in each._pipes])
        self._pipes = self._process.stdin, self._process.stdout

    def ensure_running(self) -> None:
        """Start a fresh interpreter, unless the worker is alive."""
        if self._process and self._process.poll() is None:
            return
        self.reap()
        path = [str(Path(entry).absolute()) for entry in sys.path]
        self._process = process = subprocess.Popen(
            [sys.executable, "-c", _BOOT.format(path=path, module=child.__name__)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD},
            start_new_session=True,
            pass_fds=self._state.runner.descriptors,
        )
        pass_on_priority(process.pid, self._nicer_by)
        assert process.stdin and process.stdout
        self._pipes = process.stdin, process.stdout
        with suppress(OSError):
            child.send(process.stdin, pickle.dumps(self._state))

    def call(self, job: object) -> Any:
        """Send a job, and return the worker's reply."""
        message, (jobs, replies) = pickle.dumps(job), self._pipes
        try:
            child.send(jobs, message)
            reply = child.receive(replies)
        except (EOFError, OSError, ValueError):
            code = self.reap() or 0
            cause = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
            raise WorkerLost(
                f"A worker {cause}. The machine may be short of memory, "
                "or the course's own code may have crashed."
            ) from None
        return pickle.loads(reply)

    def ask_to_stop(self) -> None:
        """Tell the worker to drop any job and end. Any thread may call this."""
        for jobs in self._pipes[:1]:
            with suppress(OSError):
                jobs.close()

    def reap(self) -> int | None:
        self.ask_to_stop()
        for replies in self._pipes[1:]:
            replies.close()
        return self._process.wait() if self._process else None
