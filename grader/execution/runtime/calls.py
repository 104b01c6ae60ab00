"""Performing a task's calls, the same way in a sandbox, a plain process and a notebook."""

import builtins
import sys
import threading
import warnings
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from types import CodeType
from typing import Any

from .console import Console
from .forbidden import Watch
from .patches import Patches
from .seeding import Seeder


class Stage:
    """The surroundings in which student code runs, until `patches` is closed."""

    def __init__(
        self, patches: Patches, forbidden: tuple[str, ...], owns: Callable[[CodeType], bool]
    ) -> None:
        self._patches = patches
        self.console = Console()
        self.watch = Watch(forbidden, patches, owns)
        self.seeder = Seeder(patches)
        patches.enter_context(warnings.catch_warnings())
        for stream in ("stdin", "stdout", "stderr"):
            patches.set(sys, stream, getattr(sys, stream))
        patches.set(builtins, "print", self.console.print)
        patches.set(builtins, "input", _no_input)
        self.watch.guard_imported()

    def follow_imports(
        self, own_modules: Collection[str], importing: Callable[[], AbstractContextManager[object]]
    ) -> None:
        """Run each first import of a library inside `importing()`, and guard what it brings."""
        # Every import passes through this function when, and only when, it has work to do.
        machinery: Any = sys.modules["_frozen_importlib"]
        find_and_load = machinery._find_and_load
        busy = threading.Lock()

        def load(name: str, *rest: object) -> Any:
            is_new_library = name not in sys.modules and name.partition(".")[0] not in own_modules
            if not is_new_library or not busy.acquire(blocking=False):
                return find_and_load(name, *rest)
            try:
                with importing():
                    module = find_and_load(name, *rest)
                    self.watch.guard_imported()
                    return module
            finally:
                busy.release()

        self._patches.set(machinery, "_find_and_load", load)

    def silence_warnings(self) -> None:
        warnings.simplefilter("ignore")


def invoke(
    function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> object:
    """The one place from which a forbidden function, handed in as the answer, can be called."""
    return function(*args, **kwargs)


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nothing to read: the function gets its inputs as arguments")
