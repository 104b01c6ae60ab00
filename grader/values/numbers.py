"""Turning plain data into arrays of the expected shape, and finding entries that differ."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .difference import Difference, unequal_numbers
from .kind import Record
from .rule import Rule

Array = NDArray[Any]

_NUMBERS = (int, float, complex, np.generic, np.ndarray)
_TOO_MANY_TO_COPY = 10_000


def as_numbers(value: Any) -> Array | None:
    """The value as an array, or None unless it is a number or a regular nest of numbers."""
    if not isinstance(value, np.ndarray):
        try:
            value = np.asarray(_nest_of_numbers(value))
            if value.dtype == object and all(isinstance(x, int | float) for x in value.flat):
                value = value.astype(float)
        except (ValueError, OverflowError):
            return None
    return value if value.dtype.kind in "biufc" else None


def _nest_of_numbers(value: Any) -> Any:
    # One long string among many numbers would make NumPy allocate that length for each of them.
    if isinstance(value, _NUMBERS):
        return value
    if isinstance(value, list | tuple):
        return [item if isinstance(item, _NUMBERS) else _nest_of_numbers(item) for item in value]
    if isinstance(value, Record):
        return _nest_of_numbers(value.bare())
    raise ValueError("not a number")


def fit_shape(actual: Array, shape: tuple[int, ...], strict: bool = False) -> Array | None:
    """Give `actual` the expected shape where only a vector's or number's wrapping differs."""
    if actual.shape == shape:
        return actual
    if strict or min(actual.ndim, len(shape)) > 1 or actual.ndim > 2:
        return None
    if [n for n in actual.shape if n != 1] == [n for n in shape if n != 1]:
        return actual.reshape(shape)
    return np.zeros(shape) if actual.shape == (0,) and 0 in shape else None


def as_inexact(array: Array) -> Array:
    """The array in double precision, so that differences of narrow types cannot wrap around."""
    if array.dtype.kind != "c":
        return array.astype(np.float64, copy=False)
    # A general eigensolver returns real answers as complex numbers.
    real = largest(array.imag) <= 1e-12 * largest(array.real)
    return array.real.astype(np.float64) if real else array


def index_at(place: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    """The index of an array's entry, given its place in the flattened array."""
    return tuple(map(int, np.unravel_index(place, shape)))


def largest(numbers: Array) -> float:
    """The largest magnitude, or NaN if there is one."""
    if numbers.size > _TOO_MANY_TO_COPY and numbers.dtype.kind == "f":
        return float(np.maximum(numbers.max(), -numbers.min()))
    # On a small array `argmax` is several times quicker than `max`.
    magnitudes = np.abs(numbers)
    return float(magnitudes.item(magnitudes.argmax())) if magnitudes.size else 0.0


def largest_finite(numbers: Array) -> float:
    peak = largest(numbers)
    return peak if peak < np.inf else largest(numbers[np.isfinite(numbers)])


def is_finite(numbers: Array) -> bool:
    return bool(np.count_nonzero(np.isfinite(numbers)) == numbers.size)


def has_nan(value: Any) -> bool:
    """Whether a result holds NaN. In a table it only marks a missing cell, and does not count."""
    numbers = None if isinstance(value, Record) else as_numbers(value)
    return numbers is not None and bool(np.count_nonzero(np.isnan(numbers)))


def tolerance_for(rule: Rule, expected: Array) -> float:
    """One tolerance for all the entries, since rounding errors scale with the whole array."""
    return rule.tolerance(largest_finite(expected))


def noise_level(expected: Array, tolerance: float | Array) -> float | Array:
    """The size below which a number is shown as 0. It never hides a difference that counts."""
    level: Array = np.minimum(tolerance / 2, 1e-12 * max(largest_finite(expected), 1))
    return level


def without_noise(numbers: Array, level: float | Array) -> Array:
    """The array with entries below `level` set to 0. With none, it is the very same object."""
    if numbers.dtype.kind not in "fc":
        return numbers
    if numbers.dtype.kind == "c":
        cleaned = numbers.copy()
        cleaned.real, cleaned.imag = (without_noise(p, level) for p in (numbers.real, numbers.imag))
        return cleaned
    level = np.reshape(level, numbers.shape) if np.ndim(level) else level
    noisy = (numbers != 0) & (abs(numbers) < level)
    return np.where(noisy, 0, numbers).astype(numbers.dtype) if noisy.any() else numbers


def first_far_entry(actual: Array, expected: Array, tolerance: float | Array) -> Difference | None:
    near = np.abs(actual - expected) <= tolerance
    if near.all():
        return None
    level = noise_level(expected, tolerance)
    shown = without_noise(actual, level), without_noise(expected, level)
    return _first_entry(*shown, ~near & (actual != expected))


def first_unequal_entry(actual: Array, expected: Array) -> Difference | None:
    if actual.dtype.kind != expected.dtype.kind:
        # NumPy would round a large integer to compare it with a float; Python does not.
        unequal = np.asarray(actual.astype(object) != expected.astype(object), dtype=bool)
    else:
        unequal = actual != expected
    return _first_entry(actual, expected, unequal) if unequal.any() else None


def _first_entry(actual: Array, expected: Array, differs: Array) -> Difference | None:
    differs = differs & ~(np.isnan(actual) & np.isnan(expected))
    if not differs.any():
        return None
    place = int(differs.argmax())
    return unequal_numbers(actual.item(place), expected.item(place), index_at(place, actual.shape))
