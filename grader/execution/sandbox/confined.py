"""The runner that confines student code, on Linux."""

import re
import shutil
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import GraderError
from ..protocol import Run, Stop, Task
from ..runtime import stops
from ..submission.records import Submission
from . import jail, landlock, scratch
from .base import ProcessRunner
from .warm import WarmInterpreter

if TYPE_CHECKING:
    from .reply_reader import Ledger

_FULL_DISK_BYTES = 1 << 20
_MAX_PARTS = 50


class ConfinedRunner(ProcessRunner):
    def __init__(self, packages: Iterable[str], hidden: Iterable[Path]) -> None:
        super().__init__()
        self._packages = set(packages)
        self._parts: set[str] = set()
        self._hidden: set[str] = set()
        self._as_child = nullcontext if landlock.version() else jail.as_prisoner
        self._warm: WarmInterpreter | None = None
        self._prepared: object = None
        self.hide(hidden)

    def hide(self, paths: Iterable[Path]) -> None:
        self._hidden |= {str(Path(path).resolve()) for path in paths}
        # At once, so that the interpreter does its part while the grader does other work.
        with self._lock:
            self._ready_interpreter()

    def _ready_interpreter(self) -> WarmInterpreter:
        if self._warm and not self._warm.is_alive():
            self.close()
        self._warm = self._warm or WarmInterpreter()
        wanted = sorted(self._packages), sorted(self._parts), sorted(self._hidden)
        if wanted != self._prepared:
            self._warm.tell("prepare", *wanted)
            self._prepared = wanted
        return self._warm

    def _run_in_one_process(self, submission: Submission, tasks: Sequence[Task]) -> list[Run]:
        self._packages.update(name for task in tasks for name in task.packages)
        if len(self._parts) < _MAX_PARTS:
            self._parts.update(islice(_parts_used(submission, self._packages), _MAX_PARTS))
        try:
            return self._run_child(self._ready_interpreter(), submission, tasks)
        except BaseException:
            # Start afresh, and without any package that may have been the cause.
            self._packages.clear()
            self._parts.clear()
            self.close()
            raise

    def _run_child(
        self, warm: WarmInterpreter, submission: Submission, tasks: Sequence[Task]
    ) -> list[Run]:
        from ..runtime.request import forbidden_in, request
        from .reply_reader import Ledger
        from .supervision import Channel, Supervisor

        ledger = Ledger(tasks)
        allowance = scratch.Allowance([*submission.files.items(), *tasks[0].data.items()])
        warm.answer()
        with closing(Channel(request(submission, tasks))) as channel:
            channel.feed()
            warm.tell("spawn", forbidden_in(tasks), pipes=channel.theirs)
            channel.hand_over()
            Supervisor(warm.answer(), warm.scratch, allowance, self._as_child).supervise(
                channel, ledger
            )
            warm.tell("reap")
            exit_code, peak_mb = warm.answer()
        if not ledger.closed:
            ledger.stop(_ending(ledger.task, exit_code, peak_mb))
        _clear_scratch(warm.scratch, allowance, ledger)
        return ledger.runs

    def close(self) -> None:
        warm, self._warm, self._prepared = self._warm, None, None
        if warm:
            warm.close()


def _parts_used(submission: Submission, packages: set[str]) -> Iterator[str]:
    """Such as `scipy.linalg`: importing a large package does not import its parts."""
    for package in packages:
        pattern = re.compile(rf"{re.escape(package)}(?:\.| import )([a-z]\w{{0,30}})")
        for source in submission.sources:
            for cell in source.code:
                yield from (f"{package}.{part}" for part in set(pattern.findall(cell.text)))


def _ending(task: Task, exit_code: int, peak_mb: int) -> Stop:
    if exit_code != -signal.SIGKILL:
        return stops.ended(exit_code)
    if peak_mb > task.memory_mb / 2:
        return stops.out_of_memory(task)
    raise GraderError("The system killed the process running student code. Is it short of memory?")


def _clear_scratch(folder: Path, allowance: scratch.Allowance, ledger: "Ledger") -> None:
    if allowance.is_exceeded(folder):
        ledger.overrule(stops.SCRATCH)
    elif shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
        raise GraderError(f"The disk that holds {folder.parents[2]} is full.")
    scratch.wipe(folder)
