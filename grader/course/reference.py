"""A reference file: the solution, other right solutions, and known mistakes."""

import ast
import random
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from ..author import Function, Role
from ..errors import CourseError
from ..execution.protocol import Raised
from ..execution.runtime.executor import LOADING_SEED
from ..execution.runtime.live import describe, live_executor
from ..execution.runtime.trials import Computed
from .time_limit import time_limit

LOAD_SECONDS = 30
MODULE_PREFIX = "_reference_"
# Swapping NumPy's global generator costs far less than saving and restoring its state.
_SPARE_GENERATOR = np.random.MT19937(0)


@dataclass(frozen=True)
class Substitute:
    """An alternative or a mistake, standing in for the function named `of`.

    `instead` has all that it replaces, as a trial takes it.
    """

    name: str
    of: str
    function: Function
    hint: str
    instead: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reference:
    source: str
    module: ModuleType
    solutions: Mapping[str, Any]
    alternatives: tuple[Substitute, ...]
    mistakes: tuple[Substitute, ...]


def load_reference(
    path: Path, names: Sequence[str], variables: Collection[str], given: Mapping[str, Any]
) -> Reference:
    """The file starts out with the `given` names, of the exercises that it builds on."""
    label = f"reference/{path.name}"
    if not path.is_file():
        raise CourseError(f"{label} is missing")
    # Run from source: cached bytecode can outlive an edit made within the same second.
    module = sys.modules[MODULE_PREFIX + path.stem] = ModuleType(MODULE_PREFIX + path.stem)
    vars(module).update(given, __file__=str(path))
    start = dict(vars(module))
    try:
        source = path.read_text("utf-8-sig")
        with guarded(label, LOAD_SECONDS), live_executor() as executor:
            executor.reset(LOADING_SEED)
            exec(code := compile(source, label, "exec"), vars(module))
    except SyntaxError as error:
        raise CourseError(f"{label}:{error.lineno}: {error.msg}") from None
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        raise CourseError(explain(describe(error), label)) from None
    for name in names:
        if not (hasattr(module, name) if name in variables else callable(vars(module).get(name))):
            raise CourseError(f"{label}: expected it to define `{name}`")
    solutions = {name: getattr(module, name) for name in names}
    rerun = partial(_rerun, code, start)
    solutions.update({name: Computed(partial(rerun, name)) for name in variables})
    return Reference(
        source,
        module,
        solutions,
        tuple(_substitutes(module, source, "alternative", solutions, label, rerun)),
        tuple(_substitutes(module, source, "mistake", solutions, label, rerun)),
    )


def _rerun(code: CodeType, start: Mapping[str, Any], name: str) -> Any:
    scope = dict(start)
    exec(code, scope)
    return scope[name]


def _call_after_rerun(rerun: Callable[[str], Any], marked: str, variable: str) -> object:
    """A stand-in's value. The top level runs again first, as it may hold the case's data."""
    found = rerun(marked)
    return (getattr(found, variable) if isinstance(found, type) else found)()


def _substitutes(
    module: ModuleType,
    source: str,
    kind: str,
    solutions: Mapping[str, Any],
    label: str,
    rerun: Callable[[str], Any],
) -> Iterator[Substitute]:
    for name, function in vars(module).items():
        # A subclass of a marked class is not marked itself.
        role = getattr(function, "__dict__", {}).get("grader_role")
        if not isinstance(role, Role) or role.kind != kind:
            continue
        instead = _replaced_by(function, role, solutions)
        for each in instead:
            if type(solutions[each]) is Computed:
                instead[each] = Computed(partial(_call_after_rerun, rerun, name, each))
        hint, fault = " ".join((function.__doc__ or "").split()), ""
        if name in solutions:
            fault = f"this @{kind} replaces the solution `{name}`; rename it"
        elif not instead:
            fault = f'expected @{kind}(of="...") with one of {list(solutions)}'
        elif kind == "mistake" and not hint:
            fault = f"expected `{name}` to have a docstring, which is its hint"
        if fault:
            raise CourseError(f"{label}:{_line_of(name, source)}: {fault}")
        yield Substitute(name, next(iter(instead)), function, hint, instead)


def _replaced_by(function: Any, role: Role, solutions: Mapping[str, Any]) -> dict[str, Any]:
    """A class that defines some of the wanted functions stands in for all of those together."""
    of = role.of or (next(iter(solutions)) if len(solutions) == 1 else None)
    if of is None and isinstance(function, type):
        return {name: getattr(function, name) for name in solutions if name in vars(function)}
    return {of: function} if of and of in solutions else {}


def _line_of(name: str, source: str) -> int:
    nodes = ast.walk(ast.parse(source))
    found = [n for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef) and n.name == name]
    return min(node.lineno for node in [found[-1], *found[-1].decorator_list]) if found else 1


def explain(raised: Raised, label: str) -> str:
    lines = [frame.line for frame in raised.frames if frame.file == Path(label).name]
    return f"{label}{f':{lines[-1]}' if lines else ''}: {raised.types[0]}: {raised.message}"


@contextmanager
def guarded(label: str, seconds: float, inputs: object = "") -> Iterator[None]:
    """Run the course's code quietly and repeatably, and end it if it loops."""
    with quietly(), time_limit(label, seconds, inputs):
        yield


@contextmanager
def quietly() -> Iterator[None]:
    """Seed the global generators, hide warnings, and keep printed text off standard output."""
    state, generator = random.getstate(), get_bit_generator()
    random.seed(0)
    set_bit_generator(_SPARE_GENERATOR)
    np.random.seed(0)
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"), redirect_stdout(sys.stderr):
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(state)
        set_bit_generator(generator)
