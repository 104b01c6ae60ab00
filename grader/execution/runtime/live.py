"""Running trials on names that exist in this process: a notebook's, or the course's own."""

import _thread
import linecache
import signal
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from ...values.codec import Codec
from ..loading.tracebacks import frames_of
from ..protocol import Call, Frame, Located, Outcome, Raised, Run, Stop, Task
from ..resuming import resumed
from . import stops
from .arguments import unpack
from .data_files import in_folder_with
from .executor import ENDS_TASK, Executor
from .globals_read import global_read_by
from .messages import raised_fields, read_raised, reply_room
from .patches import Patches
from .seeding import keep_generators
from .trials import TRIAL_FILE, unset_variables

_NOT_THE_STUDENTS = (
    "<frozen",
    TRIAL_FILE,
    str(Path(__file__).parents[2]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(np.__file__).parent),
)
_TICK = 0.05


@contextmanager
def live_executor(
    forbidden: tuple[str, ...] = (),
    importing: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Iterator[Executor]:
    """An executor whose patches and seeds are undone when the block ends."""
    with Patches() as patches:
        keep_generators(patches)
        patches.enter_context(np.errstate(**np.geterr()))
        yield Executor(_LiveHost(importing), patches, forbidden)


def run_live(task: Task, names: Mapping[str, Any]) -> Run:
    """Run a task on `names`. Only the CPU limit applies, and only in the main thread."""
    run_once = partial(_run_once, names)
    return resumed(task, run_once(task), run_once)


def _run_once(names: Mapping[str, Any], task: Task) -> Run:
    located = tuple(
        Located(wanted.name, "found", global_read=global_read_by(names[wanted.name]))
        if wanted.name in names
        else Located(wanted.name, "missing")
        for wanted in task.functions
    )
    names = {**unset_variables(task), **names}
    outcomes: list[Outcome | None] = []
    forbidden: list[str] = []
    stop: Stop | None = None
    encode, timer = Codec(reply_room(task)).passed_through, _Timer(task)

    def perform(call: Call) -> Outcome | None:
        if any(name not in names for name in call.trial.uses):
            return None
        with in_folder_with(call.files, task.data):
            return executor.perform(call.trial, names, unpack(call.arguments), call.seed, encode)

    with live_executor(task.forbidden, timer.paused) as executor:
        try:
            with timer.running(), executor.forbidden.watching(task.forbidden, forbidden.append):
                for call in task.calls:
                    outcomes.append(perform(call))
        except KeyboardInterrupt:
            if (stop := timer.stop) is None:
                raise
        except ENDS_TASK as error:
            stop = stops.from_reason(stops.reason_for(error), task)
    kept = outcomes[: len(task.calls) - 1] if stop else outcomes
    return Run(located, tuple(kept), stop, next(iter(forbidden), None), timer.cpu_seconds())


def describe(error: BaseException) -> Raised:
    """The exception, with the frames that are not a library's."""
    frames = [
        Frame(
            "your code" if frame.f_globals.get("__name__") == "__main__" else Path(file).name,
            None,
            line,
            frame.f_code.co_name,
            linecache.getline(file, line).strip(),
        )
        for frame, line in frames_of(error)
        if _owns(frame.f_code) and (file := frame.f_code.co_filename)
    ]
    types = tuple(kind.__name__ for kind in type(error).__mro__[:-1])
    return read_raised(raised_fields(Raised(types, str(error), tuple(frames))))


def _owns(code: CodeType) -> bool:
    return (
        not code.co_filename.startswith(_NOT_THE_STUDENTS) and "-packages" not in code.co_filename
    )


class _LiveHost:
    def __init__(self, importing: Callable[[], AbstractContextManager[object]]) -> None:
        self.owns, self.importing = _owns, importing

    def raised(self, error: BaseException) -> Raised:
        if isinstance(error, KeyboardInterrupt):
            raise error
        return describe(error)


class _Timer:
    """Interrupts the main thread, as Ctrl-C does, once a task is out of time."""

    def __init__(self, task: Task) -> None:
        self.stop: Stop | None = None
        self._task = task
        self._start = time.process_time()
        self._paused = False
        self._finished = threading.Event()

    def cpu_seconds(self) -> float:
        return time.process_time() - self._start

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._paused, used = True, self.cpu_seconds()
        try:
            yield
        finally:
            self._start, self._paused = time.process_time() - used, False

    @contextmanager
    def running(self) -> Iterator[None]:
        self._start = time.process_time()
        watcher = threading.Thread(target=self._watch, daemon=True)
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        # A job in the background starts with Ctrl-C ignored.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        watcher.start()
        try:
            yield
        finally:
            self._finished.set()
            watcher.join()
            signal.signal(signal.SIGINT, handler or signal.SIG_DFL)

    def _watch(self) -> None:
        while not self._finished.wait(_TICK):
            if not self._paused and self.cpu_seconds() > self._task.seconds:
                self.stop = stops.out_of_cpu(self._task, True)
                _thread.interrupt_main()
                self._finished.wait(10 * _TICK)
