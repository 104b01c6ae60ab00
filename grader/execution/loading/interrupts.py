"""Interrupting student code that has used too much CPU time."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

_POLL_SECONDS = 0.02
# A library is given this many polls to return to the student's code before it is interrupted.
_PATIENT_POLLS = 5
_STUCK_SECONDS = 1.0

Handler = Callable[[int, FrameType | None], None]


class TookTooLong(BaseException):
    """Not an `Exception`, so that `except Exception` does not swallow it."""


@contextmanager
def stopped_when(is_due: Callable[[], bool], owns: Callable[[CodeType], bool]) -> Iterator[None]:
    """Poll `is_due`, and then raise `TookTooLong` in the code that `owns` accepts.

    Only for the main thread.
    """
    tracer, due_polls, is_polling = sys.gettrace(), 0, False

    def poll(number: int, frame: FrameType | None) -> None:
        nonlocal due_polls, is_polling
        if is_polling:
            return
        is_polling = True
        try:
            owned = _frames_to_stop(frame, owns) if is_due() else []
        except RecursionError:
            return  # The student's code is too deep just now to leave room for ours.
        finally:
            is_polling = False
        if owned:
            # A bare `except` may swallow one error, but not a second raised on its own line.
            sys.settrace(lambda *_: None)
            for running in owned:
                running.f_trace = _raise_at_next_line
            due_polls += 1
            if frame is owned[0] or due_polls > _PATIENT_POLLS:
                raise TookTooLong

    try:
        with (_timer if hasattr(signal, "setitimer") else _watcher)(poll):
            yield
    finally:
        if due_polls:
            sys.settrace(tracer)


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
def _timer(handler: Handler) -> Iterator[None]:
    if sys.platform != "win32":
        outer_handler = signal.signal(signal.SIGVTALRM, handler)
        outer_timer = signal.setitimer(signal.ITIMER_VIRTUAL, _POLL_SECONDS, _POLL_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, *outer_timer)
            signal.signal(signal.SIGVTALRM, outer_handler)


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
