"""Statistics of a class, gathered one student at a time."""

import re
import statistics
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..grading.results import ExerciseResult, QuestionResult, Result
from ..grading.words import STATUS_LABELS

Item = ExerciseResult | QuestionResult

FEWEST_FOR_DISCRIMINATION = 5
_BANDS = 10
_EXAMPLES = 3
_FAILURES = 5
_GRADER_ERROR = "Grader error"
_UNREADABLE = "Upload could not be read"


@dataclass(frozen=True)
class Row:
    """`score` is final, or None while there is none. `href` leads to the student's report."""

    name: str
    result: Result
    score: float | None
    href: str


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    href: str = ""
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}" if self.detail else self.name


@dataclass
class Failure:
    text: str
    count: int = 0
    examples: list[Mention] = field(default_factory=list)


class Tally:
    """How the students who were given an exercise, a question or a group of cases did on it."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.students = self.passed = 0
        self.groups: dict[str, Tally] = {}
        self._failures: dict[str, Failure] = {}
        self._earned = 0.0
        self._own, self._rest = array("d"), array("d")

    def count(self, passed: bool, share: float, rest: float | None) -> None:
        """`share` is of its own points, and `rest` of those of the student's other items."""
        self.students += 1
        self.passed += passed
        self._earned += share
        if rest is not None:
            self._own.append(share)
            self._rest.append(rest)

    def count_failure(self, item: Item, student: Mention) -> None:
        key, text = _failure_of(item)
        failure = self._failures.setdefault(key, Failure(text))
        failure.count += 1
        if len(failure.examples) < _EXAMPLES:
            failure.examples.append(student)

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.students if self.students else None

    @property
    def mean(self) -> float | None:
        return self._earned / self.students if self.students else None

    @property
    def discrimination(self) -> float | None:
        """The correlation with the rest of the assignment. None where it would say nothing."""
        varies = len(set(self._own)) > 1 and len(set(self._rest)) > 1
        if len(self._own) < FEWEST_FOR_DISCRIMINATION or not varies:
            return None
        return statistics.correlation(self._own, self._rest)

    @property
    def commonest_failures(self) -> list[Failure]:
        return sorted(self._failures.values(), key=lambda each: -each.count)[:_FAILURES]


class ClassStatistics:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.items: dict[str, Tally] = {}
        self.students: list[tuple[Mention, float | None]] = []
        self.max_score = 0.0
        self._flags: dict[str, list[Mention]] = defaultdict(list)
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        student = Mention(row.name, row.href)
        self.students.append((student, row.score))
        self.max_score = max(self.max_score, row.result.max_score)
        for cause, detail in _concerns(row.result):
            self.flag(cause, row.name, row.href, detail)
        for item in row.result.items:
            if item.id not in self.items:
                self.items[item.id] = Tally(item.title)
        settled = [i for i in row.result.items if i.status not in ("grader_error", "needs_marking")]
        earned = sum(item.score or 0 for item in settled)
        worth = sum(item.max_score for item in settled)
        for item in settled:
            score, others = item.score or 0, worth - item.max_score
            rest = round((earned - score) / others, 9) if len(settled) > 1 else None
            self._count(item, rest, student)

    def flag(self, cause: str, name: str, href: str = "", detail: str = "") -> None:
        self._flags[cause].append(Mention(name, href, detail))

    def concerns(self) -> list[tuple[str, list[Mention]]]:
        """What needs attention, by cause. Faults that leave work unscored come first."""
        return sorted(self._flags.items(), key=lambda c: (not c[0].startswith(_GRADER_ERROR), c[0]))

    @property
    def scores(self) -> list[float]:
        return [score for _, score in self.students if score is not None]

    def spread(self) -> dict[str, float]:
        if not (scores := self.scores):
            return {}
        middle = {"Mean": statistics.fmean(scores), "Median": statistics.median(scores)}
        return middle | {"Lowest": min(scores), "Highest": max(scores)}

    def bands(self) -> list[tuple[str, int]]:
        """How many are in each tenth of the marks. Full marks are a band of their own."""
        counts = [0] * (_BANDS + 1)
        for score in self.scores:
            counts[min(_BANDS, int(score / self.max_score * _BANDS + 1e-9))] += 1
        labels = [f"{low}–{low + 9}%" for low in range(0, 100, _BANDS)]
        return list(zip([*labels, "100%"], counts, strict=True))

    def _count(self, item: Item, rest: float | None, student: Mention) -> None:
        tally = self.items[item.id]
        tally.count(item.status == "passed", (item.score or 0) / item.max_score, rest)
        if item.status != "passed":
            tally.count_failure(item, student)
        for group in item.groups if isinstance(item, ExerciseResult) else ():
            if group.name not in tally.groups:
                tally.groups[group.name] = Tally(group.name)
            passed = group.passed == group.total
            tally.groups[group.name].count(passed, float(passed), rest)


def _failure_of(item: Item) -> tuple[str, str]:
    """A key that is the same for students who failed alike, and the words for it."""
    label = STATUS_LABELS[item.status][1]
    if isinstance(item, QuestionResult):
        # Its feedback may hold one student's own numbers.
        words = f"The mistake `{item.mistake}`" if item.mistake else label
        return words, words
    headline = item.headline
    if headline is None and item.status == "error":
        return _UNREADABLE, _UNREADABLE
    if headline is None or item.status == "not_attempted":
        return label, label
    if headline.kind == "difference" and not item.mistake:
        return "", "A wrong result that matches no known mistake."
    return item.mistake or re.sub(r"-?\d[\d.e+-]*", "#", headline.text), headline.text


def _concerns(result: Result) -> Iterator[tuple[str, str]]:
    if result.unreadable:
        yield _UNREADABLE, result.unreadable
        return
    if all(item.status == "not_attempted" for item in result.items):
        yield "Nothing attempted, which may mean the wrong file", ""
    faults: dict[str, list[str]] = defaultdict(list)
    for item in result.items:
        if item.status == "grader_error":
            faults[_cause_of(item.staff_message or "")].append(item.id)
        elif concern := _concern(item):
            yield f"{concern}: {item.id}", item.staff_message or ""
    for cause, ids in faults.items():
        yield f"{_GRADER_ERROR}: {cause}", ", ".join(ids)


def _concern(item: Item) -> str | None:
    if item.mistake == "forbidden_call":
        return "Called a forbidden function"
    if item.status in ("needs_marking", "unclear", "timeout"):
        return STATUS_LABELS[item.status][1]
    return "Note for staff" if item.staff_message else None


def _cause_of(message: str) -> str:
    """A traceback ends with its cause."""
    return message.strip().rpartition("\n")[2] if message.startswith("Traceback") else message
