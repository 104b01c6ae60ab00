"""Python's own values: numbers, text, lists, tuples, sets and dicts.

They are the wire format's own types. A number, or a regular nest of them, is handled as an array.
"""

from collections.abc import Iterable, Sized
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ..comparison import as_shown, compare, conform
from ..description import (
    GAP,
    LONGEST_TEXT,
    MOST_ITEMS,
    describe_kind,
    quote,
    write_number,
    write_part,
)
from ..difference import Difference, unequal_numbers, unequal_strings, wrong_kind
from ..kind import Kind, Opaque, Record, Siblings, bare, kind_of
from ..numbers import Array, as_numbers
from ..rule import Rule
from ..text_matching import compare_text

DEEPEST_SHOWN = 3
_NAMES = {type(None): "None", str: "a string", dict: "a dict", bool: "a bool", set: "a set"}


class Plain(Kind):
    types = (object, type(None), bool, int, float, str, list, tuple, dict)

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        if (
            rule.compare == "exact"
            and isinstance(expected, int)
            and isinstance(actual, int | float)
        ):
            return None if actual == expected else unequal_numbers(actual, expected)
        if (right := _as_array(rule, actual, expected)) is not None:
            return kind_of(right).compare(rule, actual, right, siblings)
        if isinstance(expected, list | tuple):
            return _compare_sequences(rule, actual, expected)
        if isinstance(expected, Opaque):
            why = f"could not be read ({expected.fault})" if expected.fault else "is not plain data"
            return Difference("type", f"is {describe_kind(expected)}, which {why}")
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
        if isinstance(expected, str) and rule.compare in ("text", "words"):
            return compare_text(rule, actual, expected)
        if isinstance(expected, str):
            return unequal_strings(actual, expected)
        return Difference("value", f"is {quote(actual)}, but should be {quote(expected)}")

    def describe(self, value: Any) -> str:
        if isinstance(value, Opaque):
            return f"an object of type {value.type_name}"
        if isinstance(value, list | tuple):
            return f"a {type(value).__name__} of length {len(value)}"
        is_number = isinstance(value, int | float | complex)
        return _NAMES.get(type(value), "a single number" if is_number else type(value).__name__)

    def show(self, value: Any, digits: int, depth: int) -> str:
        if isinstance(value, Opaque):
            return f"<{value.type_name}>"
        if isinstance(value, int | float | complex):
            return write_number(value, digits)
        if isinstance(value, str | bytes):
            return repr(value[:LONGEST_TEXT])
        if depth > DEEPEST_SHOWN and isinstance(value, Sized):
            return GAP

        def write(item: Any) -> str:
            return write_part(item, digits, depth + 1)

        if isinstance(value, dict):
            return _enclose("{}", (f"{write(k)}: {write(v)}" for k, v in value.items()), value)
        if isinstance(value, set | frozenset) and value:
            return _enclose("{}", sorted(map(write, value)), value)
        if isinstance(value, list | tuple):
            return _enclose("[]" if isinstance(value, list) else "()", map(write, value), value)
        return repr(value)

    def as_shown(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> tuple[Any, Any]:
        if (right := _as_array(rule, actual, expected)) is not None:
            mine, nearest = as_shown(rule, actual, right, siblings)
            return mine, expected if nearest is right else nearest.tolist()
        if isinstance(expected, dict) and isinstance(actual, dict):
            pairs = {key: as_shown(rule, actual.get(key), item) for key, item in expected.items()}
            mine = {key: pairs[key][0] if key in pairs else item for key, item in actual.items()}
            return mine, {key: pair[1] for key, pair in pairs.items()}
        sequences = isinstance(expected, list | tuple) and isinstance(actual, list | tuple)
        if sequences and len(actual) == len(expected) > 0 and rule.compare != "permutation":
            items = (as_shown(rule, *pair) for pair in zip(actual, expected, strict=True))
            mine, nearest = zip(*items, strict=True)
            return type(actual)(mine), type(expected)(nearest)
        return actual, expected

    def conform(self, value: Any, expected: Any) -> Any:
        if isinstance(expected, int | float | complex):
            return conform(value, np.asarray(expected))
        return bare(value)

    def numbers(self, value: Any) -> list[Array]:
        return [] if (numbers := as_numbers(value)) is None else [numbers]

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        return numbers[0].tolist()


def _as_array(rule: Rule, actual: Any, expected: Any) -> Array | None:
    """The expected value as an array, where the two can be compared as arrays."""
    if not isinstance(expected, list | tuple):
        return as_numbers(expected)
    if any(isinstance(item, Record) for item in expected):
        return None
    right = as_numbers(expected)
    if right is not None and rule.compare == "exact":
        # Large integers would be rounded in a float array, so they go item by item.
        for array in (right, as_numbers(actual)):
            if array is not None and array.dtype.kind == "f" and (abs(array) >= 2**53).any():
                return None
    return right


def _compare_sequences(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    actual = bare(actual)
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
        if difference := compare(rule, mine, right):
            return difference.inside(index)
    return None


def _compare_in_any_order(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    unmatched = list(expected)
    for index, mine in enumerate(actual):
        matches = (i for i, right in enumerate(unmatched) if not compare(rule, mine, right))
        if (match := next(matches, None)) is None:
            known = any(not compare(rule, mine, right) for right in expected)
            text = "occurs too often" if known else "is not among the expected items"
            return Difference("value", text).inside(index)
        del unmatched[match]
    return None


def _compare_dicts(rule: Rule, actual: Any, expected: Any) -> Difference | None:
    if actual.keys() != expected.keys():
        return _compare_members(actual, expected, "key")
    for key, right in expected.items():
        if difference := compare(rule, actual[key], right):
            return difference.inside(key)
    return None


def _compare_members(actual: Any, expected: Any, noun: str) -> Difference:
    if lacking := [quote(member) for member in expected if member not in actual]:
        return Difference("value", f"lacks the {noun} {min(lacking)}")
    extra = min(quote(member) for member in actual if member not in expected)
    return Difference("value", f"should not have the {noun} {extra}")


def _enclose(brackets: str, items: Iterable[str], whole: Sized) -> str:
    shown: list[str] = []
    for item in islice(items, MOST_ITEMS):
        shown.append(item)
        if sum(map(len, shown)) > LONGEST_TEXT:
            break
    if len(whole) > len(shown):
        shown.append(f"{GAP} {len(whole) - len(shown)} more")
    apart = ",\n " if any("\n" in item for item in shown) else ", "
    return brackets[0] + apart.join(shown) + brackets[1]
