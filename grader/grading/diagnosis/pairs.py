"""A student's result beside the expected one, as arrays on which to try out a relation."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...values import Rule, Target, as_numbers, fit_shape, nearest_equivalent
from ...values.numbers import Array, as_inexact, is_finite, tolerance
from .evidence import Trial


class Pair:
    """`mine` has the shape of `right` where it can take it, which `fits` tells."""

    def __init__(self, trial: Trial, name: str, mine: Array, target: Target) -> None:
        self.trial, self._name, self._target = trial, name, target
        self.rule: Rule = target.rule
        self.right: Array = target.value
        fitted = fit_shape(mine, self.right.shape)
        self.fits = fitted is not None
        self.mine = as_inexact(mine if fitted is None else fitted)
        results, expected = trial.verdict.results, trial.case.expected
        self._siblings = {other: (results[other], expected[other]) for other in results}

    @property
    def room(self) -> float:
        return tolerance(self.rule, self.right)

    def is_right(self, mended: Array) -> bool:
        """Whether this, made from the student's result, is a right answer."""
        return mended.shape == self.right.shape and self._target.accepts(mended, self._siblings)

    def is_like(self, spoiled: Array) -> bool:
        """Whether the student's result is this, made from the expected one."""
        if not self.fits or self.rule.compare == "clustering" or not is_finite(spoiled):
            return False
        rule = replace(self.rule, ties=None) if self.rule.ties else self.rule
        return Target(rule, np.asarray(spoiled)).accepts(self.mine)

    @cached_property
    def is_whole(self) -> bool:
        return is_whole(self.mine)

    @cached_property
    def nearest_right(self) -> Array:
        return nearest_equivalent(self.rule, self.mine, self.right)


def is_whole(numbers: Array) -> bool:
    return not np.count_nonzero(numbers != np.rint(numbers))


def pair_of(trial: Trial, name: str) -> Pair | None:
    """None unless both are real numbers."""
    target = trial.case.once(("numbers", name), lambda: _numeric(trial.case.targets[name]))
    mine = as_numbers(trial.verdict.results[name])
    if target is None or mine is None or not mine.size or mine.dtype.kind == "c":
        return None
    return Pair(trial, name, mine, target)


def _numeric(target: Target) -> Target | None:
    right: Any = as_numbers(target.value)
    if right is None or not right.size or right.dtype.kind == "c" or not target.rule.judges_value:
        return None
    # Undoing a relation rounds a little, which an exact comparison would not forgive.
    rule = Rule(rtol=1e-14, atol=0) if target.rule.compare == "exact" else target.rule
    return Target(rule, as_inexact(right))
