"""Finding the global data that a function reads, and the parameters that it never does."""

import dis
import re
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..protocol import GlobalRead

_NOT_ARGUMENTS = ("self", "cls", "_")


def global_read_by(value: object) -> GlobalRead | None:
    """A read of global data by a function or a class's methods, if there is one.

    A read in a function that also ignores a parameter is preferred.
    """
    members = [*vars(value).values()] if isinstance(value, type) else [value]
    reads = [read for each in members if type(each) is FunctionType and (read := _read(each))]
    return min(reads, key=lambda read: not read.unused, default=None)


def _read(function: FunctionType) -> GlobalRead | None:
    code, scope = function.__code__, function.__globals__
    codes = list(_nested(code))
    data = {name for each in codes for name in each.co_names if _is_data(scope.get(name))}
    if not data:
        return None
    steps = [step for each in codes for step in dis.get_instructions(each)]
    read = [step.argval for step in steps if step.opname == "LOAD_GLOBAL" and step.argval in data]
    used = _locals_used(steps)
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    unused = [name for name in parameters if name not in used and name not in _NOT_ARGUMENTS]
    # A global number or text is usually a constant, and an array usually a test's input.
    read.sort(key=lambda name: not _is_collection(scope[name]))
    is_constant = bool(read) and len(read[0]) > 1 and read[0].isupper()
    if not read or not (_is_collection(scope[read[0]]) or (unused and not is_constant)):
        return None
    return GlobalRead(code.co_name, read[0], unused[0] if unused else "")


def _locals_used(steps: list[dis.Instruction]) -> set[str]:
    """The locals that are read, less those overwritten before the code first branches."""
    used, overwritten, is_straight = set[str](), set[str](), True
    for step in steps:
        is_straight &= step.opcode not in dis.hasjrel
        # One instruction may load or store two variables.
        actions = re.findall("(LOAD|STORE)_(?:FAST|DEREF|CLOSURE)", step.opname)
        names = step.argval if isinstance(step.argval, tuple) else [step.argval]
        for action, name in zip(actions, names, strict=False):
            if action == "STORE" and is_straight:
                overwritten.add(name)
            elif action == "LOAD" and name not in overwritten:
                used.add(name)
    return used


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_data(value: Any) -> bool:
    return value is not None and not callable(value) and not issubclass(type(value), ModuleType)


def _is_collection(value: Any) -> bool:
    return hasattr(type(value), "__len__") and not issubclass(type(value), str)
