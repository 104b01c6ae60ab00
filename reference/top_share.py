import numpy as np

from grader import alternative, mistake


def readings():
    return np.loadtxt("readings.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))


def share(variances):
    return variances.max() / variances.sum()


top_share = share(np.linalg.eigvalsh(np.cov(readings().T)))


def singular_values(X):
    return np.linalg.svd(X, compute_uv=False)


@alternative
def by_svd():
    X = readings()
    return share(singular_values(X - X.mean(axis=0)) ** 2)


@mistake
def not_centred():
    """You do not subtract the mean point, so your first direction mostly points at it."""
    return share(singular_values(readings()) ** 2)


@mistake
def standardised():
    """You scale each column to variance 1. The task asks for the columns centred, not scaled."""
    return share(np.linalg.eigvalsh(np.corrcoef(readings().T)))


@mistake
def singular_values_not_squared():
    """You take the share of the singular values. Variances are their squares."""
    X = readings()
    return share(singular_values(X - X.mean(axis=0)))


@mistake
def largest_column():
    """You take the column with the most variance. The first principal direction mixes them."""
    return share(readings().var(axis=0))


@mistake
def smallest_eigenvalue():
    """You take the smallest eigenvalue. `eigh` and `eigvalsh` put the largest last."""
    variances = np.linalg.eigvalsh(np.cov(readings().T))
    return variances[0] / variances.sum()
