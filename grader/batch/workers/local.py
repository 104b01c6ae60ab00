"""Worker processes on this machine.

The standard library's pool will not do: one dead worker breaks it, its workers outlive a killed
parent, and it cannot start inside a Dask worker or from a script without a `__main__` guard.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, TypeVar

from .pools import Pool, WorkerLost
from .process import WorkerProcess
from .worker_state import Desk

T = TypeVar("T")


class LocalPool(Pool):
    """With `fork`, the first workers inherit `desk`. Otherwise each starts when it is needed."""

    def __init__(self, desk: Desk, size: int, *, fork: bool = False) -> None:
        self._workers = [WorkerProcess(desk) for _ in range(size)]
        # Last in, first out: a quiet server keeps one worker warm and never starts the others.
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        self._threads = ThreadPoolExecutor(size, "grader-worker")
        self._starting = threading.Lock()
        self._closed = False
        for worker in self._workers:
            if fork:
                worker.fork(siblings=self._workers)
            self._idle.put(worker)

    @property
    def capacity(self) -> int:
        return len(self._workers)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._closed = True
        for worker in self._workers:
            worker.dismiss()
        self._threads.shutdown()
        for worker in self._workers:
            worker.reap()

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        worker = self._idle.get()
        try:
            with self._starting:
                if self._closed:
                    raise WorkerLost("The workers were stopped.")
                worker.revive()
            return worker.call(function, arguments)
        finally:
            self._idle.put(worker)
