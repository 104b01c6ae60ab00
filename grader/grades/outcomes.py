"""What the statistics need of one result, as a few lines of JSON that a store can keep.

The first line lists what needs attention. Each further line is one item's outcome, and is the same
text for students who did alike, so that a class's statistics parse it once.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..grading.results import ExerciseResult, Item, QuestionResult, Result
from ..grading.words import STATUS_LABELS

GRADER_ERROR = "Grader error"
_UNREADABLE = "Upload could not be read"


class ItemOutcome(NamedTuple):
    """`failure` is a sentence that is true of all who have it. `groups` says which passed."""

    id: str
    title: str
    status: str
    score: float
    max_score: float
    failure: str
    groups: dict[str, bool]

    @property
    def is_settled(self) -> bool:
        return self.status not in ("grader_error", "needs_marking")


def outcome_text(result: Result) -> str:
    return "\n".join(map(json.dumps, [list(_concerns(result)), *map(_outcome, result.items)]))


def _outcome(item: Item) -> ItemOutcome:
    groups = item.groups if isinstance(item, ExerciseResult) else ()
    passed = {group.name: group.passed == group.total for group in groups}
    failure = "" if item.status == "passed" else failure_of(item)
    score = item.score or 0
    return ItemOutcome(item.id, item.title, item.status, score, item.max_score, failure, passed)


def failure_of(item: Item) -> str:
    label = STATUS_LABELS[item.status][1]
    if isinstance(item, QuestionResult):
        # Its feedback may hold one student's own numbers.
        return f"The mistake `{item.mistake}`" if item.mistake else label
    headline = item.headline
    if headline is None and item.status == "error":
        return _UNREADABLE
    if headline is None or item.status == "not_attempted":
        return label
    if headline.kind == "difference" and not item.mistake:
        return "A wrong result that matches no known mistake."
    return item.failure_kind or label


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
        yield f"{GRADER_ERROR}: {cause}", ", ".join(ids)


def _concern(item: Item) -> str | None:
    if item.mistake == "forbidden_call":
        return "Called a forbidden function"
    if item.status in ("needs_marking", "unclear", "timeout"):
        return STATUS_LABELS[item.status][1]
    return "Note for staff" if item.staff_message else None


def _cause_of(message: str) -> str:
    """A traceback ends with its cause."""
    return message.strip().rpartition("\n")[2] if message.startswith("Traceback") else message
