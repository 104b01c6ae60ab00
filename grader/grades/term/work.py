"""What the term needs to know of one student's work in one assignment."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from ...course.term_spec import MOST_LATE_DAYS
from ..grades import History

Status = Literal["absent", "graded", "override", "unmarked", "ungraded", "unsure", "excused"]


class Work(NamedTuple):
    """`score` is out of `out_of`, and `late` has the higher scores that late days would give.

    `extension` and `waived` are the student's own deadline. `unsure` work may be another
    student's. `note` is the staff's reason for excusing it.
    """

    status: Status = "absent"
    score: float = 0.0
    out_of: float = 0.0
    late: tuple[tuple[int, float], ...] = ()
    extension: datetime | None = None
    waived: bool = False
    note: str = ""


def work_of(history: History) -> Work:
    """While an attempt that may turn out to count awaits marking, the work has no score."""
    final, deadline = history.final, history.deadline
    own = Work(extension=deadline.extension, waived=deadline.waived)
    if final is None:
        return own
    if final.overridden and final.score is not None:
        return own._replace(status="override", score=final.score, out_of=final.max_score)
    if final.score is None or history.to_mark:
        return own._replace(status="unmarked" if history.to_mark else "ungraded")
    late = tuple(_with_late_days(history, final.score))
    return own._replace(status="graded", score=final.score, out_of=final.max_score, late=late)


def _with_late_days(history: History, score: float) -> Iterator[tuple[int, float]]:
    """Each number of days that raises the score. A later attempt may then be the one to count."""
    deadline, due = history.deadline, history.deadline.due
    penalties = [grade.lateness.percent for grade in history.grades]
    for days in range(1, MOST_LATE_DAYS + 1):
        if due is None or not any(penalties):
            return
        # In the assignment's zone, a day ends at the same time even when the clocks change.
        moved = replace(deadline, extension=due.astimezone(deadline.spec.zone) + timedelta(days))
        before = penalties
        penalties = [
            moved.lateness(each.arrived, called_late=each.called_late).percent
            for each in history.attempts
        ]
        final = replace(history, deadline=moved).final if penalties != before else None
        if final and final.score is not None and final.score > score:
            score = final.score
            yield days, score
