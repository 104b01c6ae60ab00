import numpy as np

from grader import alternative, mistake


def centre_in_place(X):
    mean = X.mean(axis=0)
    X -= mean
    return mean


@alternative
def plain_loops(X):
    mean = [sum(column) / len(X) for column in X.T]
    for row in X:
        for j in range(len(row)):
            row[j] -= mean[j]
    return mean


@mistake
def rebinds_the_name(X):
    """Your mean is right, but the caller's `X` is as it was. `X = X - mean` makes a new array, and
    gives it the name `X` only inside your function."""
    return X.mean(axis=0)


@mistake
def mean_of_all_entries(X):
    """You take one mean of all the entries. The mean point has one for each column."""
    mean = X.mean()
    X -= mean
    return mean


@mistake
def mean_of_each_row(X):
    """You average along each row. The points are the rows, so average down the columns."""
    mean = X.mean(axis=1)
    X -= mean[:, None]
    return mean


@mistake
def mean_taken_afterwards(X):
    """You return the mean of the centred points, which is zero. Keep the mean from before."""
    X -= X.mean(axis=0)
    return np.zeros(X.shape[1])


@mistake
def returns_the_array(X):
    """You return the centred array. The caller has that already, and wants the mean."""
    X -= X.mean(axis=0)
    return X
