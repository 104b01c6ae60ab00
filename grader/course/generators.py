"""Random inputs that numerical exercises often need. YAML calls them without `rng`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..values.numbers import Array

Shape = int | tuple[int, ...]


def whole(rng: Generator, low: int, high: int, size: Shape) -> Array:
    """Floats with whole values from `low` to `high` inclusive, for cases to work by hand."""
    return rng.integers(low, high + 1, size=size).astype(float)


def orthogonal(rng: Generator, d: int) -> Array:
    """A uniformly random d by d orthogonal matrix."""
    q, r = np.linalg.qr(rng.normal(size=(d, d)))
    return np.asarray(q * np.sign(np.diag(r)))


def spectrum(rng: Generator, d: int, ratio: float = 0.7) -> Array:
    """`d` falling values from 1, each at most `ratio` times the one before."""
    return np.cumprod([1.0, *rng.uniform(0.8 * ratio, ratio, size=d - 1)])


def symmetric(rng: Generator, eigenvalues: ArrayLike) -> Array:
    """A symmetric matrix with these eigenvalues and random eigenvectors."""
    values = np.asarray(eigenvalues, dtype=float)
    q = orthogonal(rng, len(values))
    matrix = (q * values) @ q.T
    return np.asarray((matrix + matrix.T) / 2)


def cloud(rng: Generator, n: int, spreads: ArrayLike) -> Array:
    """`n` Gaussian points as rows, with these standard deviations along random axes."""
    scales = np.asarray(spreads, dtype=float)
    return np.asarray((rng.normal(size=(n, len(scales))) * scales) @ orthogonal(rng, len(scales)))


def blobs(rng: Generator, n: int, centres: ArrayLike, spread: float = 1.0) -> Array:
    """`n` points as rows, shared evenly among the rows of `centres`, in random order."""
    means = np.asarray(centres, dtype=float)
    chosen = means[rng.permutation(n) % len(means)]
    return np.asarray(chosen + spread * rng.normal(size=chosen.shape))


def sparse_codes(rng: Generator, d: int, n: int, density: float = 0.3) -> Array:
    """A d by n Bernoulli-Gaussian matrix."""
    return np.asarray(rng.normal(size=(d, n)) * (rng.random((d, n)) < density))


def landscape(rng: Generator, height: int, width: int) -> Array:
    """A uint8 RGB image of a sky, a sun and three ranges of hills."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    zenith, horizon = rng.uniform(
        [[20, 60, 150], [220, 140, 90]], [[80, 130, 240], [255, 210, 190]]
    )
    image = zenith + (horizon - zenith) * np.minimum(1.6 * y, 1)[..., None]
    sun_x, sun_y = rng.uniform([0.2, 0.15], [0.8, 0.35])
    image[np.hypot(x - sun_x, y - sun_y) < 0.13] = (255, 235, 130)
    for base, colour in ((0.5, (105, 95, 150)), (0.66, (60, 130, 90)), (0.84, (130, 165, 50))):
        ridge = base + 0.07 * np.sin(rng.uniform(4, 9) * x + rng.uniform(0, 2 * np.pi))
        image = np.where((y > ridge)[..., None], (1 - 1.5 * (y - ridge))[..., None] * colour, image)
    return np.asarray((image + rng.normal(0, 3, image.shape)).clip(0, 255), dtype=np.uint8)


GENERATORS = (whole, orthogonal, spectrum, symmetric, cloud, blobs, sparse_codes, landscape)


def random_names(rng: Generator) -> dict[str, Any]:
    """What an expression that draws inputs may use."""
    return {"rng": rng, **{generate.__name__: partial(generate, rng) for generate in GENERATORS}}
