"""The cases that a handout may carry."""

import re
from dataclasses import replace

from ..course.course import Assignment
from ..course.exercise import Exercise
from ..course.suite import Case, KnownMistake, Reveal, Suite
from ..course.suites import practice_cases, prepare
from ..execution.protocol import Outcome
from ..execution.runtime.arguments import unpack
from ..values.codec import plain
from .kit import pickles

PRACTICE_GROUP = "Practice cases"


def call_key(case: Case) -> bytes:
    return pickles.dumps(
        (case.contract.name, dict(case.inputs), dict(case.call.files)), canonical=True
    )


def hidden_calls(assignment: Assignment, exercise: Exercise, student: str | None) -> set[bytes]:
    """Those of the default seed, leaving out any that merely repeat an example."""
    cases = prepare(exercise, assignment.case_seeds(student or "", 0)).cases
    public = {call_key(case) for case in cases if case.public}
    return set(map(call_key, cases)) - public


def practice_suite(assignment: Assignment, exercise: Exercise, hidden: set[bytes]) -> Suite:
    """The practice cases, without any that are also `hidden`, and with only what may be shown."""
    suite = practice_cases(assignment, exercise)
    kept = [
        index
        for index, case in enumerate(suite.cases)
        if case.fixed or call_key(case) not in hidden
    ]
    cases = tuple(_portable(suite.cases[index]) for index in kept)
    calls = tuple(case.call for case in cases)
    task = replace(suite.task, calls=calls, data=dict.fromkeys(suite.task.data, b""))
    # Where an answer is fixed, what its mistakes give would lead to it.
    secret = {case.contract.name for case in cases if case.fixed}
    mistakes = tuple(_renumbered(m, kept) for m in suite.mistakes if m.function not in secret)
    return _within(
        assignment.spec.reveal,
        Suite(suite.id, suite.title, cases, suite.weights, task, mistakes),
    )


def _portable(case: Case) -> Case:
    """Of the values drawn on the way to the inputs, keeps those that a check or hint may name."""
    check = case.group_check
    sources = (case.contract, check and (check.across, check.cost))
    mentioned = set(re.findall(r"\w+", repr(sources).replace("\\n", " ")))
    drawn = {name: value for name, value in case.drawn.items() if name in mentioned}
    arguments = pickles.dumps(unpack(case.call.arguments))
    return replace(case, call=replace(case.call, arguments=arguments), drawn=drawn)


def _renumbered(mistake: KnownMistake, kept: list[int]) -> KnownMistake:
    outcomes = {
        new: _without_code(mistake.outcomes[old])
        for new, old in enumerate(kept)
        if old in mistake.outcomes
    }
    return replace(mistake, outcomes=outcomes)


def _without_code(outcome: Outcome) -> Outcome:
    """An error's message may quote the reference's names."""
    if outcome.raised:
        return Outcome(raised=replace(outcome.raised, message="", frames=()))
    return replace(outcome, value=plain(outcome.value), printed="")


def _within(reveal: Reveal, suite: Suite) -> Suite:
    """What is never shown is not shipped either."""
    if reveal in ("everything", "hints"):
        return suite
    contracts = {
        case.contract.name: replace(case.contract, properties=(), conditions={}, pictures=())
        for case in suite.cases
    }
    cases = [replace(case, contract=contracts[case.contract.name]) for case in suite.cases]
    weights = suite.weights
    if reveal == "score":
        cases = [case if case.public else _in_practice_group(case) for case in cases]
        weights = {PRACTICE_GROUP: 1}
    task = replace(suite.task, calls=tuple(case.call for case in cases))
    return replace(suite, cases=tuple(cases), weights=weights, task=task, mistakes=())


def _in_practice_group(case: Case) -> Case:
    return replace(case, group=PRACTICE_GROUP, call=replace(case.call, group=PRACTICE_GROUP))
