"""The staff page: how a class did, and what needs attention."""

from ..grades.statistics import FEWEST_FOR_DISCRIMINATION, ClassStatistics
from ..values.markup import Html
from .html import stylesheet
from .pages import environment

_MOST_IN_A_FRAGMENT = 100


def render_staff_page(statistics: ClassStatistics, title: str, *, fragment: bool = False) -> Html:
    """The page, or a `fragment` of it with no heading, no list of students and no long list."""
    template = environment().get_template("staff_body.html" if fragment else "staff.html")
    return Html(
        template.render(
            statistics=statistics,
            title=title,
            most_listed=_MOST_IN_A_FRAGMENT if fragment else None,
            fewest=FEWEST_FOR_DISCRIMINATION,
            staff_stylesheet=stylesheet("staff"),
        )
    )
