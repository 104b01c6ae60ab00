from typing import ClassVar

import numpy as np

from grader import alternative, mistake


class PCA:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        self.components_ = np.linalg.svd(X - self.mean_).Vh[: self.k]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, Z):
        return Z @ self.components_ + self.mean_


def rising_directions(X):
    return np.linalg.eigh(np.cov(X.T))[1].T


@alternative
class ByCovariance(PCA):
    def fit(self, X):
        self.mean_ = sum(X) / len(X)
        self.components_ = -rising_directions(X)[::-1][: self.k]
        return self

    def transform(self, X):
        return [[(x - self.mean_) @ row for row in self.components_] for x in X]


@mistake
class SmallestVarianceFirst(PCA):
    """You keep the directions of smallest variance. `eigh` puts the largest last."""

    def fit(self, X):
        super().fit(X).components_ = rising_directions(X)[: self.k]
        return self


@mistake
class FitsUncentredPoints(PCA):
    """You find the directions without subtracting the mean, so the first points at the mean."""

    def fit(self, X):
        super().fit(X).components_ = np.linalg.svd(X).Vh[: self.k]
        return self


@mistake
class FitReturnsNothing(PCA):
    """Your `fit` does not return `self`, so `PCA(k).fit(X).transform(X)` would fail."""

    def fit(self, X):
        super().fit(X)


@mistake
class MeanNotAddedBack(PCA):
    """Your `inverse_transform` does not add `mean_` back."""

    def inverse_transform(self, Z):
        return Z @ self.components_


@mistake
class MeanNotSubtracted(PCA):
    """Your `transform` does not subtract `mean_` first."""

    def transform(self, X):
        return X @ self.components_.T


@mistake
class SubtractsTheNewMean(PCA):
    """Your `transform` centres the new points on their own mean. Subtract the fitted `mean_`."""

    def transform(self, X):
        return (X - X.mean(axis=0)) @ self.components_.T


@mistake
class SharedState(PCA):
    """Fitting one model changes another. Store what `fit` finds on `self`, not on the class."""

    fitted: ClassVar = {}
    mean_ = property(lambda self: self.fitted["mean_"])
    components_ = property(lambda self: self.fitted["components_"][: self.k])

    def fit(self, X):
        self.fitted.update(vars(PCA(X.shape[1]).fit(X)))
        return self
