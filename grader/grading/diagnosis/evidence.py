"""Everything known about one student's failure on one function."""

import traceback
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...course.suite import Case, Contract, Suite
from ...course.verdicts import Verdict, conformed
from ...execution.protocol import GlobalRead, Outcome
from ...values import as_numbers, as_shown
from ...values.numbers import is_finite
from ..results import Headline

LONGEST_LIST = 10_000


@dataclass(eq=False)
class CaseAnswer:
    """What the student's code did on one case, and the verdict. `place` is the case's index."""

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

    @cached_property
    def shown(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The student's results and the expected ones, as every part of a report shows them."""
        results, expected = self.verdict.results, self.case.expected
        pairs = {name: (results.get(name), value) for name, value in expected.items()}
        rules = self.case.contract.results
        both = {name: as_shown(rules[name], *pair, pairs) for name, pair in pairs.items()}
        return {name: both[name][0] for name in results}, {name: both[name][1] for name in both}


class Diagnosis(NamedTuple):
    """A headline, and the smallest failing case that displays what it says."""

    headline: Headline
    answer: CaseAnswer


@dataclass(frozen=True)
class Evidence:
    """What the detectors read. `answers` are the finished calls, the easiest by hand first."""

    suite: Suite
    answers: tuple[CaseAnswer, ...]
    faults: list[str] = field(default_factory=list)
    globals_read: tuple[GlobalRead, ...] = ()

    @contextmanager
    def recording_faults(self, step: str) -> Iterator[None]:
        """Note any error for staff, and carry on: the score is settled before it is explained."""
        try:
            yield
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            self.faults.append(
                f"The feedback step `{step}` raised {type(error).__name__}: {str(error)[:200]} "
                f"({Path(frame.filename).name}:{frame.lineno}). The score is not affected."
            )

    @property
    def contract(self) -> Contract:
        return self.answers[0].case.contract

    @cached_property
    def failing(self) -> list[CaseAnswer]:
        return [answer for answer in self.answers if not answer.verdict.passed]

    @cached_property
    def answerable(self) -> list[CaseAnswer]:
        """The answers whose right outcome is a value, and not an exception."""
        return [answer for answer in self.answers if not answer.case.raises]

    @cached_property
    def answered(self) -> list[CaseAnswer]:
        """The answers that gave a value for each result."""
        return [answer for answer in self.answers if answer.verdict.results]

    @cached_property
    def crashed(self) -> list[CaseAnswer]:
        return [answer for answer in self.answerable if answer.outcome.raised]

    @cached_property
    def wrong(self) -> dict[str, list[CaseAnswer]]:
        """For each result that is ever wrong, in the order returned, the answers in which it is."""
        found = {
            name: [answer for answer in self.failing if name in answer.verdict.differences]
            for name in self.contract.results
        }
        return {name: answers for name, answers in found.items() if answers}

    @property
    def oversized(self) -> bool:
        """Whether some reply is far too long a list to be worth comparing again and again."""
        return any(map(_is_oversized, self.failing))

    def how_often(self, answers: Sized) -> str:
        """Such as " on 3 of the 20 cases", or nothing if these answers are all of them."""
        if len(answers) == len(self.answerable):
            return ""
        return f" on {len(answers)} of the {len(self.answers)} cases"


def has_non_finite(value: Any) -> bool:
    """Whether there is a NaN or an infinity in it."""
    numbers = as_numbers(value)
    return numbers is not None and numbers.dtype.kind in "fc" and not is_finite(numbers)


def _is_oversized(answer: CaseAnswer) -> bool:
    case = answer.case
    room = case.once("room", lambda: LONGEST_LIST + 10 * sum(map(_size, case.expected.values())))
    pending = [answer.outcome.value]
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
