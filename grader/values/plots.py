"""A figure as plain data: what is drawn on each pair of axes, and the words around it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .kind import Record
from .numbers import Array

# Each way of drawing data, and what a sentence calls it.
MARKS = {
    "line": "a line",
    "points": "markers",
    "bars": "upright bars",
    "horizontal_bars": "horizontal bars",
    "horizontal_line": "a horizontal line",
    "vertical_line": "a vertical line",
    "image": "an image",
    "shape": "a shape",
}
# Lines across the whole plot, each with the coordinate that places it.
GUIDES = {"vertical_line": 0, "horizontal_line": 1}
LONGEST_LABEL = 200
MOST_PANELS = 100


@dataclass(frozen=True, eq=False)
class Series(Record):
    """One thing drawn. `data` is an image's array, or has a row for each point or end of a bar.

    `outline` is only for showing it: a row for each corner, with NaN between the pieces.
    """

    mark: str
    data: Array
    outline: Array
    label: str = ""
    has_markers: bool = False

    def __post_init__(self) -> None:
        if not (
            _are([self.mark, self.label], str)
            and self.mark in MARKS
            and _are([self.data, self.outline], np.ndarray)
            and self.data.dtype == self.outline.dtype == float
            and self.outline.shape[1:] == (2,)
            and self.data.size
            and type(self.has_markers) is bool
            and self._has_its_shape()
        ):
            raise ValueError("expected a known mark, with arrays of its shape")

    def _has_its_shape(self) -> bool:
        if self.mark == "image":
            return self.data.ndim >= 2 and self.data.shape[2:] in ((), (3,), (4,))
        return self.data.shape[1:] in ((2,), (3,))


@dataclass(frozen=True, eq=False)
class Panel(Record):
    """One pair of axes. `scales` and `ticks` have an entry for x and one for y.

    `ticks` holds only labels that were set, by position, from left to right or top to bottom.
    """

    series: list[Series]
    xlabel: str
    ylabel: str
    title: str
    legend: list[str]
    scales: list[str]
    ticks: list[dict[float, str]]

    def __post_init__(self) -> None:
        if not (
            _are(self.series, Series)
            and self.series
            and _are([self.xlabel, self.ylabel, self.title], str)
            and _are(self.legend, str)
            and _are(self.scales, str)
            and _are(self.ticks, dict)
            and len(self.scales) == len(self.ticks) == 2
            and all(_are([*each], float) and _are([*each.values()], str) for each in self.ticks)
        ):
            raise ValueError("expected series, and short texts for both axes")


@dataclass(frozen=True, eq=False)
class Plot(Record):
    """The axes that hold data, of every figure that a call drew."""

    panels: list[Panel]

    def __post_init__(self) -> None:
        if not _are(self.panels, Panel) or len(self.panels) > MOST_PANELS:
            raise ValueError("expected a short list of panels")


def _are(items: Any, kind: type) -> bool:
    if type(items) is not list or any(type(item) is not kind for item in items):
        return False
    return kind is not str or all(len(text) <= LONGEST_LABEL for text in items)
