"""A thread that keeps looking for work in the database."""

import logging
import threading
from collections.abc import Callable

from ..errors import GraderError

log = logging.getLogger(__name__)


class BackgroundThread:
    """Calls `step` when woken, and at least every `seconds`. A failed step is tried again."""

    def __init__(self, step: Callable[[], None], seconds: float) -> None:
        self._step = step
        self._seconds = seconds
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping.set()
        self.wake()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                self._step()
            except Exception as error:
                unforeseen = not isinstance(error, GraderError)
                log.error("Background work will be tried again: %s", error, exc_info=unforeseen)
                self._stopping.wait(self._seconds)
            self._woken.wait(self._seconds)
