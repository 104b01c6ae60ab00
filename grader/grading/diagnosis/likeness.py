"""How a student's outcome on one case compares with that of a known wrong solution."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np

from ...course.suite import Case, Rival
from ...course.verdicts import Verdict, has_right_form, judge
from ...execution.protocol import Outcome, Raised
from ...values import Rule, Target
from .evidence import Trial, is_spoilt

# same: the same wrong values, or the same error. alike: both break down, as many causes could
# make them. other: the student is wrong in another way. spared: only the rival is wrong.
Likeness = Literal["right", "same", "alike", "other", "spared"]


class _Attempt:
    """What a rival did on one case."""

    def __init__(self, case: Case, outcome: Outcome) -> None:
        self._case, self.outcome = case, outcome
        self.verdict = judge(case, outcome)
        self.faults = frozenset(self.verdict.differences)
        self.spoilt = any(map(is_spoilt, self.verdict.results.values()))
        self._targets: dict[str, Target] = {}

    def target(self, name: str) -> Target:
        if name not in self._targets:
            rule = _rule_between(self._case, name, self.verdict)
            self._targets[name] = Target(rule, self.verdict.results[name])
        return self._targets[name]


def likeness(trial: Trial, rival: Rival, names: Collection[str]) -> Likeness:
    """`names` are the results that count."""
    case, mine = trial.case, trial.verdict
    theirs = case.once(rival, lambda: _Attempt(case, rival.outcomes[trial.place]))
    if mine.passed:
        elsewhere = theirs.faults and theirs.faults.isdisjoint(names)
        return "right" if theirs.verdict.passed or elsewhere else "spared"
    if trial.outcome.raised or theirs.outcome.raised:
        return _of_errors(trial.outcome.raised, theirs.outcome.raised)
    if mine.results and theirs.verdict.results:
        return _of_results(trial, theirs, names)
    return "same" if Target(Rule(), theirs.outcome.value).accepts(trial.outcome.value) else "other"


def _of_errors(mine: Raised | None, theirs: Raised | None) -> Likeness:
    if mine is None or theirs is None or mine.types[:1] != theirs.types[:1]:
        return "other"
    return "same" if mine.message == theirs.message else "alike"


def _of_results(trial: Trial, theirs: _Attempt, names: Collection[str]) -> Likeness:
    mine, results = trial.verdict, trial.verdict.results
    # A check may fail results that no comparison does.
    if mine.remark or theirs.verdict.remark:
        suspects = names
    else:
        suspects = [name for name in names if name in theirs.faults or name in mine.differences]
    if not suspects:
        return "right"
    if theirs.spoilt:
        return "alike" if any(map(is_spoilt, results.values())) else "other"
    if theirs.verdict.passed:
        return "other"
    pairs = None
    for name in suspects:
        target = theirs.target(name)
        if target.rule.ties or target.rule.centres:
            pairs = {other: (results[other], theirs.verdict.results[other]) for other in results}
        if not target.accepts(results[name], pairs):
            return "other"
    return "same"


def _rule_between(case: Case, name: str, verdict: Verdict) -> Rule:
    """The exercise's own rule, where it makes sense with the rival's value as the expected one."""
    rule = case.contract.results[name]
    plainly = Rule("close", rule.rtol, rule.atol)
    if not rule.judges_value:
        return plainly
    if rule.compare in ("exact", "close"):
        return rule
    if not all(has_right_form(case, verdict, n) for n in (name, rule.ties, rule.centres) if n):
        return plainly
    if rule.centres and _outside(verdict.results[name], case.expected[rule.centres]):
        return plainly
    return rule


def _outside(labels: Any, centres: Any) -> bool:
    """Labels that do not index the centres cannot be renumbered along with them."""
    return not 0 <= np.min(labels) <= np.max(labels) < len(centres)
