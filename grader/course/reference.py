"""A reference file: the solution, other right solutions, and known mistakes."""

import inspect
import random
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from ..author import Function, Role
from ..errors import CourseError
from ..execution.protocol import Call, Frame, Outcome, Raised
from ..execution.runtime.arguments import unpack

LOAD_SECONDS = 30
MODULE_PREFIX = "_reference_"
# Swapping NumPy's global generator costs far less than saving and restoring its state.
_SPARE_GENERATOR = np.random.MT19937(0)


@dataclass(frozen=True)
class Variant:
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
    alternatives: tuple[Variant, ...]
    mistakes: tuple[Variant, ...]


class _OutOfTime(BaseException):
    """Not an Exception, so that no handler in the course's code swallows it."""


def load_reference(path: Path, names: Sequence[str]) -> Reference:
    label = f"reference/{path.name}"
    if not path.is_file():
        raise CourseError(f"{label} is missing")
    # Run from source: cached bytecode can outlive an edit made within the same second.
    module = sys.modules[MODULE_PREFIX + path.stem] = ModuleType(MODULE_PREFIX + path.stem)
    module.__file__ = str(path)
    try:
        source = path.read_text("utf-8-sig")
        with guarded(label, LOAD_SECONDS):
            exec(compile(source, label, "exec"), vars(module))
    except SyntaxError as error:
        raise CourseError(f"{label}:{error.lineno}: {error.msg}") from None
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        raise CourseError(explain(_raised(error), label)) from None
    for name in names:
        if not callable(getattr(module, name, None)):
            raise CourseError(f"{label}: expected it to define `{name}`")
    return Reference(
        source,
        module,
        {name: getattr(module, name) for name in names},
        _variants(module, "alternative", names, label),
        _variants(module, "mistake", names, label),
    )


def _variants(
    module: ModuleType, kind: str, names: Sequence[str], label: str
) -> tuple[Variant, ...]:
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
        found.append(Variant(name, of, function, hint))
    return tuple(found)


def invoke(function: Function, call: Call) -> Outcome:
    """Call the course's own code, inside `guarded`, on fresh copies of the arguments."""
    return outcome_of(function, *unpack(call.arguments))


def outcome_of(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
    try:
        return Outcome(function(*args, **kwargs))
    except (Exception, SystemExit) as error:
        return Outcome(raised=_raised(error))


def explain(raised: Raised, label: str) -> str:
    lines = [frame.line for frame in raised.frames if frame.file == label]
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


def _raised(error: BaseException) -> Raised:
    frames = (
        Frame(frame.f_code.co_filename, None, line, frame.f_code.co_name, "")
        for frame, line in traceback.walk_tb(error.__traceback__)
    )
    return Raised(tuple(kind.__name__ for kind in type(error).__mro__), str(error), tuple(frames))
