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
    """Runs each student in a confined fork of a warm interpreter.

    PyTorch makes a fork several times slower, so those who use it get an interpreter of their own.
    """

    def __init__(self, packages: Iterable[str], hidden: Iterable[Path]) -> None:
        super().__init__()
        self._hidden: set[str] = set()
        self._as_child = nullcontext if landlock.version() else jail.as_jailed_user
        self._interpreters = [WarmInterpreter()]
        self._interpreters[0].want(packages, ())
        self._is_proved = False
        self.hide(hidden)

    def hide(self, paths: Iterable[Path]) -> None:
        self._hidden |= {str(Path(path).resolve()) for path in paths}
        # At once, so that the interpreter does its part while the grader does other work.
        with self._lock:
            for warm in self._living_interpreters():
                warm.prepare(self._hidden)

    def prove(self, warm: WarmInterpreter | None = None) -> None:
        """Run a task of our own, so that no student is blamed where confinement does not work."""
        from ..runtime.arguments import pack

        warm = warm or self._interpreter_for((), ())
        warm.answer()
        call = Call(Trial(("is_refused",)), pack((__file__,), {}), 0)
        task = Task((Wanted("is_refused"),), (call,))
        try:
            (run,) = self._run_child(warm, Submission.of_script(_PROBE), [task])
        except (GraderError, OSError) as error:
            raise unavailable(f"a test run failed ({str(error).rstrip('.')})") from error
        if run.stop:
            raise unavailable(f"a test run was stopped ({run.stop.reason})")
        if [outcome and outcome.value for outcome in run.outcomes] != [True]:
            raise unavailable("a test run was not kept from the grader's own files")
        self._is_proved = True

    def _living_interpreters(self) -> list[WarmInterpreter]:
        for warm in [each for each in self._interpreters if not each.is_alive()]:
            self._interpreters.remove(warm)
            warm.close()
        return self._interpreters

    def _interpreter_for(
        self, packages: Collection[str], imports: Collection[str]
    ) -> WarmInterpreter:
        """An interpreter, with PyTorch only if that is needed. An unused one suits both."""
        needs_torch = loads_torch([*packages, *imports])
        living = self._living_interpreters()
        suited = (each for each in living if each.has_torch == needs_torch or not each.runs)
        if not (warm := next(suited, None)):
            living.append(warm := WarmInterpreter())
        warm.want(packages, imports)
        warm.prepare(self._hidden)
        return warm

    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        packages = {name for task in tasks for name in task.packages}
        try:
            warm = self._interpreter_for(packages, imports_of(submission, tasks))
            if not self._is_proved:
                self.prove(warm)
            warm.runs += 1
            return self._run_child(warm, submission, tasks)
        except BaseException:
            # Start afresh, and without any package that may have been the cause.
            self.close()
            raise

    def _run_child(
        self, warm: WarmInterpreter, submission: Submission, tasks: Sequence[Task]
    ) -> list[Run]:
        from ..runtime.request import forbidden_in, request
        from .reply_reader import ReplyReader
        from .supervision import Channel, Supervisor

        reader = ReplyReader(tasks)
        quota = scratch.DiskQuota([*submission.files.items(), *tasks[0].data.items()])
        warm.answer()
        with (
            warm.data.shown_to(tasks) as links,
            closing(Channel(request(submission, tasks, links))) as channel,
        ):
            channel.feed()
            warm.tell("spawn", forbidden_in(tasks), pipes=channel.theirs)
            channel.hand_over()
            Supervisor(warm.answer(), warm.scratch, quota, self._as_child).supervise(
                channel, reader
            )
            warm.tell("reap")
            exit_code, address_space = warm.answer()
        if not reader.closed:
            reader.stop(stops.from_exit_code(exit_code))
        _clear_scratch(warm.scratch, quota, reader)
        limits.require_enough_memory(tasks[0], reader.runs[-1], address_space)
        return reader.runs

    def close(self) -> None:
        while self._interpreters:
            self._interpreters.pop().close()


def _clear_scratch(folder: Path, quota: scratch.DiskQuota, reader: "ReplyReader") -> None:
    if quota.is_exceeded(folder):
        reader.overrule(stops.SCRATCH)
    elif shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
        raise GraderError(f"The disk that holds {folder.parents[2]} is full.")
    scratch.wipe(folder)
