# ruff: noqa: F821 (`builds_on` provides project_data and recover_data)
import numpy as np

from grader import alternative, mistake


def reconstruct(X, U, K):
    return recover_data(project_data(X, U, K), U, K)


@alternative
def point_by_point(X, U, K):
    return np.vstack([recover_data(project_data(x[None], U, K), U, K) for x in X])


@mistake
def repeats_the_formulas(X, U, K):
    """Your points are right, but you work them out afresh. Call `project_data` and `recover_data`,
    so that each step is written only once."""
    return X @ U[:, :K] @ U[:, :K].T


@mistake
def returns_the_coefficients(X, U, K):
    """You return the coefficients. Return the points that `recover_data` makes of them."""
    Z = project_data(X, U, K)
    recover_data(Z, U, K)
    return Z


@mistake
def transposes_u(X, U, K):
    """You pass on `U.T`. Both functions take `U` as it is, with the components as columns."""
    return recover_data(project_data(X, U.T, K), U.T, K)
