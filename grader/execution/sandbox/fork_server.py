"""Forking confined children. All that does not depend on the student is done before the fork."""

import gc
import marshal
import os
import resource
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ...errors import GraderError
from ..protocol import Task
from ..runtime import messages
from ..runtime.child import serve
from ..runtime.patches import Patches
from ..runtime.sender import Sender
from ..runtime.session import Session
from . import kernel, landlock, limits, scratch
from .control import commands
from .jail import Jail
from .launch import SYSTEM_VARIABLES, import_packages
from .library_shims import install_shims
from .preloading import preload
from .readable import Readable, find_readable
from .seccomp import Filter
from .warm_up import warm_up, warm_up_libraries

_OPEN_FILES = 64


class ForkServer:
    """It is made and loaded in the warm interpreter, and serves one runner in a fork of that.

    `prepare`, `spawn`, `reap` and `leave` are the commands that the runner sends.
    """

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._filter = Filter()
        self._confinement: landlock.Ruleset | Jail | None = None
        self._readable: Readable | None = None
        self._address_space = 0
        self._child = 0
        # Each child puts its own pipe in the place of this one's ends.
        self._pipe = os.pipe()
        self._requests = os.fdopen(self._pipe[0], "rb", buffering=1 << 16)
        self._sender = Sender(self._pipe[1])
        self._patches = Patches()
        self._forbidden: tuple[str, ...] | None = None
        for name in SYSTEM_VARIABLES:
            os.environ.pop(name, None)
        os.umask(0o022)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        # An outside SIGINT must end a child, and not pass for an exception in the student's code.
        # The others may have been ignored by whatever started the grader, such as nohup.
        for number in (signal.SIGINT, signal.SIGCHLD, signal.SIGHUP, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        limits.lower(resource.RLIMIT_CORE, 0)
        kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
        install_shims(confined=True)
        warm_up()

    def load(self, packages: Sequence[str], imported: Sequence[str], is_busy: bool) -> None:
        """Import the `packages` that the course declares, and what students have `imported`.

        With `is_busy`, more time is spent here to make each fork cheaper.
        """
        # `prepare` reports it.
        with suppress(GraderError):
            import_packages(packages)
        preload(imported, packages)
        warm_up_libraries([*packages, *imported] if is_busy else packages)
        gc.freeze()
        if is_busy:
            kernel.use_huge_pages()

    def serve(self, descriptor: int, grader: int) -> None:
        """Obey the commands on this socket. When they end, remove the runner's files."""
        self._pid, control = os.getpid(), socket.socket(fileno=descriptor)
        try:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())
            for message, pipes in commands(control, grader):
                command, *arguments = marshal.loads(message)
                try:
                    reply = True, getattr(self, command)(*arguments, *pipes)
                except (GraderError, OSError) as error:
                    reply = False, str(error)
                control.send(marshal.dumps(reply))
        except ConnectionError:
            pass
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            self.reap()
            if self._folder:
                scratch.remove(self._folder)
            # The socket closes only now, which tells the runner that all is done.
            control.close()

    def prepare(
        self, folder: str, packages: Sequence[str], hidden: Sequence[str], is_busy: bool
    ) -> None:
        """Work out what children may read. `folder` is their scratch folder."""
        self._folder = Path(folder)
        self._drop_session()
        import_packages(packages)
        readable = find_readable(packages, hidden)
        if readable != self._readable:
            old, self._confinement, self._readable = self._confinement, None, None
            if old:
                old.close()
            self._confinement = (landlock.Ruleset if landlock.version() else Jail)(
                readable, self._folder
            )
            self._readable = readable
        scratch.wipe(self._folder)
        gc.freeze()
        if is_busy:
            # Writing to a page that the warm interpreter shares has split it.
            kernel.use_huge_pages()

    def spawn(self, forbidden: tuple[str, ...], requests: int, replies: int) -> int:
        """Fork a child that uses these two pipes, and return its process id."""
        if forbidden != self._forbidden:
            self._make_session(forbidden)
        self._child = os.fork()
        if not self._child:
            try:
                self._become_child(requests, replies)
            finally:
                os._exit(1)
        return self._child

    def reap(self) -> tuple[int, int]:
        """End the child, and return its exit code and the address space that it began with."""
        child, self._child = self._child, 0
        if not child:
            return 0, self._address_space
        os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        return os.waitstatus_to_exitcode(status), self._address_space

    def leave(self) -> None:
        """Leave the runner's files to the next fork server."""
        self._folder = None

    def _drop_session(self) -> None:
        self._patches.close()
        self._forbidden = None

    def _make_session(self, forbidden: tuple[str, ...]) -> None:
        assert self._confinement and self._readable
        self._drop_session()
        patches, home = self._patches, self._confinement.home
        self._session = Session(forbidden, self._sender, patches)
        # Nothing else collects the last session, and a server goes through many.
        gc.collect()
        patches.set(tempfile, "tempdir", home)
        for name in ("HOME", "TMPDIR"):
            os.environ[name] = home
            patches.callback(os.environ.pop, name)
        patches.set(sys, "path", [*self._readable.import_path])
        patches.set(sys, "argv", sys.argv[:1])
        patches.set(sys, "orig_argv", sys.orig_argv[:1])
        patches.set(sys, "dont_write_bytecode", True)
        self._forbidden = forbidden
        self._address_space = limits.address_space()

    def _become_child(self, requests: int, replies: int) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(requests, self._pipe[0])
        os.dup2(replies, self._pipe[1])
        try:
            self._confine()
        except OSError as error:
            self._sender.send_value(messages.FAULT, f"it could not be confined ({error})")
            os._exit(1)
        serve(self._requests, self._sender, self._apply_limits)

    def _confine(self) -> None:
        assert self._confinement
        # Opened here, or students could signal to each other through its flags.
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
        self._confinement.enter()
        os.chdir(self._confinement.home)
        kept = sorted(self._pipe)
        for low, high in zip([2, *kept], [*kept, 1 << 20], strict=True):
            os.closerange(low + 1, high)
        # After the change of user, which would clear it.
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._pid:
            os._exit(1)

    def _apply_limits(self, tasks: Sequence[Task]) -> Session:
        """The last step of confinement, once the child has written its files."""
        limits.limit_memory(tasks[0].memory_mb, self._address_space)
        limits.lower(resource.RLIMIT_FSIZE, scratch.SCRATCH_BYTES)
        limits.lower(resource.RLIMIT_NOFILE, _OPEN_FILES)
        self._filter.apply()
        return self._session
