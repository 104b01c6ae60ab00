"""A quick test of whether an answer is right, prepared once for a whole class's answers."""

from functools import cached_property
from typing import Any

import numpy as np

from .clustering import first_with_same_label
from .comparison import compare
from .equivalents import nearest_equivalent
from .kind import Siblings
from .numbers import Array, as_numbers, fit_shape, largest, tolerance_for
from .rule import Rule

_KEEP_MAGNITUDES = ("close", "up_to_sign", "permutation", "signed_permutation")
_INTEGERS = (int, np.int64)
_REALS = (float, np.float64)


class Target:
    """An expected value with its rule.

    `accepts` always agrees with `compare`. It settles common arrays and numbers quickly,
    and leaves the rest to `compare`, which also puts the difference into words.
    """

    def __init__(self, rule: Rule, value: Any) -> None:
        self.rule, self.value = rule, value
        self._is_array = type(value) is np.ndarray and value.size > 0 and value.dtype.kind in "biuf"
        self._is_close = rule.compare == "close"
        # Where only signs or order may differ, the largest magnitude alone refutes most answers.
        self._tolerance: float | None = None
        floats = value.dtype == float if self._is_array else type(value) in _REALS
        if floats and rule.compare in _KEEP_MAGNITUDES and not rule.ties:
            self._peak = largest(np.asarray(value))
            self._tolerance = rule.tolerance(self._peak) if self._peak < np.inf else None

    def accepts(self, actual: Any, siblings: Siblings | None = None) -> bool:
        """Whether the answer is right. Call it with NumPy's warnings off."""
        if not self.rule.weight:
            return True
        settled = self._as_array(actual, siblings) if self._is_array else self._as_number(actual)
        if settled is None:
            return compare(self.rule, actual, self.value, siblings) is None
        return settled

    def _as_number(self, actual: Any) -> bool | None:
        if self._tolerance is not None:
            if self._is_close and type(actual) in _REALS:
                return abs(float(actual) - float(self.value)) <= self._tolerance
        elif type(actual) in _INTEGERS and type(self.value) in _INTEGERS:
            return int(actual) == int(self.value) if self.rule.compare == "exact" else None
        return None

    def _as_array(self, actual: Any, siblings: Siblings | None) -> bool | None:
        value, rule = self.value, self.rule
        if type(actual) is not np.ndarray and (actual := as_numbers(actual)) is None:
            return False
        if actual.shape != value.shape:
            hopeless = rule.judges_value and fit_shape(actual, value.shape) is None
            return False if hopeless else None
        kind = actual.dtype.kind
        if self._tolerance is not None and kind in "fiu":
            return self._is_near(actual.astype(float, copy=False), self._tolerance)
        if rule.compare == "exact" and kind == value.dtype.kind != "f":
            return not np.count_nonzero(actual != value)
        if rule.compare == "clustering" and value.ndim == 1 and kind in "iu":
            return self._clusters_alike(actual, siblings or {})
        return None

    def _is_near(self, actual: Array, tolerance: float) -> bool:
        rule, value = self.rule, self.value
        first, right = actual.item(0), value.item(0)
        if abs(first - right) <= tolerance and largest(actual - value) <= tolerance:
            return True
        if self._is_close:
            return False
        if rule.compare == "up_to_sign" and (rule.each is None or actual.ndim == 1):
            return abs(first + right) <= tolerance and largest(actual + value) <= tolerance
        # No change of sign or order alters the magnitudes.
        if not abs(largest(actual) - self._peak) <= tolerance:
            return False
        if not largest(_sorted_magnitudes(actual) - self._magnitudes) <= tolerance:
            return False
        return largest(actual - nearest_equivalent(rule, actual, value)) <= tolerance

    def _clusters_alike(self, labels: Array, siblings: Siblings) -> bool | None:
        if np.count_nonzero(labels != self.value):
            return False if np.count_nonzero(labels != labels[self._first_members]) else None
        if self.rule.centres is None:
            return True
        centres, right = siblings[self.rule.centres]
        if type(centres) is type(right) is np.ndarray and centres.shape == right.shape:
            near = right.dtype == float and largest(centres - right) <= tolerance_for(
                self.rule, right
            )
            return near or None
        return None

    @cached_property
    def _magnitudes(self) -> Array:
        return _sorted_magnitudes(self.value)

    @cached_property
    def _first_members(self) -> Array:
        return first_with_same_label(self.value)


def _sorted_magnitudes(array: Array) -> Array:
    magnitudes = np.abs(array).ravel()
    magnitudes.sort()
    return magnitudes
