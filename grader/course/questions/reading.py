"""The numbers or letters that a typed answer stands for."""

import ast
import math
import operator
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from ...values.numbers import Array
from .spelling import (
    COUNT_REWRITES,
    LETTER_REWRITES,
    NUMBER_REWRITES,
    UNREADABLE,
    Unclear,
    rewritten,
)

LARGEST_NUMBER = 1e100
OUT_OF_RANGE = "This is undefined, or too large to be a number here."
CONSTANTS = {"pi": math.pi, "e": math.e}
# `lb` and `lg` are how log2 and log10 are spelled by the time they are evaluated.
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "sqrt": np.sqrt,
    "abs": np.abs,
    "exp": np.exp,
    "ln": np.log,
    "lb": np.log2,
    "lg": np.log10,
    "ceil": np.ceil,
    "floor": np.floor,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
}


def read_numbers(text: str, shape: tuple[int, ...], unit: str = "", whole: bool = False) -> Array:
    rewrites = COUNT_REWRITES * whole + NUMBER_REWRITES[len(shape)]
    source = rewritten(text, rewrites, unit).replace("^", "**")
    try:
        with np.errstate(all="ignore"):
            value = np.asarray(_Arithmetic().eval(source))
    except (InvalidExpression, SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        raise Unclear(UNREADABLE) from None
    if value.shape != tuple(size for size in shape if size != 1):
        raise Unclear(wrong_shape(shape))
    return value.reshape(shape)


def wrong_shape(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return (
            f"Expected {shape[0]} rows of {shape[1]} numbers. Separate the rows with semicolons, "
            "and use a point for decimals."
        )
    count = f"{shape[0]} numbers, separated by commas" if shape else "one number"
    return f"Expected {count}, with a point for any decimals."


def read_letters(text: str, options: int, counts: range, expected: str) -> list[int]:
    """The positions that the letters name. `expected` says what to type."""
    letters = rewritten(text, LETTER_REWRITES).upper()
    valid = {*letters} <= {*ascii_uppercase[:options]}
    if not valid or len(letters) not in counts or len({*letters}) < len(letters):
        raise Unclear(expected)
    return [ascii_uppercase.index(letter) for letter in letters]


def _bounded(value: Any) -> Any:
    if not (abs(value) <= LARGEST_NUMBER).all():
        raise Unclear(OUT_OF_RANGE)
    return value


def _operation(function: Callable[..., Any], *arrays_allowed: int) -> Callable[..., Any]:
    """At most one operand may be a vector or matrix, and only in the positions given."""

    def apply(*operands: Any) -> Any:
        arrays = [at for at, operand in enumerate(operands) if np.ndim(operand)]
        if len(arrays) > 1 or not {*arrays} <= {*arrays_allowed}:
            raise TypeError
        return _bounded(function(*operands))

    return apply


class _Arithmetic(SimpleEval):  # type: ignore[misc]
    """Floating point alone, so that no power can take long and no string can be built."""

    def __init__(self) -> None:
        super().__init__(
            operators={
                ast.Add: _operation(operator.add),
                ast.Sub: _operation(operator.sub),
                ast.Mult: _operation(operator.mul, 0, 1),
                ast.Div: _operation(operator.truediv, 0),
                ast.Pow: _operation(operator.pow),
                ast.UAdd: operator.pos,
                ast.USub: operator.neg,
            },
            functions={name: _operation(function) for name, function in _FUNCTIONS.items()},
        )
        kept = (ast.Expr, ast.UnaryOp, ast.BinOp, ast.Call)
        self.nodes: dict[type, Callable[[Any], Any]] = {
            **{kind: self.nodes[kind] for kind in kept},
            ast.Constant: self._number,
            ast.Name: self._constant,
            ast.Tuple: lambda node: np.array([self._eval(entry) for entry in node.elts]),
        }

    @staticmethod
    def _number(node: ast.Constant) -> Any:
        if not isinstance(node.value, int | float):
            raise TypeError
        return _bounded(np.float64(min(node.value, 2 * LARGEST_NUMBER)))

    @staticmethod
    def _constant(node: ast.Name) -> Any:
        if node.id not in CONSTANTS:
            raise TypeError
        return np.float64(CONSTANTS[node.id])
