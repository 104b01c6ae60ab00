"""From a student's attempts to their grade. Results folders, the server and Gradescope feed it.

Marks on items come first, then held points, the late penalty, and changes to the total.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from ..grading.results import Result
from ..grading.scores import round_down
from ..grading.words import write_points
from .adjustments import Adjustment, awaiting, rescale, with_marks
from .deadlines import Deadline, Lateness
from .regrades import Scores, shortfall


@dataclass(frozen=True)
class Attempt:
    """One graded upload.

    `held` has the scores that it had before each regrade that was not allowed to lower a score.
    `called_late` is an LMS's verdict, for when there is no time. `id` is for the store's use.
    """

    result: Result
    arrived: datetime | None = None
    adjustments: Sequence[Adjustment] = ()
    held: Sequence[Scores] = ()
    called_late: bool = False
    id: int = 0


@dataclass(frozen=True)
class Grade:
    """`result` has the marks by hand. Its score + `held` - `penalty` + `adjustment` = `score`.

    There is no `score` while an item is unmarked or ungraded, unless staff set the total.
    """

    attempt: Attempt
    result: Result
    score: float | None
    max_score: float
    held: float = 0.0
    penalty: float = 0.0
    adjustment: float = 0.0
    lateness: Lateness = field(default_factory=Lateness)
    reasons: tuple[str, ...] = ()
    overridden: bool = False

    @property
    def unmarked(self) -> list[str]:
        return [question.id for question in awaiting(self.result)]

    @property
    def marked_by_hand(self) -> set[str]:
        changes = self.attempt.adjustments
        return {each.item for each in changes if each.item and not each.only_comments}

    def review_of(self, item: str) -> Adjustment | None:
        """What a marker ticked and wrote for the item."""
        found = (each for each in self.attempt.adjustments if each.ticks is not None)
        return next((each for each in found if each.item == item), None)

    @property
    def pending(self) -> bool:
        return self.score is None and bool(self.unmarked)


@dataclass(frozen=True)
class History:
    """A student's attempts at an assignment worth `points`, oldest first.

    An `override` stands in place of them all.
    """

    attempts: Sequence[Attempt]
    deadline: Deadline
    points: float
    keep: Literal["best", "latest"] = "best"
    override: Adjustment | None = None

    @cached_property
    def grades(self) -> list[Grade]:
        return [grade_attempt(attempt, self.deadline) for attempt in self.attempts]

    @cached_property
    def counted(self) -> Grade | None:
        """Of equally good attempts the earliest counts, since an LMS may call a later one late."""
        return max(
            self._candidates,
            key=lambda grade: (not grade.unmarked, self._best_share(grade)),
            default=None,
        )

    @property
    def final(self) -> Grade | None:
        """None if there is neither an attempt nor an override."""
        if self.override is None:
            return self.counted
        nothing = Result("", "", 0, ())
        grade = self.counted or Grade(Attempt(nothing), nothing, None, self.points)
        return _with_total(replace(grade, max_score=self.points), self.override)

    @property
    def to_mark(self) -> Grade | None:
        """The newest unmarked attempt that could turn out to count."""
        leader = max(
            reversed(self._candidates),
            key=lambda grade: (self._best_share(grade), not grade.unmarked),
            default=None,
        )
        return leader if leader and leader.unmarked and not self.override else None

    @property
    def so_far(self) -> float | None:
        """The score of `to_mark` if marking adds nothing, out of the final grade's maximum."""
        if not ((waiting := self.to_mark) and (final := self.final)):
            return None
        score = self._as_if_marked(waiting, in_full=False).score
        return rescale(score or 0, waiting.max_score, final.max_score)

    @property
    def _candidates(self) -> list[Grade]:
        return self.grades if self.keep == "best" else self.grades[-1:]

    def _best_share(self, grade: Grade) -> float:
        """Of the maximum, if every answer that awaits marking were to earn full marks."""
        grade = self._as_if_marked(grade, in_full=True)
        return (grade.score or 0) / (grade.max_score or 1)

    def _as_if_marked(self, grade: Grade, *, in_full: bool) -> Grade:
        """With each waiting answer given full marks, or else only what it has earned already."""
        marks = [
            Adjustment(each.max_score if in_full else each.score or 0, item=each.id)
            for each in awaiting(grade.result)
        ]
        if not marks:
            return grade
        marked = replace(grade.attempt, adjustments=(*grade.attempt.adjustments, *marks))
        return grade_attempt(marked, self.deadline)


def grade_attempt(attempt: Attempt, deadline: Deadline) -> Grade:
    result, reasons = with_marks(attempt.result, attempt.adjustments)
    late = deadline.lateness(attempt.arrived, called_late=attempt.called_late)
    score = None if awaiting(result) else result.score
    held = penalty = 0.0
    if score is not None:
        if held := shortfall(result, attempt.held, attempt.adjustments):
            reasons.append(f"Your score from before the regrade stands: +{write_points(held)}.")
        penalty = round_down((score + held) * late.percent / 100)
        score = round(score + held - penalty, 2)
    if late.percent:
        cost = f" (−{write_points(penalty)})" if penalty else ""
        reasons.append(f"{late.reason} The late penalty is {late.percent:g}%{cost}.")
    elif late.reason:
        reasons.append(late.reason)
    grade = Grade(attempt, result, score, result.max_score, held, penalty, 0, late, tuple(reasons))
    for each in attempt.adjustments:
        if not each.item:
            grade = _with_total(grade, each)
    return grade


def slim(result: Result) -> Result:
    """The result without its bulky feedback, which grades and statistics do not need."""
    return replace(
        result,
        exercises=tuple(
            replace(each, case=None, figures=(), drawn=(), load_error=None)
            for each in result.exercises
        ),
        questions=tuple(
            replace(each, prompt_html="", solution_html="", outputs=()) for each in result.questions
        ),
    )


def _with_total(grade: Grade, change: Adjustment) -> Grade:
    worth = grade.max_score
    score, points = change.applied_to(grade.score, worth), change.points_of(worth)
    earned = (grade.result.score or 0) + grade.held - grade.penalty
    act = f"changed the total by {points:+g}" if change.adds else f"set the total to {points:g}"
    return replace(
        grade,
        score=score,
        adjustment=0.0 if score is None else round(score - earned, 2) + 0.0,
        reasons=(*grade.reasons, change.reason(f"Staff {act}", worth)),
        overridden=grade.overridden or not change.adds,
    )
