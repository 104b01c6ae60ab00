"""Process pools that start no process: each job runs at once, in the caller's.

As in a real pool, jobs and results are pickled, and the workers have their own copy of the main
module's globals. Code that fails with real processes for either reason fails here too.
"""

import copy
import itertools
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

Function = Callable[..., Any]


class _Worker:
    def __init__(self, initializer: Function | None, arguments: Iterable[Any]) -> None:
        self._globals: dict[str, Any] | None = None
        self._set_up = initializer and partial(initializer, *arguments)

    def submit(self, job: Callable[[], Any]) -> "Future[Any]":
        future: Future[Any] = Future()
        try:
            future.set_result(_sent(self._run(_sent(job))))
        except MemoryError:
            raise
        except Exception as error:
            future.set_exception(error)
        return future

    def _run(self, job: Callable[[], Any]) -> Any:
        main = vars(sys.modules["__main__"])
        callers = dict(main)
        main.update(self._globals or {name: _copied(name, main[name]) for name in main})
        try:
            if self._globals is None and self._set_up:
                self._set_up()
            return job()
        finally:
            self._globals = dict(main)
            for name in main.keys() - callers:
                del main[name]
            main.update(callers)


def _sent(value: Any) -> Any:
    """The value as another process would receive it."""
    return pickle.loads(pickle.dumps(value))


def _copied(name: str, value: object) -> object:
    if isinstance(value, (dict, list, set, np.ndarray)) and not name.startswith("__"):
        with suppress(TypeError):
            return copy.deepcopy(value)
    return value


def _each(function: Function, arguments: list[tuple[Any, ...]]) -> list[Any]:
    return list(itertools.starmap(function, arguments))


class ProcessPoolExecutor(Executor):
    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Function | None = None,
        initargs: Iterable[Any] = (),
        **options: object,
    ) -> None:
        self._worker = _Worker(initializer, initargs)

    def submit(self, function: Function, /, *args: Any, **kwargs: Any) -> "Future[Any]":
        return self._worker.submit(partial(function, *args, **kwargs))


class _AsyncResult:
    def __init__(self, future: "Future[Any]") -> None:
        self.get, self.ready = future.result, future.done
        self.successful = lambda: future.exception() is None

    def wait(self, timeout: float | None = None) -> None:
        """The job is done already."""


class Pool:
    """Has the methods and parameter names of `multiprocessing.Pool`."""

    def __init__(
        self,
        processes: int | None = None,
        initializer: Function | None = None,
        initargs: Iterable[Any] = (),
        *rest: object,
        **options: object,
    ) -> None:
        self._processes = processes or 1
        self._worker = _Worker(initializer, initargs)

    def apply_async(
        self,
        func: Function,
        args: Iterable[Any] = (),
        kwds: dict[str, Any] | None = None,
        callback: Function | None = None,
        error_callback: Function | None = None,
    ) -> _AsyncResult:
        future = self._worker.submit(partial(func, *args, **kwds or {}))
        error = future.exception()
        if notify := error_callback if error else callback:
            notify(error or future.result())
        return _AsyncResult(future)

    def starmap_async(
        self,
        func: Function,
        iterable: Iterable[Any],
        chunksize: object = None,
        *rest: Any,
        **options: Any,
    ) -> _AsyncResult:
        arguments = [tuple(item) for item in iterable]
        return self.apply_async(_each, (func, arguments), None, *rest, **options)

    def map_async(
        self, func: Function, iterable: Iterable[Any], *rest: Any, **options: Any
    ) -> _AsyncResult:
        return self.starmap_async(func, zip(iterable), *rest, **options)

    def apply(self, *args: Any, **kwargs: Any) -> Any:
        return self.apply_async(*args, **kwargs).get()

    def starmap(self, *args: Any, **kwargs: Any) -> Any:
        return self.starmap_async(*args, **kwargs).get()

    def map(self, *args: Any, **kwargs: Any) -> Any:
        return self.map_async(*args, **kwargs).get()

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: int = 1) -> Iterator[Any]:
        return (self.apply(func, (item,)) for item in iterable)

    imap_unordered = imap

    def close(self, *exception: object) -> None:
        """Nothing is ever left running."""

    join = terminate = __exit__ = close

    def __enter__(self) -> "Pool":
        return self
