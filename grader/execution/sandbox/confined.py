"""The runner that confines student code, on Linux."""

import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GraderError
from ..protocol import Call, Run, Task, Trial, Wanted
from ..runtime import stops
from ..submission.records import Submission
from . import jail, landlock, limits, scratch
from .base import ProcessRunner
from .fork_client import ForkClient
from .preloading import imports_of, loads_torch
from .support import unavailable
from .warm import WarmInterpreter

if TYPE_CHECKING:
    from .reply_reader import ReplyReader

_FULL_DISK_BYTES = 1 << 20
_PROBE = """
def is_refused(path):
    try:
        open(path).close()
    except OSError:
        return True
    return False
"""


class ConfinedRunner(ProcessRunner):
    """Runs each student in a confined child of a fork server.

    PyTorch makes a fork several times slower, so those who use it get a fork server of their own.
    The servers come from the `shared` warm interpreter while that works, or else from its own.
    """

    def __init__(
        self, packages: Iterable[str], hidden: Iterable[Path], shared: WarmInterpreter | None = None
    ) -> None:
        super().__init__()
        self._hidden: set[str] = set()
        self._as_child = nullcontext if landlock.version() else jail.as_jailed_user
        self._shared = shared
        self._own: WarmInterpreter | None = None
        self._servers = [ForkClient()]
        self._servers[0].want(packages, ())
        self._is_proved = False
        self.hide(hidden)

    def hide(self, paths: Iterable[Path]) -> None:
        self._hidden |= {str(Path(path).resolve()) for path in paths}
        # At once, so that the fork server does its part while the grader does other work.
        with self._lock:
            for server in self._living_servers():
                self._prepare(server)

    def prove(self, server: ForkClient | None = None) -> None:
        """Run a task of our own, so that no student is blamed where confinement does not work."""
        from ..runtime.arguments import pack

        server = server or self._server_for((), ())
        server.answer()
        call = Call(Trial(("is_refused",)), pack((__file__,), {}), 0)
        task = Task((Wanted("is_refused"),), (call,))
        try:
            (run,) = self._run_child(server, Submission.of_script(_PROBE), [task])
        except (GraderError, OSError) as error:
            raise unavailable(f"a test run failed ({str(error).rstrip('.')})") from error
        if run.stop:
            raise unavailable(f"a test run was stopped ({run.stop.reason})")
        if [outcome and outcome.value for outcome in run.outcomes] != [True]:
            raise unavailable("a test run was not kept from the grader's own files")
        self._is_proved = True

    def _prepare(self, server: ForkClient) -> None:
        warm = self._shared if self._shared and self._shared.is_alive() else self._own
        if is_untried := warm is None:
            self._own = warm = WarmInterpreter()
        server.prepare(warm, self._hidden, is_untried)

    def _living_servers(self) -> list[ForkClient]:
        if self._own and not self._own.is_alive():
            self.close()
        for server in [each for each in self._servers if not each.is_alive()]:
            self._servers.remove(server)
            server.close()
        return self._servers

    def _server_for(self, packages: Collection[str], imports: Collection[str]) -> ForkClient:
        """A fork server, with PyTorch only if that is needed. An unused one suits both."""
        needs_torch = loads_torch([*packages, *imports])
        living = self._living_servers()
        suited = (each for each in living if each.has_torch == needs_torch or not each.runs)
        if not (server := next(suited, None)):
            living.append(server := ForkClient())
        server.want(packages, imports)
        self._prepare(server)
        return server

    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        packages = {name for task in tasks for name in task.packages}
        try:
            server = self._server_for(packages, imports_of(submission, tasks))
            if not self._is_proved:
                self.prove(server)
            server.runs += 1
            return self._run_child(server, submission, tasks)
        except BaseException as error:
            # Start afresh, and without any package that may have been the cause.
            if isinstance(error.__cause__, TimeoutError):
                self._shared = None
            self.close()
            raise

    def _run_child(
        self, server: ForkClient, submission: Submission, tasks: Sequence[Task]
    ) -> list[Run]:
        from ..runtime.request import forbidden_in, request
        from .reply_reader import ReplyReader
        from .supervision import Channel, Supervisor

        reader = ReplyReader(tasks)
        quota = scratch.DiskQuota([*submission.files.items(), *tasks[0].data.items()])
        server.answer()
        with (
            server.data.shown_to(tasks) as links,
            closing(Channel(request(submission, tasks, links))) as channel,
        ):
            channel.feed()
            server.tell("spawn", forbidden_in(tasks), pipes=channel.theirs)
            channel.hand_over()
            Supervisor(server.answer(), server.scratch, quota, self._as_child).supervise(
                channel, reader
            )
            server.tell("reap")
            exit_code, address_space = server.answer()
        if not reader.closed:
            reader.stop(stops.from_exit_code(exit_code))
        _clear_scratch(server.scratch, quota, reader)
        limits.require_enough_memory(tasks[0], reader.runs[-1], address_space)
        return reader.runs

    def close(self) -> None:
        while self._servers:
            self._servers.pop().close()
        if self._own:
            self._own.close()
        self._own = None


def _clear_scratch(folder: Path, quota: scratch.DiskQuota, reader: "ReplyReader") -> None:
    if quota.is_exceeded(folder):
        reader.overrule(stops.SCRATCH)
    elif shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
        raise GraderError(f"The disk that holds {folder.parents[2]} is full.")
    scratch.wipe(folder)
