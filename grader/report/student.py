"""A student's report: one page that needs no network and no script."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..course.course import Assignment
from ..grading.results import Result
from ..grading.reveal import revealed
from ..values.markup import Html
from .pages import environment


@dataclass(frozen=True)
class FinalGrade:
    """The score after penalties and adjustments, and a sentence for each of them."""

    score: float | None
    reasons: Sequence[str] = ()


def render_report(
    result: Result,
    assignment: Assignment,
    *,
    name: str | None = None,
    final: FinalGrade | None = None,
    staff: bool = False,
    fragment: bool = False,
) -> Html:
    """Shows what the assignment reveals, or everything for `staff`.

    A `fragment` belongs inside an element of class `eg`, on a page with the stylesheet.
    """
    template = environment().get_template("report_body.html" if fragment else "report.html")
    exercises = assignment.exercises.candidates
    return Html(
        template.render(
            result=result if staff else revealed(result, assignment.spec.reveal),
            title=assignment.spec.title,
            name=name or result.student,
            final=final or FinalGrade(result.score),
            statements={id: exercise.spec.statement for id, exercise in exercises.items()},
        )
    )
