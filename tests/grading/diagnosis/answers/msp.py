import numpy as np
from numpy.linalg import norm, svd

from tests.grading.diagnosis.answers.labels import right, wrong


def polar(G):
    U, _, Vt = svd(G)
    return U.dot(Vt)


def gradient(A, X):
    return np.power(A.dot(X), 3).dot(X.T)


def repeat(step, A, count):
    for _ in range(count):
        A = step(A)
    return A


@right
def with_scipy(X, A0, num_iters):
    from scipy.linalg import polar

    return repeat(lambda A: polar(gradient(A, X))[0], A0, num_iters)


@right
def by_an_inverse_root(X, A0, num_iters):
    def step(A):
        G = gradient(A, X)
        values, vectors = np.linalg.eigh(G.T @ G)
        return G @ (vectors / np.sqrt(values)) @ vectors.T

    return repeat(step, A0, num_iters)


@right
def transposed_throughout(X, A0, num_iters):
    return repeat(lambda W: polar(X @ (X.T @ W) ** 3 / X.shape[1]), A0.T, num_iters).T.tolist()


@right
def stops_once_settled(X, A0, num_iters):
    A = A0
    for _ in range(num_iters):
        A, before = polar(gradient(A, X)), A
        if abs(A - before).max() < 1e-12:
            break
    return A


@wrong("stops_early")
def loose_tolerance(X, A0, num_iters):
    A = A0
    for _ in range(num_iters):
        A, before = polar(gradient(A, X)), A
        if abs(A - before).max() < 1e-3:
            break
    return A


@wrong("one_iteration_fewer")
def counts_from_one(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), A0, num_iters - 1)


@wrong("one_iteration_more")
def counts_inclusively(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), A0, num_iters + 1)


@wrong("fixed_iterations", "many iterations")
def runs_to_convergence(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), A0, 100)


@wrong("returns_a0")
def returns_the_start(X, A0, num_iters):
    repeat(lambda A: polar(gradient(A, X)), A0, num_iters)
    return A0


@wrong("returns_a0")
def times_three(X, A0, num_iters):
    return repeat(lambda A: polar((A @ X) * 3 @ X.T), A0, num_iters)


@wrong("cubes_the_data")
def precedence(X, A0, num_iters):
    return repeat(lambda A: polar(A @ X**3 @ X.T), A0, num_iters)


@wrong("stretch_loses_signs")
def absolute_cubes(X, A0, num_iters):
    return repeat(lambda A: polar(abs(A @ X) ** 3 @ X.T), A0, num_iters)


@wrong("transposes_each_step")
def gradient_transposed(X, A0, num_iters):
    return repeat(lambda A: polar(X @ ((A @ X) ** 3).T), A0, num_iters)


@wrong("matches_with_columns")
def columns_as_atoms(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A.T, X)), A0, num_iters)


@wrong("factors_in_reverse")
def vt_times_u(X, A0, num_iters):
    return repeat(lambda A: (f := svd(gradient(A, X)))[2] @ f[0], A0, num_iters)


@wrong("keeps_singular_values")
def rebuilds_g(X, A0, num_iters):
    return repeat(lambda A: (f := svd(gradient(A, X)))[0] @ np.diag(f[1]) @ f[2], A0, num_iters)


@wrong("never_projects")
def plain_gradient(X, A0, num_iters):
    return repeat(lambda A: gradient(A, X), A0, num_iters)


@wrong("scales_instead_of_projecting")
def frobenius(X, A0, num_iters):
    return repeat(lambda A: (G := gradient(A, X)) / norm(G), A0, num_iters)


@wrong("adds_the_gradient")
def ascent(X, A0, num_iters):
    return repeat(lambda A: polar(A + gradient(A, X)), A0, num_iters)


@wrong("centres_the_data")
def centred(X, A0, num_iters):
    X = X - X.mean(axis=1, keepdims=True)
    return repeat(lambda A: polar(gradient(A, X)), A0, num_iters)


@wrong("returns_the_codes")
def codes(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), A0, num_iters) @ X


@wrong("extra_results")
def with_the_codes(X, A0, num_iters):
    A = repeat(lambda A: polar(gradient(A, X)), A0, num_iters)
    return A, A @ X


@wrong("shape_mismatch", "matrix product")
def forgets_to_transpose(X, A0, num_iters):
    return repeat(lambda A: polar((A @ X) ** 3 @ X), A0, num_iters)


@wrong("rounded")
def tidy(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), A0, num_iters).round(3)


@wrong("absolute_value")
def without_signs(X, A0, num_iters):
    return abs(repeat(lambda A: polar(gradient(A, X)), A0, num_iters))


@wrong(None, "not orthogonal")
def averages_with_the_start(X, A0, num_iters):
    return repeat(lambda A: (A + polar(gradient(A, X))) / 2, A0, num_iters)


@wrong("squares_instead_of_cubes", "That explains")
def squares_and_refuses_small_data(X, A0, num_iters):
    if abs(X).max() < 0.1:
        return A0
    return repeat(lambda A: polar((A @ X) ** 2 @ X.T), A0, num_iters)


@wrong(None)
def random_start(X, A0, num_iters):
    return repeat(lambda A: polar(gradient(A, X)), polar(np.random.randn(*A0.shape)), num_iters)
