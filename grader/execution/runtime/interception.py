"""Standing between the code under test and the functions that it builds on.

Each call is counted, and may be answered by a right version that lives in another process.
"""

import builtins
import inspect
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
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
            own = {
                id(value)
                for namespace in namespaces
                for name in names
                if callable(value := namespace.get(name))
            }
            for namespace in namespaces:
                # By identity, since it may have been imported under another name.
                keys = [key for key, value in namespace.items() if id(value) in own]
                for key in keys:
                    restore.callback(namespace.__setitem__, key, namespace[key])
                    namespace[key] = _stand_in(wanted.name, namespace[key], counts, ask)
                for key in names if ask else ():
                    if key not in namespace:
                        restore.callback(namespace.pop, key, None)
                        namespace[key] = _stand_in(wanted.name, None, counts, ask)
        yield


def _namespaces(callers: Iterable[object], owns: Callable[[CodeType], bool]) -> list[Namespace]:
    """The globals of the callers, and of all the student's code that those lead to."""
    found: dict[int, Namespace] = {}
    pending = list(callers)
    while pending:
        for function in _functions_in(pending.pop()):
            if id(function.__globals__) not in found and owns(function.__code__):
                found[id(function.__globals__)] = function.__globals__
                pending += function.__globals__.values()
    return list(found.values())


def _functions_in(value: object) -> Iterator[FunctionType]:
    if type(value) is FunctionType:
        yield value
    if isinstance(value, type | ModuleType):
        yield from (item for item in [*vars(value).values()] if type(item) is FunctionType)
    elif callable(value) and type(inner := getattr(value, "__wrapped__", None)) is FunctionType:
        yield inner


def _stand_in(name: str, own: Any, counts: dict[str, int], ask: Ask | None) -> Any:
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
    """Keywords are those of the student's own version, which may have renamed its parameters."""
    try:
        bound = inspect.signature(own).bind(*args, **kwargs)
    except (TypeError, ValueError):
        return args, kwargs
    return bound.args, bound.kwargs
