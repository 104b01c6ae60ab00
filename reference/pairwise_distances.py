import numpy as np

from grader import alternative, mistake


def pairwise_distances(X, Y):
    return ((X[:, None] - Y) ** 2).sum(axis=2)


@alternative
def by_expanding_the_square(X, Y):
    return (X**2).sum(axis=1)[:, None] + (Y**2).sum(axis=1) - 2 * X @ Y.T


@alternative
def column_by_column(X, Y):
    distances = np.zeros((len(X), len(Y)))
    for x, y in zip(X.T, Y.T, strict=True):
        distances += np.subtract.outer(x, y) ** 2
    return distances


@mistake
def loops_over_the_rows(X, Y):
    """Your distances are right, but a Python loop goes over the rows. Let NumPy pair them up:
    `X[:, None]` has the shape (n, 1, d), which broadcasts against the (m, d) of `Y`."""
    return np.array([((x - Y) ** 2).sum(axis=1) for x in X])


@mistake
def not_squared(X, Y):
    """You return the distances themselves. The task asks for their squares, so take no root."""
    return np.linalg.norm(X[:, None] - Y, axis=2)


@mistake
def rows_for_y(X, Y):
    """Your array has a row for each row of `Y`. It should have one for each row of `X`."""
    return pairwise_distances(Y, X)


@mistake
def adds_the_cross_term(X, Y):
    """You add twice the inner product, which gives the squared length of x + y. Subtract it."""
    return pairwise_distances(X, -Y)


@mistake
def cross_term_not_doubled(X, Y):
    """You subtract the inner product once. Expanding the square of x - y gives it twice."""
    return pairwise_distances(X, Y) + X @ Y.T


@mistake
def squares_after_the_sum(X, Y):
    """You add up the differences and then square. Square each one first, or they cancel."""
    return (X[:, None] - Y).sum(axis=2) ** 2
