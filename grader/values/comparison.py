"""Comparing a returned value with the expected one. The expected value's kind decides how."""

from typing import Any

import numpy as np

from .difference import Difference
from .kind import Siblings, bare, kind_of
from .rule import Rule


def compare(
    rule: Rule, actual: Any, expected: Any, siblings: Siblings | None = None
) -> Difference | None:
    """The first difference, or None where `actual` is a right answer."""
    if not rule.weight:
        return None
    with np.errstate(all="ignore"):
        return kind_of(expected).compare(rule, actual, expected, siblings or {})


def as_shown(
    rule: Rule, actual: Any, expected: Any, siblings: Siblings | None = None
) -> tuple[Any, Any]:
    """Both values as a report shows them, in its boxes, sentences and pictures alike.

    Rounding noise is 0, and of all the right answers `expected` is the one nearest to `actual`.
    """
    with np.errstate(all="ignore"):
        return kind_of(expected).as_shown(rule, actual, expected, siblings or {})


def conform(value: Any, expected: Any) -> Any:
    """The value as a check sees it: an array of the expected shape, say, or a DataFrame."""
    return kind_of(expected).conform(value, expected)


def as_stated(stated: Any, expected: Any) -> Any:
    """The result that an example means by `returns`, where YAML has only lists and mappings."""
    return kind_of(expected).as_stated(stated, expected)


def as_results(value: Any) -> list[Any] | None:
    """The items of a value that could be unpacked into several results."""
    value = bare(value)
    several = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if several else None
