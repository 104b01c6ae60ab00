"""Interrupting student code that has used too much CPU time."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import CodeType, FrameType
from typing import Any

_POLL_SECONDS = 0.02
# A library is given this many polls to return to the student's code before it is interrupted.
_PATIENT_POLLS = 5
_STUCK_SECONDS = 1.0

Handler = Callable[[int, FrameType | None], None]


class TookTooLong(BaseException):
    """Not an `Exception`, so that `except Exception` does not swallow it."""


class Interrupter:
    """Polls `is_due`, and then raises `TookTooLong` in the code that `owns` accepts."""

    def __init__(self, is_due: Callable[[], bool], owns: Callable[[CodeType], bool]) -> None:
        self._is_due, self._owns = is_due, owns
        self._tracer = sys.gettrace()
        self._due_polls = 0
        self._is_in_poll = False

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Only the main thread gets signals, so in any other this does nothing."""
        is_main = threading.current_thread() is threading.main_thread()
        timer = _timer if hasattr(signal, "setitimer") else _watcher
        try:
            with timer(self._poll) if is_main else nullcontext():
                yield
        finally:
            self.reset()

    def reset(self) -> None:
        """Call it once the interrupted code has been left."""
        if self._due_polls:
            self._due_polls = 0
            sys.settrace(self._tracer)

    def _poll(self, number: int, frame: FrameType | None) -> None:
        if self._is_in_poll:
            return
        self._is_in_poll = True
        try:
            owned = _frames_to_stop(frame, self._owns) if self._is_due() else []
        except RecursionError:
            return  # The student's code is too deep just now to leave room for ours.
        finally:
            self._is_in_poll = False
        if owned:
            # A bare `except` may swallow one error, but not a second raised on its own line.
            sys.settrace(lambda *_: None)
            for running in owned:
                running.f_trace = _raise_at_next_line
            self._due_polls += 1
            if frame is owned[0] or self._due_polls > _PATIENT_POLLS:
                raise TookTooLong


def end_process_if_stuck(is_armed: bool) -> None:
    """Have the system end this process after a second of CPU time, unless this is called again.

    Nothing else can stop one long call of compiled code.
    """
    if sys.platform != "win32" and hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, _STUCK_SECONDS if is_armed else 0)


def _frames_to_stop(frame: FrameType | None, owns: Callable[[CodeType], bool]) -> list[FrameType]:
    owned = []
    # Stopping an import halfway would leave the library unusable.
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        owned += [frame] if owns(frame.f_code) else []
        frame = frame.f_back
    return owned


def _raise_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise TookTooLong
    return _raise_at_next_line


@contextmanager
def cpu_timer(handler: Handler, seconds: float, interval: float = 0) -> Iterator[None]:
    """Call `handler` after this much CPU time, and again at each `interval`. Not for Windows."""
    if sys.platform != "win32":
        outer_handler = signal.signal(signal.SIGVTALRM, handler)
        outer_timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, interval)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, *outer_timer)
            signal.signal(signal.SIGVTALRM, outer_handler)


def _timer(handler: Handler) -> AbstractContextManager[None]:
    return cpu_timer(handler, _POLL_SECONDS, _POLL_SECONDS)


@contextmanager
def _watcher(handler: Handler) -> Iterator[None]:
    """Windows has no CPU timer, so a thread prompts each poll."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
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
