"""The number, vector or matrix that a typed answer stands for."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from simpleeval import InvalidExpression, SimpleEval

from ...values.numbers import Array
from .spelling import (
    LONGEST_ANSWER,
    TOO_LONG,
    UNREADABLE,
    Spelling,
    Unclear,
    number_spelling,
    rewritten,
)

LARGEST_NUMBER = 1e100
OUT_OF_RANGE = "This is undefined, or too large to be a number here."
UNEQUAL = "The two sides of the equals sign differ. Give one answer."
EQUALS = r"(?<![<>!])=|≈|\\approx"
# The name in `x_1 = 7`, or a sign with nothing before it.
LABEL = rf"^[\s$]*(?:\\?[A-Za-zα-ω][\w'₀-₉]*[ \t\u00a0]*)?(?:{EQUALS})"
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


def read_numbers(
    text: str, shape: tuple[int, ...], spelling: Spelling | None = None, tolerance: float = 0
) -> Array:
    """The value of an answer. In `3/sqrt(2) = 2.12`, the sides must agree and the first counts.

    They agree if they are within `tolerance`, or one unit of the last side's last decimal.
    """
    if len(text) > LONGEST_ANSWER:
        raise Unclear(TOO_LONG)
    spelling = spelling or number_spelling(len(shape), "", False, False)
    sides = re.split(EQUALS, re.sub(LABEL, "", text, flags=re.ASCII))
    try:
        values = [_value(sides[0], shape, spelling)]
    except Unclear:
        # What stands first may be a longer name, such as `f(2)`.
        if not sides[1:]:
            raise
        values = []
    first, *others = *values, *(_value(side, shape, spelling) for side in sides[1:])
    places = map(len, re.findall(r"(?<=\.)[0-9]+", sides[-1]))
    tolerance = max([tolerance, *(10.0**-count for count in places)])
    if any(abs(other - first).max() > tolerance for other in others):
        raise Unclear(UNEQUAL)
    return first


def _value(text: str, shape: tuple[int, ...], spelling: Spelling) -> Array:
    source = rewritten(text, spelling).replace("^", "**")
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
