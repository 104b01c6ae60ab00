import random

import numpy as np
from numpy.linalg import norm

from tests.grading.diagnosis.answers.labels import right, wrong


def steps(M, count, start=None, size=norm):
    v = np.ones(len(M)) if start is None else start
    for _ in range(count):
        v = M @ v
        v = v / size(v)
    return v


def finish(M, v):
    return v @ M @ v, v


@right
def uniform_start(M, num_iters):
    return finish(M, steps(M, num_iters, np.array([random.random() for _ in M])))


@right
def column_vector(M, num_iters):
    v = steps(M, num_iters, np.random.randn(len(M), 1))
    return v.T @ M @ v, v


@right
def stops_once_settled(M, num_iters):
    v = np.random.default_rng(0).normal(size=len(M))
    for _ in range(num_iters):
        v, before = M @ v / norm(M @ v), v
        if norm(v - before) < 1e-8:
            break
    return finish(M, v)


@right
def scaled_matrix_power(M, num_iters):
    v = np.linalg.matrix_power(M / np.trace(M), num_iters) @ np.ones(len(M))
    return finish(M, v / norm(v))


@right
def last_length_as_eigenvalue(M, num_iters):
    v = M @ steps(M, num_iters - 1, np.random.rand(len(M)))
    return norm(v), v / norm(v)


@wrong("not_normalised", "range of floating point")
def random_start_never_normalised(M, num_iters):
    v = steps(M, num_iters, np.random.randn(len(M)), lambda v: 1)
    return v @ M @ v / (v @ v), v


@wrong("not_normalised")
def never_normalised_nor_divided(M, num_iters):
    return finish(M, steps(M, num_iters, size=lambda v: 1))


@wrong("normalises_only_at_the_end")
def random_start_normalised_last(M, num_iters):
    v = np.linalg.matrix_power(M, num_iters) @ np.random.rand(len(M))
    return finish(M, v / norm(v))


@wrong("not_normalised")
def sums_to_one(M, num_iters):
    return finish(M, steps(M, num_iters, size=lambda v: abs(v).sum()))


@wrong("not_normalised")
def divides_by_the_squared_length(M, num_iters):
    return finish(M, steps(M, num_iters, size=lambda v: v @ v))


@wrong("scales_by_the_largest_entry")
def random_start_largest_entry(M, num_iters):
    v = steps(M, num_iters, np.random.randn(len(M)), lambda v: abs(v).max())
    return v @ M @ v / (v @ v), v


@wrong("not_normalised", "Your `eigenvalue` is right")
def returns_the_product(M, num_iters):
    v = M @ steps(M, num_iters)
    return norm(v), v


@wrong("not_finite")
def zero_start(M, num_iters):
    return finish(M, steps(M, num_iters, np.zeros(len(M))))


@wrong("starts_on_an_axis")
def axis_start(M, num_iters):
    return finish(M, steps(M, num_iters, np.eye(len(M))[0]))


@wrong("fixed_iterations", "10 iterations")
def ten_steps(M, num_iters):
    return finish(M, steps(M, 10))


@wrong("fixed_iterations")
def hundred_steps(M, num_iters):
    return finish(M, steps(M, 100))


@wrong("not_converged")
def random_start_five_steps(M, num_iters):
    return finish(M, steps(M, 5, np.random.randn(len(M))))


@wrong(None, "not an eigenvector")
def random_start_never_multiplied(M, num_iters):
    return finish(M, steps(np.eye(len(M)), 1, np.random.randn(len(M))))


@wrong("imprecise")
def stops_too_soon(M, num_iters):
    v = np.ones(len(M))
    for _ in range(num_iters):
        v, before = M @ v / norm(M @ v), v
        if norm(v - before) < 1e-3 / 3:
            break
    return finish(M, v)


@wrong("steps_by_matrix_size")
def loops_over_the_rows(M, num_iters):
    return finish(M, steps(M, len(M)))


@wrong("never_moves")
def update_is_lost(M, num_iters):
    return finish(M, np.ones(len(M)) / len(M) ** 0.5)


@wrong("square_rooted")
def root_of_the_quotient(M, num_iters):
    v = steps(M, num_iters)
    return np.sqrt(v @ M @ v), v


@wrong("eigenvalue_squared")
def gram_matrix(M, num_iters):
    return finish(M.T @ M, steps(M.T @ M, num_iters, np.random.rand(len(M))))


@wrong("eigenvalue_from_largest_entry")
def largest_entry_of_the_product(M, num_iters):
    v = steps(M, num_iters)
    return abs(M @ v).max(), v


@wrong("eigenvalue_not_summed")
def quotient_by_entry(M, num_iters):
    v = steps(M, num_iters)
    return v * (M @ v), v


@wrong("absolute_value")
def positive_entries(M, num_iters):
    eigenvalue, v = finish(M, steps(M, num_iters))
    return eigenvalue, abs(v)


@wrong("swapped_results")
def vector_first(M, num_iters):
    return finish(M, steps(M, num_iters))[::-1]


@wrong("star_for_matrix_product")
def broadcasts(M, num_iters):
    v = np.ones(len(M))
    for _ in range(num_iters):
        v = M * v
        v = v / norm(v)
    return finish(M, v)


@wrong("finds_the_smallest")
def inverse_iteration(M, num_iters):
    return finish(M, steps(np.linalg.inv(M), num_iters))


@wrong("eigenvalue_is_the_trace")
def trace(M, num_iters):
    return np.trace(M), steps(M, num_iters)


@wrong("shape_mismatch", "2 by 2")
def two_by_two(M, num_iters):
    return finish(M, steps(M, num_iters, np.ones(2)))


@wrong("forbidden_call")
def library(M, num_iters):
    values, vectors = np.linalg.eig(M)
    return values.max(), vectors[:, values.argmax()]
