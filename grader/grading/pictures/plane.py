"""Points, lines, arrows and clusters in the plane. Shape and dashes repeat what colour says."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ...values.numbers import Array
from .drawable import Undrawable
from .svg import CIRCLE, CROSS, MARKERS, Spot, legend, markers, panels, path, segment, svg
from .viewport import SIDE, Viewport

MOST_POINTS = 150
MOST_JOINED = 30
MOST_LINES = 8

_LINES = {
    "line": ("given", "the line"),
    "expected_line": ("wanted", "expected line"),
    "your_line": ("mine dashed", "your line"),
}
_ARROWS = {"expected_arrow": ("wanted", "expected"), "your_arrow": ("mine dashed", "yours")}
_POINTS = {
    "data": ("dot", CIRCLE, 3.5, "data"),
    "expected": ("wanted", CIRCLE, 6.5, "expected"),
    "yours": ("mine", CROSS, 4.5, "yours"),
}
_KEY_SPOT = (14.0, 8.0)
_LEFT_OFF = '<div class="legend">Part of your result is too far out to draw, or is NaN.</div>'

Layer = tuple[str, str, str]


def draw_plane(given: Mapping[str, Array]) -> str:
    values = {name: _thinned(points) for name, points in given.items()}
    origin = values.get("origin", np.zeros((1, 2)))[:1]
    tips = {name: origin + values[name] for name in _ARROWS if name in values}
    fixed = [values[name] for name in ("data", "expected") if name in values]
    if tips or not values.keys().isdisjoint(_LINES):
        fixed.append(origin)
    if "expected_arrow" in tips:
        fixed += [tips["expected_arrow"], origin - values["expected_arrow"]]
    yours = [
        points for points in (values.get("yours"), tips.get("your_arrow")) if points is not None
    ]
    view = Viewport(fixed, yours)
    start = view.spot(*origin[0].tolist())
    layers = [*_strokes(values, tips, view, start), *_points(values, view)]
    drawing = svg(SIDE, SIDE, [view.grid(), *(layer[0] for layer in layers)], "plane")
    key = legend((sample, words) for _, sample, words in layers if words)
    return drawing + key + (_LEFT_OFF if view.left_off else "")


def draw_clusters(given: Mapping[str, Array]) -> str:
    if any(len(given[name]) != len(given["data"]) for name in given if name.endswith("_labels")):
        raise Undrawable("one label for each point")
    values = {name: _thinned(numbers) for name, numbers in given.items()}
    drawn = np.vstack([rows for name, rows in values.items() if not name.endswith("_labels")])
    if (np.nanmin(drawn, axis=0) == np.nanmax(drawn, axis=0)).all():
        raise Undrawable("points that do not all lie in one spot")
    view = Viewport(
        [values[name] for name in ("data", "expected_centres") if name in values],
        [values["your_centres"]] if "your_centres" in values else [],
    )
    grid, spots = view.grid(), view.spots(values["data"])
    sides = [
        (label, svg(SIDE, SIDE, [grid, *_clustering(view, spots, *parts)], "plane"))
        for label, side in (("yours", "your"), ("expected", "expected"))
        for parts in [(values.get(f"{side}_labels"), values.get(f"{side}_centres"))]
        if any(part is not None for part in parts)
    ]
    key = [(markers("dot", CIRCLE, 4, [_KEY_SPOT]), "a point, shaped by its cluster")]
    if "your_centres" in values:
        key.append((markers("centre", CIRCLE, 7, [_KEY_SPOT]), "a centre"))
    return panels(sides, "wide") + legend(key) + (_LEFT_OFF if view.left_off else "")


def _thinned(rows: Array) -> Array:
    return rows[:: math.ceil(len(rows) / MOST_POINTS)]


def _strokes(
    values: Mapping[str, Array], tips: Mapping[str, Array], view: Viewport, start: Spot
) -> Iterator[Layer]:
    """Each layer is a drawing, its sample for the legend, and its name there."""
    for name, (classes, words) in _LINES.items():
        if name in values:
            ends = (_towards(start, x, y, 2 * SIDE) for x, y in _directions(values[name]))
            lines = (segment((2 * start[0] - x, 2 * start[1] - y), (x, y)) for x, y in ends)
            yield path(classes, lines), path(classes, ["M1 8H27"]), words
    for name, (classes, words) in _ARROWS.items():
        if name in values:
            rows = values[name][:MOST_LINES]
            arrows = (
                _arrow(classes, start, tip or _towards(start, x, y, 2 * SIDE))
                for tip, (x, y) in zip(view.spots(tips[name]), rows.tolist(), strict=False)
                if x == x and y == y
            )
            yield "".join(arrows), _arrow(classes, (1, 8), (26, 8)), words


def _points(values: Mapping[str, Array], view: Viewport) -> Iterator[Layer]:
    spots = {name: view.spots(values[name]) for name in _POINTS if name in values}
    data = spots.get("data", [])
    for name, (classes, shape, radius, words) in _POINTS.items():
        if name not in spots:
            continue
        if name != "data" and len(spots[name]) == len(data) <= MOST_JOINED:
            joins = (segment(a, b) for a, b in zip(data, spots[name], strict=True) if a and b)
            yield path(f"{classes} join", joins), "", ""
        size = radius if len(spots[name]) <= MOST_JOINED else round(0.6 * radius, 1)
        sample = markers(classes, shape, radius, [_KEY_SPOT])
        yield markers(classes, shape, size, spots[name]), sample, words


def _clustering(
    view: Viewport, spots: list[Spot | None], labels: Array | None, centres: Array | None
) -> Iterator[str]:
    if labels is None:
        yield markers("dot", CIRCLE, 3.5, spots)
    else:
        members: dict[int, list[Spot | None]] = {}
        for label, spot in zip(labels.tolist(), spots, strict=True):
            members.setdefault(label, []).append(spot)
        for label, chosen in members.items():
            classes, shape = _look(label)
            yield markers(f"dot {classes}", shape, 5 if len(spots) <= MOST_JOINED else 3, chosen)
    for label, spot in enumerate([] if centres is None else view.spots(centres)):
        classes, shape = _look(label)
        yield markers(f"centre {classes}", shape, 10, [spot])


def _look(label: int) -> tuple[str, str]:
    return f"c{label % 5}", MARKERS[label % len(MARKERS)]


def _directions(rows: Array) -> list[Spot]:
    return [(x, y) for x, y in rows[:MOST_LINES].tolist() if math.hypot(x, y) > 0]


def _towards(start: Spot, x: float, y: float, distance: float) -> Spot:
    angle = math.atan2(y, x)
    return start[0] + distance * math.cos(angle), start[1] - distance * math.sin(angle)


def _arrow(classes: str, start: Spot, tip: Spot) -> str:
    back = math.atan2(start[1] - tip[1], start[0] - tip[0])
    barbs = (
        (tip[0] + 10 * math.cos(a), tip[1] + 10 * math.sin(a)) for a in (back - 0.5, back + 0.5)
    )
    head = path(classes.split()[0], (segment(tip, barb) for barb in barbs))
    return path(classes, [segment(start, tip)]) + head
