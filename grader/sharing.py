"""Sharing a few long computations with short-lived forks, which inherit all that they need."""

import math
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")
# Does the job of `map`, perhaps in other processes.
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

# macOS has fork too, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux"
_MOST_TICKETS = 256


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A container sees every core of its host, whatever share it is allowed.
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def share_out(work: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """`list(map(work, items))`. Whatever a fork fails to deliver is done here instead."""
    done: dict[int, R] = {}
    helpers = min(processes, len(items)) - 1
    if helpers > 0 and _is_safe_to_fork():
        with ExitStack() as stack:
            tickets = stack.enter_context(_tickets(len(items)))

            def take_turns() -> dict[int, R]:
                return {index: work(items[index]) for index in _drawn_from(tickets)}

            replies = [_in_a_fork(take_turns, stack) for _ in range(helpers)]
            done = take_turns()
            for reply in replies:
                with suppress(Exception):
                    done |= pickle.load(reply)
    return [done[index] if index in done else work(item) for index, item in enumerate(items)]


def in_waves(spread: Spread, work: Callable[[T], R], items: Sequence[T], size: int) -> Iterator[R]:
    """For results too large to hold all at once."""
    for start in range(0, len(items), size):
        yield from spread(work, items[start : start + size])


def _is_safe_to_fork() -> bool:
    """Where SIGCHLD is ignored, a fork's id may pass to another process before it is used."""
    is_alone = threading.active_count() == 1
    return CAN_FORK and is_alone and signal.getsignal(signal.SIGCHLD) != signal.SIG_IGN


def _tickets(count: int) -> BinaryIO:
    """A byte for each item. The last come first, since lists tend to end with their hardest."""
    tickets, supply = os.pipe()
    os.write(supply, bytes(reversed(range(min(count, _MOST_TICKETS)))))
    os.close(supply)
    return os.fdopen(tickets, "rb", buffering=0)


def _drawn_from(tickets: BinaryIO) -> Iterator[int]:
    while ticket := tickets.read(1):
        yield ticket[0]


def _in_a_fork(work: Callable[[], object], stack: ExitStack) -> BinaryIO:
    """Returns the pipe on which its result will come. It ends, at the latest, with `stack`."""
    ours, theirs = os.pipe()
    reply = stack.enter_context(os.fdopen(ours, "rb"))
    sys.stdout.flush()
    sys.stderr.flush()
    with os.fdopen(theirs, "wb") as pipe, suppress(OSError):
        if pid := os.fork():
            stack.callback(os.waitpid, pid, 0)
            stack.callback(os.kill, pid, signal.SIGKILL)
        else:
            try:
                reply.close()
                pickle.dump(work(), pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()
            finally:
                os._exit(0)
    return reply
