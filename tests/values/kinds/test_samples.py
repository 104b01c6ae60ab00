from itertools import cycle

import numpy as np
import pytest
from scipy.stats import fisher_exact

from grader.values import Rule, as_stated, compare, distributions
from grader.values.codec import plain
from grader.values.description import write_value
from grader.values.kinds.samples import Sample

RULE = Rule("distribution")
RNG = np.random.default_rng(0)
RIGHT = {
    "die": lambda: RNG.integers(6),
    "normal": lambda: RNG.normal(),
    "heavy tails": lambda: RNG.standard_cauchy(),
    "shuffle": lambda: RNG.permutation(4),
    "pair": lambda: RNG.normal(size=2) @ [[1, 0.8], [0, 0.6]],
    "word": lambda: str(RNG.choice(["heads", "tails"])),
    "walk": lambda: [1] * RNG.geometric(0.5),
    "mixed": lambda: ("a", RNG.random()),
}


def sample(draw, count=2000):
    return plain(Sample([draw() for _ in range(count)]))


@pytest.mark.parametrize("name", RIGHT)
def test_two_samples_of_one_distribution_agree(name):
    assert compare(RULE, sample(RIGHT[name], 500), sample(RIGHT[name], 500)) is None


@pytest.mark.parametrize(
    ("name", "wrong", "text"),
    [
        ("die", lambda: RNG.integers(5), "is 5 in 0% of 2000 calls"),
        ("die", cycle(range(6)).__next__, "in the call before"),
        ("die", lambda: None, "is None"),
        ("die", lambda: [1, 2], "is a vector of length 2, but should be a single number"),
        ("normal", lambda: RNG.normal(0, 1.5), "is at most"),
        ("normal", lambda: RNG.uniform(-(3**0.5), 3**0.5), "is at most"),
        ("normal", lambda: np.nan, "holds NaN"),
        ("shuffle", lambda: RNG.integers(4, size=4), "repeated entries"),
        ("shuffle", lambda: np.roll(range(4), RNG.integers(4)), "calls, where about"),
        ("pair", lambda: RNG.normal(size=2), "calls, where about"),
        ("word", lambda: "heads" if RNG.random() < 0.7 else "tails", "'heads'"),
        ("walk", lambda: [1] * RNG.geometric(0.3), "calls, where about"),
        ("mixed", lambda: ("a", RNG.random() ** 2), "has an item 1 that is at most"),
    ],
)
def test_another_distribution_is_caught(name, wrong, text):
    assert text in compare(RULE, sample(wrong), sample(RIGHT[name])).text


def test_rounding_and_the_type_of_number_are_free():
    mine = sample(lambda: np.float32([0.1 + 0.2, 0.7])[[RNG.integers(2)]])
    assert compare(RULE, mine, sample(lambda: [0.3, 0.7][RNG.integers(2)])) is None


@pytest.mark.parametrize(("mine", "right"), [(0, 30), (700, 900), (480, 520)])
def test_the_chance_of_an_event_is_that_of_fishers_test(mine, right):
    exact = fisher_exact([[mine, 2000 - mine], [right, 2000 - right]]).pvalue
    assert distributions._chance(distributions._Event(mine, right, 2000, None)) == pytest.approx(
        exact
    )


def test_right_code_fails_no_more_often_than_the_stated_chance(monkeypatch):
    monkeypatch.setattr(distributions, "CHANCE", 0.1)
    pairs = RNG.normal(size=(200, 2, 200)).tolist()
    assert 0 < sum(bool(compare(RULE, *map(Sample, pair))) for pair in pairs) <= 20


def test_an_example_states_probabilities():
    right = sample(lambda: int(RNG.random() < 0.8))
    stated = as_stated({0: 0.2, 1: 0.8}, right)
    assert write_value(stated) == "0 in 20%\n1 in 80%\nof 2000 calls"
    assert compare(RULE, stated, right) is None
    assert compare(RULE, as_stated({0: 0.8, 1: 0.2}, right), right)
