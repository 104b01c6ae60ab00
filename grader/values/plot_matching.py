"""Finding the expected data and labels in a student's figure."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .comparison import compare
from .description import quote, write_number
from .difference import Difference, unequal_numbers
from .numbers import Array, tolerance_for
from .plots import GUIDES, MARKS, Panel, Plot, Series
from .rule import Rule

# A tick such as "3" or "PC3".
_NUMBERED = re.compile(r"[^\d.−-]*([−-]?\d{1,15}(?:\.\d+)?)")
_TEXTS = {"xlabel": "label on the x axis", "ylabel": "label on the y axis", "title": "title"}
# A series with this many times the expected points is not searched.
_MOST_REPEATS = 20


def plot_difference(rule: Rule, actual: Plot, expected: Plot) -> Difference | None:
    """The first difference. Each expected panel must match one of the student's, in any order."""
    unused = list(actual.panels)
    for right in expected.panels:
        if not unused:
            return _panel_count(actual, expected)
        found = [_panel_difference(rule, mine, right) for mine in unused]
        if None not in found:
            # A panel with the right data is the one that was meant.
            return min(filter(None, found), key=lambda each: each.kind != "labels")
        del unused[found.index(None)]
    return _panel_count(actual, expected) if unused and rule.extras is False else None


def _panel_count(actual: Plot, expected: Plot) -> Difference:
    mine, right = len(actual.panels), len(expected.panels)
    return Difference("value", f"has {mine} panel{'s' * (mine != 1)}, but should have {right}")


def _panel_difference(rule: Rule, mine: Panel, right: Panel) -> Difference | None:
    categories = [_categories(ticks) for ticks in right.ticks]
    drawn = [_as_labelled(series, mine, categories) for series in mine.series]
    # Ticks may only abbreviate their positions, as "1" for 1000 does.
    as_placed = mine.series if any(mine.ticks) and not any(categories) else []
    used: set[int] = set()
    for series in right.series:
        wanted = _as_labelled(series, right, categories)
        parts = _find(rule, drawn, wanted) or _find(rule, as_placed, wanted)
        if not parts:
            return _nearest_miss(rule, drawn, wanted, categories)
        if rule.labels == "same" and series.label in right.legend:
            label = mine.series[parts[0]].label
            if label and label.casefold() != series.label.casefold():
                text = f"calls a series {quote(label)}, but should call it {quote(series.label)}"
                return Difference("labels", text)
        used.update(parts)
    extras = (s for at, s in enumerate(drawn) if at not in used and s.mark not in GUIDES)
    if rule.extras is False and (extra := next(extras, None)):
        return Difference("value", f"also draws {MARKS[extra.mark]}, which it should not")
    return _axes_difference(rule, mine, right) or _text_difference(rule, mine, right)


def _categories(ticks: dict[float, str]) -> list[str]:
    """The categories along an axis, or none if its ticks are numbers."""
    numeric = all(re.fullmatch(r"[−-]?[\d.]+", text) for text in ticks.values())
    return [] if numeric or any(place % 1 for place in ticks) else list(ticks.values())


def _as_labelled(series: Series, panel: Panel, categories: list[list[str]]) -> Series:
    """The series with its coordinates read from the ticks: numbers, or places in `categories`."""
    if series.mark == "image" or series.mark in GUIDES:
        return series
    data = series.data.copy()
    for axis, ticks in enumerate(panel.ticks):
        # Bars in groups stand beside their tick.
        is_beside = series.mark == ("bars", "horizontal_bars")[axis]
        places = (data[:, axis].round() if is_beside else data[:, axis]).tolist()
        if ticks and all(place in ticks for place in places):
            values = {place: _tick_value(text, categories[axis]) for place, text in ticks.items()}
            if None not in values.values():
                data[:, axis] = [values[place] for place in places]
        elif categories[axis] and not ticks:
            data[:, axis] = -1
    return replace(series, data=data)


def _tick_value(text: str, categories: list[str]) -> float | None:
    if categories:
        return categories.index(text) if text in categories else -1
    number = _NUMBERED.fullmatch(text)
    return float(number[1].replace("−", "-")) if number else None


def _find(rule: Rule, drawn: list[Series], wanted: Series) -> list[int]:
    """The places of the series that show `wanted`, alone or between them."""
    marks = (wanted.mark, "line", "shape") if wanted.mark in GUIDES else (wanted.mark,)
    allowed = rule.marks if rule.marks and wanted.mark in rule.marks else marks
    places = [at for at, series in enumerate(drawn) if series.mark in allowed]
    for at in places:
        if _shows(rule, drawn[at], wanted):
            return [at]
    if wanted.mark != "image" and wanted.mark not in GUIDES:
        for parts in _pieces(drawn, places, wanted):
            if _same_points(rule, np.vstack([drawn[at].data for at in parts]), wanted.data):
                return parts
    return []


def _pieces(drawn: list[Series], places: list[int], wanted: Series) -> Iterator[list[int]]:
    """Sets of series that a loop may have drawn: by category, by point or by segment."""
    for mark in dict.fromkeys(drawn[at].mark for at in places):
        alike = [
            at
            for at in places
            if drawn[at].mark == mark and drawn[at].data.shape[1:] == wanted.data.shape[1:]
        ]
        smallest = [at for at in alike if len(drawn[at].data) == (2 if mark == "line" else 1)]
        yield from (parts for parts in ([smallest] + [alike] * (mark != "line")) if len(parts) > 1)


def _shows(rule: Rule, mine: Series, wanted: Series) -> bool:
    if wanted.mark == "image":
        return compare(rule.compared_as("close"), mine.data, wanted.data) is None
    if (axis := GUIDES.get(wanted.mark)) is not None:
        return _same_points(rule, mine.data[:, [axis]], wanted.data[:, [axis]])
    if mine.mark != "line" or wanted.mark != "line":
        return _same_points(rule, mine.data, wanted.data)
    # A line through the same points in another order is another line.
    points, right = _finite(mine.data), _finite(wanted.data)
    tolerance = _tolerances(rule, right)
    alike = points.shape == right.shape
    return alike and any((abs(each - right) <= tolerance).all() for each in (points, points[::-1]))


def _same_points(rule: Rule, mine: Array, right: Array) -> bool:
    mine, right = _finite(mine), _finite(right)
    if mine.shape[1] != right.shape[1] or len(mine) > _MOST_REPEATS * len(right):
        return False
    tolerance = _tolerances(rule, right)
    return bool(
        _are_among(right, mine, tolerance).all() and _are_among(mine, right, tolerance).all()
    )


def _are_among(points: Array, others: Array, tolerance: Array) -> Array:
    """For each point, whether one of `others` is within `tolerance` of it in every coordinate."""
    # Near points have near projections, and a slanted direction keeps a grid's points apart.
    weights = np.array([1, 0.618034, 0.414214])[: len(tolerance)] / tolerance
    others = np.unique(others, axis=0)
    others = others[(others @ weights).argsort()]
    start, stop = ((others @ weights).searchsorted(points @ weights + reach) for reach in (-3, 3))
    found, left = np.zeros(len(points), bool), np.arange(len(points))
    while (left := left[~found[left] & (start[left] < stop[left])]).size:
        found[left] = (abs(others[start[left]] - points[left]) <= tolerance).all(axis=1)
        start[left] += 1
    return found


def _finite(points: Array) -> Array:
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _tolerances(rule: Rule, right: Array) -> Array:
    floor = Rule(rtol=max(rule.rtol, 1e-12), atol=max(rule.atol, 1e-100))
    return np.array([tolerance_for(floor, column) for column in right.T])


def _nearest_miss(
    rule: Rule, drawn: list[Series], wanted: Series, categories: list[list[str]]
) -> Difference:
    """What is wrong with the series that comes closest to `wanted`."""
    what = MARKS[wanted.mark]
    if (axis := GUIDES.get(wanted.mark)) is not None:
        return Difference("value", f"lacks {what} at {write_number(wanted.data[0, axis].item())}")
    if wanted.mark == "image":
        images = (series.data for series in drawn if series.mark == "image")
        found = (compare(rule.compared_as("close"), image, wanted.data) for image in images)
        if first := next(filter(None, found), None):
            entry = f"entry {first.where} " if first.where else ""
            return Difference("value", f"has an image whose {entry or 'array '}{first.text}")
        return Difference("value", f"lacks {what}")
    others = [series for series in drawn if series.mark not in ("image", *GUIDES)]
    right = _finite(wanted.data)
    others = [series for series in others if series.data.shape[1] == right.shape[1]]
    if not others:
        return Difference("value", f"lacks {what} of {len(right)} points")
    mine = min(others, key=lambda s: (abs(len(s.data) - len(right)), s.mark != wanted.mark))
    points = _finite(mine.data)
    if _same_points(rule, points, right):
        if mine.mark == wanted.mark:
            return Difference("value", "joins the right points in the wrong order")
        allowed = " or ".join(MARKS[mark] for mark in rule.marks or [wanted.mark])
        return Difference("value", f"draws the data as {MARKS[mine.mark]}, and not as {allowed}")
    if len(points) != len(right):
        return Difference("value", f"draws {len(points)} points, but should draw {len(right)}")
    return _wrong_point(rule, points, right, categories)


def _wrong_point(
    rule: Rule, points: Array, right: Array, categories: list[list[str]]
) -> Difference:
    tolerance = _tolerances(rule, right)
    stray, lacking = (
        _are_among(*pair, tolerance).argmin() for pair in ((points, right), (right, points))
    )
    axis = int((abs(points[stray] - right[lacking]) / tolerance).argmax())
    digits = unequal_numbers(points.item(stray, axis), right.item(lacking, axis)).digits

    def written(point: Array) -> str:
        texts = [write_number(number, digits) for number in point.tolist()]
        for axis, known in enumerate(categories):
            if known and not point[axis] % 1:
                texts[axis] = (
                    quote(known[int(point[axis])]) if 0 <= point[axis] < len(known) else "?"
                )
        return f"({', '.join(texts)})"

    text = f"has the point {written(points[stray])}, and lacks {written(right[lacking])}"
    return Difference("value", text, digits=digits)


def _axes_difference(rule: Rule, mine: Panel, right: Panel) -> Difference | None:
    for axis, name in enumerate("xy"):
        if right.scales[axis] not in ("linear", mine.scales[axis]):
            return Difference(
                "value", f"should have a {right.scales[axis]} scale on its {name} axis"
            )
        wanted = _categories(right.ticks[axis])
        order = [text for text in mine.ticks[axis].values() if text in wanted]
        if rule.row_order and order != [text for text in wanted if text in order]:
            return Difference("value", f"has the categories of its {name} axis in the wrong order")
    return None


def _text_difference(rule: Rule, mine: Panel, right: Panel) -> Difference | None:
    if rule.labels == "free":
        return None
    for name, what in _TEXTS.items():
        text, wanted = getattr(mine, name), getattr(right, name)
        if wanted and not text:
            return Difference("labels", f"has no {what}")
        if wanted and rule.labels == "same" and text.casefold() != wanted.casefold():
            return Difference("labels", f"has {quote(text)} as its {what}, not {quote(wanted)}")
    if right.legend and not mine.legend:
        return Difference("labels", "has no legend")
    entries = set(map(str.casefold, mine.legend))
    lacking = [text for text in right.legend if text.casefold() not in entries]
    if lacking and rule.labels == "same":
        return Difference("labels", f"lacks {quote(lacking[0])} in its legend")
    return None
