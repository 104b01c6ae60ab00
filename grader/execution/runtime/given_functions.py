"""Functions of the course's YAML as inputs. They travel as source, and count their calls."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, update_wrapper
from types import CodeType
from typing import Any

import numpy as np

from ...values.description import write_part
from ...values.kind import Kind, kind_of
from ...values.numbers import Array
from .trials import AUTHORS_SCOPE, TRIAL_FILE


class GivenFunction:
    """The function that `source` evaluates to, after `prelude` has run and with `values` set."""

    def __init__(self, name: str, source: str, prelude: str, values: Mapping[str, Any]) -> None:
        scope = {"np": np, "math": math, **AUTHORS_SCOPE}
        exec(_compiled(prelude, "exec"), scope)
        scope.update(values)
        self._function: Callable[..., Any] = eval(_compiled(f"({source}\n)", "eval"), scope)
        update_wrapper(self, self._function, updated=())
        self.name, self.source, self.prelude, self.values = name, source, prelude, values
        self.calls = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.calls += 1
        return self._function(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return GivenFunction, (self.name, self.source, self.prelude, self.values)

    def __repr__(self) -> str:
        return self.source


class GivenFunctions(Kind):
    types = (GivenFunction,)

    def describe(self, value: Any) -> str:
        return "a function"

    def show(self, value: Any, digits: int, depth: int) -> str:
        named = (f"{name} = {write_part(v, digits, depth + 1)}" for name, v in value.values.items())
        return "\nwith ".join([value.source, *named])

    def numbers(self, value: Any) -> list[Array]:
        return [array for held in value.values.values() for array in _floats(held)]

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        values, left = dict(value.values), list(numbers)
        for name, held in values.items():
            if count := len(_floats(held)):
                values[name], left = kind_of(held).with_numbers(held, left[:count]), left[count:]
        return GivenFunction(value.name, value.source, value.prelude, values)


def _floats(value: Any) -> list[Array]:
    """Its numbers, unless all are integers: those are sizes or powers, not to be nudged."""
    arrays = kind_of(value).numbers(value)
    return arrays if any(array.dtype.kind in "fc" for array in arrays) else []


@lru_cache(maxsize=1024)
def _compiled(source: str, mode: str) -> CodeType:
    code: CodeType = compile(source, TRIAL_FILE, mode)
    return code
