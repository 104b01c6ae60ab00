"""Right versions of earlier exercises, which student code calls from its own process.

Only arguments and results cross over, so the references' code stays here.
"""

import builtins
import pickle
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields
from typing import Any

import numpy as np

from ..errors import CourseError
from ..values import Opaque, conform
from ..values.kind import Record
from .exercise import Exercise
from .reference import guarded
from .solver import MemoryLimit, pickled
from .suite import Case

# The references run unconfined, so student code must not hand them a path or an expression.
_HARMLESS_TEXT = re.compile(r"[\w ,-]*")
_NO_ANSWER = pickle.dumps(None)


class RightVersions:
    """Answers the student's calls of earlier functions. Where it cannot, their own is called."""

    def __init__(self, exercise: Exercise, cases: Iterable[Case]) -> None:
        self._owners = {name: each for each in exercise.earlier for name in each.functions}
        given = (_leaves(dict(case.inputs)) for case in cases)
        self._known_texts = {leaf for leaves in given for leaf in leaves if isinstance(leaf, str)}
        self._known_texts.update(name for each in exercise.earlier for name in each.spec.data)

    def __call__(self, request: object) -> bytes:
        match request:
            case (str(name), tuple(args), dict(kwargs)) if name in self._owners:
                if all(map(self._is_usable, _leaves(request))):
                    with suppress(CourseError, MemoryError, SystemExit):
                        return self._answer(name, args, kwargs)
        return _NO_ANSWER

    def _is_usable(self, leaf: object) -> bool:
        if isinstance(leaf, str):
            return leaf in self._known_texts or bool(_HARMLESS_TEXT.fullmatch(leaf))
        return not isinstance(leaf, Opaque | bytes)

    def _answer(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes:
        exercise = self._owners[name]
        function, seconds = exercise.reference.solutions[name], exercise.spec.limits.seconds
        label, inputs = f"reference/{exercise.id}.py", zlib.crc32(pickle.dumps((args, kwargs)))
        with exercise.beside_data(), guarded(label, seconds, inputs), MemoryLimit(exercise):
            try:
                value = function(*map(_usable, args), **{k: _usable(v) for k, v in kwargs.items()})
            except Exception as error:
                return pickle.dumps(("raised", _builtin_name(error), _message(name, error)))
            return pickled(("returned", value)) or _NO_ANSWER


def _usable(value: Any) -> Any:
    """A table or a sparse matrix as its library's object, and an array that may be written to."""
    if isinstance(value, np.ndarray):
        return value.copy()
    return conform(value, value) if isinstance(value, Record) else value


def _leaves(value: Any) -> Iterator[object]:
    if isinstance(value, Record) and not isinstance(value, Opaque):
        record: Any = value
        value = [getattr(record, field.name) for field in fields(record)]
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _builtin_name(error: Exception) -> str:
    """The nearest built-in class that can be made from a message alone."""
    names = (kind.__name__ for kind in type(error).__mro__)
    return next(n for n in names if hasattr(builtins, n) and not re.search("Unicode.|Group", n))


def _message(name: str, error: Exception) -> str:
    """The error's own words may quote the reference."""
    return f"a right `{name}` raises {type(error).__name__} on the arguments that you gave it"
