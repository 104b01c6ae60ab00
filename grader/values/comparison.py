"""Comparing one returned value, of any plain type, with the expected one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .clustering import compare_clusterings, compare_indexed_centres
from .difference import (
    LONGEST_QUOTE,
    Difference,
    describe_kind,
    describe_shape,
    unequal_numbers,
    unequal_strings,
    wrong_kind,
)
from .equivalents import at_unit_length, nearest_equivalent, spans_too_little
from .numbers import (
    Array,
    as_inexact,
    as_numbers,
    first_far_entry,
    first_unequal_entry,
    fit_shape,
    is_finite,
    tolerance,
)
from .opaque import Opaque
from .rule import Rule

Siblings = Mapping[str, tuple[Any, Any]]

_ALLOWING = {
    "up_to_sign": "sign",
    "up_to_scale": "scale",
    "permutation": "order",
    "signed_permutation": "sign and order",
    "subspace": "the choice of basis",
}


def compare(
    rule: Rule, actual: Any, expected: Any, siblings: Siblings | None = None
) -> Difference | None:
    """The first difference, or None where `actual` is a right answer.

    `siblings` gives `(actual, expected)` for the other results of the same call.
    """
    with np.errstate(all="ignore"):
        return _compare(rule, actual, expected, siblings or {})


def _compare(rule: Rule, actual: Any, expected: Any, siblings: Siblings) -> Difference | None:
    if rule.compare == "exact" and isinstance(expected, int) and isinstance(actual, int | float):
        return None if actual == expected else unequal_numbers(actual, expected)
    right = as_numbers(expected)
    if right is not None and not (rule.compare == "exact" and _would_round(actual, expected)):
        return _compare_numbers(rule, actual, right, siblings)
    if isinstance(expected, list | tuple):
        return _compare_sequences(rule, actual, expected)
    if isinstance(expected, Opaque):
        return Difference("type", f"is {describe_kind(expected)}, which is not plain data")
    if not isinstance(actual, type(expected)):
        return wrong_kind(actual, describe_kind(expected))
    if rule.compare == "any":
        return None
    if isinstance(expected, dict):
        return _compare_dicts(rule, actual, expected)
    if not rule.judges_value or actual == expected:
        return None
    if isinstance(expected, set):
        return _compare_members(actual, expected, "member")
    if isinstance(expected, str):
        return unequal_strings(actual, expected)
    return Difference("value", f"is {_quote(actual)}, but should be {_quote(expected)}")


def _would_round(actual: Any, expected: Any) -> bool:
    """A list with large integers may become a float array, so it must go item by item."""
    if not isinstance(expected, list | tuple):
        return False
    arrays = (as_numbers(value) for value in (actual, expected))
    return any(a is not None and a.dtype.kind == "f" and (abs(a) >= 2**53).any() for a in arrays)


def _compare_numbers(
    rule: Rule, actual: Any, right: Array, siblings: Siblings
) -> Difference | None:
    numbers = as_numbers(actual)
    if numbers is None:
        return wrong_kind(actual, describe_shape(right.shape))
    mine = fit_shape(numbers, right.shape, rule.strict_shape)
    if mine is None and rule.compare == "any" and numbers.ndim == right.ndim:
        mine = numbers
    if mine is None:
        shapes = f"is {describe_shape(numbers.shape)}, but should be {describe_shape(right.shape)}"
        return Difference("shape", shapes)
    if rule.compare == "exact":
        return first_unequal_entry(mine, right)
    if not rule.judges_value:
        return None if is_finite(mine) else Difference("not_finite", "holds NaN or inf")
    if rule.compare == "clustering":
        return compare_clusterings(mine, right) or _compare_centres(rule, mine, right, siblings)
    ties = as_numbers(siblings[rule.ties][1]) if rule.ties else None
    return _compare_inexact(rule, as_inexact(mine), as_inexact(right), ties)


def _compare_inexact(
    rule: Rule, mine: Array, right: Array, ties: Array | None
) -> Difference | None:
    difference = first_far_entry(mine, right, tolerance(rule, right))
    if rule.compare == "close" or not mine.size:
        return difference
    any_length = rule.compare in ("up_to_scale", "subspace") and not rule.orthonormal
    if any_length and is_finite(mine):
        if spans_too_little(rule, mine, right):
            return Difference("value", "has a vector that is zero, or adds no new direction")
        mine, right = at_unit_length(rule, mine), at_unit_length(rule, right)
    elif difference is None:
        return None
    nearest = nearest_equivalent(rule, mine, right, ties)
    difference = first_far_entry(mine, nearest, tolerance(rule, right))
    if difference is None or difference.kind != "value":
        return difference
    allowing = _ALLOWING[rule.compare] + (", at unit length" if any_length else "")
    return replace(difference, text=f"{difference.text} (allowing for {allowing})")


def _compare_centres(
    rule: Rule, mine: Array, right: Array, siblings: Siblings
) -> Difference | None:
    if rule.centres is None:
        return None
    actual, expected = siblings[rule.centres]
    right_centres, centres = np.asarray(expected, dtype=float), as_numbers(actual)
    if centres is not None:
        centres = fit_shape(as_inexact(centres), right_centres.shape)
    return compare_indexed_centres(rule, mine, right, centres, right_centres)


def _compare_sequences(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    if isinstance(actual, np.ndarray) and actual.ndim:
        actual = list(actual)
    if not isinstance(actual, list | tuple):
        return wrong_kind(actual, describe_kind(expected))
    if rule.compare == "any":
        return None
    if len(actual) != len(expected):
        return Difference("shape", f"has {len(actual)} items, but should have {len(expected)}")
    if rule.compare == "permutation":
        return _compare_in_any_order(replace(rule, compare="close", each=None), actual, expected)
    for index, (mine, right) in enumerate(zip(actual, expected, strict=True)):
        if difference := _compare(rule, mine, right, {}):
            return difference.inside(index)
    return None


def _compare_in_any_order(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    unmatched = list(expected)
    for index, mine in enumerate(actual):
        matches = (i for i, right in enumerate(unmatched) if not _compare(rule, mine, right, {}))
        if (match := next(matches, None)) is None:
            return Difference("value", "is not among the expected items").inside(index)
        del unmatched[match]
    return None


def _compare_dicts(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    if actual.keys() != expected.keys():
        return _compare_members(actual, expected, "key")
    for key, right in expected.items():
        if difference := _compare(rule, actual[key], right, {}):
            return difference.inside(key)
    return None


def _compare_members(actual: Any, expected: Any, noun: str) -> Difference:
    if lacking := [_quote(member) for member in expected if member not in actual]:
        return Difference("value", f"lacks the {noun} {min(lacking)}")
    extra = min(_quote(member) for member in actual if member not in expected)
    return Difference("value", f"should not have the {noun} {extra}")


def _quote(value: Any) -> str:
    try:
        return repr(value)[:LONGEST_QUOTE]
    except ValueError:
        return "a huge integer"
