"""Noticing when student code, and not a library at its own work, calls a forbidden function."""

import dis
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from types import CodeType, FrameType
from typing import Any

import numpy as np

from .guards import find_targets, is_compiled_class, make_guard, resolve
from .patches import Patches
from .trials import trial_of

# Library code whose job is to call the function that it is given.
_FORWARDING_MODULES = ("concurrent.", "contextlib", "functools", "threading", "timeit", "joblib")
_FORWARDING_FUNCTIONS = frozenset(
    {
        "_call_as_normal",
        "_get_ufunc_and_otypes",
        "_vectorize_call",
        "_vectorize_call_with_signature",
        "apply_along_axis",
        "apply_over_axes",
        "fromfunction",
        "piecewise",
    }
)
_SAMPLERS = frozenset(dir(np.random.Generator) + dir(np.random.RandomState))


class ForbiddenCalls:
    """Reports calls of forbidden functions.

    Guards replace them before student code loads, so that its imports get the guards. These report
    nothing outside `watching`.
    """

    def __init__(
        self, names: Sequence[str], patches: Patches, owns: Callable[[CodeType], bool]
    ) -> None:
        self._names = names
        self._patches = patches
        self._owns = owns
        self._watched: Sequence[str] = ()
        self._report: Callable[[str], None] | None = None

    def guard_imported(self) -> None:
        """Put guards on the forbidden functions of the modules that are imported so far."""
        for target in find_targets(self._names):
            guard = make_guard(target.original, partial(self._notice, target.names))
            for owner, attribute in target.places:
                self._patches.set(owner, attribute, guard)

    @contextmanager
    def watching(self, names: Sequence[str], report: Callable[[str], None]) -> Iterator[None]:
        """Report the first of `names` that is called."""
        self._watched, self._report = names, report
        try:
            with self._watching_methods(names):
                yield
        finally:
            self._watched = ()

    @contextmanager
    def _watching_methods(self, names: Sequence[str]) -> Iterator[None]:
        """ForbiddenCalls methods such as `list.sort`, which cannot be replaced, with a profiler."""
        methods = [(name, *resolve(name)[:2]) for name in names if name.count(".") > 1]
        methods = [method for method in methods if is_compiled_class(method[1])]
        if not methods:
            yield
            return

        def profile(frame: FrameType, event: str, called: Any) -> None:
            if event == "c_call":
                for name, kind, attribute in methods:
                    if called.__name__ == attribute and isinstance(called.__self__, kind):
                        self._notice((name,), frame)

        previous = sys.getprofile()
        threading.setprofile(profile)
        sys.setprofile(profile)
        try:
            yield
        finally:
            sys.setprofile(previous)
            threading.setprofile(None)

    def _notice(self, names: tuple[str, ...], caller: FrameType | None) -> None:
        if not self._watched or self._report is None:
            return
        # Deciding calls functions that may be guarded themselves.
        watched, self._watched = self._watched, ()
        try:
            for name in names:
                if name in watched and self._is_students(name, caller):
                    watched = ()
                    self._report(name)
        finally:
            self._watched = watched

    def _is_students(self, name: str, caller: FrameType | None) -> bool:
        """Whether the student's code is behind the call of `name` that `caller` made."""
        home, _, function = name.rpartition(".")
        if caller is None:
            return True
        code = caller.f_code
        if (trial := trial_of(caller)) and function in code.co_names:
            # The author's own lines may call it by name.
            return function in trial.uses
        if self._owns(code) or not _is_in_a_module(caller):
            return not _is_sampling(name, code, caller.f_lineno)
        module = caller.f_globals["__name__"]
        if module.startswith(f"{__package__}."):
            return code.co_name == "invoke" or (
                code.co_name == "call" and self._is_students(name, caller.f_back)
            )
        forwards = module.startswith(_FORWARDING_MODULES) or code.co_name in _FORWARDING_FUNCTIONS
        if forwards and function not in code.co_names:
            return self._is_students(name, _caller_of_module(caller))
        # The function's own body, reached around its guard, has called the routine beneath.
        is_itself = code.co_name == function and module.startswith(home)
        return is_itself and self._is_students(name, caller.f_back)


def _caller_of_module(frame: FrameType) -> FrameType | None:
    caller = frame.f_back
    while caller and caller.f_globals is frame.f_globals:
        caller = caller.f_back
    return caller


def _is_in_a_module(frame: FrameType) -> bool:
    """Whether the frame belongs to a module, and not to code made with `exec` or `eval`."""
    file = frame.f_code.co_filename
    module = sys.modules.get(frame.f_globals.get("__name__", ""))
    return getattr(module, "__dict__", None) is frame.f_globals and (
        file.startswith("<frozen") or not file.startswith("<")
    )


@lru_cache(maxsize=256)
def _is_sampling(name: str, code: CodeType, line: int) -> bool:
    """Whether the call came from one of NumPy's samplers.

    They are compiled, so their own calls seem to come from the line that samples.
    """
    if not name.startswith("numpy.") or name.startswith("numpy.random"):
        return False
    mentioned = set(code.co_names) | {item for item in code.co_consts if isinstance(item, str)}
    samplers = {"multivariate_normal"} if name.startswith("numpy.linalg") else _SAMPLERS
    if name.rpartition(".")[2] in mentioned or samplers.isdisjoint(mentioned):
        return False
    spans = [range(start, end) for start, end, number in code.co_lines() if number == line]
    return any(
        step.opcode in dis.hasname and step.argval in samplers
        for step in dis.get_instructions(code)
        if any(step.offset in span for span in spans)
    )
