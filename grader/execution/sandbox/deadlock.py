"""Telling from outside that a confined process waits for something that can never come."""

import platform
import signal
from pathlib import Path

_FUTEX, _PAUSE = {"x86_64": ("202", "34"), "aarch64": ("98", None)}.get(
    platform.machine(), (None, None)
)
_WAITS = (0, 9)  # FUTEX_WAIT and FUTEX_WAIT_BITSET
_OPERATION = 0x7F


def is_deadlocked(process: Path) -> bool:
    """Whether each thread waits for another or for a signal, with no time-out and no alarm.

    `process` is its folder in /proc. The threads are read in turn, so the answer holds only if the
    process used no CPU time meanwhile. It is False where the system does not tell.
    """
    try:
        caught = (process / "status").read_bytes().rpartition(b"\nSigCgt:")[2].split()[0]
        if int(caught, 16) >> (signal.SIGALRM - 1) & 1:
            return False
        threads = (process / "task").iterdir()
        return all(_has_no_end(*(each / "syscall").read_text().split()) for each in threads)
    except (OSError, ValueError):
        return False


def _has_no_end(number: str, *arguments: str) -> bool:
    if number != _FUTEX:
        return number == _PAUSE
    _, operation, _, timeout = (int(each, 16) for each in arguments[:4])
    return operation & _OPERATION in _WAITS and not timeout
