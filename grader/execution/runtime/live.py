"""Performing a task on functions that already exist in this process, as in a notebook."""

import _thread
import linecache
import random
import signal
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import CodeType

import numpy as np

from ...values.codec import Codec
from ...values.encoding import TooLarge
from ..protocol import Call, Frame, Located, Outcome, Raised, Run, Stop, Task
from . import stops
from .arguments import unpack
from .calls import Stage, invoke
from .messages import raised_fields, read_raised, reply_room
from .patches import Patches

_NOT_THE_STUDENTS = (
    "<frozen",
    str(Path(__file__).parents[2]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(np.__file__).parent),
)
_TICK = 0.05


def run_live(task: Task, functions: Mapping[str, Callable[..., object]]) -> Run:
    """Leave the process as it was found. Only the CPU limit applies, in the main thread."""
    located = tuple(
        Located(wanted.name, "found" if wanted.name in functions else "missing")
        for wanted in task.functions
    )
    outcomes: list[Outcome | None] = []
    forbidden: list[str] = []
    codec = Codec(reply_room(task))
    timer = _Timer(task)
    with Patches() as patches:
        stage = _set_stage(task, patches, timer)
        try:
            with timer.running(), stage.watch.armed(task.forbidden, forbidden.append):
                for call in task.calls:
                    function = functions.get(call.function)
                    outcomes.append(function and _perform(function, call, stage, codec))
        except KeyboardInterrupt:
            if timer.stop is None:
                raise
            stop: Stop | None = timer.stop
        except (MemoryError, SystemExit, TooLarge) as error:
            stop = stops.named(stops.reason_for(error), task)
        else:
            stop = None
    kept = outcomes[: len(task.calls) - 1] if stop else outcomes
    return Run(located, tuple(kept), stop, next(iter(forbidden), None), timer.cpu_seconds())


def _set_stage(task: Task, patches: Patches, timer: "_Timer") -> Stage:
    patches.callback(random.setstate, random.getstate())
    patches.callback(np.random.set_state, np.random.get_state(legacy=False))
    patches.enter_context(np.errstate(**np.geterr()))
    stage = Stage(patches, task.forbidden, _owns)
    stage.follow_imports((), timer.paused)
    stage.silence_warnings()
    return stage


def _perform(function: Callable[..., object], call: Call, stage: Stage, codec: Codec) -> Outcome:
    args, kwargs = unpack(call.arguments)
    stage.console.attach()
    stage.seeder.seed(call.seed)
    try:
        value = codec.passed_through(invoke(function, args, kwargs))
    except MemoryError:
        raise
    except Exception as error:
        return Outcome(None, _raised(error), stage.console.take())
    return Outcome(value, None, stage.console.take())


def _owns(code: CodeType) -> bool:
    return (
        not code.co_filename.startswith(_NOT_THE_STUDENTS) and "-packages" not in code.co_filename
    )


def _raised(error: Exception) -> Raised:
    frames = [
        Frame(
            "your code" if frame.f_globals.get("__name__") == "__main__" else Path(file).name,
            None,
            line,
            frame.f_code.co_name,
            linecache.getline(file, line).strip(),
        )
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _owns(frame.f_code) and (file := frame.f_code.co_filename)
    ]
    types = tuple(kind.__name__ for kind in type(error).__mro__[:-1])
    return read_raised(raised_fields(Raised(types, str(error), tuple(frames))))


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
