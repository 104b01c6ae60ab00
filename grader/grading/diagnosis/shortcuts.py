"""Answers that were not computed from the inputs."""

from collections.abc import Hashable
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from ...course.requirements import after
from ...values import Rule, Target, as_numbers
from ...values.codec import Codec
from ...values.encoding import TooLarge
from ...values.numbers import is_finite
from ..results import Headline
from .evidence import CaseAnswer, Diagnosis, Evidence

FEWEST_CASES = 3
LARGEST_INPUT = 1 << 24


def lookup_table(evidence: Evidence) -> Diagnosis | None:
    """Finds code that is right on the examples, and gives one fixed reply to any other input."""
    hidden = [answer for answer in evidence.answerable if not answer.case.public]
    failing = [answer for answer in hidden if not answer.verdict.passed]
    if len(failing) < max(FEWEST_CASES, 0.8 * len(hidden)):
        return None
    known = [
        answer for answer in evidence.answerable if answer.case.public and answer.verdict.passed
    ]
    if not known:
        return None
    fallback = _reply(failing[0])
    if fallback is None or all(_reply(answer) == fallback for answer in known):
        return None
    examples = [_given(answer) for answer in known]
    if any(_reply(t) != fallback and _given(t) not in examples for t in hidden):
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
    return Diagnosis(headline, failing[0])


def _given(answer: CaseAnswer) -> object:
    return answer.case.call.arguments, answer.case.call.files


def ignored_inputs(evidence: Evidence) -> Diagnosis | None:
    """Finds a result that is always the same, or is always one of the inputs."""
    answers = evidence.answered
    for name, wrong in evidence.wrong.items():
        if headline := _not_in_place(name, answers):
            return Diagnosis(headline, wrong[0])
        if len(wrong) >= FEWEST_CASES and (headline := _ignores_inputs(name, answers)):
            return Diagnosis(headline, wrong[0])
    return None


def _not_in_place(name: str, answers: list[CaseAnswer]) -> Headline | None:
    for parameter in answers[0].case.inputs:
        if name == after(parameter) and all(_is_input(each, name, parameter) for each in answers):
            return Headline(
                "relation",
                f"Your code leaves `{parameter}` as it was, but should change it in place.",
                f"`{parameter} = ...` only gives the name to a new value, such as a copy. "
                "Assign to its entries, or use an operator such as `-=`.",
                "not_in_place",
            )
    return None


def _ignores_inputs(name: str, answers: list[CaseAnswer]) -> Headline | None:
    first = answers[0].verdict.results[name]
    fingerprint = _fingerprint(first)
    if fingerprint is not None and all(
        _fingerprint(answer.verdict.results[name]) == fingerprint for answer in answers
    ):
        if len({_fingerprint(answer.case.expected[name]) for answer in answers}) < FEWEST_CASES - 1:
            return None
        return Headline(
            "relation",
            f"Your `{name}` is {'zero' if fingerprint == 0 else 'the same'} whatever the input.",
            "Follow it back from the return. Is a starting value or a placeholder never replaced, "
            "or is the result stored under another name?",
            "constant_answer",
        )
    for parameter in answers[0].case.inputs:
        if all(_is_input(answer, name, parameter) for answer in answers):
            return Headline(
                "relation",
                f"Your `{name}` is just the input `{parameter}`, unchanged.",
                "Is the result of your work stored, and is that the variable which you return?",
                "returns_input",
            )
    return None


def _is_input(answer: CaseAnswer, name: str, parameter: str) -> bool:
    def as_target() -> Target | None:
        with suppress(TooLarge):
            # A copy, since an iterator is used up by being made plain.
            given = deepcopy(answer.case.inputs.get(parameter))
            given = Codec(LARGEST_INPUT).passed_through(given)
            return None if given is None else Target(Rule(rtol=1e-12, atol=0), given)
        return None

    target = answer.case.once(("input", parameter), as_target)
    return target is not None and target.accepts(answer.verdict.results[name])


def _reply(answer: CaseAnswer) -> Hashable:
    """A key that is equal for calls that ended alike, or None if no lookup table would end so."""
    if raised := answer.outcome.raised:
        return "KeyError" if "KeyError" in raised.types else None
    if answer.outcome.value is None:
        return "nothing"
    fingerprints = tuple(map(_fingerprint, answer.verdict.results.values())) or (
        _fingerprint(answer.outcome.value),
    )
    return None if None in fingerprints else fingerprints


def _fingerprint(value: Any) -> Hashable:
    """A key that is equal for equal values, and for arrays of any shape filled with one number."""
    if isinstance(value, str):
        return value
    numbers = as_numbers(value)
    if numbers is None or not numbers.size or not is_finite(numbers):
        return None
    first: Hashable = numbers.item(0)
    return (numbers.shape, numbers.tobytes()) if np.count_nonzero(numbers != first) else first
