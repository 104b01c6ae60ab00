"""The one place where a trial runs: on the reference, a mistake, a live notebook or an upload."""

import builtins
import sys
import threading
import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from types import CodeType
from typing import Any, Protocol

from ...values.encoding import TooLarge
from ..protocol import NO_SEED, Outcome, Raised, Trial
from .arguments import Arguments
from .changes import ArgumentWatch
from .console import Console
from .forbidden import ForbiddenCalls
from .given_functions import GivenFunction
from .interception import Ask, intercepted
from .observing import observed
from .patches import Patches
from .seeding import Seeder
from .trials import Computed, failing_line, function_of

# These end a whole task, and not just one call.
ENDS_TASK = (MemoryError, SystemExit, TooLarge)
# For the top level of an upload and of a reference file.
LOADING_SEED = 0


class Host(Protocol):
    """What the executor needs from where it runs: a child process, or a live session."""

    def owns(self, code: CodeType) -> bool:
        """Whether this is the code under test, and not a library's."""

    def raised(self, error: BaseException) -> Raised:
        """Describe an exception. One that must end the whole run, like Ctrl-C, is raised again."""

    def importing(self) -> AbstractContextManager[object]:
        """A block in which a library is imported. Its time does not count towards the limit."""


class Executor:
    """Runs trials. It captures output, seeds generators and guards calls until `patches` is closed.

    `own_modules` names the modules of the code under test. Importing those counts as its CPU time.
    """

    def __init__(
        self,
        host: Host,
        patches: Patches,
        forbidden: tuple[str, ...] = (),
        own_modules: Collection[str] = (),
    ) -> None:
        self._host = host
        self._seeder = Seeder(patches)
        self.console = Console()
        self.forbidden = ForbiddenCalls(forbidden, patches, host.owns)
        patches.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        for stream in ("stdin", "stdout", "stderr"):
            patches.set(sys, stream, getattr(sys, stream))
        patches.set(builtins, "print", self.console.print)
        patches.set(builtins, "input", _no_input)
        self.forbidden.guard_imported()
        self._follow_imports(patches, own_modules)

    def reset(self, seed: int) -> None:
        """Make ready for code to run: capture what it prints, and seed every generator."""
        self.console.attach()
        if seed != NO_SEED:
            self._seeder.seed(seed)

    def perform(
        self,
        trial: Trial,
        names: Mapping[str, Any],
        arguments: Arguments,
        seed: int,
        encode: Callable[[object], object],
        ask: Ask | None = None,
    ) -> Outcome:
        """Run the trial on `names`. The outcome's value is what `encode` makes of the result.

        Encoding is part of the trial, since it drains a generator. Raises any of `ENDS_TASK`.
        With `ask`, right versions answer in place of the functions that the trial counts.
        """
        args, kwargs = arguments
        inputs = (*args, *kwargs.values())
        watch, calls = ArgumentWatch(inputs), dict[str, int]()
        try:
            names = {name: self._value_of(names[name]) for name in trial.uses}
            self.reset(seed)
            with (
                intercepted(trial.counted, names.values(), self._host.owns, calls, ask)
                if trial.counted
                else nullcontext()
            ):
                function = function_of(trial, names, kwargs)
                value, steps = observed(trial.observe, partial(invoke, function), arguments)
                value = encode(value)
        except ENDS_TASK:
            raise
        except BaseException as error:
            raised = self._host.raised(error)
            frames = (*failing_line(trial, error), *raised.frames)
            return Outcome(None, replace(raised, frames=frames), self.console.take())
        calls.update((each.name, each.calls) for each in inputs if type(each) is GivenFunction)
        return Outcome(value, None, self.console.take(), watch.changed(), calls, steps=steps)

    def _value_of(self, value: Any) -> Any:
        if type(value) is not Computed:
            return value
        self.reset(LOADING_SEED)
        return value.compute()

    def _follow_imports(self, patches: Patches, own_modules: Collection[str]) -> None:
        """Guard and seed each library as soon as it has been imported."""
        # Every import passes through this function when, and only when, it has work to do.
        machinery: Any = sys.modules["_frozen_importlib"]
        find_and_load = machinery._find_and_load
        busy = threading.Lock()

        def load(name: str, *rest: object) -> Any:
            is_new_library = name not in sys.modules and name.partition(".")[0] not in own_modules
            if not is_new_library or not busy.acquire(blocking=False):
                return find_and_load(name, *rest)
            try:
                with self._host.importing():
                    module = find_and_load(name, *rest)
                    self.forbidden.guard_imported()
                    self._seeder.seed_new_library()
                    return module
            finally:
                busy.release()

        patches.set(machinery, "_find_and_load", load)


def invoke(
    function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> object:
    """Call the answer. `forbidden.py` knows this frame, in case the answer is itself forbidden."""
    return function(*args, **kwargs)


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nothing to read: the function gets its inputs as arguments")
