"""The best drops and late days, against trying every one."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.grades.term.choices import DROPPED, CategoryScores, best_choices


class Scored(NamedTuple):
    score: float
    points: float
    late: tuple = ()


def chosen_for(categories, budget):
    """One student's share and days in each category, given as its weight, work and drops."""
    tables = []
    for weight, scored, drops in categories:
        by_days = [{0: each.score, **dict(each.late)} for each in scored]
        earned = [[each.get(days, -np.inf) for days in range(budget + 1)] for each in by_days]
        points = [each.points for each in scored]
        tables.append(CategoryScores(weight, drops, np.array([earned]), np.array([points], float)))
    return [(shares[0], tuple(days[0])) for shares, days in best_choices(tables, budget)]


@st.composite
def works(draw):
    points = draw(st.sampled_from([1, 4, 10, 10, 35, 100]))
    shares = sorted(draw(st.sets(st.integers(0, 10), min_size=1, max_size=3)))
    days = sorted(draw(st.sets(st.integers(1, 4), min_size=2, max_size=2)))
    first, *raised = (points * share / 10 for share in shares)
    return Scored(first, points, tuple(zip(days, raised, strict=False)))


category = st.tuples(
    st.sampled_from([0, 10, 45]),
    st.lists(works(), min_size=1, max_size=4).map(tuple),
    st.integers(0, 3),
)


def share_of(scored, picked):
    kept = [(each, days) for each, days in zip(scored, picked, strict=True) if days != DROPPED]
    earned = sum(dict(each.late).get(days, each.score) for each, days in kept)
    return earned / sum(each.points for each, _ in kept)


def every_choice(weight, scored, drops):
    return {
        (weight * share_of(scored, picked), sum(days for days in picked if days > 0))
        for picked in product(*([DROPPED, 0, *dict(each.late)] for each in scored))
        if picked.count(DROPPED) <= min(drops, len(scored) - 1)
    }


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(category, min_size=1, max_size=2), st.integers(0, 6))
def test_no_other_choice_gives_more_or_as_much_for_fewer_days(categories, budget):
    totals = [
        (sum(value for value, _ in each), sum(days for _, days in each))
        for each in product(*(every_choice(*each) for each in categories))
    ]
    best = max(value for value, days in totals if days <= budget)
    chosen = list(zip(categories, chosen_for(categories, budget), strict=True))
    assert sum(weight * share for (weight, _, _), (share, _) in chosen) == pytest.approx(best)
    fewest = min(days for value, days in totals if value > best - 1e-9)
    assert sum(days for _, (_, picked) in chosen for days in picked if days > 0) == fewest
    for (_, scored, drops), (share, picked) in chosen:
        assert share == pytest.approx(share_of(scored, picked))
        assert picked.count(DROPPED) == min(drops, len(scored) - 1)


def test_the_lowest_percentage_is_not_always_the_one_to_drop():
    (choice,) = chosen_for([(1, (Scored(2, 10), Scored(50, 100), Scored(20, 20)), 1)], 0)
    assert choice == (22 / 30, (0, DROPPED, 0))


def test_half_of_sixty_assignments_are_dropped_without_trying_every_set():
    scored = tuple(Scored(n * (n % 2), n, ((1, n / 2),) * (n % 2 == 0)) for n in range(1, 61))
    assert chosen_for([(1, scored, 30)], 5) == [(1, (0, DROPPED) * 30)]
