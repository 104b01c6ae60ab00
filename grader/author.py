"""What a reference file imports: `from grader import alternative, mistake`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Function = Callable[..., Any]


@dataclass(frozen=True)
class Role:
    """`of` names the function that is stood in for, where an exercise has several."""

    kind: Literal["alternative", "mistake"]
    of: str | None


def _marker(role: Role) -> Function:
    def mark(function: Function) -> Function:
        if not callable(function):
            raise TypeError(f"@{role.kind} takes only `of=`; a hint goes in the docstring")
        marked: Any = function
        marked.grader_role = role
        return function

    return mark


def alternative(function: Function | None = None, *, of: str | None = None) -> Any:
    """Mark another right solution, which must always earn full marks."""
    mark = _marker(Role("alternative", of))
    return mark(function) if function else mark


def mistake(function: Function | None = None, *, of: str | None = None) -> Any:
    """Mark a wrong solution, which the cases must always catch. Its docstring is the hint."""
    mark = _marker(Role("mistake", of))
    return mark(function) if function else mark
