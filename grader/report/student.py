"""A student's report: one page that needs no network and no script."""

from ..course.course import Assignment
from ..grades.deadlines import Deadline
from ..grades.grades import Attempt, Grade, grade_attempt
from ..grading.results import Result
from ..grading.reveal import revealed
from ..values.markup import Html
from .pages import environment


def render_report(
    result: Result,
    assignment: Assignment,
    *,
    name: str | None = None,
    final: Grade | None = None,
    staff: bool = False,
    fragment: bool = False,
    is_attempt: bool = True,
) -> Html:
    """Shows what the assignment reveals, or everything for `staff`.

    A `fragment` belongs inside an element of class `eg`, on a page with the stylesheet.
    An upload that was turned away is no attempt, and its report has no points or penalty.
    """
    template = environment().get_template("report_body.html" if fragment else "report.html")
    exercises = assignment.exercises.candidates
    return Html(
        template.render(
            result=result if staff else revealed(result, assignment.spec.reveal),
            title=assignment.spec.title,
            name=name or result.student,
            final=final or grade_attempt(Attempt(result), Deadline(assignment.spec)),
            is_attempt=is_attempt,
            statements={id: exercise.spec.statement for id, exercise in exercises.items()},
        )
    )
