"""The runner that confines student code, on Linux."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GraderError
from ..protocol import Call, Run, Task, Trial, Wanted
from ..runtime import stops
from ..submission.records import Submission
from . import jail, landlock, limits, scratch
from .base import ProcessRunner
from .preloading import modules_to_preload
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
    def __init__(self, packages: Iterable[str], hidden: Iterable[Path]) -> None:
        super().__init__()
        self._packages = set(packages)
        self._preloaded: set[str] = set()
        self._hidden: set[str] = set()
        self._as_child = nullcontext if landlock.version() else jail.as_prisoner
        self._warm: WarmInterpreter | None = None
        self._prepared: object = None
        self._is_proved = False
        self.hide(hidden)

    def hide(self, paths: Iterable[Path]) -> None:
        self._hidden |= {str(Path(path).resolve()) for path in paths}
        # At once, so that the interpreter does its part while the grader does other work.
        with self._lock:
            self._ready_interpreter()

    def prove(self) -> None:
        """Run a task of our own, so that no student is blamed where confinement does not work."""
        from ..runtime.arguments import pack

        warm = self._ready_interpreter()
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

    def _ready_interpreter(self) -> WarmInterpreter:
        if self._warm and not self._warm.is_alive():
            self.close()
        self._warm = self._warm or WarmInterpreter()
        wanted = sorted(self._packages), sorted(self._preloaded), sorted(self._hidden)
        if wanted != self._prepared:
            self._warm.tell("prepare", *wanted)
            self._prepared = wanted
        return self._warm

    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        self._packages.update(name for task in tasks for name in task.packages)
        self._preloaded = modules_to_preload(submission, self._packages, self._preloaded)
        try:
            if not self._is_proved:
                self.prove()
            return self._run_child(self._ready_interpreter(), submission, tasks)
        except BaseException:
            # Start afresh, and without any package that may have been the cause.
            self._packages.clear()
            self._preloaded.clear()
            self.close()
            raise

    def _run_child(
        self, warm: WarmInterpreter, submission: Submission, tasks: Sequence[Task]
    ) -> list[Run]:
        from ..runtime.request import forbidden_in, request
        from .reply_reader import ReplyReader
        from .supervision import Channel, Supervisor

        reader = ReplyReader(tasks)
        allowance = scratch.Allowance([*submission.files.items(), *tasks[0].data.items()])
        warm.answer()
        with (
            warm.data.shown_to(tasks) as links,
            closing(Channel(request(submission, tasks, links))) as channel,
        ):
            channel.feed()
            warm.tell("spawn", forbidden_in(tasks), pipes=channel.theirs)
            channel.hand_over()
            Supervisor(warm.answer(), warm.scratch, allowance, self._as_child).supervise(
                channel, reader
            )
            warm.tell("reap")
            exit_code, address_space = warm.answer()
        if not reader.closed:
            reader.stop(stops.ended(exit_code))
        _clear_scratch(warm.scratch, allowance, reader)
        limits.check_memory_was_there(tasks[0], reader.runs[-1], address_space)
        return reader.runs

    def close(self) -> None:
        warm, self._warm, self._prepared = self._warm, None, None
        if warm:
            warm.close()


def _clear_scratch(folder: Path, allowance: scratch.Allowance, reader: "ReplyReader") -> None:
    if allowance.is_exceeded(folder):
        reader.overrule(stops.SCRATCH)
    elif shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
        raise GraderError(f"The disk that holds {folder.parents[2]} is full.")
    scratch.wipe(folder)
