"""A square window on the plane, with one scale for both axes so that angles look right."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from ...values.numbers import Array
from .svg import Spot, path, short_number, tick_step

SIDE = 260
MARGIN = 14
# A student's point further than this many widths away is left off, to keep the rest legible.
FURTHEST = 3


class Viewport:
    def __init__(self, fixed: Iterable[Array], yours: Iterable[Array]) -> None:
        """Frame all the `fixed` points, and those of `yours` that are near enough."""
        mine = [point for points in yours for point in _corners(points)]
        framed = [point for points in fixed for point in _corners(points)] or mine
        self._frame(framed)
        (x, y), reach = self._middle, FURTHEST * self._span
        self._frame(framed + [p for p in mine if max(abs(p[0] - x), abs(p[1] - y)) <= reach])
        self.left_off = False

    def _frame(self, points: list[Spot]) -> None:
        xs, ys = zip(*points, strict=True)
        self._middle: Spot = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        least = 1e-9 * max(map(abs, self._middle))
        span = max(max(xs) - min(xs), max(ys) - min(ys))
        self._span: float = 1.15 * span if span > max(least, 1e-200) else max(1e9 * least, 1.0)
        self._scale = (SIDE - 2 * MARGIN) / self._span

    def spot(self, x: float, y: float) -> Spot:
        return (
            SIDE / 2 + (x - self._middle[0]) * self._scale,
            SIDE / 2 - (y - self._middle[1]) * self._scale,
        )

    def spots(self, points: Array) -> list[Spot | None]:
        """Where each point is drawn. None for one that is outside the window, or not a number."""
        spots = (self.spot(x, y) for x, y in points.tolist())
        inside = [(x, y) if 0 <= x <= SIDE and 0 <= y <= SIDE else None for x, y in spots]
        self.left_off = self.left_off or None in inside
        return inside

    def grid(self) -> str:
        lines: list[str] = []
        axes: list[str] = []
        numbers = []
        for value in self._ticks(self._middle[0]):
            x = self.spot(value, 0)[0]
            (lines if value else axes).append(f"M{x:.1f} 0V{SIDE}")
            numbers.append(f'<text x="{x + 2:.0f}" y="{SIDE - 3}">{short_number(value)}</text>')
        for value in self._ticks(self._middle[1]):
            y = self.spot(0, value)[1]
            (lines if value else axes).append(f"M0 {y:.1f}H{SIDE}")
            numbers.append(f'<text x="3" y="{y - 3:.0f}">{short_number(value)}</text>')
        written = f'<g class="ticks">{"".join(numbers)}</g>'
        return path("rule", lines) + path("axis", axes) + written

    def _ticks(self, middle: float) -> Iterator[float]:
        step = tick_step(self._span / 5)
        first = math.ceil((middle - 0.48 * self._span) / step)
        return (n * step for n in range(first, math.floor((middle + self._span / 2) / step) + 1))


def _corners(points: Array) -> list[Spot]:
    """The finite points, or of many just the corners of their box."""
    if len(points) > 20:
        points = np.array([np.nanmin(points, axis=0), np.nanmax(points, axis=0)])
    return [(x, y) for x, y in points.tolist() if x == x and y == y]
