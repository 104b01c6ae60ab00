"""Reading the data out of matplotlib's objects, whichever interface made them."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .numbers import Array
from .plots import LONGEST_LABEL, Panel, Series

_NO_OUTLINE = np.zeros((0, 2))
_NO_STYLE = ("None", "none", "", " ", None)
_BREAK = [[np.nan, np.nan]]


def panels_of(every_axes: Iterable[Any]) -> list[Panel]:
    """Those of the axes that show data. A colour bar does not count."""
    shown = [axes for axes in every_axes if axes.get_visible() and not hasattr(axes, "_colorbar")]
    return [_panel(axes, series) for axes in shown if (series := _series_of(axes))]


def _panel(axes: Any, series: list[Series]) -> Panel:
    figure = axes.figure
    # Twins and shared axes carry a label once between them.
    xlabels = [other.get_xlabel() for other in axes.get_shared_x_axes().get_siblings(axes)]
    ylabels = [other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes)]
    titles = [axes.get_title(place) for place in ("center", "left", "right")]
    legends = filter(None, [axes.get_legend(), *figure.legends])
    return Panel(
        series,
        _first_text(axes.get_xlabel(), *sorted(xlabels), figure.get_supxlabel()),
        _first_text(axes.get_ylabel(), *sorted(ylabels), figure.get_supylabel()),
        _first_text(*titles, figure.get_suptitle()),
        [_first_text(text.get_text()) for legend in legends for text in legend.get_texts()],
        [_first_text(axes.get_xscale()), _first_text(axes.get_yscale())],
        [_ticks(axes.xaxis, axes.xaxis_inverted()), _ticks(axes.yaxis, not axes.yaxis_inverted())],
    )


def _first_text(*texts: object) -> str:
    return next(filter(None, (" ".join(str(text).split()) for text in texts)), "")[:LONGEST_LABEL]


def _ticks(axis: Any, is_falling: bool) -> dict[float, str]:
    ticker, category = sys.modules["matplotlib.ticker"], sys.modules["matplotlib.category"]
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    named = ticker.FixedFormatter, ticker.FuncFormatter, category.StrCategoryFormatter
    placed = ticker.FixedLocator, category.StrCategoryLocator
    if not isinstance(locator, placed) or not isinstance(formatter, named):
        return {}
    places = list(locator())
    labels = zip(map(float, places), map(_first_text, formatter.format_ticks(places)), strict=True)
    return {place: text for place, text in sorted(labels, reverse=bool(is_falling)) if text}


def _series_of(axes: Any) -> list[Series]:
    bars = [each for each in axes.containers if type(each).__name__ == "BarContainer"]
    in_bars = {id(patch) for container in bars for patch in container.patches}
    others = [patch for patch in axes.patches if id(patch) not in in_bars]
    found = [
        *(_bars(container) for container in bars),
        *(_line(axes, line) for line in _visible(axes.lines)),
        *(_collection(collection) for collection in _visible(axes.collections)),
        *(_patch(axes, patch) for patch in _visible(others)),
        *(_series("image", image.get_array(), image) for image in _visible(axes.images)),
    ]
    return [series for series in found if series]


def _visible(artists: Iterable[Any]) -> Iterator[Any]:
    return (each for each in artists if each.get_visible() and np.any(each.get_alpha() != 0))


def _series(
    mark: str, data: Any, artist: Any, outline: Array = _NO_OUTLINE, has_markers: bool = False
) -> Series | None:
    numbers = _floats(data)
    label = _first_text(artist.get_label() or "")
    if not numbers.size or not np.isfinite(numbers).any():
        return None
    return Series(mark, numbers, outline, "" if label.startswith("_") else label, has_markers)


def _floats(data: Any) -> Array:
    """A copy, with NaN for what is masked."""
    return np.array(np.ma.filled(np.ma.asarray(data).astype(float), np.nan))


def _line(axes: Any, line: Any) -> Series | None:
    is_joined = line.get_linestyle() not in _NO_STYLE and line.get_linewidth() > 0
    marker = line.get_marker()
    has_markers = not (isinstance(marker, str | None) and marker in _NO_STYLE)
    in_space = hasattr(line, "get_data_3d")
    points = np.column_stack(line.get_data_3d()) if in_space else line.get_xydata()
    if (transform := line.get_transform()) is axes.get_xaxis_transform():
        return _series("vertical_line", points[:1], line)
    if transform is axes.get_yaxis_transform():
        return _series("horizontal_line", points[:1], line)
    if not transform.contains_branch(axes.transData) or not (is_joined or has_markers):
        return None
    outline = _NO_OUTLINE if line.get_drawstyle() == "default" else line.get_path().vertices
    return _series("line" if is_joined else "points", points, line, _floats(outline), has_markers)


def _bars(container: Any) -> Series | None:
    patches = [patch for patch in _visible(container.patches) if patch.axes]
    boxes = [(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in patches]
    is_across = container.orientation == "horizontal"
    return _bars_from(_floats(boxes).reshape(-1, 4), is_across, container)


def _bars_from(boxes: Array, is_across: bool, artist: Any) -> Series | None:
    x, y, width, height = boxes.T
    ends = (x + width, y + height / 2) if is_across else (x + width / 2, y + height)
    right, top, gap = x + width, y + height, x * np.nan
    outline = np.column_stack([x, y, x, top, right, top, right, y, gap, gap]).reshape(-1, 2)
    return _series(
        "horizontal_bars" if is_across else "bars", np.column_stack(ends), artist, outline
    )


def _collection(collection: Any) -> Series | None:
    kinds = sys.modules["matplotlib.collections"]
    if isinstance(collection, kinds.QuadMesh):
        rows = len(collection.get_coordinates()) - 1
        cells = collection.get_array()
        return _series("image", cells.reshape(rows, -1) if cells.ndim == 1 else cells, collection)
    if isinstance(collection, kinds.PathCollection):
        in_space = getattr(collection, "_offsets3d", None)
        points = collection.get_offsets() if in_space is None else np.column_stack(in_space)
        return _series("points", points, collection, has_markers=True)
    return _shape([path.vertices for path in collection.get_paths()], collection)


def _patch(axes: Any, patch: Any) -> Series | None:
    if type(patch).__name__ == "StepPatch" and patch.orientation == "vertical":
        heights, edges, _ = patch.get_data()
        boxes = np.column_stack([edges[:-1], 0 * heights, np.diff(edges), heights])
        return _bars_from(_floats(boxes), False, patch)
    if not patch.get_data_transform().contains_branch(axes.transData):
        return None
    path = patch.get_path()
    # The vertex that closes a path holds no position.
    corners = path.vertices if path.codes is None else path.vertices[path.codes != path.CLOSEPOLY]
    return _shape([patch.get_patch_transform().transform(corners)], patch)


def _shape(pieces: list[Any], artist: Any) -> Series | None:
    outline = _floats(np.vstack([_NO_OUTLINE, *(np.vstack([each, _BREAK]) for each in pieces)]))
    return _series("shape", outline, artist, outline)
