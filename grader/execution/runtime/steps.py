"""Counting the lines of Python that a call runs, which no load on the machine can change."""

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


class _CountedMap(map):  # type: ignore[type-arg]
    """`map` over a compiled function is a loop that would otherwise run no line."""

    def __next__(self) -> Any:
        return super().__next__()


class StepCounter:
    """Counts lines in libraries too, since a loop can hide in one, but none run by an import."""

    def __init__(self) -> None:
        self.steps = 0
        self._is_importing = False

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
        if self._is_importing:
            return None
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            self._is_importing = True
            return self._await_import
        return self._count

    def _await_import(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._is_importing = event != "return"
        return self._await_import

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += event == "line"
        if self.steps >= MOST_STEPS:
            sys.settrace(None)
        return self._count
