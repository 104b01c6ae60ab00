import numpy as np

from grader import alternative, mistake


def top_eigenpair(matvec, d, num_iters):
    v = np.ones(d)
    for _ in range(num_iters):
        v = matvec(v)
        v = v / np.linalg.norm(v)
    return v @ matvec(v), v


@alternative
def from_a_random_start(matvec, d, num_iters):
    v = np.random.default_rng().normal(size=d)
    for _ in range(num_iters + 2):
        w = matvec(v)
        length = sum(x * x for x in w) ** 0.5
        v = [x / length for x in w]
    return length, v


@mistake
def vector_not_normalised(matvec, d, num_iters):
    """Your vector has the eigenvalue as its length. Normalise it after the last product too."""
    value, v = top_eigenpair(matvec, d, num_iters)
    return value, value * v


@mistake
def length_read_after_normalising(matvec, d, num_iters):
    """Your eigenvalue is always 1, the length of a vector that you have just normalised. Measure
    how much `matvec` stretches it."""
    return 1.0, top_eigenpair(matvec, d, num_iters)[1]


@mistake
def too_many_products(matvec, d, num_iters):
    """Your results are right, but you call `matvec` more than `num_iters + 2` times. One product
    a step is enough: keep it in a variable, and do not build the matrix."""
    return top_eigenpair(matvec, d, 2 * num_iters)


@mistake
def eigenvalue_squared(matvec, d, num_iters):
    """Your eigenvalue is the square of the right one: it is the squared length of `matvec(v)`."""
    value, v = top_eigenpair(matvec, d, num_iters)
    return value**2, v
