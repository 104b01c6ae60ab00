import torch
from torch import nn

from grader import alternative, mistake


def train_autoencoder(X, k):
    directions = torch.linalg.svd(X).Vh[:k]
    return lambda rows: rows @ directions.T @ directions


@alternative
def by_gradient_descent(X, k):
    model = nn.Sequential(nn.Linear(X.shape[1], k), nn.Linear(k, X.shape[1]))
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.8)
    for _ in range(300):
        optimiser.zero_grad()
        nn.functional.mse_loss(model(X), X).backward()
        optimiser.step()
    return model


@mistake
def copies_its_input(X, k):
    """Your model returns the points as they are. It must squeeze them through `k` features."""
    return nn.Identity()


@mistake
def keeps_the_smallest_directions(X, k):
    """Your model keeps the directions of least variance. `eigh` lists its eigenvalues in rising
    order, so the ones to keep come last."""
    directions = torch.linalg.eigh(X.T @ X).eigenvectors[:, :k]
    return lambda rows: rows @ directions @ directions.T


@mistake
def returns_the_features(X, k):
    """Your model returns the `k` features. It should decode them again, to rows like its input."""
    directions = torch.linalg.svd(X).Vh[:k]
    return lambda rows: rows @ directions.T
