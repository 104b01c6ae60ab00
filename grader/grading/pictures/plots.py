"""A figure, drawn again from its data, so that no markup of the student's reaches a page."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ...values.description import shorten
from ...values.markup import text_html
from ...values.numbers import Array
from ...values.plots import GUIDES, Panel, Plot, Series
from .svg import CIRCLE, bitmap, legend, markers, panels, path, short_number, svg, tick_step

WIDTH, HEIGHT = 340, 250
LEFT, RIGHT, TOP, BOTTOM = 58, 328, 26, 206
MOST_PANELS, MOST_SERIES, MOST_POINTS, MOST_PIXELS, MOST_TICKS = 4, 30, 1000, 128, 8
_COLOURS = 4
_LONGEST_TEXT, _LONGEST_TICK = 40, 8


def draw_plots(plots: Mapping[str, Plot]) -> str:
    """The figures side by side, each under its name."""
    drawn = {name: "".join(map(_panel, p.panels[:MOST_PANELS])) for name, p in plots.items()}
    empty = svg(WIDTH, HEIGHT, [_text(WIDTH / 2, HEIGHT / 2, "nothing drawn")], "plot")
    return panels(((name, markup or empty) for name, markup in drawn.items()), "plots")


class _Axis:
    """Maps numbers to the stretch from `start` to `end`."""

    def __init__(self, numbers: Array, scale: str, start: float, end: float) -> None:
        self._is_log, self._start, self._end = scale == "log", start, end
        scaled = self._scaled(numbers)
        finite = scaled[abs(scaled) < 1e300]
        low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
        margin = 0.06 * (high - low) if high - low > 1e-9 * max(abs(low), 1e-200) else 0
        margin = margin or max(0.5, abs(low) / 10)
        self._low, self._high = float(low - margin), float(high + margin)

    def _scaled(self, numbers: Array) -> Array:
        return np.log10(numbers) if self._is_log else numbers

    def place(self, numbers: Array) -> Array:
        """Where each number is drawn, or NaN if it is off the axis."""
        shares = (self._scaled(numbers) - self._low) / (self._high - self._low)
        shares = np.where((shares >= 0) & (shares <= 1), shares, np.nan)
        return self._start + shares * (self._end - self._start)

    def ticks(self, labels: Mapping[float, str]) -> Iterator[tuple[float, str]]:
        span = self._high - self._low
        step = tick_step(span / 6)
        step = math.ceil(step) if self._is_log and span > 2 else step
        numbers = step * np.arange(math.ceil(self._low / step), self._high // step + 1)
        numbers = 10.0**numbers if self._is_log else numbers
        named = list(labels.items()) or [(n, short_number(n)) for n in numbers.tolist()]
        for number, text in named[:: math.ceil(len(named) / MOST_TICKS) or 1]:
            if not math.isnan(place := float(self.place(np.array(number)))):
                yield place, shorten(text, _LONGEST_TICK)


def _panel(panel: Panel) -> str:
    shown = panel.series[:MOST_SERIES]
    if image := next((series for series in shown if series.mark == "image"), None):
        content = [f'<g transform="translate({LEFT} {TOP})">{_image(image.data)}</g>']
    else:
        x = _Axis(_extent(shown, 0), panel.scales[0], LEFT, RIGHT)
        y = _Axis(_extent(shown, 1), panel.scales[1], BOTTOM, TOP)
        marks = (_marks(series, f"c{at % _COLOURS}", x, y) for at, series in enumerate(shown))
        content = [_grid(panel, x, y), *marks]
    middle = (LEFT + RIGHT) / 2
    words = [
        path("axis", [f"M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}z"]),
        _text(middle, TOP - 9, panel.title),
        _text(middle, HEIGHT - 8, panel.xlabel),
        f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 13, panel.ylabel)}</g>',
    ]
    keys = [
        (path(f"c{at % _COLOURS}", ["M2 8H26"]), text_html(shorten(series.label, _LONGEST_TEXT)))
        for at, series in enumerate(shown)
        if series.label in panel.legend
    ]
    return svg(WIDTH, HEIGHT, [*content, *words], "plot") + (legend(keys) if keys else "")


def _corners(series: Series) -> Array:
    return series.outline if series.outline.size else series.data[:, :2]


def _extent(shown: list[Series], axis: int) -> Array:
    placed = [series for series in shown if GUIDES.get(series.mark, axis) == axis]
    return np.concatenate([[], *(_corners(series)[:, axis] for series in placed)])


def _grid(panel: Panel, x: _Axis, y: _Axis) -> str:
    across, up = list(x.ticks(panel.ticks[0])), list(y.ticks(panel.ticks[1]))
    rules = [f"M{at:.1f} {TOP}V{BOTTOM}" for at, _ in across]
    rules += [f"M{LEFT} {at:.1f}H{RIGHT}" for at, _ in up]
    numbers = [_text(at, BOTTOM + 14, text) for at, text in across]
    numbers += [_text(LEFT - 4, at + 3, text, "end") for at, text in up]
    return f'{path("rule", rules)}<g class="ticks">{"".join(numbers)}</g>'


def _marks(series: Series, colour: str, x: _Axis, y: _Axis) -> str:
    def spots(points: Array) -> list[tuple[float, float] | None]:
        places = zip(x.place(points[:, 0]).tolist(), y.place(points[:, 1]).tolist(), strict=True)
        return [None if math.isnan(sum(spot)) else spot for spot in places]

    if (axis := GUIDES.get(series.mark)) is not None:
        at = float((x, y)[axis].place(series.data[0, axis]))
        stroke = (f"M{at:.1f} {TOP}V{BOTTOM}", f"M{LEFT} {at:.1f}H{RIGHT}")[axis]
        return "" if math.isnan(at) else path(f"{colour} dashed", [stroke])
    few = series.data[:: math.ceil(len(series.data) / MOST_POINTS)]
    dots = markers(f"{colour} dot", CIRCLE, 3, spots(few)) if series.has_markers else ""
    if series.mark == "points":
        return dots
    corners = spots(series.outline[: 5 * MOST_POINTS] if series.outline.size else few)
    strokes = (
        f"{'L' if before else 'M'}{spot[0]:.1f} {spot[1]:.1f}"
        for before, spot in zip([None, *corners], corners, strict=False)
        if spot
    )
    return path(f"{colour} bars" if series.mark.endswith("bars") else colour, strokes) + dots


def _image(data: Array) -> str:
    """The image in grey from its least value to its greatest, or in its own colours."""
    small = data[:: math.ceil(len(data) / MOST_PIXELS), :: math.ceil(data.shape[1] / MOST_PIXELS)]
    small = np.nan_to_num(small, posinf=0, neginf=0)
    if small.ndim == 2:
        small = (small - small.min()) / (np.ptp(small) or 1)
    pixels = np.nan_to_num(small * 255 if small.max() <= 1 else small).clip(0, 255)
    return bitmap(pixels.astype(np.uint8), RIGHT - LEFT, BOTTOM - TOP)


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    written = text_html(shorten(words, _LONGEST_TEXT))
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{written}</text>' * bool(words)
