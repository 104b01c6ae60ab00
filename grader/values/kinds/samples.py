"""What a random function gives over many calls, which is compared by its distribution."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..comparison import compare
from ..description import GAP, MOST_ITEMS, describe_kind, describe_shape, shorten, write_part
from ..difference import Difference, wrong_kind
from ..distributions import Feature, features_of, percent, unlikely_event
from ..kind import Kind, Record, Siblings, bare
from ..numbers import Array, as_inexact, as_numbers, fit_shape
from ..rule import Rule

_LONGEST_DRAW = 60
_DIGITS = 5
_MOST_PARTS = 16


@dataclass(frozen=True, eq=False)
class Sample(Record):
    draws: list[Any]

    def __post_init__(self) -> None:
        if type(self.draws) is not list or not self.draws:
            raise ValueError("expected a list of draws")

    @cached_property
    def numbers(self) -> Array | None:
        """A row for each draw, if they are all numbers or arrays of one shape."""
        return _real_numbers(self.draws)

    @cached_property
    def texts(self) -> list[str]:
        return [_written(draw) for draw in self.draws]

    @property
    def changes(self) -> int:
        """How many of the draws differ from the one before."""
        if self.numbers is None:
            return sum(text != before for before, text in pairwise(self.texts))
        rows = self.numbers.reshape(len(self.draws), -1)
        return int(np.count_nonzero((rows[1:] != rows[:-1]).any(axis=1)))


class Samples(Kind):
    types = (Sample,)

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        if not isinstance(actual, Sample) or len(actual.draws) != len(expected.draws):
            return wrong_kind(actual, self.describe(expected))
        if found := _wrong_form(rule, actual, expected):
            return found
        if not rule.judges_value:
            return None
        mine, right = actual.numbers, expected.numbers
        if mine is None or right is None:
            return unlikely_event(rule, _features_of_any(actual, expected))
        pooled = np.vstack([each.reshape(len(each), -1) for each in (mine, right)])
        features = list(features_of(pooled, right.shape[1:]))
        if 1 < pooled.shape[1] <= MOST_ITEMS and not np.count_nonzero(pooled % 1):
            rows, codes = np.unique(pooled, axis=0, return_inverse=True)
            features.append(Feature(codes.ravel(), names=list(map(_written, rows))))
        return unlikely_event(rule, features)

    def describe(self, value: Any) -> str:
        return f"the results of {len(value.draws)} calls"

    def show(self, value: Any, digits: int, depth: int) -> str:
        if depth:
            return GAP
        total, counts = len(value.draws), Counter(value.texts)
        if len(counts) <= MOST_ITEMS:
            rows = sorted(counts.items(), key=lambda row: (len(row[0]), row[0]))
            lines = [f"{text} in {percent(count / total)}" for text, count in rows]
            return "\n".join([*lines, f"of {total} calls"])
        lines = [*value.texts[:3], f"{GAP} {total} calls"]
        if value.numbers is not None and np.isfinite(value.numbers).all():
            with np.errstate(all="ignore"):
                lines.append(
                    f"mean {value.numbers.mean():.3g}, deviation {value.numbers.std():.3g}"
                )
        return "\n".join(lines)

    def conform(self, value: Any, expected: Any) -> Any:
        if not isinstance(value, Sample):
            return value
        mine, right = as_numbers(value.draws), expected.numbers
        if mine is None or right is None:
            return value.draws
        return mine.reshape(right.shape) if mine.size == right.size else mine

    def as_stated(self, stated: Any, expected: Any) -> Any:
        """A sample with the frequencies of an example's `{value: probability}`."""
        shares = as_numbers(list(stated.values())) if isinstance(stated, dict) else None
        if shares is None or shares.ndim != 1 or abs(shares.sum() - 1) > 0.02:
            return stated
        total, values = len(expected.draws), list(stated)
        places = shares.cumsum()[:-1].searchsorted((np.arange(total) + 0.5) / total)
        return Sample([values[place] for place in np.random.default_rng(0).permutation(places)])


def _wrong_form(rule: Rule, actual: Sample, expected: Sample) -> Difference | None:
    """A difference in type or shape, where all of the reference's draws have the same."""
    first = expected.draws[0]
    if expected.numbers is None:
        silent = any(draw is None for draw in actual.draws)
        if silent and all(draw is not None for draw in expected.draws):
            return wrong_kind(None, describe_kind(first))
        return None
    shape = expected.numbers.shape[1:]
    if actual.numbers is None:
        found = (compare(rule.of_form(), draw, first) for draw in actual.draws)
        unlike = Difference("type", f"is not {describe_shape(shape)} of one kind in every call")
        return next(filter(None, found), unlike)
    if fit_shape(actual.numbers[0], shape, rule.strict_shape) is None:
        return replace(wrong_kind(actual.numbers[0], describe_shape(shape)), kind="shape")
    if np.isfinite(expected.numbers).all() and not np.isfinite(actual.numbers).all():
        return Difference("not_finite", "holds NaN or inf in some calls")
    return None


def _features_of_any(actual: Sample, expected: Sample) -> list[Feature]:
    """For text, and for draws whose parts differ in kind or in number."""
    features = [_by_text([*actual.texts, *expected.texts])]
    parts = [_parts(draw) for draw in (*actual.draws, *expected.draws)]
    lengths = list(map(len, parts))
    features.append(Feature(np.array(lengths, float), "has a number of items that "))
    for place in range(min(max(lengths), _MOST_PARTS)):
        column = [row[place] if place < len(row) else np.nan for row in parts]
        numbers = _real_numbers(column)
        feature = _by_text(list(map(_written, column))) if numbers is None else Feature(numbers)
        features.append(feature._replace(words=f"has an item {place} that "))
    return features


def _by_text(texts: list[str]) -> Feature:
    names, codes = np.unique(texts, return_inverse=True)
    return Feature(codes, names=names.tolist())


def _parts(draw: Any) -> list[Any]:
    """The numbers and texts in a draw, in an order that depends on nothing but its value."""
    draw = bare(draw)
    if isinstance(draw, np.ndarray):
        return list(draw.ravel().tolist())
    if isinstance(draw, set | dict):
        draw = sorted(draw.items() if isinstance(draw, dict) else draw, key=_written)
    if isinstance(draw, list | tuple):
        return [part for item in draw for part in _parts(item)]
    return [draw]


def _written(draw: Any) -> str:
    """The same text for a list, a tuple and an array, and for 1, 1.0 and True."""
    parts = [int(part) if isinstance(part, bool) else part for part in _parts(draw)[:_MOST_PARTS]]
    text = ", ".join(write_part(part, _DIGITS, 1) for part in parts)
    return shorten(text if len(parts) == 1 else f"[{text}]", _LONGEST_DRAW)


def _real_numbers(values: list[Any]) -> Array | None:
    numbers = as_numbers(values)
    if numbers is None or (numbers := as_inexact(numbers)).dtype.kind != "c":
        return numbers
    return np.stack([numbers.real, numbers.imag], axis=-1)
