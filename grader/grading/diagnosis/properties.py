"""Things true of every right answer that the student's answer breaks."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

from ...course.snippets import evaluate, free_names, scope_of
from ...course.suite import Property
from ...course.verdicts import reference_scope
from ...errors import CourseError
from ...values import as_numbers
from ...values.description import write_number
from ..results import Headline
from ..words import split_hint
from .evidence import CaseAnswer, Diagnosis, Evidence, has_non_finite

RTOL, ATOL = 1e-3, 1e-6
SMALLEST_TRIED = 3
_WITHHELD = "[…]"


def broken_property(evidence: Evidence) -> Diagnosis | None:
    """Finds the first of the exercise's `properties` that the results break."""
    failing = evidence.failing
    scope = cache(lambda rank: _scope(failing[rank]))
    for claim in evidence.contract.properties:
        # A name stands for the whole failure, so it has to account for half of it at least.
        needed = max(2, (len(failing) + 1) // 2) if claim.mistake else 1
        ranks = range(len(failing)) if claim.mistake else _sample(failing)
        violations: list[tuple[tuple[Any, Any], CaseAnswer]] = []
        for tried, rank in enumerate(ranks):
            if len(violations) + len(ranks) - tried < needed:
                break
            if numbers := _breaking(claim, failing[rank], partial(scope, rank)):
                violations.append((numbers, failing[rank]))
            if len(violations) == needed:
                numbers, answer = violations[0]
                return Diagnosis(_headline(claim, *numbers), answer)
    return None


def failed_check(evidence: Evidence) -> Diagnosis | None:
    """Quotes the message of the exercise's own check."""
    answer = evidence.failing[0]
    if not (answer.verdict.results and answer.verdict.remark):
        return None
    general = "A result does not pass this exercise's check on hidden cases."
    text = answer.verdict.remark
    cause = re.sub(r"(?<![\w`])-?\d+(\.\d+)?(e[+-]?\d+)?", _WITHHELD, text)
    return Diagnosis(Headline("property", text, general=general, cause=cause), answer)


def violation(claim: Property, scope: Mapping[str, Any]) -> tuple[Any, Any] | None:
    """The measure and its target where they are furthest apart, unless the property holds."""
    value, target = (as_numbers(evaluate(part, scope)) for part in (claim.measure, claim.equals))
    if value is None or target is None:
        raise CourseError(f"{claim.measure.origin}: expected `measure` and `equals` to be numbers")
    if not (value.ndim or target.ndim):
        numbers = value.item() + 0.0, target.item() + 0.0
        return numbers if abs(numbers[0] - numbers[1]) > ATOL + RTOL * abs(numbers[1]) else None
    try:
        value, target = (part + 0.0 for part in np.broadcast_arrays(value, target))
    except ValueError as error:
        raise CourseError(f"{claim.measure.origin}: {error}") from None
    gaps = np.abs(value - target)
    # A NaN fails this test too: it is no number to show a student.
    if not gaps.max(initial=0) > ATOL + RTOL * np.abs(target).max(initial=0):
        return None
    return value.item(gaps.argmax()), target.item(gaps.argmax())


def _breaking(
    claim: Property, answer: CaseAnswer, scope: Callable[[], dict[str, Any] | None]
) -> tuple[Any, Any] | None:
    with suppress(CourseError):
        names = _concerns(claim, answer) and scope()
        numbers = violation(claim, names) if names else None
        if numbers and not answer.case.once(
            claim, lambda: violation(claim, reference_scope(answer.case))
        ):
            return numbers
    return None


def _sample(failing: list[CaseAnswer]) -> list[int]:
    """The places of the smallest few, and of the smallest in each group, whose cases are alike."""
    firsts = {answer.case.group: answer.place for answer in reversed(failing)}
    return [
        rank
        for rank, answer in enumerate(failing)
        if rank < SMALLEST_TRIED or firsts[answer.case.group] == answer.place
    ]


def _concerns(claim: Property, answer: CaseAnswer) -> bool:
    """Whether the property uses a wrong result. One that was accepted is never blamed."""
    used = free_names(claim.measure.source) | free_names(claim.equals.source)
    return bool(answer.verdict.remark) or not used.isdisjoint(answer.verdict.differences)


def _scope(answer: CaseAnswer) -> dict[str, Any] | None:
    results = answer.well_formed()
    if results is None or any(map(has_non_finite, results.values())):
        return None
    return scope_of(answer.case, results)


def _headline(claim: Property, value: Any, target: Any) -> Headline:
    says, advice = split_hint(claim.says)
    if "{" in advice:
        says, advice = claim.says, ""

    def filled(value: str, target: str) -> str:
        return says.replace("{value}", value).replace("{target}", target)

    written = _write(target, value)
    general = filled(
        _WITHHELD, _WITHHELD if free_names(claim.equals.source) else write_number(target)
    )
    text = filled(_write(value, target), written)
    return Headline("property", text, advice, claim.mistake, general, cause=general)


def _write(number: Any, beside: Any) -> str:
    """The number as text, with rounding noise as 0."""
    return "0" if abs(number) < 1e-12 * abs(beside) else write_number(number)
