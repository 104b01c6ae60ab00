"""A runner for any system. It keeps the time limits, and does not confine the code it runs."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..protocol import Run, Stop, Task
from ..runtime import stops
from ..submission.records import Submission
from . import launch
from .base import ProcessRunner

if TYPE_CHECKING:
    from .reply_reader import ReplyReader

_TICK = 0.05
# The child reports its CPU time from a thread, which falls silent only while compiled code
# keeps the interpreter to itself. A silence longer than this is therefore counted as CPU time.
_SILENCE = 2.0


class PortableRunner(ProcessRunner):
    """Starts a new interpreter for each student. The first starts at once, to be ready sooner."""

    def __init__(self, packages: Sequence[str] = ()) -> None:
        super().__init__()
        self._spare: _Child | None = _Child(packages)

    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        from ..runtime.request import request
        from .reply_reader import ReplyReader

        child, self._spare = self._spare or _Child(), None
        try:
            reader = ReplyReader(tasks)
            child.send(request(submission, tasks))
            child.supervise(reader)
            if sys.platform == "linux":
                from .limits import address_space, require_enough_memory

                require_enough_memory(tasks[0], reader.runs[-1], address_space())
            return reader.runs
        finally:
            child.close()

    def close(self) -> None:
        if self._spare:
            self._spare.close()
            self._spare = None


class _Child:
    def __init__(self, packages: Sequence[str] = ()) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [*launch.command("portable_child"), *packages],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env={**os.environ, **launch.ENVIRONMENT, "PYTHONSAFEPATH": ""},
            start_new_session=True,
        )
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self._closing = False
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def send(self, request: list[bytes]) -> None:
        for chunk in request:
            self._requests.put(chunk)
        # Threads, because Windows cannot wait on a pipe with a time-out.
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError), self._process.stdin as pipe:
            while (chunk := self._requests.get()) is not None:
                rest = memoryview(chunk)
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self) -> None:
        assert self._process.stdout
        with suppress(OSError, ValueError), self._process.stdout as pipe:
            while not self._closing and (data := pipe.read(1 << 20)):
                self._replies.put(data)
        self._replies.put(b"")

    def supervise(self, reader: "ReplyReader") -> None:
        ticked = time.monotonic()
        silence = cpu = 0.0
        while not reader.closed:
            with suppress(queue.Empty):
                data = self._replies.get(timeout=_TICK)
                if not data:
                    reader.stop(self._stop_for_exit())
                reader.receive(data)
                while reader.unsent:
                    self._requests.put(reader.unsent.pop(0))
                silence = 0.0
            if (elapsed := time.monotonic() - ticked) >= _TICK and not reader.closed:
                # A long gap means that this process, too, was not running.
                ticked, elapsed = ticked + elapsed, min(elapsed, 5 * _TICK)
                silence += elapsed
                previous, cpu = cpu, reader.reported_cpu + max(0, silence - _SILENCE)
                idle = silence <= 2 * _TICK and cpu - previous < elapsed / 50
                reader.tick(cpu, elapsed, idle)

    def _stop_for_exit(self) -> Stop:
        try:
            return stops.from_exit_code(self._process.wait(timeout=5))
        except subprocess.TimeoutExpired:
            return stops.GARBLED

    def close(self) -> None:
        self._closing = True
        self._requests.put(None)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        while not self._replies.empty():
            self._replies.get()
        for pipe in (self._process.stdin, self._process.stdout):
            if pipe:
                pipe.close()
        self._folder.cleanup()
