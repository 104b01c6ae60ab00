"""Statistics of a class, gathered one student at a time."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .adjustments import rescale
from .names import sort_key
from .outcomes import GRADER_ERROR, ItemOutcome

FEWEST_FOR_DISCRIMINATION = 5
_BANDS = 10


class Mention(NamedTuple):
    """A student in a list. `href` leads to their report."""

    name: str
    href: str = ""
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}" if self.detail else self.name


@dataclass
class Failure:
    text: str
    students: list[Mention] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.students)


@dataclass
class _Alike:
    """The students with one outcome on an item, and each one's share of their other items."""

    outcome: ItemOutcome
    students: list[Mention] = field(default_factory=list)
    rests: list[float] = field(default_factory=list)


class Tally:
    """How the students who were given an exercise, a question or a group of cases did on it."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.students = self.passed = 0
        self.groups: dict[str, Tally] = {}
        self.failures: dict[str, Failure] = {}
        self._earned = 0.0
        self._own: list[float] = []
        self._rest: list[float] = []

    def count(self, alike: _Alike, passed: bool, share: float) -> None:
        self.students += len(alike.students)
        self.passed += passed * len(alike.students)
        self._earned += share * len(alike.students)
        self._own += [share] * len(alike.rests)
        self._rest += alike.rests

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.students if self.students else None

    @property
    def mean(self) -> float | None:
        return self._earned / self.students if self.students else None

    @property
    def discrimination(self) -> float | None:
        """The correlation with the rest of the assignment. None where it would say nothing."""
        pairs = np.array([self._own, self._rest])
        if len(self._own) < FEWEST_FOR_DISCRIMINATION or not np.ptp(pairs, axis=1).all():
            return None
        return float(np.corrcoef(pairs)[0, 1])

    @property
    def commonest_failures(self) -> list[Failure]:
        return sorted(self.failures.values(), key=lambda each: -each.count)


class ClassStatistics:
    """Add every student before reading `items`."""

    def __init__(self) -> None:
        self.max_score = 0.0
        self._students: list[tuple[Mention, float | None, float]] = []
        self._alike: dict[str, _Alike] = {}
        self._flags: dict[str, list[Mention]] = defaultdict(list)

    def add(self, student: Mention, score: float | None, out_of: float, text: str) -> None:
        """`score` is final, if there is one. `text` is from `outcome_text`, or empty if absent."""
        self._students.append((student, score, out_of))
        self.max_score = max(self.max_score, out_of)
        concerns, *lines = (text or "[]").split("\n")
        for cause, detail in json.loads(concerns):
            self.flag(cause, student.name, student.href, detail)
        settled = [each for each in map(self._alike_to, lines) if each.outcome.is_settled]
        earned = sum([each.outcome.score for each in settled])
        worth = sum([each.outcome.max_score for each in settled])
        for each in settled:
            each.students.append(student)
            if worth - each.outcome.max_score > 1e-9:
                rest = (earned - each.outcome.score) / (worth - each.outcome.max_score)
                each.rests.append(round(rest * 1e9) / 1e9)

    def flag(self, cause: str, name: str, href: str = "", detail: str = "") -> None:
        self._flags[cause].append(Mention(name, href, detail))

    def concerns(self) -> list[tuple[str, list[Mention]]]:
        """What needs attention, by cause. Faults that leave work unscored come first."""
        causes = sorted(self._flags, key=lambda each: (not each.startswith(GRADER_ERROR), each))
        return [(each, sorted(self._flags[each], key=_by_name)) for each in causes]

    @property
    def size(self) -> int:
        return len(self._students)

    @property
    def students(self) -> list[tuple[Mention, float | None]]:
        return sorted((each[:2] for each in self._students), key=lambda each: _by_name(each[0]))

    @cached_property
    def items(self) -> dict[str, Tally]:
        tallies: dict[str, Tally] = {}
        for alike in self._alike.values():
            outcome = alike.outcome
            tally = tallies.setdefault(outcome.id, Tally(outcome.title))
            if outcome.is_settled:
                _count(tally, alike)
        return tallies

    @property
    def scores(self) -> list[float]:
        """Out of `max_score`, even if some were graded when the assignment was worth less."""
        return [
            rescale(score, out_of, self.max_score)
            for _, score, out_of in self._students
            if score is not None
        ]

    def spread(self) -> dict[str, float]:
        if not (scores := self.scores):
            return {}
        middle = {"Mean": statistics.fmean(scores), "Median": statistics.median(scores)}
        return middle | {"Lowest": min(scores), "Highest": max(scores)}

    def bands(self) -> list[tuple[str, int]]:
        """How many are in each tenth of the marks. Full marks are a band of their own."""
        counts = [0] * (_BANDS + 1)
        for score in self.scores:
            counts[min(_BANDS, int(score / (self.max_score or 1) * _BANDS + 1e-9))] += 1
        labels = [f"{low}–{low + 9}%" for low in range(0, 100, _BANDS)]
        return list(zip([*labels, "100%"], counts, strict=True))

    def _alike_to(self, line: str) -> _Alike:
        if not (alike := self._alike.get(line)):
            alike = self._alike[line] = _Alike(ItemOutcome(*json.loads(line)))
        return alike


def _count(tally: Tally, alike: _Alike) -> None:
    outcome = alike.outcome
    passed = outcome.status == "passed"
    tally.count(alike, passed, outcome.score / outcome.max_score if outcome.max_score else passed)
    if text := outcome.failure:
        tally.failures.setdefault(text, Failure(text)).students += alike.students
    for name, passed in outcome.groups.items():
        if name not in tally.groups:
            tally.groups[name] = Tally(name)
        tally.groups[name].count(alike, passed, float(passed))


def _by_name(student: Mention) -> str:
    return sort_key(student.name)
