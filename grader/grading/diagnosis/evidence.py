"""Everything known about one student's failure on one function."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...course.suite import Case, Contract, Suite
from ...course.verdicts import Verdict, conformed
from ...execution.protocol import Outcome
from ...values import as_numbers
from ...values.numbers import is_finite
from ..results import Headline

LONGEST_LIST = 10_000


class Trial(NamedTuple):
    """`place` is the case's index in the suite."""

    place: int
    case: Case
    outcome: Outcome
    verdict: Verdict

    def well_formed(self) -> dict[str, Any] | None:
        """The results in the expected shapes, unless one of them cannot take its shape."""
        results = conformed(self.case, self.verdict.results)
        for name in self.verdict.differences:
            mine, right = results[name], self.case.expected[name]
            if _is_complex(mine) and not _is_complex(right):
                return None
            alike = isinstance(right, np.ndarray) and getattr(mine, "shape", None) == right.shape
            if not alike and not self.verdict.differences[name].is_in_values:
                return None
        return results or None


class Finding(NamedTuple):
    """A headline, and the smallest failing case that displays what it says."""

    headline: Headline
    trial: Trial


@dataclass(frozen=True)
class Evidence:
    """`trials` are the function's finished calls, the easiest to work by hand first."""

    suite: Suite
    trials: tuple[Trial, ...]

    @property
    def contract(self) -> Contract:
        return self.trials[0].case.contract

    @cached_property
    def failing(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.verdict.passed]

    @cached_property
    def answerable(self) -> list[Trial]:
        """The trials whose right outcome is a value, and not an exception."""
        return [trial for trial in self.trials if not trial.case.raises]

    @cached_property
    def answered(self) -> list[Trial]:
        """The trials that gave a value for each result."""
        return [trial for trial in self.trials if trial.verdict.results]

    @cached_property
    def crashed(self) -> list[Trial]:
        return [trial for trial in self.answerable if trial.outcome.raised]

    @cached_property
    def wrong(self) -> dict[str, list[Trial]]:
        """For each result that is ever wrong, in the order returned, the trials in which it is."""
        found = {
            name: [trial for trial in self.failing if name in trial.verdict.differences]
            for name in self.contract.results
        }
        return {name: trials for name, trials in found.items() if trials}

    @property
    def oversized(self) -> bool:
        """Whether some reply is far too long a list to be worth comparing again and again."""
        return any(map(_is_oversized, self.failing))

    def how_often(self, trials: list[Trial]) -> str:
        """Words to end a sentence that is true of these trials only."""
        if len(trials) == len(self.answerable):
            return ""
        return f" on {len(trials)} of the {len(self.trials)} cases"


def is_spoilt(value: Any) -> bool:
    """Whether there is a NaN or an infinity in it."""
    numbers = as_numbers(value)
    return numbers is not None and numbers.dtype.kind in "fc" and not is_finite(numbers)


def _is_oversized(trial: Trial) -> bool:
    case = trial.case
    room = case.once("room", lambda: LONGEST_LIST + 10 * sum(map(_size, case.expected.values())))
    pending = [trial.outcome.value]
    while pending and room >= 0:
        value = pending.pop()
        if type(value) in (list, tuple):
            room -= len(value)
            pending += value if room >= 0 else ()
    return room < 0


def _size(value: Any) -> int:
    numbers = as_numbers(value)
    return len(repr(value)) if numbers is None else numbers.size


def _is_complex(value: Any) -> bool:
    return isinstance(value, complex) or (isinstance(value, np.ndarray) and value.dtype.kind == "c")
