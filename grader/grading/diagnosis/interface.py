"""Problems with what a function hands back, as opposed to its mathematics."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

import numpy as np

from ...course.suite import Case
from ...course.verdicts import judge_results
from ...values import as_numbers, compare
from ...values.description import describe_kind
from ...values.kind import Record
from ...values.kinds.tables import Table
from ..results import Headline
from .evidence import CaseAnswer, Diagnosis, Evidence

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
    "labels": (
        "wrong_labels",
        "does not have the rows and columns that the task asks for",
        "Compare its `.index` and `.columns` with the task: their labels, and any order it names.",
    ),
    "shape": (
        "wrong_shape",
        "has the wrong shape",
        "Print the shape of each intermediate value on a small case. Look for a sum along the "
        "wrong axis, or a product taken entry by entry where a matrix product is meant.",
    ),
}
_TABLE_FORM = (
    "`df['a']` gives a Series and `df[['a']]` a DataFrame, while `.values` and `.to_numpy()` drop "
    "the labels. Print what you return, and compare its type and its rows with the task."
)


def missing_return(evidence: Evidence) -> Diagnosis | None:
    silent = [
        answer
        for answer in evidence.failing
        if answer.outcome.value is None and not answer.outcome.raised and not answer.case.raises
    ]
    if not silent or evidence.contract.variables:
        return None
    often = evidence.how_often(silent)
    if often:
        advice = "Some path through it reaches the end without a `return`. Check the indentation."
    elif silent[0].outcome.printed:
        advice = "Printing a result only shows it. The caller gets what follows `return`."
    else:
        advice = "A function that reaches its end without a `return` gives None."
    text = f"Your function returns nothing{often}."
    cause = "Your function returns nothing."
    return Diagnosis(Headline("interface", text, advice, "missing_return", cause=cause), silent[0])


def wrong_results(evidence: Evidence) -> Diagnosis | None:
    """Finds too many results, too few, or all of them inside something else."""
    names = list(evidence.contract.results)
    returned = [answer for answer in evidence.answerable if not answer.outcome.raised]
    if len(names) == 1:
        unusable = returned if all(_has_extras(answer, names[0]) for answer in returned) else []
    else:
        unusable = [answer for answer in returned if not answer.verdict.results]
    if not unusable:
        return None
    answer, wanted = unusable[0], _listed(names)
    value = answer.outcome.value
    only = next((name for name in names if all(_is_only(t, name) for t in returned)), None)
    if only:
        text = f"Your function returns only `{only}`, but should return {wanted}."
        advice = "That part is right. Return the results together, in the order that is asked for."
        return Diagnosis(Headline("interface", text, advice, "missing_result"), answer)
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
        cause=general,
    )
    return Diagnosis(headline, answer)


def swapped_results(evidence: Evidence) -> Diagnosis | None:
    """Finds results that would be right, or have the right shapes, in another order."""
    names = list(evidence.contract.results)
    if len(evidence.wrong) < 2 or len(names) > MOST_RESULTS_TO_REORDER:
        return None
    answers = [answer for answer in evidence.failing if answer.verdict.results]
    for order in list(permutations(names))[1:]:
        right = len(answers) > 1 and all(
            _is_right_in(order, answer) for answer in evidence.answered
        )
        if right or _has_shapes_of(order, evidence.answered):
            text = f"Your results are in the wrong order: the task asks for {_listed(names)}."
            advice = (
                "In that order, their values are right."
                if right
                else "Their shapes show it. Once they are in order, check their values too."
            )
            return Diagnosis(Headline("interface", text, advice, "swapped_results"), answers[0])
    return None


def malformed_result(evidence: Evidence) -> Diagnosis | None:
    """Finds a result of the wrong type, shape or labels."""
    for name, wrong in evidence.wrong.items():
        answers = [each for each in wrong if not _fits(each.case, name, each.verdict.results[name])]
        if answers:
            difference = answers[0].verdict.differences[name]
            mistake, general, advice = _MALFORMED.get(difference.kind, _MALFORMED["shape"])
            expected = answers[0].case.expected[name]
            if difference.kind in ("type", "shape") and isinstance(expected, Table):
                advice = _TABLE_FORM
            elif difference.kind == "labels" and _has_fewer_columns(answers[0], name):
                advice += " `groupby` moves a column to the index, and `reset_index()` back."
            elif difference.kind == "shape" and _is_vector_for_number(answers[0], name):
                advice = (
                    "If these are its terms, a sum or a mean is missing. If they are the steps "
                    "that lead to it, return only the last."
                )
            elif difference.kind in ("type", "shape") and not _is_array(expected):
                advice = "Compare what you return with what the task asks for."
            text, cause = f"Your {difference.sentence(name)}", f"Your `{name}` {general}."
            general = f"Your `{name}` {general}{evidence.how_often(answers)}."
            return Diagnosis(
                Headline("interface", text, advice, mistake, general, cause), answers[0]
            )
    return None


def _has_fewer_columns(answer: CaseAnswer, name: str) -> bool:
    mine, right = answer.verdict.results[name], answer.case.expected[name]
    both = isinstance(mine, Table) and isinstance(right, Table)
    return both and len(mine.columns) < len(right.columns)


def _is_vector_for_number(answer: CaseAnswer, name: str) -> bool:
    mine, right = as_numbers(answer.verdict.results[name]), as_numbers(answer.case.expected[name])
    return mine is not None and right is not None and (mine.ndim, right.ndim) == (1, 0)


def _is_array(value: Any) -> bool:
    return not isinstance(value, Record) and as_numbers(value) is not None


def _listed(names: list[str]) -> str:
    return f"`{names[0]}`" if len(names) == 1 else f"`({', '.join(names)})`"


def _fits(case: Case, name: str, value: Any) -> bool:
    """Whether it has the form of the result called `name`, whatever its values."""
    expected, rule = case.expected[name], case.contract.results[name]
    if isinstance(value, float | int) and isinstance(expected, float | int | np.number):
        return True
    if type(value) is type(expected) is np.ndarray and value.shape == expected.shape:
        return True
    difference = compare(rule.of_form(), value, expected)
    return difference is None or difference.is_in_values


def _has_extras(answer: CaseAnswer, name: str) -> bool:
    value = answer.outcome.value
    if not isinstance(value, tuple) or len(value) < 2 or _fits(answer.case, name, value):
        return False
    return any(_fits(answer.case, name, item) for item in value[:MOST_RESULTS_TO_REORDER])


def _is_only(answer: CaseAnswer, name: str) -> bool:
    """Whether the whole returned value is the one result called `name`, and right."""
    case = answer.case
    others = {other: (value, value) for other, value in case.expected.items()}
    return case.targets[name].accepts(answer.outcome.value, others)


def _reordered(order: tuple[str, ...], answer: CaseAnswer) -> dict[str, Any]:
    return dict(zip(order, answer.verdict.results.values(), strict=True))


def _all_fit(case: Case, results: Mapping[str, Any]) -> bool:
    return all(_fits(case, name, value) for name, value in results.items())


def _is_right_in(order: tuple[str, ...], answer: CaseAnswer) -> bool:
    results = _reordered(order, answer)
    return _all_fit(answer.case, results) and judge_results(answer.case, results).passed


def _has_shapes_of(order: tuple[str, ...], answers: list[CaseAnswer]) -> bool:
    """Whether every case fits that order, and most do not fit the order asked for."""
    if not all(_all_fit(answer.case, _reordered(order, answer)) for answer in answers):
        return False
    return 2 * sum(not _all_fit(each.case, each.verdict.results) for each in answers) > len(answers)
