"""Feeding a confined child, reading its replies, and holding it to its limits from outside."""

import fcntl
import os
import select
import stat
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from itertools import islice
from pathlib import Path

from ..runtime import stops
from . import kernel
from .deadlock import is_deadlocked
from .reply_reader import ReplyReader
from .scratch import SCRATCH_BYTES, DiskQuota

_TICK = 0.04
_TICKS_BETWEEN_MAPS = 8
_PIPE_BYTES = 1 << 20
_BUSY_BYTES = 1 << 15
_CHUNKS_AT_ONCE = 512


class Channel:
    """The pipes to and from a child. They are large, so that most children never have to wait."""

    def __init__(self, request: list[bytes]) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self.theirs = [their_requests, their_replies]
        self._unsent = deque(memoryview(chunk) for chunk in request)
        self._poll = select.poll()
        self._poll.register(self._requests, select.POLLOUT)
        self._poll.register(self._replies, 0)
        for pipe in (self._requests, self._replies):
            os.set_blocking(pipe, False)
            with suppress(PermissionError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def hand_over(self) -> None:
        """Close our copies of the child's ends."""
        while self.theirs:
            os.close(self.theirs.pop())

    def send(self, chunks: list[bytes]) -> None:
        """Move the chunks to the end of what is yet to be fed."""
        self._unsent.extend(map(memoryview, chunks))
        chunks.clear()
        self._poll.register(self._requests, select.POLLOUT)

    @property
    def is_fed(self) -> bool:
        return not self._unsent

    def feed(self) -> None:
        if not self._unsent:
            return
        try:
            written = os.writev(self._requests, list(islice(self._unsent, _CHUNKS_AT_ONCE)))
        except BlockingIOError:
            return
        except BrokenPipeError:
            written = sum(map(len, self._unsent))
        while self._unsent and written >= len(self._unsent[0]):
            written -= len(self._unsent.popleft())
        if self._unsent:
            self._unsent[0] = self._unsent[0][written:]
        else:
            self._poll.unregister(self._requests)

    def wait(self, seconds: float, eager: bool) -> bool:
        """Return whether the child has hung up. A message ends the wait only with `eager`."""
        self._poll.modify(self._replies, select.POLLIN if eager else 0)
        events = dict(self._poll.poll(max(seconds, 0) * 1000))
        return bool(events.get(self._replies, 0) & select.POLLHUP)

    def read(self) -> bytes:
        """All that is in the pipe."""
        try:
            return os.read(self._replies, _PIPE_BYTES)
        except BlockingIOError:
            return b""

    def close(self) -> None:
        self.hand_over()
        os.close(self._requests)
        os.close(self._replies)


class Supervisor:
    """Watches one child's clock, threads and files. `as_child` gives access to its /proc entry."""

    def __init__(
        self,
        pid: int,
        scratch: Path,
        quota: DiskQuota,
        as_child: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self._proc = f"/proc/{pid}"
        self._clock = kernel.cpu_clock(pid)
        self._scratch = scratch
        self._quota = quota
        self._as_child = as_child
        self._cpu = 0.0
        self._ticks = 0

    def supervise(self, channel: Channel, reader: ReplyReader) -> None:
        """Return when the reader is closed, or the child is dead."""
        ticked, eager = time.monotonic(), False
        while not reader.closed:
            if reader.unsent and channel.is_fed:
                channel.send(reader.unsent)
            channel.feed()
            eager = eager or reader.task.answer is not None
            hung_up = channel.wait(ticked + _TICK - time.monotonic(), eager)
            cpu = time.clock_gettime(self._clock)
            data = channel.read()
            reader.receive(data, time.clock_gettime(self._clock))
            if hung_up and not data:
                if self._status() == (b"Z", 1):
                    return
                time.sleep(_TICK / 20)
            eager = reader.mid_message or len(data) > _BUSY_BYTES
            if (elapsed := time.monotonic() - ticked) >= _TICK and not reader.closed:
                # A long gap means that this process, too, was not running.
                ticked += elapsed
                self._inspect(reader, cpu, min(elapsed, 5 * _TICK))

    def _status(self) -> tuple[bytes, int]:
        """The state of the first thread, and the number of threads."""
        fields = Path(self._proc, "stat").read_bytes().rpartition(b")")[2].split()
        return fields[0], int(fields[17])

    def _inspect(self, reader: ReplyReader, cpu: float, elapsed: float) -> None:
        state, threads = self._status()
        # A process that is stopped (T) or waits for the disk (D) has not chosen to.
        idle = state not in b"RDTt" and cpu - self._cpu < elapsed / 20
        is_stuck = idle and cpu == self._cpu and self._is_deadlocked(cpu)
        self._cpu = cpu
        reader.tick(cpu, elapsed, idle, is_stuck)
        if not reader.started:
            return
        if threads > 1 + stops.MAX_THREADS:
            reader.stop(stops.THREADS)
        elif self._quota.is_exceeded(self._scratch, self._unlinked_bytes(threads)):
            reader.stop(stops.SCRATCH)

    def _is_deadlocked(self, cpu: float) -> bool:
        with self._as_child():
            return is_deadlocked(Path(self._proc)) and time.clock_gettime(self._clock) == cpu

    def _unlinked_bytes(self, threads: int) -> int:
        """The size of the files that the child has deleted, but still has open or mapped."""
        sizes: dict[int, int] = {}
        self._ticks += 1
        with self._as_child():
            # Each thread may have open files of its own, and the first may have ended.
            views = Path(self._proc, "task").iterdir() if threads > 1 else [Path(self._proc)]
            for view in views:
                with suppress(FileNotFoundError, PermissionError, ProcessLookupError):
                    sizes.update(_open_and_unlinked(view))
                    if self._ticks % _TICKS_BETWEEN_MAPS == 0:
                        sizes = {**self._mapped_and_unlinked(view), **sizes}
        return sum(sizes.values())

    def _mapped_and_unlinked(self, view: Path) -> dict[int, int]:
        """Deleted but mapped files, by inode. Sizes are unknown, so each counts half the quota."""
        marker = f"/{self._scratch.name}/".encode()
        lines = (view / "maps").read_bytes().splitlines()
        gone = [line for line in lines if line.endswith(b"(deleted)") and marker in line]
        return {int(line.split()[4]): SCRATCH_BYTES // 2 for line in gone}


def _open_and_unlinked(view: Path) -> dict[int, int]:
    sizes = {}
    with os.scandir(view / "fd") as descriptors:
        for descriptor in descriptors:
            with suppress(FileNotFoundError):
                file = descriptor.stat()
                if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
    return sizes
