"""The limits that all runners share, and how a student is told of them."""

import signal

from ...errors import GraderError
from ..protocol import Stop, Task

PREPARING_SECONDS = 15.0
MAX_THREADS = 40
SCRATCH_MB = 64
SCRATCH_FILES = 2000
# Signals that a program's own faults do not bring about. Windows lacks most of them.
_FROM_OUTSIDE = (
    "SIGHUP",
    "SIGINT",
    "SIGKILL",
    "SIGQUIT",
    "SIGTERM",
    "SIGUSR1",
    "SIGUSR2",
    "SIGXCPU",
)

GARBLED = Stop("crash", "Your code interfered with the process that was running it.")
EXITED = Stop("exit", "Your code ended the program, with exit() or the like, instead of returning.")
TOO_LARGE = Stop("reply", "Your function returned far more data than the exercise calls for.")
THREADS = Stop("threads", f"Your code started more than the limit of {MAX_THREADS} threads.")
SCRATCH = Stop(
    "scratch",
    f"Your code wrote more than the limit of {SCRATCH_MB} MB, or {SCRATCH_FILES:,} files, to disk.",
)


def out_of_cpu(task: Task, working: bool) -> Stop:
    if working:
        return Stop("cpu", f"Your code used more than the limit of {task.seconds:g} s of CPU time.")
    return Stop(
        "cpu", f"Loading your code used more than the limit of {PREPARING_SECONDS:g} s of CPU time."
    )


def out_of_time(seconds: float) -> Stop:
    return Stop(
        "wall", f"Your code slept or waited for longer than the time limit of {seconds:g} s."
    )


def out_of_memory(task: Task) -> Stop:
    return Stop(
        "memory", f"Your code needed more than the limit of {task.memory_mb:,} MB of memory."
    )


def from_exit_code(exit_code: int) -> Stop:
    """The stop for a process that ended early. Raises GraderError if it was killed from outside."""
    for name in _FROM_OUTSIDE:
        if -exit_code == getattr(signal, name, None):
            raise GraderError(
                f"The process running student code was ended from outside, by {name}. "
                "Is the machine short of memory, or the grader under a limit of its own?"
            )
    # Windows reports a crash as a large exit code.
    if 0 <= exit_code < 256:
        return EXITED
    cause = signal.strsignal(-exit_code) if -signal.NSIG < exit_code < 0 else None
    return Stop("crash", f"Your code crashed Python ({cause or f'code {exit_code:#x}'}).")


def reason_for(error: BaseException) -> str:
    """The stop's reason for an exception that ends a whole task."""
    if isinstance(error, MemoryError):
        return "memory"
    return "exit" if isinstance(error, SystemExit) else "reply"


def from_reason(reason: str, task: Task) -> Stop:
    """The stop with this reason, as reported by the code's own process."""
    known = (out_of_memory(task), TOO_LARGE, EXITED, THREADS)
    return next((stop for stop in known if stop.reason == reason), GARBLED)
