"""The verdict on each call."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..errors import CourseError
from ..execution.protocol import Outcome
from ..values import Difference, as_results, compare, conform
from ..values.description import describe_kind
from ..values.kind import Siblings
from .group_checks import excess_steps, scope_across
from .requirements import breach_in
from .snippets import evaluate, scope_of
from .suite import Case, Contract, Snippet


class Verdict(NamedTuple):
    """How right one outcome is.

    `credits` has a number from 0 to 1 for each compared result, then one for any check.
    `results` holds the student's values by name, if they could be told apart.
    `remark` is a sentence on a failure that is not a difference in one result.
    `breach` names a requirement that the call did not meet, so that it earns nothing.
    """

    credits: tuple[float, ...]
    passed: bool
    results: Mapping[str, Any]
    differences: Mapping[str, Difference]
    remark: str
    breach: str = ""

    @property
    def first_difference(self) -> str:
        return next((found.sentence(name) for name, found in self.differences.items()), self.remark)


class _Differences(Mapping[str, Difference]):
    """The difference in each wrong result, worked out on demand, as few are ever shown."""

    def __init__(self, contract: Contract, pairs: Siblings, wrong: list[str]) -> None:
        self._rules, self._pairs = contract.results, pairs
        self._wrong: dict[str, Difference | None] = dict.fromkeys(wrong)

    def __getitem__(self, name: str) -> Difference:
        pairs = self._pairs
        difference = self._wrong[name] or compare(self._rules[name], *pairs[name], pairs)
        if difference is None:
            raise KeyError(name)
        self._wrong[name] = difference
        return difference

    def __contains__(self, name: object) -> bool:
        return name in self._wrong

    def __iter__(self) -> Iterator[str]:
        return iter(self._wrong)

    def __len__(self) -> int:
        return len(self._wrong)


def name_results(contract: Contract, value: Any) -> dict[str, Any] | None:
    """The returned value by result name, or None where there are too few or too many."""
    if len(contract.results) == 1:
        return dict.fromkeys(contract.results, value)
    items = as_results(value)
    if items is None or len(items) != len(contract.results):
        return None
    return dict(zip(contract.results, items, strict=True))


def judge(case: Case, outcome: Outcome | None) -> Verdict:
    """Compare an outcome with the case's answer. A call without an outcome earns nothing.

    This leaves out what is judged over a whole group, which `judge_all` adds.
    """
    return judge_all([case], [outcome])[0]


def judge_all(cases: Iterable[Case], outcomes: Iterable[Outcome | None]) -> list[Verdict]:
    calls = list(zip(cases, outcomes, strict=True))
    groups: dict[str, list[int]] = {}
    for place, (case, _) in enumerate(calls):
        if case.group_check:
            groups.setdefault(case.group, []).append(place)
    with np.errstate(all="ignore"):
        verdicts = [_judge(*call) for call in calls]
        for places in groups.values():
            judged = _judge_group([calls[at] for at in places], [verdicts[at] for at in places])
            for place, verdict in zip(places, judged, strict=True):
                verdicts[place] = verdict
    return verdicts


def _judge_group(
    calls: Sequence[tuple[Case, Outcome | None]], verdicts: list[Verdict]
) -> list[Verdict]:
    """The verdicts on a whole group, with the credit of its own checks multiplied in."""
    cases = [case for case, _ in calls]
    check = cases[0].group_check
    if check is None or len(cases) < check.size:
        return verdicts
    if not all(verdict.passed for verdict in verdicts):
        # Or a partly wrong answer would earn more than a right one that fails these checks.
        return [v if v.passed else v._replace(credits=(0,) * len(v.credits)) for v in verdicts]
    steps = [outcome.steps for _, outcome in calls if outcome]
    remark = excess_steps(check.cost, cases, steps) if check.cost else ""
    credit = 0.0 if remark else 1.0
    if check.across and not remark:
        results = [conformed(c, v.results) for c, v in zip(cases, verdicts, strict=True)]
        credit, remark = _run_check(check.across, scope_across(cases, results, check.same))
    if credit == 1:
        return verdicts
    failed = ((v, tuple(credit * each for each in v.credits)) for v in verdicts)
    return [v._replace(credits=credits, passed=False, remark=remark) for v, credits in failed]


def _judge(case: Case, outcome: Outcome | None) -> Verdict:
    contract = case.contract
    if outcome is None:
        return _uniform(contract, 0)
    if case.raises:
        if outcome.raised and case.raises in outcome.raised.types:
            return _uniform(contract, 1)
        return _uniform(contract, 0, f"This call should raise {case.raises}.")
    if outcome.raised:
        return _uniform(contract, 0)
    results = name_results(contract, outcome.value)
    if results is None:
        wanted = f"{len(contract.results)} results, `{', '.join(contract.results)}`"
        returned = describe_kind(outcome.value)
        return _uniform(contract, 0, f"You returned {returned}, but should return {wanted}.")
    verdict = judge_results(case, results)
    if breach := breach_in(case, outcome):
        nothing = (0.0,) * len(verdict.credits)
        return Verdict(nothing, False, results, verdict.differences, breach.text, breach.name)
    return verdict


def judge_results(case: Case, results: Mapping[str, Any]) -> Verdict:
    """Judge results that have been told apart by name. Call it with NumPy's warnings off."""
    contract = case.contract
    pairs = {name: (results[name], value) for name, value in case.expected.items()}
    wrong, credits = [], []
    for name, target in case.targets.items():
        accepted = target.accepts(results[name], pairs)
        if not accepted:
            wrong.append(name)
        if target.rule.judges_value:
            credits.append(float(accepted))
    differences: Mapping[str, Difference] = _Differences(contract, pairs, wrong) if wrong else {}
    if contract.check is None:
        return _verdict(credits, results, differences)
    malformed = any(
        difference.kind != "value" or not contract.results[name].judges_value
        for name, difference in differences.items()
    )
    credit, remark = 0.0, ""
    if not malformed:
        credit, remark = _run_check(contract.check, scope_of(case, conformed(case, results)))
    return _verdict([*credits, credit], results, differences, remark)


def has_right_form(case: Case, verdict: Verdict, name: str) -> bool:
    """Whether the result is wrong, if at all, in its values and not in its type or shape."""
    if name not in verdict.differences:
        return True
    mine, right = verdict.results[name], case.expected[name]
    both = type(mine) is type(right) is np.ndarray
    if both and mine.shape == right.shape and {mine.dtype.kind, right.dtype.kind} <= set("biufc"):
        return True
    return verdict.differences[name].is_in_values


def conformed(case: Case, results: Mapping[str, Any]) -> dict[str, Any]:
    """The results with lists and columns turned into arrays of the expected shape."""
    rules = case.contract.results
    return {
        name: conform(value, case.expected[name]) if rules[name].weight else value
        for name, value in results.items()
    }


def reference_scope(case: Case) -> dict[str, Any]:
    """What the course's expressions would see if the reference were the student."""
    return scope_of(case, conformed(case, case.expected))


def _uniform(contract: Contract, credit: float, remark: str = "") -> Verdict:
    return _verdict([credit] * len(contract.weights), {}, {}, remark)


def _verdict(
    credits: list[float],
    results: Mapping[str, Any],
    differences: Mapping[str, Difference],
    remark: str = "",
) -> Verdict:
    return Verdict(tuple(credits), min(credits) == 1, results, differences, remark)


def _run_check(check: Snippet, scope: Mapping[str, Any]) -> tuple[float, str]:
    answer = evaluate(check, scope, body=True)
    if isinstance(answer, str):
        return 0.0, answer
    credit, remark = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, "")
    if not isinstance(credit, Real | np.bool_) or float(credit) < 0 or float(credit) > 1:
        raise CourseError(
            f"{check.origin}: expected the check to return a credit from 0 to 1, a message, "
            f"or both, but it returned {answer!r}"
        )
    if credit == 1:
        return 1.0, ""
    earned = 0.0 if np.isnan(float(credit)) else float(credit)
    return earned, str(remark) or "The result does not pass this exercise's check."
