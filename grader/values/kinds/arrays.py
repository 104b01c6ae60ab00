"""NumPy arrays and scalars, compared up to whatever the rule leaves free."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..clustering import compare_centres, compare_clusterings, renumbered
from ..comparison import compare
from ..description import GAP, MOST_ITEMS, describe_shape, write_part
from ..difference import Difference, wrong_kind
from ..equivalents import entry_tolerance, nearest_equivalent, spans_too_little
from ..kind import Kind, Siblings, bare
from ..numbers import (
    Array,
    as_inexact,
    as_numbers,
    first_far_entry,
    first_unequal_entry,
    fit_shape,
    is_finite,
    noise_level,
    without_noise,
)
from ..rule import FREEDOMS, Rule

CORNER = 4
DTYPES = tuple(np.dtype(code) for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
_WIDEST = {"f": np.float64, "c": np.complex128}


class Arrays(Kind):
    types = (np.ndarray, np.generic)

    def to_plain(self, value: Any) -> Any:
        """An array of one of `DTYPES`, or else lists. What a mask hides becomes NaN."""
        if isinstance(value, np.generic):
            widest = _WIDEST.get(value.dtype.kind)
            return (widest(value) if widest else value).item()
        array = np.asarray(value)
        if array.dtype.kind not in "biufc":
            return value.tolist()
        if hasattr(value, "filled") and np.any(value.mask):
            array = np.where(value.mask, np.nan, array)
        native = array.dtype.newbyteorder("=")
        return array.astype(native if native in DTYPES else _WIDEST[native.kind], copy=False)

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        numbers, right = as_numbers(actual), as_numbers(expected)
        if right is None:
            return compare(rule, actual, expected.tolist())
        if numbers is None:
            return wrong_kind(actual, describe_shape(right.shape))
        rule = rule.for_precision(right.dtype)
        mine = fit_shape(numbers, right.shape, rule.strict_shape)
        if mine is None and rule.compare == "any" and numbers.ndim == right.ndim:
            mine = numbers
        if mine is None:
            shapes = describe_shape(numbers.shape), describe_shape(right.shape)
            return Difference("shape", "is {}, but should be {}".format(*shapes))
        if rule.compare == "exact":
            return first_unequal_entry(mine, right)
        if not rule.judges_value:
            return None if is_finite(mine) else Difference("not_finite", "holds NaN or inf")
        if rule.compare == "clustering":
            return compare_clusterings(mine, right) or compare_centres(rule, mine, right, siblings)
        return _compare_inexact(rule, as_inexact(mine), as_inexact(right), siblings)

    def describe(self, value: Any) -> str:
        return describe_shape(value.shape)

    def show(self, value: Any, digits: int, depth: int) -> str:
        """A small array whole; of a large one, the first corner and the shape."""
        if not value.ndim:
            item = value[()]
            item = self.to_plain(item) if isinstance(item, np.generic) else item
            return write_part(item, digits, depth)
        small = value.size and value.ndim <= 2 and max(value.shape) <= MOST_ITEMS
        most = MOST_ITEMS if small or value.ndim == 1 else CORNER
        text = _write_axes(value, digits, most, 1)
        notes = [] if small else [f"shape {value.shape}"]
        if value.dtype.name not in ("float64", "int64", "bool"):
            notes.append(value.dtype.name)
        return f"{text}\n{', '.join(notes)}" if notes else text

    def as_shown(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> tuple[Any, Any]:
        numbers, right = as_numbers(actual), as_numbers(expected)
        if right is None or rule.compare == "exact":
            return actual, expected
        rule = rule.for_precision(right.dtype)
        mine = None if numbers is None else fit_shape(numbers, right.shape)
        tolerance = entry_tolerance(
            rule, None if mine is None else as_inexact(mine), as_inexact(right)
        )
        if mine is not None and rule.compare == "clustering":
            right = renumbered(rule, mine, right, siblings)
        elif mine is not None and rule.compare in FREEDOMS:
            right = _nearest(rule, as_inexact(mine), as_inexact(right), siblings)
        level = noise_level(right, tolerance)
        if numbers is not None and (clean := without_noise(numbers, level)) is not numbers:
            actual = clean if isinstance(actual, np.ndarray) else clean.tolist()
        return actual, without_noise(right, level)

    def conform(self, value: Any, expected: Any) -> Any:
        numbers, right = as_numbers(value), as_numbers(expected)
        if numbers is None or right is None:
            return bare(value)
        fitted = fit_shape(numbers, right.shape)
        numbers = numbers if fitted is None else fitted
        if right.dtype.kind == "f" and numbers.dtype.kind != "c":
            numbers = numbers.astype(float, copy=False)
        return numbers if numbers.ndim else numbers.item()

    def numbers(self, value: Any) -> list[Array]:
        return [np.asarray(value)] if value.dtype.kind in "biufc" else []

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        if type(value) is np.ndarray or isinstance(value, np.generic):
            return numbers[0] if type(value) is np.ndarray else numbers[0].item()
        moved = value.astype(numbers[0].dtype)
        np.asarray(moved)[...] = numbers[0]
        return moved

    def reduce(self, value: Any) -> Any:
        is_numbers = type(value) is np.ndarray and value.dtype.kind in "biufc"
        return reduce_array(value) if is_numbers else NotImplemented


def reduce_array(array: Any) -> tuple[Any, ...]:
    """How to pickle an array without objects: unlike NumPy's own way, by one public name.

    It loads quickly, under any version of NumPy, and always as an array that may be written to.
    """
    dtype = array.dtype.descr if array.dtype.names else array.dtype.str
    order = "F" if array.flags.fnc else "C"
    data = bytearray(array.ravel(order).view(np.uint8).data)
    return np.ndarray, (array.shape, dtype, data, 0, None, order)


def _compare_inexact(
    rule: Rule, mine: Array, right: Array, siblings: Siblings
) -> Difference | None:
    tolerance = entry_tolerance(rule, mine, right)
    if rule.compare == "close" or not mine.size:
        return first_far_entry(mine, right, tolerance)
    if rule.any_length and is_finite(mine):
        if spans_too_little(rule, mine, right):
            return Difference("value", "has a vector that is zero, or adds no new direction")
    elif first_far_entry(mine, right, tolerance) is None:
        return None
    difference = first_far_entry(mine, _nearest(rule, mine, right, siblings), tolerance)
    if difference is None or difference.kind != "value":
        return difference
    return replace(difference, text=f"{difference.text} (allowing for {FREEDOMS[rule.compare]})")


def _nearest(rule: Rule, mine: Array, right: Array, siblings: Siblings) -> Array:
    ties = as_numbers(siblings[rule.ties][1]) if rule.ties else None
    nearest = nearest_equivalent(rule, mine, right, ties)
    if rule.any_length and nearest is not right:
        # What is nearest to a vector at right angles is zero, which is no right answer.
        kept = np.where(abs(nearest) > 1e-6 * entry_tolerance(rule, mine, right), nearest, 0)
        return right if spans_too_little(rule, kept, right) else nearest
    return nearest


def _write_axes(array: Array, digits: int, most: int, indent: int) -> str:
    def write(entries: list[Any]) -> list[str]:
        return [write_part(entry, digits, indent) for entry in entries]

    more = [GAP] * (len(array) > most)
    if array.ndim == 1:
        return f"[{', '.join([*write(array[:most].tolist()), *more])}]"
    if array.ndim == 2 and array.size:
        cells = [write(row) for row in array[:most, :most].tolist()]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        wider = [GAP] * (array.shape[1] > most)
        rows = [f"[{', '.join([*map(str.rjust, row, widths), *wider])}]" for row in cells]
    elif indent > 3:
        return GAP
    else:
        rows = [_write_axes(part, digits, most, indent + 1) for part in array[:most]]
    return "[" + (",\n" + " " * indent).join([*rows, *more]) + "]"
