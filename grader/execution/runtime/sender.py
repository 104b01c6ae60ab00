"""The child's end of the reply pipe."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...values.encoding import REAL, Chunk, Encoder
from . import messages

LARGE = 1 << 18

# Bound now, since student code may replace what the modules hold.
_write = os.write
_cpu_time = time.process_time


class Sender:
    """Writes each message at once, so that a later crash cannot lose it."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._lock = threading.RLock()
        self._working = False

    def send(self, kind: int, chunks: Sequence[Chunk] = ()) -> None:
        size = sum(map(len, chunks))
        header = messages.HEADER.pack(kind, size)
        if size < LARGE:
            self._write_all([b"".join((header, *chunks))])
        else:
            with self.preparing():
                self._write_all([header, *chunks])

    def send_value(self, kind: int, value: object) -> None:
        self.send(kind, Encoder(1 << 30).encode(value))

    def send_time(self, kind: int) -> None:
        if kind != messages.HEARTBEAT:
            self._working = kind == messages.WORKING
        self.send(kind, [REAL.pack(_cpu_time())])

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """Count the time spent inside as loading, and not towards the exercise's CPU limit."""
        if not self._working:
            yield
            return
        self.send_time(messages.PREPARING)
        try:
            yield
        finally:
            self.send_time(messages.WORKING)

    def _write_all(self, chunks: Sequence[Chunk]) -> None:
        with self._lock:
            for chunk in chunks:
                written = _write(self._descriptor, chunk)
                while written < len(chunk):
                    written += _write(self._descriptor, memoryview(chunk)[written:])
