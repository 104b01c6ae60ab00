"""The grader's handle on a warm interpreter."""

import marshal
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import GraderError
from ..priority import pass_on_priority
from . import landlock, launch
from .launch import MAX_MESSAGE, SYSTEM_VARIABLES
from .preloading import loads_torch, modules_to_preload
from .scratch import wipe
from .shared_data import SharedData
from .support import unavailable

_PATIENCE_SECONDS = 600
# From this many runs on, it pays to spend a second or two on making each run cheaper.
_BUSY_RUNS = 4


class WarmInterpreter:
    """`runs` counts the children that it has forked for students."""

    def __init__(self) -> None:
        self.runs = 0
        self._packages: set[str] = set()
        self._guesses: set[str] = set()
        self._prepared: object = None
        self._base = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
        self.scratch = self._base / "root" / "grader-scratch"
        self.scratch.mkdir(0o700, parents=True)
        self.data = SharedData(self._base, self.scratch, is_jailed=not landlock.version())
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # The first reply comes unasked, and says that the interpreter has started.
        self._unanswered = 1
        self._has_started = False
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._control.settimeout(_PATIENCE_SECONDS)
        inherited = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
        with theirs:
            self._process = subprocess.Popen(
                [*launch.command("warm_child"), str(self.scratch), str(os.getpid())],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                cwd="/",
                env={**inherited, **launch.ENVIRONMENT},
                start_new_session=True,
            )
        pass_on_priority(self._process.pid)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def has_torch(self) -> bool:
        return loads_torch(self._packages | self._guesses)

    def want(self, packages: Iterable[str], imports: Collection[str]) -> None:
        """Add to the declared packages, and to what students seem to import."""
        self._packages.update(packages)
        self._guesses = modules_to_preload(imports, self._packages, self._guesses)

    def prepare(self, hidden: Iterable[str]) -> None:
        """Have it load what is wanted, unless nothing has changed. This does not wait."""
        is_busy = self.runs >= _BUSY_RUNS
        wanted = sorted(self._packages), sorted(self._guesses), sorted(hidden), is_busy
        if wanted != self._prepared:
            self.tell("prepare", *wanted)
            self._prepared = wanted

    def tell(self, *command: Any, pipes: Sequence[int] = ()) -> None:
        """Send a command. Whether it failed comes out at the next `answer`."""
        try:
            socket.send_fds(self._control, [marshal.dumps(command)], pipes)
        except OSError as error:
            raise self._died() from error
        self._unanswered += 1

    def answer(self) -> Any:
        """The result of the last command."""
        result = None
        while self._unanswered:
            try:
                succeeded, result = marshal.loads(self._control.recv(MAX_MESSAGE))
            except (EOFError, OSError) as error:
                raise self._died() from error
            self._unanswered -= 1
            self._has_started = True
            if not succeeded:
                raise GraderError(result)
        return result

    def _died(self) -> GraderError:
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        if not self._has_started:
            return unavailable(
                f"the process that runs it does not start ({last_words or 'killed'})"
            )
        return GraderError(
            f"The process that runs student code stopped unexpectedly. {last_words}".strip()
        )

    def close(self) -> None:
        self._control.close()
        # One that is still starting has nothing to tidy, and is not worth waiting for.
        if self._unanswered:
            self._process.kill()
        try:
            self._process.wait(timeout=30)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._log.close()
        with suppress(OSError):
            wipe(self.scratch)
        shutil.rmtree(self._base, ignore_errors=True)
