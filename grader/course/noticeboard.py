"""Results that forks of one process post for each other, so that each is worked out about once."""

import os
import pickle
import struct
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import IO, TypeVar

T = TypeVar("T")

_HEADER = struct.Struct("<II")
_LARGEST_NOTICE = 1 << 20


class Noticeboard:
    """The forks share `file` and its position, so writes queue up. A lost one only costs time."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._read_until = 0
        self._notices: dict[Hashable, bytes] = {}

    def recall(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` returns, here or in whichever process was first to ask for `key`."""
        with suppress(Exception):
            self._catch_up()
            known: T = pickle.loads(self._notices.pop(key))
            return known
        result = work()
        with suppress(Exception):
            notice = pickle.dumps((key, pickle.dumps(result, pickle.HIGHEST_PROTOCOL)))
            if len(notice) <= _LARGEST_NOTICE:
                header = _HEADER.pack(len(notice), zlib.crc32(notice))
                os.write(self._file.fileno(), header + notice)
        return result

    def _catch_up(self) -> None:
        """Stops before a notice that is still being written, or whose writer was killed."""
        descriptor = self._file.fileno()
        while len(header := os.pread(descriptor, _HEADER.size, self._read_until)) == _HEADER.size:
            size, checksum = _HEADER.unpack(header)
            start = self._read_until + _HEADER.size
            notice = os.pread(descriptor, min(size, _LARGEST_NOTICE), start)
            if zlib.crc32(notice) != checksum:
                return
            key, result = pickle.loads(notice)
            self._notices[key] = result
            self._read_until = start + size
