"""The tasks as a page to read or print."""

from pathlib import Path

from ..course.course import Assignment
from ..report.pages import environment
from ..values.markup import Html
from .sheet import sheet_for
from .workbook import question_cells

TEMPLATES = Path(__file__).with_name("templates")


def statement_html(
    assignment: Assignment, student: str | None = None, *, fragment: bool = False
) -> Html:
    """A `fragment` has the exercises only, and belongs inside an element of class `eg`."""
    pages, sheet = environment(TEMPLATES), sheet_for(assignment, student)
    if fragment:
        return Html(pages.get_template("statement_body.html").render(sheet=sheet))
    prompts = (text for kind, text in question_cells(assignment, student) if kind == "markdown")
    page = pages.get_template("statement.html")
    return Html(page.render(sheet=sheet, questions="\n\n".join(prompts)))
