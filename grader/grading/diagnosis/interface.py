"""Problems with what a function hands back, as opposed to its mathematics."""

from itertools import permutations
from typing import Any

import numpy as np

from ...course.suite import Case
from ...course.verdicts import judge_results
from ...values import Rule, as_numbers, compare
from ...values.difference import describe_kind
from ..results import Headline
from .evidence import Evidence, Finding, Trial

MOST_RESULTS_TO_REORDER = 4

_MALFORMED = {
    "missing": (
        "missing_result",
        "is None",
        "A function with no `return` gives None, and so does a method that works in place.",
    ),
    "type": (
        "wrong_type",
        "is not the kind of value that the task asks for",
        "Return the values themselves: numbers, or arrays of numbers with rows of equal length.",
    ),
    "shape": (
        "wrong_shape",
        "has the wrong shape",
        "Print the shape of each intermediate value on a small case. Look for a sum along the "
        "wrong axis, or a product taken entry by entry where a matrix product is meant.",
    ),
}


def missing_return(evidence: Evidence) -> Finding | None:
    silent = [
        trial
        for trial in evidence.failing
        if trial.outcome.value is None and not trial.outcome.raised and not trial.case.raises
    ]
    if not silent:
        return None
    often = evidence.how_often(silent)
    if often:
        advice = "Some path through it reaches the end without a `return`. Check the indentation."
    elif silent[0].outcome.printed:
        advice = "Printing a result only shows it. The caller gets what follows `return`."
    else:
        advice = "A function that reaches its end without a `return` gives None."
    text = f"Your function returns nothing{often}."
    return Finding(Headline("interface", text, advice, "missing_return"), silent[0])


def wrong_results(evidence: Evidence) -> Finding | None:
    """Too many results, too few, or all of them inside something else."""
    names = list(evidence.contract.results)
    returned = [trial for trial in evidence.answerable if not trial.outcome.raised]
    if len(names) == 1:
        unusable = returned if all(_has_extras(trial, names[0]) for trial in returned) else []
    else:
        unusable = [trial for trial in returned if not trial.verdict.results]
    if not unusable:
        return None
    trial, wanted = unusable[0], _listed(names)
    value = trial.outcome.value
    only = next((name for name in names if all(_is_only(t, name) for t in returned)), None)
    if only:
        text = f"Your function returns only `{only}`, but should return {wanted}."
        advice = "That part is right. Return the results together, in the order that is asked for."
        return Finding(Headline("interface", text, advice, "missing_result"), trial)
    extra = isinstance(value, tuple | list) and len(value) > len(names)
    extra = extra and (isinstance(value, tuple) or as_numbers(value) is None)
    general = f"Your function should return {wanted}{', and nothing more' if extra else ''}."
    what = f"{len(value)} results" if extra else describe_kind(value)
    text = f"Your function returns {what}{evidence.how_often(unusable) if not extra else ''}"
    headline = Headline(
        "interface",
        f"{text}, but should return {'only ' if extra else ''}{wanted}.",
        "Compare what you return with what the task asks for. Until they agree, the values "
        "cannot be checked.",
        "extra_results" if extra else "wrong_results",
        general,
    )
    return Finding(headline, trial)


def swapped_results(evidence: Evidence) -> Finding | None:
    names = list(evidence.contract.results)
    if len(evidence.wrong) < 2 or len(names) > MOST_RESULTS_TO_REORDER:
        return None
    trials = [trial for trial in evidence.failing if trial.verdict.results]
    for order in list(permutations(names))[1:]:
        right = len(trials) > 1 and all(_is_right_in(order, trial) for trial in evidence.answered)
        if right or _has_shapes_of(order, evidence.answered):
            text = f"Your results are in the wrong order: the task asks for {_listed(names)}."
            advice = (
                "In that order, their values are right."
                if right
                else "Their shapes show it. Once they are in order, check their values too."
            )
            return Finding(Headline("interface", text, advice, "swapped_results"), trials[0])
    return None


def malformed_result(evidence: Evidence) -> Finding | None:
    for name, wrong in evidence.wrong.items():
        trials = [trial for trial in wrong if not _fits(trial.case, name, _result(trial, name))]
        if trials:
            difference = trials[0].verdict.differences[name]
            mistake, general, advice = _MALFORMED.get(difference.kind, _MALFORMED["shape"])
            text = f"Your {difference.sentence(name)}"
            general = f"Your `{name}` {general}{evidence.how_often(trials)}."
            return Finding(Headline("interface", text, advice, mistake, general), trials[0])
    return None


def _listed(names: list[str]) -> str:
    return f"`{names[0]}`" if len(names) == 1 else f"`({', '.join(names)})`"


def _result(trial: Trial, name: str) -> Any:
    return trial.verdict.results[name]


def _fits(case: Case, name: str, value: Any) -> bool:
    """Whether it has the form of the result called `name`, whatever its values."""
    expected, rule = case.expected[name], case.contract.results[name]
    if isinstance(value, float | int) and isinstance(expected, float | int | np.number):
        return True
    if isinstance(value, np.ndarray) and value.shape == getattr(expected, "shape", None):
        return True
    form = Rule("any" if rule.compare == "any" else "shape", strict_shape=rule.strict_shape)
    difference = compare(form, value, expected)
    return difference is None or difference.is_in_values


def _has_extras(trial: Trial, name: str) -> bool:
    value = trial.outcome.value
    if not isinstance(value, tuple) or len(value) < 2 or _fits(trial.case, name, value):
        return False
    return any(_fits(trial.case, name, item) for item in value[:MOST_RESULTS_TO_REORDER])


def _is_only(trial: Trial, name: str) -> bool:
    """Whether the whole returned value is the one result called `name`, and right."""
    case = trial.case
    others = {other: (value, value) for other, value in case.expected.items()}
    return case.targets[name].accepts(trial.outcome.value, others)


def _reordered(order: tuple[str, ...], trial: Trial) -> dict[str, Any]:
    return dict(zip(order, trial.verdict.results.values(), strict=True))


def _is_right_in(order: tuple[str, ...], trial: Trial) -> bool:
    results = _reordered(order, trial)
    fit = all(_fits(trial.case, name, value) for name, value in results.items())
    return fit and judge_results(trial.case, results).passed


def _has_shapes_of(order: tuple[str, ...], trials: list[Trial]) -> bool:
    """Every case fits that order, and most do not fit the order asked for."""

    def fit(trial: Trial, results: dict[str, Any]) -> bool:
        return all(_fits(trial.case, name, value) for name, value in results.items())

    if not all(fit(trial, _reordered(order, trial)) for trial in trials):
        return False
    return 2 * sum(not fit(trial, dict(trial.verdict.results)) for trial in trials) > len(trials)
