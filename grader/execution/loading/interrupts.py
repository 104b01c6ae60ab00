"""Interrupting a statement that has used too much CPU time."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

_REPEAT_SECONDS = 0.05


class TookTooLong(BaseException):
    """Not an `Exception`, so that `except Exception` does not swallow it."""


@contextmanager
def cpu_limit(seconds: float, owns: Callable[[CodeType], bool]) -> Iterator[None]:
    """Raise `TookTooLong` in the code that `owns` accepts. Only for the main thread."""
    tracer = sys.gettrace()

    def raise_again(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            raise TookTooLong(f"it was stopped after {seconds:.2g} s")
        return raise_again

    def interrupt(number: int, frame: FrameType | None) -> None:
        owned = []
        # Stopping an import halfway would leave the library unusable.
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            owned += [frame] if owns(frame.f_code) else []
            frame = frame.f_back
        if owned:
            # A bare `except` may swallow this, but not a second one raised on its own line.
            sys.settrace(lambda *_: None)
            for running in owned:
                running.f_trace = raise_again
            raise_again(owned[0], "line", None)

    try:
        with (_timer if hasattr(signal, "setitimer") else _watcher)(seconds, interrupt):
            yield
    finally:
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)


@contextmanager
def _timer(seconds: float, handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    if sys.platform != "win32":
        outer_handler = signal.signal(signal.SIGVTALRM, handler)
        outer_timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, _REPEAT_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, *outer_timer)
            signal.signal(signal.SIGVTALRM, outer_handler)


@contextmanager
def _watcher(seconds: float, handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Windows has no CPU timer, so a thread watches the clock."""
    deadline = time.process_time() + seconds
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_REPEAT_SECONDS):
            if time.process_time() > deadline:
                _thread.interrupt_main(signal.SIGINT)

    outer_handler = signal.signal(signal.SIGINT, handler)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        signal.signal(signal.SIGINT, outer_handler)
