from itertools import accumulate

import numpy as np

from grader import alternative, mistake


def running_means(points):
    total = 0
    for count, point in enumerate(points, 1):
        total = total + point
        yield total / count


@alternative
def without_yield(points):
    return (total / count for count, total in enumerate(accumulate(points), 1))


@alternative
def keeps_every_point(points):
    seen = []
    for point in points:
        seen.append(point)
        yield [sum(column) / len(seen) for column in zip(*seen, strict=True)]


@mistake
def reads_everything(points):
    """You read all the points before you yield anything, and they may never end. Yield each mean
    as soon as its point has come."""
    return running_means(list(points))


@mistake
def halfway_to_each_point(points):
    """You move the mean halfway to each new point. The n-th point should have a weight of 1/n."""
    return accumulate(points, lambda mean, point: (mean + point) / 2)


@mistake
def updates_the_yielded_mean(points):
    """You yield one array again and again, and update it in place, so the earlier means change
    too. Yield a new array each time."""
    mean = None
    for count, point in enumerate(points, 1):
        mean = np.zeros(len(point)) if mean is None else mean
        mean += (point - mean) / count
        yield mean


@mistake
def adds_into_the_first_point(points):
    """You add into the first point itself, which belongs to the caller. Start from a copy."""
    total = None
    for count, point in enumerate(points, 1):
        total = point if total is None else np.add(total, point, out=total)
        yield total / count


@mistake
def yields_the_sums(points):
    """You yield the running sums. Divide each by the number of points so far."""
    return accumulate(points)
