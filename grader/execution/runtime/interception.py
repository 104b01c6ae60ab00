"""Intercepting the calls that the code under test makes to the functions it builds on.

Each call is counted, and may be answered by a right version that lives in another process.
"""

import builtins
import dis
import inspect
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial, wraps
from importlib import import_module
from itertools import product
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..protocol import Wanted

Namespace = dict[str, Any]
# Takes `(name, args, kwargs)`, and gives what `Task.answer` does.
Ask = Callable[[object], bytes]


@contextmanager
def intercepted(
    called: Sequence[Wanted],
    callers: Iterable[object],
    owns: Callable[[CodeType], bool],
    counts: dict[str, int],
    ask: Ask | None,
) -> Iterator[None]:
    """Add to `counts` each call that the code around `callers` makes to one of `called`."""
    namespaces = _namespaces(callers, owns)
    with ExitStack() as restore:
        for wanted in called:
            names = (wanted.name, *wanted.aliases)
            present = (namespace.get(name) for namespace in namespaces for name in names)
            for own in {id(each): each for each in present if callable(each)}.values():
                _divert(own, partial(_stand_in, wanted.name, counts, ask), namespaces, restore)
            for namespace, name in product(namespaces, names) if ask else ():
                if name not in namespace:
                    restore.callback(namespace.pop, name, None)
                    namespace[name] = _stand_in(wanted.name, counts, ask, None)
        yield


def _divert(
    own: Any, stand_in_for: Callable[[Any], Any], namespaces: list[Namespace], restore: ExitStack
) -> None:
    """Send the calls of `own` to its stand-in, until `restore` is closed."""
    if type(own) is FunctionType and not own.__closure__:
        # Changing the function itself also reaches a list, a partial or a default that holds it.
        copy = FunctionType(own.__code__, own.__globals__, own.__name__, own.__defaults__)
        copy.__kwdefaults__ = own.__kwdefaults__
        vars(copy).update(vars(own))
        diverted = {"__code__": _forward.__code__, "__kwdefaults__": {"_to": stand_in_for(copy)}}
        for attribute, value in diverted.items():
            restore.callback(setattr, own, attribute, getattr(own, attribute))
            setattr(own, attribute, value)
        return
    for namespace in namespaces:
        for key in [key for key, value in namespace.items() if value is own]:
            restore.callback(namespace.__setitem__, key, own)
            namespace[key] = stand_in_for(own)


def _forward(*args: Any, _to: Callable[..., Any], **kwargs: Any) -> Any:
    return _to(*args, **kwargs)


def _namespaces(callers: Iterable[object], owns: Callable[[CodeType], bool]) -> list[Namespace]:
    """The globals of the callers, and of all the student's code that those lead to."""
    found: dict[int, Namespace] = {}
    pending = list(callers)
    pending += [m for each in pending for f in _functions_in(each) for m in _imported_by(f)]
    while pending:
        for function in _functions_in(pending.pop()):
            if id(function.__globals__) not in found and owns(function.__code__):
                found[id(function.__globals__)] = function.__globals__
                pending += function.__globals__.values()
    return list(found.values())


def _imported_by(function: FunctionType) -> Iterator[ModuleType]:
    """The modules that a function imports only once it is called."""
    code = function.__code__
    if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
        for step in dis.get_instructions(code):
            # If the import fails, it will fail again in the function.
            with suppress(Exception):
                yield from [import_module(step.argval)] if step.opname == "IMPORT_NAME" else ()


def _functions_in(value: object) -> Iterator[FunctionType]:
    if type(value) is FunctionType:
        yield value
    if isinstance(value, type | ModuleType):
        yield from (item for item in [*vars(value).values()] if type(item) is FunctionType)
    elif callable(value) and type(inner := getattr(value, "__wrapped__", None)) is FunctionType:
        yield inner


def _stand_in(name: str, counts: dict[str, int], ask: Ask | None, own: Any) -> Any:
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        counts[name] = counts.get(name, 0) + 1
        match pickle.loads(ask((name, *_by_position(own, args, kwargs)))) if ask else None:
            case ("returned", value):
                return value
            case ("raised", kind, message):
                raise getattr(builtins, kind)(message)
        if own is None:
            raise NameError(f"name {name!r} is not defined", name=name)
        return own(*args, **kwargs)

    return stand_in if own is None else wraps(own, updated=())(stand_in)


def _by_position(own: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """Make keyword arguments positional, as the student may have renamed the parameters."""
    try:
        bound = inspect.signature(own).bind(*args, **kwargs)
    except (TypeError, ValueError):
        return args, kwargs
    return bound.args, bound.kwargs
