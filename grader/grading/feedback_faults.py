"""Faults in an exercise's properties, conditions and pictures, which grading passes over."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..course.snippets import holds, scope_of
from ..course.suite import Case, Picture, Property, Snippet, Suite
from ..course.verdicts import reference_scope
from ..errors import CourseError
from ..values.description import write_number
from .diagnosis.properties import violation
from .pictures import KINDS, read_picture
from .pictures.drawable import Undrawable


def feedback_faults(suite: Suite) -> list[str]:
    """Try the feedback's expressions on the reference. Each fault is `file:line: message`."""
    by_function: dict[str, list[Case]] = {}
    for case in suite.cases:
        if not case.raises:
            by_function.setdefault(case.contract.name, []).append(case)
    with np.errstate(all="ignore"):
        return [fault for cases in by_function.values() for fault in _faults(cases) if fault]


def _faults(cases: Sequence[Case]) -> Iterator[str | None]:
    contract = cases[0].contract
    yield from (_property_fault(claim, cases) for claim in contract.properties)
    yield from (_condition_fault(test, cases) for test in contract.conditions.values())
    yield from (_picture_fault(picture, cases) for picture in contract.pictures)


def _property_fault(claim: Property, cases: Sequence[Case]) -> str | None:
    undefined = []
    for case in cases:
        try:
            numbers = violation(claim, reference_scope(case))
        except CourseError as fault:
            # It may use a value that only some groups draw.
            if not isinstance(fault.__cause__, NameError):
                return f"{fault} (in “{case.group}”)"
            undefined.append(str(fault))
            continue
        if numbers:
            value, target = map(write_number, numbers)
            return (
                f"{claim.measure.origin}: the reference itself breaks this property in "
                f"“{case.group}”, with {value} where {target} is wanted"
            )
    return undefined[0] if len(undefined) == len(cases) else None


def _condition_fault(test: Snippet, cases: Sequence[Case]) -> str | None:
    for case in cases:
        try:
            holds(test, scope_of(case, {}))
        except CourseError as fault:
            return f"{fault} (in “{case.group}”)"
    return None


def _picture_fault(picture: Picture, cases: Sequence[Case]) -> str | None:
    reasons = []
    for case in cases:
        try:
            KINDS[picture.kind].draw(read_picture(picture, reference_scope(case)))
        except CourseError as fault:
            reasons.append(str(fault))
        except Undrawable as fault:
            reasons.append(f"{next(iter(picture.shows.values())).origin}: expected {fault}")
        else:
            return None
    telling = next((reason for reason in reasons if "NameError" not in reason), reasons[0])
    return f"{telling}; this picture can draw none of the cases"
