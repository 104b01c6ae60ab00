"""A result in the shape of Gradescope's `results.json`."""

from datetime import datetime
from typing import Any

from ...course.suite import Reveal
from ...grades.deadlines import Deadline
from ...grades.grades import Attempt, grade_attempt
from ...grading.results import ExerciseResult, Item, Result
from ...grading.reveal import revealed
from ...grading.words import STATUS_LABELS, write_score
from ...report.text import feedback_text
from ...values.markup import printable

_NOT_FINAL = (
    "This score is not final: it leaves out what is not graded yet, through no fault of yours. "
    "The course staff can see the cause."
)
_BY_HAND = "This score leaves out what the course staff mark by hand."


def results_json(
    result: Result, reveal: Reveal, arrived: datetime | None, deadline: Deadline
) -> dict[str, Any]:
    """Every test is visible, as a hidden one hides the total. `reveal` decides what each says."""
    shown = revealed(result.without_solutions(), reveal)
    grade = grade_attempt(Attempt(_as_it_stands(result), arrived), deadline)
    statuses = {item.status for item in result.items}
    remarks = [
        shown.unreadable,
        _NOT_FINAL if "grader_error" in statuses else None,
        _BY_HAND if "needs_marking" in statuses else None,
        *grade.reasons,
        *shown.notes,
    ]
    return {
        "score": grade.score,
        "output": printable("\n".join(filter(None, remarks))),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"final": "grader_error" not in statuses, "seed": result.seed},
        "tests": [_test(number, item) for number, item in enumerate(shown.items, 1)],
    }


def staff_text(result: Result) -> str:
    """Everything, whatever the assignment reveals, for the output that only staff see."""
    lines: list[str | None] = []
    for item in result.items:
        heading = f"== {item.title}: {write_score(item.score, item.max_score)}"
        lines += heading, _output(item), item.staff_message
    return printable("\n".join(filter(None, lines)))


def _as_it_stands(result: Result) -> Result:
    """Gradescope needs a number at once, so what is still open counts as what it has earned."""
    items = (
        ExerciseResult(item.id, item.title, item.score or 0.0, item.max_score, "failed")
        for item in result.items
    )
    return Result(result.student, result.assignment, result.seed, tuple(items))


def _test(number: int, item: Item) -> dict[str, Any]:
    test = {
        "name": item.title,
        "number": str(number),
        "max_score": item.max_score,
        "output": _output(item),
        "visibility": "visible",
        "extra_data": {"id": item.id, "status": item.status},
    }
    if item.score is not None:
        test["score"] = item.score
    if item.status not in ("grader_error", "needs_marking"):
        test["status"] = "passed" if item.status == "passed" else "failed"
    return test


def _output(item: Item) -> str:
    if isinstance(item, ExerciseResult):
        details = [feedback_text(item)]
    else:
        details = [item.answer and f"Your answer: {item.answer}", item.feedback]
    return printable("\n".join(filter(None, [f"{STATUS_LABELS[item.status][1]}.", *details])))
