"""Which work to drop and where to spend free late days, so that a student's total is highest.

The two depend on each other, and with unequal points the best work to drop is not always the one
with the lowest percentage. Both are found exactly, in polynomial time.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

DROPPED = -1
_TINY = 1e-9


class Scored(NamedTuple):
    """`late` pairs numbers of late days with the score that they give."""

    score: float
    points: float
    late: tuple[tuple[int, float], ...] = ()


class Choice(NamedTuple):
    """A category's share, from 0 to 1. `days` has, for each work, its late days or DROPPED."""

    share: float
    days: tuple[int, ...]

    @property
    def spent(self) -> int:
        return sum([days for days in self.days if days > 0])


def best_choices(
    categories: Sequence[tuple[float, tuple[Scored, ...], int]], budget: int
) -> Sequence[Choice]:
    """A choice for each category, given as its weight, work and number of drops.

    Of equally good choices, those that spend the fewest days are taken.
    """
    by_days: dict[int, tuple[float, tuple[Choice, ...]]] = {0: (0.0, ())}
    for weight, works, drops in categories:
        earlier, by_days = by_days, {}
        for spent, choice in _worthwhile(works, min(drops, len(works) - 1), budget):
            for used, (total, chosen) in earlier.items():
                days, value = used + spent, total + weight * choice.share
                if days <= budget and (days not in by_days or value > by_days[days][0] + _TINY):
                    by_days[days] = value, (*chosen, choice)
    best = by_days[0]
    for days in sorted(by_days):
        if by_days[days][0] > best[0] + _TINY:
            best = by_days[days]
    return best[1]


# Enough for each category of a class of 10,000, whose pages all ask the same.
@lru_cache(32_768)
def _worthwhile(works: tuple[Scored, ...], drops: int, budget: int) -> list[tuple[int, Choice]]:
    """A category's best choice for each number of days that does better than any smaller one."""
    found: list[tuple[int, Choice]] = []
    while budget >= 0:
        choice = _best_within(works, drops, budget)
        if found and choice.share >= found[-1][1].share - _TINY:
            found.pop()
        found.append((spent := choice.spent, choice))
        budget = spent - 1
    return found


def _best_within(works: tuple[Scored, ...], drops: int, budget: int) -> Choice:
    """Dinkelbach's method: go as far above the present share as possible, until nothing is."""
    choice = _choice(works, _furthest_above(1.0, works, drops, budget))
    while drops:
        candidate = _choice(works, _furthest_above(choice.share, works, drops, budget))
        if candidate.share <= choice.share + _TINY:
            break
        choice = candidate
    return choice


def _furthest_above(share: float, works: tuple[Scored, ...], drops: int, budget: int) -> list[int]:
    """The days that give the greatest sum of `score - share * points` over the kept work."""
    # The best sum and days for the late work, by how many are dropped and how many days are spent.
    plans: dict[tuple[int, int], tuple[float, dict[int, int]]] = {(0, 0): (0.0, {})}
    on_time = []
    for at, (score, points, late) in enumerate(works):
        if not (late and budget):
            on_time.append((score - share * points, at))
            continue
        earlier, plans = plans, {}
        for days, earned in ((0, score), *late, (DROPPED, share * points)):
            for (dropped, spent), (total, plan) in earlier.items():
                key = (dropped + 1, spent) if days == DROPPED else (dropped, spent + days)
                value = total + earned - share * points
                fits = key[0] <= drops and key[1] <= budget
                if fits and (key not in plans or value > plans[key][0] + _TINY):
                    plans[key] = value, {**plan, at: days}
    on_time.sort()
    best, picked = float("-inf"), [0] * len(works)
    for (dropped, _), (total, plan) in plans.items():
        if (left := drops - dropped) <= len(on_time):
            value = total + sum([gain for gain, _ in on_time[left:]])
            if value > best + _TINY:
                best, picked = value, [0] * len(works)
                for at, days in (*plan.items(), *[(at, DROPPED) for _, at in on_time[:left]]):
                    picked[at] = days
    return picked


def _choice(works: tuple[Scored, ...], picked: list[int]) -> Choice:
    earned = possible = 0.0
    for (score, points, late), days in zip(works, picked, strict=True):
        if days != DROPPED:
            earned += dict(late)[days] if days else score
            possible += points
    return Choice(earned / possible, tuple(picked))
