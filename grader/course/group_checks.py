"""What is judged over a whole group of cases: an `across` check, and how the steps grow."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..errors import CourseError
from ..execution.runtime.steps import MOST_STEPS
from ..values import as_numbers
from .snippets import evaluate, scope_of
from .suite import Case, Snippet

VECTORISED = "vectorised"
# Steps may grow this many times faster than the cost says, and by this many more.
GROWTH_ALLOWED, STEPS_ALLOWED = 2, 50
# An error below this is rounding, and says nothing about an order of convergence.
_LEAST_ERROR = 1e-13


def order(step_sizes: Any, errors: Any) -> float:
    """The order of convergence: the slope of log error against log step size."""
    sizes, errors = np.asarray(step_sizes, float), np.abs(errors)
    if not np.isfinite(errors).all():
        return 0.0
    telling = errors > _LEAST_ERROR
    if np.count_nonzero(telling) < 2:
        return np.inf if not telling[sizes.argmin()] else 0.0
    return float(np.polyfit(np.log(sizes[telling]), np.log(errors[telling]), 1)[0])


def scope_across(
    cases: Sequence[Case], results: Sequence[Mapping[str, Any]], same: Sequence[str]
) -> dict[str, Any]:
    """What an `across` check sees: for each name but those in `same`, its value in every case."""
    scopes = [scope_of(case, own) for case, own in zip(cases, results, strict=True)]
    expected = _stacked([vars(scope.pop("expected")) for scope in scopes])
    once = {name: scopes[0][name] for name in same if name in scopes[0]}
    return {"order": order, **_stacked(scopes), **once, "expected": SimpleNamespace(**expected)}


def _stacked(scopes: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    columns = {name: [scope[name] for scope in scopes] for name in scopes[0]}
    arrays = {name: as_numbers(column) for name, column in columns.items()}
    return {name: columns[name] if array is None else array for name, array in arrays.items()}


def excess_steps(cost: Snippet, cases: Sequence[Case], steps: Sequence[int]) -> str:
    """A sentence, if the steps grow faster than `cost` from any case to a later one."""
    bounds = [_bound(cost, case) for case in cases]
    for (bound, few), (later, many) in combinations(zip(bounds, steps, strict=True), 2):
        if many >= MOST_STEPS or many > GROWTH_ALLOWED * few * later / bound + STEPS_ALLOWED:
            counts = [f"{n:,}{' or more' * (n >= MOST_STEPS)}" for n in steps]
            ran = f"As its input grows, your code runs {', then '.join(counts)} lines of Python"
            if cost.source == VECTORISED:
                return f"{ran}. Vectorised code runs as many for a large input as for a small one."
            return f"{ran}. That count should grow no faster than `{cost.source}`."
    return ""


def _bound(cost: Snippet, case: Case) -> float:
    if cost.source == VECTORISED:
        return 1.0
    bound = as_numbers(evaluate(cost, scope_of(case, {})))
    if bound is None or bound.ndim or not 0 < bound < np.inf:
        raise CourseError(f"{cost.origin}: expected `cost` to be a positive number in every case")
    return float(bound)
