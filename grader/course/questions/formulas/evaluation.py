"""The value of a tree at many points at once.

A value is an array whose axes are (2, points, rows, columns). Along the first axis the formula
is worked twice: plainly, and with every step nudged by far more than rounding could. The gap
between the two bounds the rounding error, so that `1 - sigmoid(z)` is fairly judged for large `z`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....values.numbers import Array
from ..spelling import Unclear
from ..typed_numbers import LARGEST_NUMBER
from .sets import INFINITY, united
from .trees import Tree
from .vocabulary import MESSAGES, SHAPES, VERBS

CONSTANTS = {"e": math.e, "pi": math.pi, "inf": INFINITY}
HIGHEST_MATRIX_POWER = 64
LONGEST_VECTOR = 12
NUDGE = 1e-11
_NUDGES = 1 + NUDGE * np.sin(np.arange(1, 513) ** 2)
_STEPS = list(np.stack([np.ones_like(_NUDGES), _NUDGES], axis=1).reshape(-1, 2, 1, 1, 1))
_FACTORIALS = np.array([*(float(math.factorial(n)) for n in range(70)), np.nan])


@dataclass(frozen=True, eq=False)
class Meanings:
    """What a question's functions and sizes stand for. `definitions` are in `x`, `y` and `z`."""

    definitions: Mapping[str, Tree]
    is_complex: bool
    sizes: Mapping[int, str]

    def describe(self, shape: Sequence[int]) -> str:
        rows, columns = shape[-2:]
        names = (self.sizes.get(size, size) for size in (rows, columns))
        return SHAPES[(rows > 1) + 2 * (columns > 1)].format(*names)


def evaluate(tree: Tree, points: Mapping[str, Array], meanings: Meanings) -> Array:
    """The tree's value, with NaN where undefined. `points` have axes (points, rows, columns)."""
    with np.errstate(all="ignore"):
        try:
            return _Evaluation(meanings).value(tree, points)
        except KeyError:
            # An answer that is carried into another part may bring names that it lacks.
            raise Unclear(MESSAGES["undefined"]) from None


class _Evaluation:
    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._steps = 0
        self._zero = 0j if meanings.is_complex else 0.0

    def value(self, tree: Tree, names: Mapping[str, Array]) -> Array:
        value: Any = tree
        if isinstance(tree, tuple):
            value = self._applied(tree, names)
        elif isinstance(tree, str):
            value = names[tree] if tree in names else CONSTANTS[tree]
        self._steps += 1
        # Adding zero turns -0 into 0, which keeps sqrt(-1) on one side of its branch cut.
        value = value * _STEPS[self._steps % len(_STEPS)] + self._zero
        return np.where(abs(value) <= LARGEST_NUMBER, value, np.nan)

    def _applied(self, tree: tuple[Any, ...], names: Mapping[str, Array]) -> Any:
        sign, values = tree[0], [self.value(each, names) for each in tree[1:]]
        if sign in self._meanings.definitions:
            arguments = dict(zip("xyz", values, strict=False))
            return self.value(self._meanings.definitions[sign], arguments)
        if sign in ("{}", "()", "(]", "[)", "[]"):
            return self._piece(sign, values)
        if sign == "∪":
            return united(values)
        if sign == ",":
            return self._stacked(values)
        if len(values) == 1:
            return self._of_one(sign, values[0])
        a, b = values
        # `1/z` is plain for a vector `z`, but `x·w / w·w` must not be read as `(x·w / w)·w`.
        if sign == "/" and _is_number(a) and not _is_number(b) and not isinstance(tree[1], float):
            raise self._misfit(sign, a, b)
        return self._of_two(sign, a, b)

    def _of_one(self, sign: str, a: Array) -> Any:
        rows, columns = a.shape[-2:]
        if sign == "|":
            if rows != columns and 1 in (rows, columns):
                return _norm(a, 2)
            sign = "det" if rows == columns > 1 else "abs"
        if sign == "diag" and 1 in (rows, columns):
            return a * np.eye(rows * columns)
        if sign in _OF_SQUARES:
            if rows != columns:
                raise Unclear(MESSAGES["square"].format(self._meanings.describe(a.shape)))
            return _OF_SQUARES[sign](a)
        return _OF_ONE[sign](a)

    def _of_two(self, sign: str, a: Array, b: Array) -> Any:
        (rows, columns), shape = a.shape[-2:], b.shape[-2:]
        if sign == "‖":
            return _norm(a, b.real)
        if sign == "^" and rows == columns > 1 and _is_number(b):
            return _matrix_power(a, b)
        if sign == "·" and (rows, columns) == shape and 1 in shape:
            return _total(a * b)
        if not (_is_number(a) or _is_number(b)):
            if sign in "*·" and columns == shape[0]:
                return a @ b
            if sign in "*·" or (rows, columns) != shape:
                raise self._misfit(sign, a, b)
        if sign in ("^", ".^"):
            return _complex_power(a, b) if self._meanings.is_complex else _real_power(a, b)
        return _OF_TWO[sign](a, b)

    def _stacked(self, values: list[Array]) -> Array:
        for each in values:
            if each.shape[-2:] != values[0].shape[-2:] or each.shape[-1] != 1:
                raise self._misfit(",", values[0], each)
        if len(values) > LONGEST_VECTOR:
            raise Unclear(MESSAGES["long"])
        return np.concatenate(np.broadcast_arrays(*values), axis=-1).swapaxes(-1, -2)

    def _piece(self, sign: str, values: list[Array]) -> Array:
        """A row of the lowest and highest numbers, and whether each belongs to the piece."""
        if sign == "{}":
            values = [_as_one_number(values[0])] * 2
        elif not all(map(_is_number, values)):
            raise Unclear(MESSAGES["set"])
        closed = (np.float64(bracket not in "()") for bracket in sign)
        return np.concatenate(np.broadcast_arrays(*map(_real, values), *closed), axis=-1)

    def _misfit(self, sign: str, a: Array, b: Array) -> Unclear:
        shapes = (self._meanings.describe(each.shape) for each in (a, b))
        return Unclear(MESSAGES["shapes"].format(VERBS.get(sign, "combines"), *shapes))


def _is_number(a: Array) -> bool:
    return a.shape[-2:] == (1, 1)


def _real(a: Array) -> Array:
    return np.where(abs(a.imag) <= 1e-9 * abs(a), a.real, np.nan)


def _whole(a: Array) -> Array:
    nearest = np.round(a.real)
    return np.where(abs(a - nearest) < 1e-6, nearest, np.nan)


def _total(a: Array) -> Any:
    return a.sum(axis=(-2, -1), keepdims=True)


def _norm(a: Array, order: Any) -> Any:
    return _total(abs(a) ** order) ** (1 / order)


def _real_power(a: Array, b: Array) -> Any:
    """A negative number has whole powers, cube roots and fifth roots."""
    return abs(a) ** b * np.where(a < 0, 1 - 2 * (_whole(15 * b) % 2), 1) + 0 * (a + b)


def _complex_power(a: Array, b: Array) -> Any:
    return np.where(a == 0, 0.0**b.real, np.exp(b * np.log(a)))


def _matrix_power(a: Array, b: Array) -> Array:
    """By repeated squaring, with each point's own exponent."""
    exponent = _whole(b)
    defined = abs(exponent) <= HIGHEST_MATRIX_POWER
    left = np.where(defined, abs(exponent), 0).astype(int)
    if (exponent < 0).any():
        a = np.where(exponent < 0, _inverse(a), a)
    power = np.where(defined, np.eye(a.shape[-1]), np.nan)
    while left.any():
        power, a, left = np.where(left % 2, power @ a, power), a @ a, left // 2
    return power


def _inverse(a: Array) -> Array:
    identity = np.eye(a.shape[-1])
    lengths = np.linalg.norm(a, axis=-1).prod(axis=-1)[..., None, None]
    regular = abs(_OF_SQUARES["det"](a)) > 1e-13 * lengths
    return np.where(regular, np.linalg.inv(np.where(regular, a, identity)), np.nan)


def _factorial(a: Array) -> Any:
    n = _whole(a)
    return _FACTORIALS[np.where((n >= 0) & (n < len(_FACTORIALS)), n, -1).astype(int)]


def _as_one_number(a: Array) -> Any:
    """A real number as it is. Any other element of a set gets a number that stands for it."""
    weights = np.sqrt(np.arange(a.shape[-2] * a.shape[-1]) + 2).reshape(a.shape[-2:])
    label = math.e + _total(np.sin(weights * a.real + 1) + weights * a.imag)
    return np.where(np.isnan(_real(a)), label, a.real) if _is_number(a) else label


_OF_ONE: dict[str, Callable[[Array], Any]] = {
    "-": np.negative,
    "'": lambda a: a.swapaxes(-1, -2),
    "!": _factorial,
    "exp": np.exp,
    "ln": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "abs": np.abs,
    "conj": np.conj,
    "sum": _total,
    "asin": lambda a: np.arcsin(_real(a)),
    "acos": lambda a: np.arccos(_real(a)),
    "atan": lambda a: np.arctan(_real(a)),
    "sign": lambda a: np.sign(_real(a)),
    # log2(8) may come out just under 3.
    "floor": lambda a: np.floor(_real(a) + 1e-8),
}
_OF_SQUARES: dict[str, Callable[[Array], Any]] = {
    "tr": lambda a: _total(a * np.eye(a.shape[-1])),
    "det": lambda a: np.linalg.det(a)[..., None, None],
    "diag": lambda a: np.diagonal(a, axis1=-2, axis2=-1)[..., None],
}
_OF_TWO: dict[str, Callable[[Array, Array], Any]] = {
    "+": np.add,
    "-": np.subtract,
    **dict.fromkeys("*·⊙", np.multiply),
    **dict.fromkeys(("/", "./"), np.divide),
    "max": lambda a, b: np.maximum(_real(a), _real(b)),
}
