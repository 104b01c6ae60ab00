"""Limiting the CPU time of the course's own code, which runs in the grader's processes.

Python code that overruns is interrupted. Nothing can interrupt compiled code, so then a command
or a worker ends. A worker's job, or a command that asked for it, starts again in a new process.
There the block that got stuck raises `Stuck` at once, and costs no more than a loop in Python
would. Another program that uses this package is never ended, and waits for the compiled code.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import CourseError

MOST_RESTARTS = 10
JUDGING_ALLOWANCE = 10
# The keys of the blocks that got stuck before this command started again, one on each line.
# Its workers inherit them.
_VARIABLE = "EIGEN_GRADER_STUCK"
_SECONDS_TO_END = 10


class Stuck(CourseError):
    """The course's code passed its time limit, and could not be interrupted."""


class _OutOfTime(KeyboardInterrupt):
    """Neither the executor nor a handler in the course's code takes this for an error."""


@dataclass
class _State:
    """Blocks go by their keys. Only a process that has a `before_end` is ended, and that is first
    given the key of the stuck block.
    """

    running: str = ""
    skipped: Sequence[str] = ()
    before_end: Callable[[str], None] | None = None
    was_interrupted: bool = False


state = _State(skipped=os.environ.get(_VARIABLE, "").splitlines())


@contextmanager
def time_limit(label: str, seconds: float, inputs: object = "") -> Iterator[None]:
    """Raise CourseError once the block has used this much CPU time.

    `label` names the course's file. `inputs` tells apart the blocks that share a label, so that
    only the one that got stuck is skipped. There is no limit on Windows, or off the main thread.
    """
    key = f"{label}\t{inputs}"
    if key in state.skipped:
        raise Stuck(stuck_message(key))
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    outer_key, state.running = state.running, key
    outer_handler = signal.signal(signal.SIGVTALRM, _interrupt)
    outer_last_resort = None
    if state.before_end:
        _install_last_resort()
        # This clock counts the kernel's time too. It repeats, since another thread may take it.
        outer_last_resort = signal.setitimer(signal.ITIMER_PROF, 1.25 * seconds + 1, 1)
    outer_timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    except _OutOfTime:
        raise CourseError(f"{label}: still running after {seconds:g} s of CPU time") from None
    finally:
        if outer_last_resort:
            signal.setitimer(signal.ITIMER_PROF, *outer_last_resort)
        state.running = outer_key
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer_timer)
        signal.signal(signal.SIGVTALRM, outer_handler)


def judging_limit(label: str, seconds: float, answer: object) -> AbstractContextManager[None]:
    """The limit on the course's checks of one `answer`, whose own code was allowed `seconds`."""
    return time_limit(f"{label}, judging an answer", JUDGING_ALLOWANCE * max(3, seconds), answer)


def stuck_message(key: str) -> str:
    label = key.partition("\t")[0]
    return f"{label}: stuck past its time limit, in code that cannot be interrupted"


def end_command_when_stuck(*, restarts: int = 0) -> None:
    """For a command that has its process to itself. It may restart if it can be given twice."""
    folder, earlier = Path.cwd() if restarts else Path(), state.skipped

    def restart(key: str) -> None:
        if sys.platform != "win32" and len(earlier) < restarts and not state.was_interrupted:
            os.write(2, f"grader: {stuck_message(key)}. Going on without it.\n".encode())
            os.chdir(folder)
            os.environ[_VARIABLE] = "\n".join([*earlier, key])
            # Timers outlive an exec.
            for timer in (signal.ITIMER_PROF, signal.ITIMER_VIRTUAL, signal.ITIMER_REAL):
                signal.setitimer(timer, 0)
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

    state.before_end = restart


def _interrupt(*_: object) -> None:
    if not _LAST_RESORT.gi_running:
        raise _OutOfTime


@cache
def _install_last_resort() -> object:
    """Handle SIGPROF through C, since Python's own handlers wait for compiled code to return.

    The cache keeps the callback alive.
    """
    import ctypes

    next(_LAST_RESORT)
    handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(_LAST_RESORT.send)
    ctypes.CDLL(None).signal(signal.SIGPROF, handler)
    # A command that was restarted from inside the handler begins with the signal blocked.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    return handler


def _end_process() -> Generator[None, int, None]:
    """It is resumed in the middle of the stuck code, so it does little and never returns.

    A Ctrl-C that has been waiting is raised at once. A generator can be inside `try` by then.
    """
    try:
        yield
    except KeyboardInterrupt:
        state.was_interrupted = True
    try:
        # The stuck code may hold a lock that is needed here. The alarm then ends the process.
        signal.alarm(_SECONDS_TO_END)
        gc.disable()
        if state.before_end:
            state.before_end(state.running)
        os.write(2, f"grader: {stuck_message(state.running)}\n".encode())
    finally:
        os._exit(1)


_LAST_RESORT: Any = _end_process()
