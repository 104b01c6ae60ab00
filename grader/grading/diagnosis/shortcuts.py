"""Answers that were not computed from the inputs."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ...values import Rule, Target, as_numbers
from ...values.numbers import is_finite
from ..results import Headline
from .evidence import Evidence, Finding, Trial

FEWEST_CASES = 3


def lookup_table(evidence: Evidence) -> Finding | None:
    """Right on examples, with one fallback for all else. That may be right now and then by luck."""
    hidden = [trial for trial in evidence.answerable if not trial.case.public]
    failing = [trial for trial in hidden if not trial.verdict.passed]
    if len(failing) < max(FEWEST_CASES, 0.8 * len(hidden)):
        return None
    known = [trial for trial in evidence.answerable if trial.case.public and trial.verdict.passed]
    if not known:
        return None
    fallback = _reply(failing[0])
    if fallback is None or all(_reply(trial) == fallback for trial in known):
        return None
    examples = {trial.case.call.arguments for trial in known}
    if any(_reply(t) != fallback and t.case.call.arguments not in examples for t in hidden):
        return None
    outcome = failing[0].outcome
    does = "gives one fixed answer"
    if outcome.raised or outcome.value is None:
        does = "raises an error" if outcome.raised else "returns nothing"
    headline = Headline(
        "relation",
        f"Your function knows the answers to public examples, but {does} for any other input.",
        "The examples only illustrate the rule. Work the result out from the inputs, so that it "
        "is right for cases that you have never seen.",
        "lookup_table",
    )
    return Finding(headline, failing[0])


def ignored_inputs(evidence: Evidence) -> Finding | None:
    """A result that is always the same, or is always one of the inputs."""
    trials = evidence.answered
    for name, wrong in evidence.wrong.items():
        if len(wrong) >= FEWEST_CASES and (headline := _unworked(name, trials)):
            return Finding(headline, wrong[0])
    return None


def _unworked(name: str, trials: list[Trial]) -> Headline | None:
    first = trials[0].verdict.results[name]
    gist = _gist(first)
    if gist is not None and all(_gist(trial.verdict.results[name]) == gist for trial in trials):
        if len({_gist(trial.case.expected[name]) for trial in trials}) < FEWEST_CASES - 1:
            return None
        return Headline(
            "relation",
            f"Your `{name}` is {'zero' if gist == 0 else 'the same'} whatever the input.",
            "Follow it back from the return. Is a starting value or a placeholder never replaced, "
            "or is the result stored under another name?",
            "constant_answer",
        )
    for parameter in trials[0].case.inputs:
        if all(_is_input(trial, name, parameter) for trial in trials):
            return Headline(
                "relation",
                f"Your `{name}` is just the input `{parameter}`, unchanged.",
                "Is the result of your work stored, and is that the variable which you return?",
                "returns_input",
            )
    return None


def _is_input(trial: Trial, name: str, parameter: str) -> bool:
    inputs = trial.case.inputs
    given = trial.case.once(
        ("input", parameter), lambda: Target(Rule(rtol=1e-12, atol=0), inputs.get(parameter))
    )
    return given.value is not None and given.accepts(trial.verdict.results[name])


def _reply(trial: Trial) -> Hashable:
    """Equal for calls that ended the same way. None for an end that no table would have."""
    if raised := trial.outcome.raised:
        return "KeyError" if "KeyError" in raised.types else None
    if trial.outcome.value is None:
        return "nothing"
    gists = tuple(map(_gist, trial.verdict.results.values())) or (_gist(trial.outcome.value),)
    return None if None in gists else gists


def _gist(value: Any) -> Hashable:
    """Equal for equal values, and for arrays of any shape filled with one number."""
    if isinstance(value, str):
        return value
    numbers = as_numbers(value)
    if numbers is None or not numbers.size or not is_finite(numbers):
        return None
    first: Hashable = numbers.item(0)
    return (numbers.shape, numbers.tobytes()) if np.count_nonzero(numbers != first) else first
