"""What an exercise asks of a call besides its results: what it leaves alone, and what it calls."""

from typing import NamedTuple

from ..execution.protocol import Outcome
from .suite import Case


class Breach(NamedTuple):
    """A requirement that was not met. `general` says so without quoting the case."""

    name: str
    text: str
    general: str
    advice: str


def after(argument: str) -> str:
    """The name of the result that is an argument as the call leaves it."""
    return f"{argument}_after"


def changed_inputs(case: Case, outcome: Outcome) -> list[str]:
    return [name for place, name in enumerate(case.inputs) if place in outcome.changed]


def breach_in(case: Case, outcome: Outcome) -> Breach | None:
    contract = case.contract
    for name in changed_inputs(case, outcome) if outcome.changed else ():
        if name in contract.unchanged:
            text = f"Your code changes `{name}`, which it must leave as it is."
            advice = (
                "Operators such as `-=`, assignment to entries and methods such as `sort` change "
                "the caller's own value, also through a slice or another name. Work on a copy."
            )
            return Breach("changed_argument", text, text, advice)
    for name, most in case.most_calls.items():
        if (count := outcome.calls.get(name, 0)) > most:
            return Breach(
                "too_many_calls",
                f"Your code calls `{name}` {count} times, where at most {most} are allowed.",
                f"Your code calls `{name}` more often than the task allows.",
                "Keep each of its results in a variable, and do not ask for the same one twice.",
            )
    for name in contract.must_call:
        if not outcome.calls.get(name):
            text = f"Your code does not call `{name}`."
            advice = "The task asks you to build on it. Call it, and do not repeat its work."
            return Breach("missing_call", text, text, advice)
    return None
