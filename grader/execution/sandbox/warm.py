"""The grader's handle on the warm interpreter, which all the workers of a pool can share."""

import marshal
import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from ..priority import pass_on_priority
from . import launch
from .control import has_hung_up
from .launch import SYSTEM_VARIABLES

_SECONDS_TO_END = 30
_LAST_BYTES = 4096


class WarmInterpreter:
    """A process that imports each library once, and forks a fork server for whoever asks.

    A fork of this process can use the handle. So can a subprocess that is given `descriptors`,
    and then a pickle of the handle. Only the process that started it can close it.
    """

    def __init__(self, nicer_by: int = 0) -> None:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        inherited = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
        with ours, theirs, tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(
                [*launch.command("warm_child"), str(os.getpid())],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd="/",
                env={**inherited, **launch.ENVIRONMENT},
                start_new_session=True,
            )
            self.descriptors = self._requests, self._log = ours.detach(), os.dup(log.fileno())
        self._owner = os.getpid()
        pass_on_priority(self._process.pid, nicer_by)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_process"}

    def load(self, packages: Collection[str]) -> None:
        """Have it import declared packages ahead of need. This does not wait."""
        self.fork(sorted(packages), [], False).close()

    def is_alive(self) -> bool:
        return not has_hung_up(self._requests)

    def fork(self, packages: list[str], imported: list[str], is_busy: bool) -> socket.socket:
        """The socket to a new fork server with these libraries. If none comes, it hangs up."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        message = marshal.dumps((os.getpid(), packages, imported, is_busy))
        with theirs, socket.socket(fileno=os.dup(self._requests)) as requests, suppress(OSError):
            socket.send_fds(requests, [message], [theirs.fileno()])
        return ours

    def log_size(self) -> int:
        """How much it and its fork servers have written to standard error."""
        return os.fstat(self._log).st_size

    def last_words(self, since: int) -> str:
        """The last line that they wrote after the log had that size."""
        start = max(since, self.log_size() - _LAST_BYTES)
        tail = os.pread(self._log, _LAST_BYTES, start).decode(errors="replace")
        return tail.strip().rpartition("\n")[2]

    def close(self) -> None:
        """End it and all that it has forked."""
        if self._owner != os.getpid() or self._process.returncode is not None:
            return
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGTERM)
        for descriptor in self.descriptors:
            os.close(descriptor)
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
