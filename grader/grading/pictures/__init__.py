"""Figures that set a student's result beside the right one, drawn from numbers alone."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ...course.snippets import evaluate, names_in, scope_of
from ...course.suite import Case, Picture
from ...course.verdicts import reference_scope
from ...errors import CourseError
from ...values import Rule, as_numbers, nearest_equivalent
from ...values.markup import Html, tag
from ...values.numbers import Array, as_inexact
from ..diagnosis.evidence import Evidence, Trial
from ..results import Figure
from .kinds import KINDS
from .shapes import Undrawable

MOST_ATTEMPTS = 3


def draw_figures(evidence: Evidence, shown: Trial) -> tuple[Figure, ...]:
    figures = (_figure(picture, evidence, shown) for picture in evidence.contract.pictures)
    with np.errstate(all="ignore"):
        return tuple(filter(None, figures))


def read_picture(picture: Picture, scope: Mapping[str, Any]) -> dict[str, Array]:
    """The numbers to draw. Raises CourseError where an expression or its value will not do."""
    values = {}
    for name, snippet in picture.shows.items():
        try:
            values[name] = KINDS[picture.kind].read(name, evaluate(snippet, scope))
        except Undrawable as fault:
            raise CourseError(f"{snippet.origin}: expected `{name}` to be {fault}") from None
    return values


def _figure(picture: Picture, evidence: Evidence, shown: Trial) -> Figure | None:
    for trial in islice(_candidates(picture, evidence, shown), MOST_ATTEMPTS):
        # The score is settled, and no fault in a picture may withhold it.
        with suppress(Exception):
            if (results := trial.well_formed()) is not None:
                scope = scope_of(trial.case, results, _nearest_right(trial.case, results))
                drawing = KINDS[picture.kind].draw(read_picture(picture, scope))
                alt = picture.caption.replace("`", "")
                markup = tag("div", Html(drawing), class_="picture", role="img", aria_label=alt)
                return Figure(markup, _caption(picture, trial, shown), trial.case.public)
    return None


def _candidates(picture: Picture, evidence: Evidence, shown: Trial) -> Iterator[Trial]:
    """Failing cases that the picture suits, and in which something that it draws is wrong."""
    drawn = {name for snippet in picture.shows.values() for name in names_in(snippet.source)}
    for trial in (shown, *(other for other in evidence.failing if other is not shown)):
        verdict = trial.verdict
        at_fault = verdict.remark or not drawn.isdisjoint(verdict.differences)
        if verdict.results and at_fault and _suits(picture, trial.case):
            yield trial


def _suits(picture: Picture, case: Case) -> bool:
    def draws_the_reference() -> bool:
        with suppress(CourseError):
            return bool(read_picture(picture, reference_scope(case)))
        return False

    return case.once(("suits", picture.kind, *picture.shows.values()), draws_the_reference)


def _caption(picture: Picture, trial: Trial, shown: Trial) -> str:
    if trial is shown:
        return picture.caption
    source = "a public example" if trial.case.public else f"from “{trial.case.group}”"
    return f"{picture.caption} This is another failing case, {source}."


def _nearest_right(case: Case, results: Mapping[str, Any]) -> dict[str, Any]:
    """The right answer with the student's signs, order and numbering."""
    rules, right = case.contract.results, dict(case.expected)
    for name, rule in rules.items():
        mine, expected = results[name], case.expected[name]
        if rule.compare in ("up_to_sign", "permutation", "signed_permutation") and (
            isinstance(mine, np.ndarray) and isinstance(expected, np.ndarray)
        ):
            ties = as_numbers(case.expected[rule.ties]) if rule.ties else None
            right[name] = nearest_equivalent(rule, as_inexact(mine), as_inexact(expected), ties)
    for name, rule in rules.items():
        if rule.centres:
            right[name] = _renumbered(case, name, rule, right[rule.centres])
    return right


def _renumbered(case: Case, name: str, rule: Rule, moved_centres: Any) -> Array:
    centres = np.asarray(case.expected[str(rule.centres)], dtype=float)
    gaps = np.abs(centres[:, None] - moved_centres).reshape(len(centres), len(centres), -1)
    return np.asarray(gaps.sum(axis=2).argmin(axis=1)[np.asarray(case.expected[name], dtype=int)])
