import math
import random

import numpy as np

from grader import alternative, mistake


def next_centre(X, centres):
    return _draw(_squared_distances(X, centres).min(axis=1))


def _squared_distances(X, centres):
    return ((X[:, None] - centres) ** 2).sum(axis=2)


def _draw(weights):
    totals = weights.cumsum()
    return int(totals.searchsorted(np.random.random() * totals[-1]))


@alternative
def with_pythons_generator(X, centres):
    known = centres.tolist()
    weights = [min(math.dist(x, centre) for centre in known) ** 2 for x in X.tolist()]
    return random.choices(range(len(X)), weights)[0]


@mistake
def distance_not_squared(X, centres):
    """You draw far points too seldom, as if by their distance. The probabilities should be
    proportional to its square."""
    return _draw(_squared_distances(X, centres).min(axis=1) ** 0.5)


@mistake
def squared_twice(X, centres):
    """You draw far points too often. That happens if distances that are squared already are
    squared again, or if you take the largest of several random scores."""
    return _draw(_squared_distances(X, centres).min(axis=1) ** 2)


@mistake
def always_the_farthest(X, centres):
    """You always return the farthest point. Draw one at random, so that the farthest is only the
    most likely, and seed no generator inside the function."""
    return int(_squared_distances(X, centres).min(axis=1).argmax())


@mistake
def ignores_the_distances(X, centres):
    """You draw every point equally often. Pass the probabilities to the generator, as `p=` or
    `weights=`."""
    return random.randrange(len(X))


@mistake
def only_the_last_centre(X, centres):
    """You measure the distance to the last centre only. Each point counts by the centre that is
    nearest to it."""
    return _draw(_squared_distances(X, centres)[:, -1])


@mistake
def adds_up_the_centres(X, centres):
    """Your probabilities depend on centres that are far from the point. Take neither the sum, the
    mean nor the largest of the distances: only the nearest centre counts."""
    return _draw(_squared_distances(X, centres).sum(axis=1))
