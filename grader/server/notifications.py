"""Waking the requests that wait for a submission to be graded."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Notifications:
    def __init__(self) -> None:
        self._listeners: defaultdict[int, list[Callable[[], object]]] = defaultdict(list)
        self._lock = threading.Lock()

    @contextmanager
    def listening(self, submission_id: int) -> Iterator[asyncio.Event]:
        loop, event = asyncio.get_running_loop(), asyncio.Event()

        def listener() -> object:
            return loop.call_soon_threadsafe(event.set)

        with self._lock:
            self._listeners[submission_id].append(listener)
        try:
            yield event
        finally:
            with self._lock:
                self._listeners[submission_id].remove(listener)
                if not self._listeners[submission_id]:
                    del self._listeners[submission_id]

    def release_all(self) -> None:
        with self._lock:
            waited_for = list(self._listeners)
        for submission_id in waited_for:
            self.announce(submission_id)

    def announce(self, submission_id: int) -> None:
        with self._lock:
            for listener in self._listeners.get(submission_id, ()):
                listener()
