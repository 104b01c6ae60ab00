"""What a student earns without solving anything."""

from collections.abc import Iterator, Sequence

from ..course.suite import Case, Suite
from ..course.verdicts import judge_all
from ..execution.protocol import Outcome, Raised
from ..grading.scores import score
from ..values.codec import plain
from ..values.description import shorten, write_value
from .findings import Findings

MOST_FOR_A_CONSTANT = 15
_STUB = Outcome(raised=Raised(tuple(kind.__name__ for kind in NotImplementedError.__mro__), ""))


def check_guesses(suite: Suite, known: Sequence[Case], seed: int, findings: Findings) -> None:
    """Report a stub or a constant that earns too much. The constants come from `known` cases."""
    percent, answers = 0.0, []
    # A variable that nothing random feeds has a constant for its right answer.
    drawn = (c for c in suite.cases if not (c.contract.variables and (c.fixed or c.public)))
    for name in dict.fromkeys(case.contract.name for case in drawn):
        if _earned(suite, name, _STUB):
            findings.fault(
                f"the untouched stub of `{name}` earns points",
                "It raises NotImplementedError, so expect a more specific exception.",
            )
        guesses = _constants([case for case in known if case.contract.name == name])
        earned, guess = max(((_earned(suite, name, g), g) for g in guesses), key=lambda p: p[0])
        percent += earned
        if earned:
            answers.append(f"`{name}` earns {earned:.0f}% if it always {_described(guess)}.")
    findings.peak("constant", percent)
    if percent > MOST_FOR_A_CONSTANT:
        findings.fault(
            f"a constant answer earns more than {MOST_FOR_A_CONSTANT}%",
            "\n".join([*answers, "Vary the answers within each group, or weigh such groups less."]),
            seed,
        )


def _constants(cases: Sequence[Case]) -> Iterator[Outcome]:
    several = len(cases[0].contract.results) > 1
    for blank in (None, 0):
        yield Outcome((blank,) * len(cases[0].contract.results) if several else blank)
    last_of_each_group = {case.group: case for case in cases}
    for case in [*(case for case in cases if case.public), *last_of_each_group.values()]:
        if case.raises:
            yield Outcome(raised=Raised((case.raises,), ""))
        else:
            values = tuple(case.expected.values())
            yield Outcome(plain(values if several else values[0]))


def _earned(suite: Suite, function: str, always: Outcome) -> float:
    outcomes = [always if case.contract.name == function else None for case in suite.cases]
    return score(suite, judge_all(suite.cases, outcomes), 100)[0]


def _described(guess: Outcome) -> str:
    if guess.raised:
        return f"raises {guess.raised.types[0]}"
    return f"returns {shorten(' '.join(write_value(guess.value).split()), 80)}"
