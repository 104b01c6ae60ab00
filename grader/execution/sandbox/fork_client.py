"""A runner's handle on its fork server."""

import marshal
import socket
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...errors import GraderError
from . import landlock, scratch
from .control import MAX_MESSAGE, has_hung_up
from .preloading import loads_torch, modules_to_preload
from .shared_data import SharedData
from .support import unavailable
from .warm import WarmInterpreter

_PATIENCE_SECONDS = 600
_SECONDS_TO_TIDY = 30
# From this many runs on, it pays to spend a second or two on making each run cheaper.
_BUSY_RUNS = 4


class ForkClient:
    """Keeps a fork server that has the wanted libraries. `runs` counts its students' children.

    A fork server imports nothing. When more is wanted, the warm interpreter imports it for all
    workers, and forks a new server.
    """

    def __init__(self) -> None:
        self.runs = 0
        self.scratch = scratch.create()
        self.data = SharedData(
            self.scratch.parents[1], self.scratch, is_jailed=not landlock.version()
        )
        self._packages: set[str] = set()
        self._guesses: set[str] = set()
        self._control: socket.socket | None = None
        self._loaded: object = None
        self._hidden: list[str] | None = None
        self._unanswered = 0

    def is_alive(self) -> bool:
        return not (self._control and has_hung_up(self._control))

    @property
    def has_torch(self) -> bool:
        return loads_torch(self._packages | self._guesses)

    def want(self, packages: Iterable[str], imports: Collection[str]) -> None:
        """Add to the declared packages, and to what students seem to import."""
        self._packages.update(packages)
        self._guesses = modules_to_preload(imports, self._packages, self._guesses)

    def prepare(self, warm: WarmInterpreter, hidden: Iterable[str], is_untried: bool) -> None:
        """Have a fork server get ready for what is wanted. This does not wait for a new one.

        If `warm` `is_untried` and never replies, the fault is the machine's, and no library's.
        """
        packages, is_busy = sorted(self._packages), self.runs >= _BUSY_RUNS
        wanted = packages, sorted(self._guesses), is_busy
        if wanted != self._loaded:
            if self._control:
                self.tell("leave")
                self.answer()
                self._control.close()
            self._last_words = partial(warm.last_words, since=0 if is_untried else warm.log_size())
            self._control = warm.fork(*wanted)
            self._control.settimeout(_PATIENCE_SECONDS)
            # The first reply comes unasked, and says that the warm interpreter has started.
            self._unanswered, self._has_started = 1, not is_untried
            self._loaded, self._hidden = wanted, None
        if (hidden := sorted(hidden)) != self._hidden:
            self.tell("prepare", str(self.scratch), packages, hidden, is_busy)
            self._hidden = hidden

    def tell(self, *command: Any, pipes: Sequence[int] = ()) -> None:
        """Send a command. Whether it failed comes out at the next `answer`."""
        assert self._control
        self._unanswered += 1
        with suppress(ConnectionError):
            socket.send_fds(self._control, [marshal.dumps(command)], pipes)

    def answer(self) -> Any:
        """The result of the last command."""
        assert self._control
        result = None
        while self._unanswered:
            try:
                succeeded, result = marshal.loads(self._reply(self._control))
            except (EOFError, OSError) as error:
                raise self._died() from error
            self._unanswered -= 1
            self._has_started = True
            if not succeeded:
                raise GraderError(result)
        return result

    @staticmethod
    def _reply(control: socket.socket) -> bytes:
        try:
            return control.recv(MAX_MESSAGE)
        except ConnectionResetError:
            # The other end died with a command unread. What it sent before is still there.
            return control.recv(MAX_MESSAGE)

    def _died(self) -> GraderError:
        last_words = self._last_words()
        if not self._has_started:
            return unavailable(
                f"the process that runs it does not start ({last_words or 'killed'})"
            )
        return GraderError(
            f"The process that runs student code stopped unexpectedly. {last_words}".strip()
        )

    def close(self) -> None:
        """The fork server ends any child and tidies up. One that is not ready is not waited for."""
        if self._control:
            with self._control, suppress(OSError):
                self._control.shutdown(socket.SHUT_WR)
                self._control.settimeout(0 if self._unanswered else _SECONDS_TO_TIDY)
                self._control.recv(1)
        scratch.remove(self.scratch)
