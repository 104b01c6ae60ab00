"""Whether two formulas have the same values, as far as rounding lets anyone tell."""

from typing import NamedTuple

import numpy as np

from ....values.numbers import Array

# A point decides nothing if rounding could move its value by more than this share.
ROUGHEST = 1e-4
# Numbers below this have lost digits to underflow.
TINIEST = 1e-150
# A right formula may be 0/0 at a few whole numbers, or overflow far from the origin.
DECIDING_SHARE = 2 / 3


class Values(NamedTuple):
    """A row of entries for each point, a bound on each row's rounding error, and the shapes."""

    rows: Array
    errors: Array
    shapes: tuple[tuple[int, ...], ...]


class Leeway(NamedTuple):
    """How two formulas may differ: by a `constant`, a `factor`, or a share of their size.

    If `paired`, each pair of points may have a factor of its own.
    """

    constant: bool = False
    factor: bool = False
    paired: bool = False
    share: float = 1e-9


def equal(mine: Values, right: Values, leeway: Leeway) -> bool:
    if mine.shapes != right.shapes:
        return False
    with np.errstate(all="ignore"):
        if leeway.constant:
            mine, right = _differences(mine), _differences(right)
        if leeway.factor:
            mine = _scaled(mine, right, 2 if leeway.paired else len(right.rows))
        errors = mine.errors + right.errors
        tolerance = leeway.share * abs(right.rows).max(axis=1) + errors + TINIEST
        if (abs(mine.rows - right.rows).max(axis=1) > tolerance).any():
            return False
        return bool((errors <= ROUGHEST * _sizes(right)).mean() >= DECIDING_SHARE)


def is_sure(values: Values) -> Array:
    """For each point, whether the value is defined and has kept most of its digits."""
    return np.asarray(values.errors <= ROUGHEST / 100 * _sizes(values))


def _sizes(values: Values) -> Array:
    """The largest entry at each point, or 1 where that may be zero."""
    largest = abs(values.rows).max(axis=1)
    return np.where(largest > values.errors, largest, 1)


def _differences(values: Values) -> Values:
    rows, errors, shapes = values
    return Values(rows[::2] - rows[1::2], errors[::2] + errors[1::2], shapes)


def _scaled(mine: Values, right: Values, group: int) -> Values:
    """`mine` times the factor that fits `right` at the surest point of each group of points."""
    points, largest = np.arange(len(right.rows)), abs(right.rows).argmax(axis=1)
    mine_at, right_at = mine.rows[points, largest], right.rows[points, largest]
    doubts = mine.errors / abs(mine_at) + right.errors / abs(right_at)
    # Where no point gives a factor, only equal values will do.
    usable = doubts < ROUGHEST
    surest = np.where(usable, doubts, 1).reshape(-1, group).argmin(axis=1) + points[::group]
    factors = np.where(usable, right_at / mine_at, 1)[surest].repeat(group)
    doubt = np.where(usable, doubts, 0)[surest].repeat(group)
    errors = abs(factors) * (mine.errors + doubt * abs(mine_at))
    return Values(mine.rows * factors[:, None], errors, mine.shapes)
