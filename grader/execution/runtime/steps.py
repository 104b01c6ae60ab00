"""Counting the lines of Python that a call runs, a cost that is the same on a busy machine."""

import builtins
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .patches import Patches

# Counting stops here, so that it slows no call by more than a moment.
MOST_STEPS = 1_000_000
# Modules that import, or that write an array or a table out for printing.
_UNCOUNTED = (
    *("importlib._bootstrap", "_frozen_importlib", "numpy._core.arrayprint"),
    *("numpy.core.arrayprint", "torch._tensor_str", "pandas.io.formats"),
)


class _CountedMap(map):  # type: ignore[type-arg]
    """`map` over a compiled function is a loop that would otherwise run no line."""

    def __next__(self) -> Any:
        return super().__next__()


class StepCounter:
    """Counts lines in libraries too, as a loop can hide in one, but none that import or print."""

    def __init__(self) -> None:
        self.steps = 0
        self._is_paused = False

    @contextmanager
    def counting(self) -> Iterator[None]:
        before, in_threads, tracer = sys.gettrace(), threading.gettrace(), self._enter
        patches = Patches()
        # A forbidden `map` has a guard in its place, which must stay.
        if builtins.map is _CountedMap.__base__:
            patches.set(builtins, "map", _CountedMap)
        threading.settrace(tracer)
        sys.settrace(tracer)
        try:
            yield
        finally:
            was_stopped = sys.gettrace() is not tracer
            sys.settrace(before)
            threading.settrace(in_threads)
            patches.close()
            self.steps = MOST_STEPS if was_stopped else min(self.steps, MOST_STEPS)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self._is_paused:
            return None
        if str(frame.f_globals.get("__name__")).startswith(_UNCOUNTED):
            self._is_paused = True
            return self._await_return
        return self._count

    def _await_return(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._is_paused = event != "return"
        return self._await_return

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += event == "line"
        if self.steps >= MOST_STEPS:
            sys.settrace(None)
        return self._count
