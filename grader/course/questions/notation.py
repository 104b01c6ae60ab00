"""Numbers, vectors and matrices as a textbook writes them, and as a student would type them."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

LARGEST_DENOMINATOR = 200
SHOWN_FIGURES = 4
_NUMPY_VALUES = (np.ndarray, np.generic)
_SEQUENCES = (list, tuple, np.ndarray)


class Notation(str):
    """Markdown written here, whose layout does not depend on the digits in it."""


class Latex(Notation):
    """A formula, which a template sets as maths wherever it stands."""


def latex(value: Any) -> Latex:
    """A number, a vector or a matrix as LaTeX."""
    return _laid_out(value, _number)


def _laid_out(value: Any, number: Callable[[float], Latex]) -> Latex:
    if isinstance(value, _NUMPY_VALUES):
        value = value.tolist()
    if not isinstance(value, _SEQUENCES):
        return number(value)
    if value and isinstance(value[0], _SEQUENCES):
        rows = r" \\ ".join(" & ".join(map(number, row)) for row in value)
        return Latex(rf"\begin{{bmatrix}}{rows}\end{{bmatrix}}")
    return Latex(f"({', '.join(map(number, value))})")


@lru_cache(maxsize=4096)
def _number(value: float) -> Latex:
    return Latex(_digits(value))


def _digits(value: float) -> str:
    """Exact where a short decimal or a small fraction is, and otherwise rounded."""
    if not math.isfinite(value):
        raise ValueError(f"expected a finite number, but found {value}")
    if abs(value - round(value)) < 1e-12 * max(1, min(abs(value), 1e6)):
        whole = round(value)
        return str(whole) if abs(whole) < 10_000 else f"{whole:,}".replace(",", r"\,")
    if math.isclose(value, round(value, 4), rel_tol=1e-12):
        return str(round(value, 4))
    fraction = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    if math.isclose(value, fraction, rel_tol=1e-12):
        sign = "-" if value < 0 else ""
        return rf"{sign}\frac{{{abs(fraction.numerator)}}}{{{fraction.denominator}}}"
    if abs(value) >= 1:
        return f"{value:.{SHOWN_FIGURES}f}".rstrip("0").rstrip(".")
    return np.format_float_positional(value, SHOWN_FIGURES, fractional=False, trim="-")


def typed(value: ArrayLike) -> str:
    """Plain text that reads back as this value."""
    array = np.asarray(value, dtype=float)
    if not array.ndim:
        return np.format_float_positional(
            round(float(array), 13) + 0.0, 15, fractional=False, trim="-"
        )
    return f"[{', '.join(map(typed, array))}]"


def decimals(value: ArrayLike, places: int) -> Latex:
    """Rounded, and never as a fraction."""
    return _laid_out(np.round(np.asarray(value), places), lambda entry: Latex(typed(entry)))


def factor(value: float) -> Latex:
    """A number, in brackets if it is negative."""
    return Latex(f"({text})" if (text := latex(value)).startswith("-") else text)


def terms(values: ArrayLike) -> Latex:
    """A sum, as `3 - 1 + 2`."""
    return Latex(" + ".join(map(latex, np.ravel(values))).replace("+ -", "- "))


def products(left: ArrayLike, right: ArrayLike) -> Latex:
    """`3 · 1 + (-2) · 4`, the working of a dot product."""
    pairs = zip(np.ravel(left), np.ravel(right), strict=True)
    return Latex(" + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in pairs))


def powers(values: ArrayLike, exponent: int = 2) -> Latex:
    """A sum of powers, as `3² + (-2)²`."""
    written = map(latex, np.ravel(values))
    bases = (f"({text})" if text[0] in "-\\" else text for text in written)
    return Latex(" + ".join(f"{base}^{{{exponent}}}" for base in bases))


def points(rows: ArrayLike) -> Notation:
    """`(1, 2), (3, 4) and (5, 6)`, as Markdown that can break between the points."""
    *most, last = (f"${latex(row)}$" for row in np.asarray(rows))
    return Notation(f"{', '.join(most)} and {last}" if most else last)


WRITERS = {write.__name__: write for write in (factor, terms, products, powers, points)}
