"""matplotlib's figures and axes, which are compared by the data drawn and by their labels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..description import GAP, quote, shorten, write_number, write_part
from ..difference import Difference, wrong_kind
from ..kind import Kind, Siblings
from ..numbers import as_numbers
from ..plot_matching import plot_difference
from ..plot_reading import panels_of
from ..plots import GUIDES, MARKS, MOST_PANELS, Panel, Plot, Series
from ..rule import Rule

_MOST_SHOWN = 4
_LONGEST_ROW = 200


class Figures(Kind):
    types = (Plot, Panel, Series)
    library = ("matplotlib.figure.FigureBase", "matplotlib.axes.Axes")

    def to_plain(self, value: Any) -> Any:
        every_axes = value.axes if isinstance(value.axes, list) else [value]
        return Plot(panels_of(every_axes)[:MOST_PANELS])

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        if not isinstance(actual, Plot) or not isinstance(expected, Plot):
            return wrong_kind(actual, "a figure")
        if not actual.panels:
            return Difference("missing", "shows no data")
        if not expected.panels:
            return Difference("value", "should show no data")
        return plot_difference(rule, actual, expected) if rule.judges_value else None

    def describe(self, value: Any) -> str:
        return "a figure"

    def show(self, value: Any, digits: int, depth: int) -> str:
        if depth or not isinstance(value, Plot):
            return "<figure>"
        panels = ["\n".join(_lines(panel, digits)) for panel in value.panels[:_MOST_SHOWN]]
        return "\n\n".join(panels + [GAP] * (len(value.panels) > _MOST_SHOWN)) or "nothing drawn"

    def as_stated(self, stated: Any, expected: Any) -> Any:
        """`{x: ..., y: ...}` for the first series. Where `x` is left out it is not confirmed."""
        if not isinstance(stated, dict) or not expected.panels or stated.keys() - {"x", "y"}:
            return stated
        panel = expected.panels[0]
        data = panel.series[0].data.copy()
        for axis, name in enumerate("xy"):
            numbers = as_numbers(_placed(stated.get(name, data[:, axis]), panel.ticks[axis]))
            if numbers is None or numbers.shape != data[:, axis].shape:
                return stated
            data[:, axis] = numbers
        series = [replace(panel.series[0], data=data), *panel.series[1:]]
        return Plot([replace(panel, series=series), *expected.panels[1:]])


def _placed(stated: Any, ticks: dict[float, str]) -> Any:
    """The stated coordinates, with each category replaced by the position of its tick."""
    if not isinstance(stated, list):
        return stated
    places = {text: place for place, text in ticks.items()}
    return [places.get(item, item) if isinstance(item, str) else item for item in stated]


def _lines(panel: Panel, digits: int) -> Iterator[str]:
    for series in panel.series[:_MOST_SHOWN]:
        what = MARKS[series.mark].removeprefix("a ").removeprefix("an ")
        if series.mark in GUIDES:
            yield f"{what} at {write_number(series.data.item(0, GUIDES[series.mark]), digits)}"
        elif series.mark == "image":
            yield f"{what} {write_part(series.data, digits, 1)}"
        else:
            yield what
            for name, column in zip("xyz", series.data.T, strict=False):
                yield f"  {name} {write_part(column, digits, 1)}"
    yield from [GAP] * (len(panel.series) > _MOST_SHOWN)
    for name, ticks in zip("xy", panel.ticks, strict=True):
        if ticks:
            yield shorten(f"{name} ticks {write_part(ticks, digits, 1)}", _LONGEST_ROW)
    texts = {"x label": panel.xlabel, "y label": panel.ylabel, "title": panel.title}
    yield from (f"{name} {quote(text)}" for name, text in texts.items() if text)
