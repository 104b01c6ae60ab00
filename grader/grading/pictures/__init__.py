"""Figures that set a student's result beside the right one, drawn from numbers alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...course.snippets import evaluate, free_names, scope_of
from ...course.suite import Case, Picture
from ...course.verdicts import Verdict, conformed, reference_scope
from ...errors import CourseError
from ...values.markup import Html, tag
from ...values.numbers import Array, largest_finite
from ...values.plots import Plot
from ..diagnosis.evidence import CaseAnswer, Evidence
from ..results import Figure
from . import drawable, grids, plane
from .drawable import Undrawable
from .plots import draw_plots

MOST_ATTEMPTS = 8


class PictureKind(NamedTuple):
    """How a kind is read and drawn. A change below the share `visible` cannot be seen in it."""

    draw: Callable[[Mapping[str, Array]], str]
    read: Callable[[Any], Array]
    visible: float


KINDS = {
    "plane": PictureKind(plane.draw_plane, drawable.points, 0.02),
    "clusters": PictureKind(plane.draw_clusters, drawable.points, 0.02),
    "difference": PictureKind(grids.draw_difference, drawable.matrix, grids.NOISE),
    "heatmap": PictureKind(grids.draw_heatmaps, drawable.matrix, 0.02),
    "images": PictureKind(grids.draw_images, drawable.image, 0.02),
}


def draw_figures(evidence: Evidence, shown: CaseAnswer) -> tuple[Figure, ...]:
    """A wrong figure, and each of the exercise's pictures in which the fault can be seen."""
    figures: list[Figure] = []
    with evidence.recording_faults("figure"):
        figures += _plots_side_by_side(shown)
    for picture in evidence.contract.pictures:
        with evidence.recording_faults(f"{picture.kind} picture"), np.errstate(all="ignore"):
            answers = islice(_candidates(picture, evidence, shown), MOST_ATTEMPTS)
            figures += islice(filter(None, (_figure(picture, a, shown) for a in answers)), 1)
    return tuple(figures)


def drawn_on_examples(cases: Sequence[Case], verdicts: Sequence[Verdict]) -> tuple[Figure, ...]:
    """What the student drew on the first public example that has a figure, right or not."""
    for case, verdict in zip(cases, verdicts, strict=True):
        for value in verdict.results.values() if case.public else ():
            if isinstance(value, Plot):
                return (_plots({"": value}, "The figure drawn for a public example.", case),)
    return ()


def _plots_side_by_side(answer: CaseAnswer) -> Iterator[Figure]:
    for name in answer.verdict.differences:
        mine, right = answer.verdict.results[name], answer.case.expected[name]
        if isinstance(mine, Plot) and isinstance(right, Plot):
            caption = "Your figure and the expected one, drawn again from their data and labels."
            yield _plots({"yours": mine, "expected": right}, caption, answer.case)


def _plots(plots: Mapping[str, Plot], caption: str, case: Case) -> Figure:
    with np.errstate(all="ignore"):
        return Figure(_with_alt_text(draw_plots(plots), caption), caption, case.public)


def _with_alt_text(drawing: str, caption: str) -> Html:
    alt = caption.replace("`", "")
    return tag("div", Html(drawing), class_="picture", role="img", aria_label=alt)


def read_picture(picture: Picture, scope: Mapping[str, Any]) -> dict[str, Array]:
    """The numbers to draw. Raises CourseError where an expression or its value will not do."""
    values = {}
    for name, snippet in picture.shows.items():
        read = drawable.labels if _is_labels(picture, name) else KINDS[picture.kind].read
        try:
            values[name] = read(evaluate(snippet, scope))
        except Undrawable as fault:
            raise CourseError(f"{snippet.origin}: expected `{name}` to be {fault}") from None
    return values


def _is_labels(picture: Picture, name: str) -> bool:
    return picture.kind == "clusters" and name.endswith("_labels")


def _figure(picture: Picture, answer: CaseAnswer, shown: CaseAnswer) -> Figure | None:
    if answer.well_formed() is None:
        return None
    case, draw = answer.case, KINDS[picture.kind].draw
    mine, right = (conformed(case, results) for results in answer.shown)
    # The picture suits the reference, so what cannot be drawn is the student's result.
    with suppress(CourseError, Undrawable):
        values, ideal = (read_picture(picture, scope_of(case, own, right)) for own in (mine, right))
        if _looks_different(picture, values, ideal):
            markup = _with_alt_text(draw(values), picture.caption)
            return Figure(markup, _caption(picture, answer, shown), case.public)
    return None


def _looks_different(
    picture: Picture, values: Mapping[str, Array], ideal: Mapping[str, Array]
) -> bool:
    """Whether the eye could tell the student's picture from that of a right answer."""
    drawn = [right for name, right in ideal.items() if not _is_labels(picture, name)]
    if KINDS[picture.kind].read is drawable.points:
        extent = largest_finite(np.ptp(np.vstack(drawn), axis=0))
    else:
        extent = max(largest_finite(right.astype(float)) for right in drawn)
    for name, right in ideal.items():
        mine, least = values[name], KINDS[picture.kind].visible * extent
        if _is_labels(picture, name):
            least = 0
        elif picture.kind == "plane" and name.endswith("line"):
            mine, right, least = _slants(mine), _slants(right), 2 * KINDS["plane"].visible
        if mine.shape != right.shape or not np.allclose(mine, right, 0, least, equal_nan=True):
            return True
    return False


def _slants(directions: Array) -> Array:
    """A number for each direction, which is the same for all the vectors along one line."""
    return np.asarray(np.exp(2j * np.arctan2(*directions.T)) * directions.any(axis=1))


def _candidates(picture: Picture, evidence: Evidence, shown: CaseAnswer) -> Iterator[CaseAnswer]:
    """Failing cases that the picture suits, and in which something that it draws is wrong."""
    drawn = {name for snippet in picture.shows.values() for name in free_names(snippet.source)}
    for answer in (shown, *(other for other in evidence.failing if other is not shown)):
        verdict = answer.verdict
        at_fault = verdict.remark or not drawn.isdisjoint(verdict.differences)
        if verdict.results and at_fault and _suits(picture, answer.case):
            yield answer


def _suits(picture: Picture, case: Case) -> bool:
    def draws_the_reference() -> bool:
        with suppress(CourseError):
            return bool(read_picture(picture, reference_scope(case)))
        return False

    return case.once(("suits", picture.kind, *picture.shows.values()), draws_the_reference)


def _caption(picture: Picture, answer: CaseAnswer, shown: CaseAnswer) -> str:
    if answer is shown:
        return picture.caption
    source = "a public example" if answer.case.public else f"from “{answer.case.group}”"
    return f"{picture.caption} This is another failing case, {source}."
