"""Simple ways in which a wrong result can derive from the right one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...course.verdicts import has_right_form
from ...values import Rule, Target, as_numbers, fit_shape, nearest_equivalent
from ...values.description import write_number
from ...values.kind import Record
from ...values.numbers import Array, as_inexact, is_finite, largest, tolerance_for
from .evidence import CaseAnswer

MOST_DECIMALS = 4
MOST_ROWS_TO_MATCH = 500
NEARLY = 0.01


class ResultPair:
    """A student's result and the expected one as arrays, on which to try out a relation.

    `mine` has the shape of `right` where it can take it, which `fits` tells.
    """

    def __init__(self, answer: CaseAnswer, name: str, mine: Array, target: Target) -> None:
        self.answer, self._name, self._target = answer, name, target
        self.rule: Rule = target.rule
        self.right: Array = target.value
        fitted = fit_shape(mine, self.right.shape)
        self.fits = fitted is not None
        self.mine = as_inexact(mine if fitted is None else fitted)
        results, expected = answer.verdict.results, answer.case.expected
        self._siblings = {other: (results[other], expected[other]) for other in results}

    @property
    def tolerance(self) -> float:
        return tolerance_for(self.rule, self.right)

    def is_right(self, corrected: Array) -> bool:
        """Whether `corrected`, which is made from the student's result, is a right answer."""
        return corrected.shape == self.right.shape and self._target.accepts(
            corrected, self._siblings
        )

    def as_shown(self) -> "ResultPair":
        """The pair with the expected value that the report shows, and no sign or order free."""
        right = as_inexact(np.asarray(as_numbers(self.answer.shown[1][self._name])))
        rule = self.rule.compared_as("close")
        return ResultPair(self.answer, self._name, self.mine, Target(rule, right))

    def is_like(self, changed: Array) -> bool:
        """Whether the student's result equals `changed`, which is made from the expected one."""
        if not self.fits or self.rule.compare == "clustering" or not is_finite(changed):
            return False
        rule = replace(self.rule, ties=None) if self.rule.ties else self.rule
        return Target(rule, np.asarray(changed)).accepts(self.mine)

    @cached_property
    def is_whole(self) -> bool:
        return is_whole(self.mine)

    @cached_property
    def nearest_right(self) -> Array:
        return nearest_equivalent(self.rule, self.mine, self.right)


def is_whole(numbers: Array) -> bool:
    return not np.count_nonzero(numbers != np.rint(numbers))


def pair_of(answer: CaseAnswer, name: str) -> ResultPair | None:
    """The result called `name` beside the expected one. None unless both are real numbers."""
    case = answer.case
    if not isinstance(case.expected[name], Record):
        target = case.once(("numbers", name), lambda: _numeric(case.targets[name]))
    elif has_right_form(case, answer.verdict, name):
        # Cells are paired by their labels, so the expected table goes in the student's order.
        target = _numeric(Target(case.contract.results[name], answer.shown[1][name]))
    else:
        return None
    mine = as_numbers(answer.verdict.results[name])
    if target is None or mine is None or not mine.size or mine.dtype.kind == "c":
        return None
    return ResultPair(answer, name, mine, target)


def _numeric(target: Target) -> Target | None:
    right: Any = as_numbers(target.value)
    if right is None or not right.size or right.dtype.kind == "c" or not target.rule.judges_value:
        return None
    # Undoing a relation rounds a little, which an exact comparison would not forgive.
    rule = Rule(rtol=1e-14, atol=0) if target.rule.compare == "exact" else target.rule
    return Target(rule, as_inexact(right))


class Relation(NamedTuple):
    """One way of being wrong. Its sentence is the result's name, `says`, and the case's `number`.

    Where that quotes the student's values, `general` says the same without them.
    """

    name: str
    says: str
    advice: str
    holds: Callable[[ResultPair], bool]
    general: str = ""
    number: Callable[[ResultPair], str] = lambda _: ""


def _transposed(pair: ResultPair) -> bool:
    return pair.mine.ndim == 2 and pair.is_right(pair.mine.T)


def _reshaped(pair: ResultPair) -> bool:
    same_size = not pair.fits and pair.mine.size == pair.right.size
    return same_size and pair.is_right(pair.mine.reshape(pair.right.shape))


def _reversed(axis: int, dimensions: int, pair: ResultPair) -> bool:
    return pair.mine.ndim == dimensions and pair.is_right(np.flip(pair.mine, axis))


def _off_by(amount: int, pair: ResultPair) -> bool:
    return pair.is_right(pair.mine - amount)


def _rounded(pair: ResultPair) -> bool:
    if not pair.fits or not is_whole((pair.mine * 10**MOST_DECIMALS).round(6)):
        return False
    places = next(n for n in range(MOST_DECIMALS + 1) if is_whole((pair.mine * 10**n).round(6)))
    gap = largest(pair.mine - pair.nearest_right)
    return bool(gap <= 0.5 / 10**places + pair.tolerance) and pair.rule.compare != "clustering"


def _cut(towards: Callable[[Array], Array], pair: ResultPair) -> bool:
    """Whether the result is the expected one made whole, allowing for rounding near an integer."""
    if not pair.fits or not pair.is_whole or pair.rule.compare == "clustering":
        return False
    right = pair.nearest_right
    slack = 0 if is_whole(right) else 1e-9 * np.abs(right)
    return bool(
        ((towards(right - slack) <= pair.mine) & (pair.mine <= towards(right + slack))).all()
    )


def _wrapped(pair: ResultPair) -> bool:
    if not (pair.fits and pair.is_whole and is_whole(pair.right)):
        return False
    gaps, peak = pair.mine - pair.right, largest(pair.mine)
    bits = next((n for n in (8, 16, 32) if peak < 2**n), None)
    return bits is not None and not (gaps % 2**bits).any()


def _lengths(array: Array, axis: int | None, order: int) -> Array:
    return np.asarray((np.abs(array) ** order).sum(axis, keepdims=True) ** (1 / order))


def _unscaled(axis: int | None, order: int, pair: ResultPair) -> bool:
    """Whether the expected vectors have length 1, and the student's differ only in length."""
    if not pair.fits or pair.right.ndim < (1 if axis is None else 2):
        return False
    if largest(_lengths(pair.right, axis, order) - 1) > 1e-9:
        return False
    shrunk = pair.mine / np.abs(pair.mine).max(axis, keepdims=True)
    return pair.is_right(shrunk / _lengths(shrunk, axis, order))


def _length(pair: ResultPair) -> str:
    length = float(np.hypot.reduce(np.abs(pair.mine).ravel()))
    return f" its length is {write_number(length, 4 if abs(length - 1) > NEARLY else 7)}, not 1"


def _reordered(pair: ResultPair) -> bool:
    if not pair.fits or pair.right.ndim not in (1, 2) or pair.rule.compare == "clustering":
        return False
    signed = pair.rule.compare == "up_to_sign" and pair.rule.each is not None
    rule = pair.rule.compared_as("signed_permutation" if signed else "permutation")
    views = [(pair.mine, pair.right), (pair.mine.T, pair.right.T)][: pair.right.ndim]
    # Matching rows takes time and memory that grow with the square of their number.
    return any(
        Target(rule, right).accepts(mine)
        for mine, right in views
        if right.ndim == 1 or len(right) <= MOST_ROWS_TO_MATCH
    )


def _parallel(pair: ResultPair) -> bool:
    if not pair.fits or pair.rule.compare != "close":
        return False
    factor = np.vdot(pair.mine, pair.right) / np.vdot(pair.right, pair.right)
    return pair.right.size > 1 and factor != 0 and pair.is_right(pair.mine / factor)


def _nearly(pair: ResultPair) -> bool:
    if not pair.fits or pair.rule.compare == "clustering":
        return False
    if is_whole(pair.right) and pair.is_whole:
        return False
    return largest(pair.mine - pair.nearest_right) <= NEARLY * largest(pair.right)


_ORDER = "Check the order that the task asks for: sorting usually puts the smallest first."
_COUNT = "Check where your counting starts, and whether the last item is included."
_UNIT = "A direction says nothing about size. Where should your result be rescaled, and by what?"
_WHOLE = "Look for an integer division, a conversion, or an array that was made to hold integers."

# fmt: off
NOT_NORMALISED = (
    Relation("not_normalised", "has the right direction, but", _UNIT, partial(_unscaled, None, 2),
             "has the right direction, but not length 1", _length),
    Relation("not_normalised", "has columns of the right direction, but not of length 1", _UNIT,
             partial(_unscaled, 0, 2)),
    Relation("not_normalised", "has rows of the right direction, but not of length 1", _UNIT,
             partial(_unscaled, 1, 2)),
    Relation("not_normalised", "has the right proportions, but they do not add up to 1",
             "What should each be divided by?", partial(_unscaled, None, 1)),
    Relation("not_normalised", "has the right proportions, but its rows do not add up to 1",
             "What should each row be divided by?", partial(_unscaled, 1, 1)),
)

EXACT = (
    Relation("transposed", "is the transpose of the expected one",
             "Check whether the task puts its vectors in rows or in columns.", _transposed),
    Relation("reshaped", "has the right numbers, but in the wrong shape",
             "Check the shape that the task asks for.", _reshaped),
    Relation("absolute_value", "is the absolute value of the expected one",
             "The sign is lost somewhere. A length, or the root of a square, is never negative.",
             lambda pair: pair.is_like(np.abs(pair.right))),
    Relation("negated", "has the opposite sign to the expected one",
             "Check the order of each subtraction, and the direction of each step.",
             lambda pair: pair.is_right(-pair.mine)),
    Relation("off_by_one", "is too large by 1", _COUNT, partial(_off_by, 1)),
    Relation("off_by_one", "is too small by 1", _COUNT, partial(_off_by, -1)),
    Relation("reversed", "is in reverse order", _ORDER, partial(_reversed, 0, 1)),
    Relation("reversed", "has its rows in reverse order", _ORDER, partial(_reversed, 0, 2)),
    Relation("reversed", "has its columns in reverse order", _ORDER, partial(_reversed, 1, 2)),
    Relation("squared", "is the square of the expected one",
             "Is a square root missing, or does a factor enter twice?",
             lambda pair: pair.is_like(pair.right**2)),
    Relation("square_rooted", "is the square root of the expected one",
             "Check whether the task asks for a quantity or for its square.",
             lambda pair: pair.is_like(np.sqrt(np.maximum(pair.right, 0)))),
    Relation("reciprocal", "is 1 divided by the expected one",
             "Check which way up your fraction is.", lambda pair: pair.is_like(1 / pair.right)),
    Relation("truncated", "is the expected one with its fraction cut off", _WHOLE,
             partial(_cut, np.trunc)),
    Relation("truncated", "is the expected one rounded down", _WHOLE, partial(_cut, np.floor)),
    Relation("rounded", "is the expected one rounded up",
             "Return the value as it is computed.", partial(_cut, np.ceil)),
    Relation("rounded", "is the expected one, rounded",
             "Return the value as it is computed, and round only for display.", _rounded),
    Relation("overflow", "has wrapped around, as integers of a fixed size do",
             "NumPy's integers have a largest value. Think about the type of your numbers.",
             _wrapped),
)

REORDERED = Relation("reordered", "has the right parts, but in the wrong order", _ORDER, _reordered)

IMPRECISE = Relation(
    "imprecise", "is within 1% of the expected one, but not close enough",
    "Look for a small constant added for safety, a loop that stops early, rounding on the way, "
    "or single precision.", _nearly)
MULTIPLE = Relation(
    "scaled", "is a multiple of the expected one, by a factor that varies",
    "Its direction is right, so look at the number that scales it.", _parallel)
# fmt: on
