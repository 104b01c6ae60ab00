"""Which work to drop and where to spend free late days, so that each student's total is highest.

The two depend on each other, and with unequal points the best work to drop is not always the one
with the lowest percentage. Both are found exactly, in polynomial time. A whole class is solved at
once: the first axis of every array is the student.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DROPPED = -1
_TINY = 1e-9

Floats = NDArray[np.float64]
Integers = NDArray[np.int_]


class CategoryScores(NamedTuple):
    """`earned[student, work, days]` is the score with that many late days, or -inf if no higher.

    Its days go up to the whole budget. `points[student, work]` is 0 for work that does not count.
    """

    weight: float
    drops: int
    earned: Floats
    points: Floats


class Choice(NamedTuple):
    """Each student's share of a category, from 0 to 1, and each work's late days or DROPPED."""

    shares: Floats
    days: Integers


def best_choices(categories: Sequence[CategoryScores], budget: int) -> list[Choice]:
    """The choice in each category. Of equally good ones, those with the fewest days are taken."""
    if not categories:
        return []
    students = np.arange(len(categories[0].points))
    # The best weighted sum so far, by the days that it may use.
    totals, steps = np.zeros((len(students), budget + 1)), []
    for category in categories:
        options = _by_budget(category, budget)
        earlier, totals = totals, np.full_like(totals, -np.inf)
        spent = np.zeros(totals.shape, int)
        for days, shares in enumerate(options.shares.T):
            candidate = earlier[:, : budget + 1 - days] + category.weight * shares[:, None]
            _keep_better(totals[:, days:], spent[:, days:], candidate, days)
        steps.append((options, spent))
    left, chosen = np.argmax(totals >= totals[:, -1:] - _TINY, axis=1), []
    for options, spent in reversed(steps):
        own = spent[students, left]
        chosen.append(Choice(options.shares[students, own], options.days[students, own]))
        left -= own
    return chosen[::-1]


def _by_budget(category: CategoryScores, budget: int) -> Choice:
    """The best choice for each number of days up to `budget`, which is the second axis.

    This is Dinkelbach's method: go as far above the present share as possible, until nothing is.
    """
    earned, points = category.earned, category.points
    counted = (points > 0).sum(axis=1)
    drops = np.minimum(category.drops, counted - 1)
    useful_days = earned.argmax(axis=2).sum(axis=1)
    # Any first choice beats -1. A student with no work that counts keeps a share of 0.
    shares, days = np.where(counted, -1.0, 0.0), np.zeros(points.shape, int)
    all_shares, all_days = [], []
    for most in range(min(budget, useful_days.max()) + 1):
        rows = np.flatnonzero((useful_days >= most) & (counted > 0))
        while rows.size:
            scores, worth = earned[rows, :, : most + 1], points[rows]
            picked = _furthest_above(shares[rows], scores, worth, drops[rows])
            kept = picked != DROPPED
            got = np.take_along_axis(scores, picked[..., None], axis=2)[..., 0]
            candidate = got.sum(axis=1, where=kept) / worth.sum(axis=1, where=kept)
            is_better = candidate > shares[rows] + _TINY
            rows = rows[is_better]
            shares[rows], days[rows] = candidate[is_better], picked[is_better]
        all_shares.append(shares.copy())
        all_days.append(days.copy())
    return Choice(np.stack(all_shares, axis=1), np.stack(all_days, axis=1))


def _furthest_above(shares: Floats, earned: Floats, points: Floats, drops: Integers) -> Integers:
    """The days that give the greatest sum of `score - share * points` over the kept work."""
    gains, budget = earned - (shares[:, None] * points)[..., None], earned.shape[2] - 1
    is_late = earned.argmax(axis=2) > 0
    # Work that no day can raise is dropped in the order of its gain, and the earliest first.
    on_time = np.where(is_late | (points == 0), np.inf, gains[..., 0].round(9))
    order = on_time.argsort(axis=1, kind="stable")
    # The best sum, by how much work is dropped and how many days may be used.
    best = np.zeros((len(shares), drops.max() + 1, budget + 1))
    best[:, 1:] -= np.take_along_axis(on_time, order[:, : drops.max()], 1).cumsum(1)[..., None]
    steps = []
    for work in np.flatnonzero(is_late.any(axis=0)):
        rows = np.flatnonzero(is_late[:, work])
        best[rows], picks = _with_late_work(best[rows], gains[rows, work])
        steps.append((work, rows, picks))
    picked, drops_left = np.zeros(points.shape, int), drops.copy()
    days_left = np.full(len(shares), budget)
    for work, rows, picks in reversed(steps):
        own = picked[rows, work] = picks[np.arange(len(rows)), drops_left[rows], days_left[rows]]
        drops_left[rows] -= own == DROPPED
        days_left[rows] -= np.maximum(own, 0)
    picked[order.argsort(axis=1) < drops_left[:, None]] = DROPPED
    return picked


def _with_late_work(earlier: Floats, gains: Floats) -> tuple[Floats, Integers]:
    """The best sums once one more work is kept with some days or is dropped, and which it is."""
    best, picks = np.full_like(earlier, -np.inf), np.zeros(earlier.shape, int)
    for days in np.flatnonzero(np.isfinite(gains).any(axis=0)).tolist():
        candidate = earlier[..., : gains.shape[1] - days] + gains[:, days, None, None]
        _keep_better(best[..., days:], picks[..., days:], candidate, days)
    _keep_better(best[:, 1:], picks[:, 1:], earlier[:, :-1], DROPPED)
    return best, picks


def _keep_better(best: Floats, picks: Integers, candidate: Floats, pick: int) -> None:
    """Where `candidate` is higher, write it into `best` and `pick` into `picks`."""
    is_better = candidate > best + _TINY
    np.copyto(best, candidate, where=is_better)
    picks[is_better] = pick
