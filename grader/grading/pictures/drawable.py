"""What a value must be like to be drawn."""

from typing import Any

import numpy as np

from ...values import as_numbers
from ...values.numbers import Array, as_inexact

LARGEST_MATRIX = 64
LARGEST_IMAGE = 512
_FAR = 1e100


class Undrawable(Exception):
    """The message says what was needed."""


def points(value: Any) -> Array:
    """Rows of two coordinates. Those with NaN stay, since rows may have to match others'."""
    numbers = _real(value)
    if numbers.ndim not in (1, 2) or numbers.shape[-1] != 2 or not np.isfinite(numbers).any():
        raise Undrawable("a point in the plane, or such points as rows")
    return np.asarray(numbers.reshape(-1, 2).clip(-_FAR, _FAR))


def labels(value: Any) -> Array:
    numbers = _real(value)
    if numbers.ndim != 1 or not ((numbers == np.rint(numbers)) & (np.abs(numbers) < 1e9)).all():
        raise Undrawable("a vector of whole numbers")
    return numbers.astype(int)


def matrix(value: Any) -> Array:
    numbers = _real(value)
    if numbers.ndim not in (1, 2) or max(numbers.shape) > LARGEST_MATRIX:
        raise Undrawable(f"a matrix of at most {LARGEST_MATRIX} by {LARGEST_MATRIX}")
    return np.atleast_2d(numbers)


def image(value: Any) -> Array:
    numbers = _real(value)
    coloured = numbers.ndim == 3 and numbers.shape[2] == 3
    if not (coloured or numbers.ndim == 2) or max(numbers.shape) > LARGEST_IMAGE:
        raise Undrawable(f"an image of shape (h, w) or (h, w, 3), up to {LARGEST_IMAGE} a side")
    return np.asarray(np.rint(np.fmin(np.fmax(numbers, 0), 255)), dtype=np.uint8)


def _real(value: Any) -> Array:
    numbers = as_numbers(value)
    if numbers is None or not numbers.size or (numbers := as_inexact(numbers)).dtype.kind == "c":
        raise Undrawable("real numbers")
    return numbers
