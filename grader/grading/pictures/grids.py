"""Matrices as heat maps, and images."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...values.numbers import Array, largest_finite, without_noise
from .drawable import Undrawable
from .svg import bitmap, legend, panels, short_number, svg

SIDE = 160
# Entries below this share of the largest are rounding errors of a product.
NOISE = 1e-7
MOST_WITH_NUMBERS = 5
MOST_WITH_SIGNS = 16
# Positive, negative, not finite. Strength is opacity, which suits a light or a dark page.
_COLOURS = np.array([[235, 125, 20, 0], [50, 125, 240, 0], [128, 128, 128, 0]], dtype=np.uint8)
_STRONGEST = 170


def draw_images(images: Mapping[str, Array]) -> str:
    return panels((name, _image(pixels)) for name, pixels in images.items())


def draw_difference(matrices: Mapping[str, Array]) -> str:
    yours, expected = matrices["yours"], matrices["expected"]
    if yours.shape != expected.shape:
        raise Undrawable("two matrices of one shape")
    both = {"yours": yours, "expected": expected}
    gaps = without_noise(yours - expected, NOISE * (largest_finite(expected) or 1))
    # On the others' scale, a small difference would be drawn as none.
    own = _heatmap(gaps, largest_finite(gaps) or 1.0)
    if max(gaps.shape) <= MOST_WITH_NUMBERS:
        return draw_heatmaps(both, ("difference", own))
    return draw_heatmaps(both, (f"difference, to ±{short_number(largest_finite(gaps))}", own))


def draw_heatmaps(matrices: Mapping[str, Array], *more: tuple[str, str]) -> str:
    """The matrices on one colour scale, and then any `more` panels, which are drawn already."""
    peak = max(map(largest_finite, matrices.values())) or 1.0
    maps = panels([*((name, _heatmap(matrix, peak)) for name, matrix in matrices.items()), *more])
    if all(max(matrix.shape) <= MOST_WITH_NUMBERS for matrix in matrices.values()):
        return maps
    return maps + legend(
        (f'<rect x="6" width="16" height="16" fill="#{bytes(colour).hex()[:6]}aa"/>', words)
        for colour, words in zip(
            _COLOURS, (f"+{short_number(peak)}", short_number(-peak)), strict=False
        )
    )


def _image(pixels: Array) -> str:
    height = SIDE * pixels.shape[0] / pixels.shape[1]
    return svg(SIDE, height, [bitmap(pixels, SIDE, height)], "grid")


def _heatmap(matrix: Array, peak: float) -> str:
    finite = np.isfinite(matrix)
    shares = np.where(finite, matrix / peak, 1)
    pixels = _COLOURS[np.where(finite, shares < 0, 2)]
    pixels[..., 3] = _STRONGEST * np.abs(shares)
    cell = SIDE / max(matrix.shape)
    height, width = cell * matrix.shape[0], cell * matrix.shape[1]
    font = min(cell / 3.5, 17) if max(matrix.shape) <= MOST_WITH_NUMBERS else cell * 0.8
    marks = "".join(
        f'<text x="{(j + 0.5) * cell:.0f}" y="{(i + 0.5) * cell + font / 3:.0f}">{mark}</text>'
        for i, j, mark in _marks(matrix, peak)
    )
    written = f'<g font-size="{font:.1f}" text-anchor="middle">{marks}</g>'
    return svg(SIDE, height, [bitmap(pixels, width, height), written], "grid")


def _marks(matrix: Array, peak: float) -> Iterator[tuple[int, int, str]]:
    """Numbers where they fit, and else signs, so that colour is not the only signal."""
    size, clean = max(matrix.shape), without_noise(matrix, NOISE * largest_finite(matrix))
    for i, row in enumerate(clean.tolist() if size <= MOST_WITH_SIGNS else []):
        for j, entry in enumerate(row):
            if size <= MOST_WITH_NUMBERS:
                yield i, j, short_number(entry)
            elif not abs(entry) < 0.15 * peak:
                yield i, j, "+" if entry > 0 else "−" if entry < 0 else "?"
