"""What the failing cases have in common, where chance would hardly have arranged it."""

from collections.abc import Iterator
from contextlib import suppress
from math import comb
from typing import NamedTuple

import numpy as np

from ...course.snippets import holds, scope_of
from ...course.suite import Case
from ...errors import CourseError
from ..results import Headline
from .evidence import CaseAnswer, Diagnosis, Evidence

# How likely a pattern may be among failures that fall at random. Undeclared ones are many.
MOST_CHANCE = 0.01
MOST_CHANCE_UNDECLARED = 0.002
# Small cases are alike in many ways, so a condition that fits only a few of them says nothing.
LEAST_OVERLAP = 0.7
_ADVICE = "Compare a case that fails with one that passes. What does your code take for granted?"


class _SharedFact(NamedTuple):
    """A sentence on the failing cases. Of two with equal `chance`, the lower `rank` is shown."""

    chance: float
    text: str
    rank: int


def shared_by_failures(evidence: Evidence, perfect: bool = False) -> Diagnosis | None:
    """Finds a condition that the failing cases share. With `perfect`, no passing case may."""
    answers = evidence.answerable
    failing = {answer.place for answer in answers if not answer.verdict.passed}
    if len(failing) < len(evidence.failing) or len(failing) == len(answers):
        return None
    passing = {answer.place for answer in answers} - failing
    patterns = [] if perfect else list(_by_group(evidence, failing, passing))
    for words, true in _where_true(answers).items():
        declared = words in evidence.contract.conditions
        if true in (failing, passing) or (declared and not perfect):
            patterns += _splits(words, true, failing, passing, declared)
    if not patterns:
        return None
    text = min(patterns, key=lambda pattern: (pattern.chance, pattern.rank)).text
    return Diagnosis(Headline("pattern", text, _ADVICE), evidence.failing[0])


def _where_true(answers: list[CaseAnswer]) -> dict[str, set[int]]:
    """The cases in which each fact holds, for the facts that can be told of every case."""
    facts = {answer.place: _facts(answer.case) for answer in answers}
    first, *others = facts.values()
    everywhere = set(first).intersection(*others)
    return {
        words: {place for place, known in facts.items() if known[words]}
        for words in first
        if words in everywhere
    }


def _splits(
    words: str, true: set[int], failing: set[int], passing: set[int], declared: bool
) -> Iterator[_SharedFact]:
    total = len(failing) + len(passing)
    limit = MOST_CHANCE if declared else MOST_CHANCE_UNDECLARED
    claims = []
    if true == failing:
        claims.append((true, true, f"fails when {words}, and is right otherwise"))
    elif true == passing:
        claims.append((true, true, f"is right whenever {words}, and fails otherwise"))
    else:
        claims.append((failing, true, f"fails only when {words}"))
        claims.append((true, passing, f"is right whenever {words}"))
        claims.append((true, failing, f"fails whenever {words}"))
        claims.append((passing, true, f"is right only when {words}"))
    for inner, outer, claim in claims:
        fills = inner <= outer and len(inner) >= LEAST_OVERLAP * len(outer)
        if fills and (chance := _chance(len(inner), len(outer), total)) <= limit:
            yield _SharedFact(chance, f"Your function {claim}.", 0 if declared else 1)


def _by_group(evidence: Evidence, failing: set[int], passing: set[int]) -> Iterator[_SharedFact]:
    group = evidence.failing[0].case.group
    members = {answer.place for answer in evidence.answerable if answer.case.group == group}
    chance = _chance(len(failing), len(members), len(failing) + len(passing))
    if failing <= members and chance <= MOST_CHANCE:
        yield _SharedFact(chance, f"Your function fails only in the group “{group}”.", 2)


def _chance(inner: int, outer: int, total: int) -> float:
    """The chance that `inner` cases picked at random all lie among a given `outer` ones."""
    return comb(outer, inner) / comb(total, inner)


def _facts(case: Case) -> dict[str, bool]:
    return case.once("facts", lambda: {**dict(_declared(case)), **dict(_evident(case))})


def _declared(case: Case) -> Iterator[tuple[str, bool]]:
    scope = scope_of(case, {})
    for words, condition in case.contract.conditions.items():
        with suppress(CourseError):
            yield words, holds(condition, scope)


def _evident(case: Case) -> Iterator[tuple[str, bool]]:
    for name, value in case.inputs.items():
        if isinstance(value, bool):
            yield f"`{name}` is true", value
        elif isinstance(value, int | float):
            yield f"`{name}` is 0", value == 0
            yield f"`{name}` is 1", value == 1
            yield f"`{name}` is negative", value < 0
        elif isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
            yield f"`{name}` has a negative entry", bool((value < 0).any())
            yield f"`{name}` holds only whole numbers", bool((value == value.round()).all())
            if value.ndim == 2:
                yield f"`{name}` is square", value.shape[0] == value.shape[1]
                yield f"`{name}` has more columns than rows", value.shape[1] > value.shape[0]
                yield f"`{name}` has one row", len(value) == 1
        elif isinstance(value, list | tuple | str):
            yield f"`{name}` is empty", not value
