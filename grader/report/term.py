"""The term's pages. The server uses the same parts, from `term_parts.html`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..course.dates import write_moment
from ..grades.term.standing import Line, Standing, Term
from ..grades.term.table import LABELS
from ..grades.term.topics import Mastery
from ..grading.words import write_points
from .html import stylesheet
from .pages import environment


class TermRow(NamedTuple):
    name: str
    href: str
    standing: Standing


def render_standing(term: Term, name: str, standing: Standing) -> str:
    template = environment().get_template("term_standing.html")
    return template.render(name=name, standing=standing, **term_values(term))


def render_term(term: Term, rows: Sequence[TermRow], mastery: Mastery, doubts: list[str]) -> str:
    template = environment().get_template("term.html")
    lists = {"rows": rows, "behind": falling_behind(term, rows), "topics": mastery.topics}
    return template.render(doubts=doubts, **lists, **term_values(term))


def falling_behind(term: Term, rows: Iterable[TermRow]) -> list[TermRow]:
    """The lowest total first."""
    behind = (row for row in rows if term.why_behind(row.standing))
    return sorted(behind, key=lambda row: row.standing.percent or 0)


def term_values(term: Term) -> dict[str, Any]:
    """What `term_parts.html` needs in its context."""
    zone = term.assignments[0].dates.zone if term.assignments else term.moment.tzinfo
    return {
        "term": term,
        "labels": LABELS,
        "explain": explain,
        "term_style": stylesheet("term"),
        "as_of": write_moment(term.moment, zone) if zone else "",
    }


def explain(line: Line) -> str:
    """Why an assignment counts as it does, where its score does not say it all."""
    due = write_moment(line.due, line.assignment.dates.zone) if line.due else ""
    if line.dropped:
        return "Dropped, so it does not count."
    if line.days:
        days = "1 free late day raises" if line.days == 1 else f"{line.days} free late days raise"
        return f"{days} it from {write_points(line.before)}."
    return {
        "graded": "",
        "missing": f"Counts as zero: it was due on {due}." if due else "Counts as zero.",
        "not_due": f"Due on {due}. Until then it counts only once it has earned points.",
        "no_due_date": "It counts once it has earned points, or when the term ends.",
        "unmarked": "It counts once it is marked.",
        "ungraded": "It counts once it is graded.",
        "unsure": "Staff have yet to settle which work is this student's.",
        "excused": f"It does not count. {line.note}".strip(),
    }[line.state]
