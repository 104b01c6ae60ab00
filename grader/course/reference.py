"""A reference file: the solution, other right solutions, and known mistakes."""

import inspect
import random
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from ..author import Function, Role
from ..errors import CourseError
from ..execution.protocol import Raised
from ..execution.runtime.executor import LOADING_SEED
from ..execution.runtime.live import describe, live_executor

LOAD_SECONDS = 30
MODULE_PREFIX = "_reference_"
# Swapping NumPy's global generator costs far less than saving and restoring its state.
_SPARE_GENERATOR = np.random.MT19937(0)


@dataclass(frozen=True)
class Substitute:
    """An alternative or a mistake, standing in for the function named `of`."""

    name: str
    of: str
    function: Function
    hint: str


@dataclass(frozen=True)
class Reference:
    source: str
    module: ModuleType
    solutions: Mapping[str, Function]
    alternatives: tuple[Substitute, ...]
    mistakes: tuple[Substitute, ...]


class _OutOfTime(KeyboardInterrupt):
    """Neither the executor nor a handler in the course's code takes this for an error."""


def load_reference(path: Path, names: Sequence[str]) -> Reference:
    label = f"reference/{path.name}"
    if not path.is_file():
        raise CourseError(f"{label} is missing")
    # Run from source: cached bytecode can outlive an edit made within the same second.
    module = sys.modules[MODULE_PREFIX + path.stem] = ModuleType(MODULE_PREFIX + path.stem)
    module.__file__ = str(path)
    try:
        source = path.read_text("utf-8-sig")
        with guarded(label, LOAD_SECONDS), live_executor() as executor:
            executor.reset(LOADING_SEED)
            exec(compile(source, label, "exec"), vars(module))
    except SyntaxError as error:
        raise CourseError(f"{label}:{error.lineno}: {error.msg}") from None
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        raise CourseError(explain(describe(error), label)) from None
    for name in names:
        if not callable(getattr(module, name, None)):
            raise CourseError(f"{label}: expected it to define `{name}`")
    return Reference(
        source,
        module,
        {name: getattr(module, name) for name in names},
        _substitutes(module, "alternative", names, label),
        _substitutes(module, "mistake", names, label),
    )


def _substitutes(
    module: ModuleType, kind: str, names: Sequence[str], label: str
) -> tuple[Substitute, ...]:
    found = []
    for name, function in vars(module).items():
        role = getattr(function, "grader_role", None)
        if not isinstance(role, Role) or role.kind != kind:
            continue
        origin = f"{label}:{inspect.unwrap(function).__code__.co_firstlineno}"
        if name in names:
            raise CourseError(f"{origin}: this @{kind} replaces the solution `{name}`; rename it")
        of = role.of or (names[0] if len(names) == 1 else None)
        if of is None or of not in names:
            raise CourseError(f'{origin}: expected @{kind}(of="...") with one of {list(names)}')
        hint = " ".join((function.__doc__ or "").split())
        if kind == "mistake" and not hint:
            raise CourseError(f"{origin}: expected `{name}` to have a docstring, which is its hint")
        found.append(Substitute(name, of, function, hint))
    return tuple(found)


def explain(raised: Raised, label: str) -> str:
    lines = [frame.line for frame in raised.frames if frame.file == Path(label).name]
    return f"{label}{f':{lines[-1]}' if lines else ''}: {raised.types[0]}: {raised.message}"


@contextmanager
def guarded(label: str, seconds: float) -> Iterator[None]:
    """Run the course's code quietly and repeatably, and end it if it loops."""
    state, generator = random.getstate(), get_bit_generator()
    random.seed(0)
    set_bit_generator(_SPARE_GENERATOR)
    np.random.seed(0)
    try:
        with _cpu_limit(seconds), warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            with redirect_stdout(sys.stderr):
                yield
    except _OutOfTime:
        raise CourseError(f"{label}: still running after {seconds:g} s of CPU time") from None
    finally:
        random.setstate(state)
        set_bit_generator(generator)


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def expire(*_: object) -> None:
        raise _OutOfTime

    handler = signal.signal(signal.SIGVTALRM, expire)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)
