import numpy as np

from grader import alternative, mistake


def linear_forward(X, W, b):
    return X @ W + b, (X, W)


def linear_backward(dout, cache):
    X, W = cache
    return dout @ W.T, X.T @ dout, dout.sum(axis=0)


@alternative
class CacheIsAFunction:
    def linear_forward(X, W, b):
        def backward(dout):
            dW = sum(np.outer(x, row) for x, row in zip(X, dout, strict=True))
            return [W @ row for row in dout], dW, sum(dout)

        return [x @ W + b for x in X], backward

    def linear_backward(dout, cache):
        return cache(dout)


@mistake(of="linear_forward")
def no_bias(X, W, b):
    """Your `out` lacks the bias `b`."""
    return X @ W, (X, W)


_latest = []


@mistake(of="linear_forward")
def one_cache_for_all_calls(X, W, b):
    """Your backward pass uses the inputs of the latest forward call. Keep each call's inputs in its
    own `cache`, and not in a global variable or an object that the calls share."""
    _latest[:] = X, W
    return X @ W + b, _latest


@mistake(of="linear_backward")
def bias_gradient_averaged(dout, cache):
    """You average `dout` over the batch for `db`. The bias adds to every row, so sum over them."""
    return *linear_backward(dout, cache)[:2], dout.mean(axis=0)


@mistake(of="linear_backward")
def bias_gradient_not_summed(dout, cache):
    """Your `db` is `dout` itself. It must have the shape of `b`: sum over the batch."""
    return *linear_backward(dout, cache)[:2], dout


@mistake(of="linear_backward")
def weight_gradient_transposed(dout, cache):
    """Your `dW` is the transpose of the right one. It must have the shape of `W`."""
    dX, dW, db = linear_backward(dout, cache)
    return dX, dW.T, db
