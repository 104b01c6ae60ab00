"""The staff page: how a class did, and what needs attention."""

from functools import cache
from pathlib import Path

from ..grades.statistics import FEWEST_FOR_DISCRIMINATION, ClassStatistics
from ..values.markup import Html
from .pages import environment


@cache
def staff_stylesheet() -> Html:
    return Html(Path(__file__).with_name("staff.css").read_text("utf-8"))


def render_staff_page(statistics: ClassStatistics, title: str, *, fragment: bool = False) -> Html:
    """A `fragment` has no heading and no list of students, and needs both stylesheets."""
    template = environment().get_template("staff_body.html" if fragment else "staff.html")
    return Html(
        template.render(
            statistics=statistics,
            title=title,
            fewest=FEWEST_FOR_DISCRIMINATION,
            staff_stylesheet=staff_stylesheet(),
        )
    )
