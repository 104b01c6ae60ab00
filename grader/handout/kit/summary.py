"""The outcome of the checks, for a terminal and for a notebook."""

from collections.abc import Sequence
from textwrap import indent

from ...grading.results import ExerciseResult
from ...grading.words import STATUS_LABELS
from ...report.html import badge, feedback_html, stylesheet
from ...report.text import feedback_text
from ...values.markup import Html, printable, tag

HIDDEN_CASES_FOLLOW = (
    "These checks cover the examples and a few practice cases. Your grade comes from hidden "
    "cases, so also test whatever else the task allows."
)


def all_passed(results: Sequence[ExerciseResult]) -> bool:
    return all(result.status == "passed" for result in results)


def exercise_text(result: ExerciseResult) -> str:
    heading = f"{STATUS_LABELS[result.status][1]}: {printable(result.title)}"
    details = feedback_text(result)
    return f"{heading}\n{indent(details, '    ')}\n" if details else heading


def summary_text(results: Sequence[ExerciseResult]) -> str:
    passed = sum(result.status == "passed" for result in results)
    exercises = "\n".join(map(exercise_text, results)).rstrip()
    return f"{exercises}\n\n{passed} of {len(results)} passed. {HIDDEN_CASES_FOLLOW}"


def summary_html(results: Sequence[ExerciseResult]) -> Html:
    cards = (
        tag(
            "section",
            tag("div", tag("h2", result.title), badge(result.status), class_="heading"),
            feedback_html(result, points=False),
            class_="card",
        )
        for result in results
    )
    return tag(
        "div",
        tag("style", stylesheet()),
        *cards,
        tag("p", HIDDEN_CASES_FOLLOW, class_="quiet"),
        class_="eg",
        style="padding: 1px 1rem 0.5rem; border-radius: 10px",
    )
