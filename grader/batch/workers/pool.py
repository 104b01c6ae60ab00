"""What every pool of workers offers."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ...errors import GraderError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from .worker_state import WorkerState

T = TypeVar("T")
R = TypeVar("R")

# Enough that one slow job leaves no worker idle, and few enough that memory stays flat.
_JOBS_AHEAD = 8


class WorkerLost(GraderError):
    """A worker died with this job in hand. The pool goes on, and the job may be tried again."""


class WorkerPool(ABC):
    """Workers for every assignment of one course. Any thread may use a pool."""

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many jobs can run at once."""

    @abstractmethod
    def submit(
        self, function: Callable[..., T], *arguments: Any, key: object = None
    ) -> "Future[T]":
        """Call `function(worker, *arguments)` in a worker's main thread. All must be picklable.

        A pool may prefer the worker whose last job had the same `key`, for what it has cached.
        """

    @abstractmethod
    def close(self) -> None:
        """Abandon unfinished jobs, and wait for the workers to end."""

    def map(
        self,
        function: Callable[["WorkerState", T], R],
        items: Iterable[T],
        if_lost: R | None = None,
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

    def __enter__(self) -> "WorkerPool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
