import torch

from grader import alternative, mistake


def l4_loss(A, X):
    return ((A @ X) ** 4).sum()


@alternative
def point_by_point(A, X):
    return sum(torch.linalg.vector_norm(A.mv(x), 4) ** 4 for x in X.T)


@mistake
def mean_not_sum(A, X):
    """You average the fourth powers. The loss adds them up."""
    return ((A @ X) ** 4).mean()


@mistake
def takes_the_fourth_root(A, X):
    """You return the ℓ⁴ norm, which takes a fourth root at the end. The loss is the plain sum."""
    return l4_loss(A, X) ** 0.25


@mistake
def sums_squares(A, X):
    """You add up squares. The loss uses fourth powers."""
    return ((A @ X) ** 2).sum()


@mistake
def sums_before_the_power(A, X):
    """You add up the entries first and raise the total to the fourth power. Each entry should be
    raised on its own."""
    return (A @ X).sum() ** 4
