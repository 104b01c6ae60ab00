"""From a raw result to a grade: marks by hand, a held score, the penalty, then adjustments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..grading.results import ExerciseResult, QuestionResult, Result
from ..grading.scores import round_down
from ..grading.words import write_points, write_score
from ..report.student import FinalGrade
from .lateness import Lateness

ItemT = TypeVar("ItemT", ExerciseResult, QuestionResult)


@dataclass(frozen=True)
class Adjustment:
    """Sets the score of an `item` or, without one, the total; or `adds` to it."""

    points: float
    adds: bool = False
    item: str = ""
    comment: str = ""

    def applied_to(self, score: float | None) -> float | None:
        if not self.adds:
            return self.points
        return None if score is None else max(0.0, round(score + self.points, 2))


@dataclass(frozen=True)
class Grade:
    """`result` has the marks by hand. Its score + `held` - `penalty` + `adjustment` = `score`."""

    result: Result
    score: float | None
    held: float
    penalty: float
    adjustment: float
    lateness: Lateness
    reasons: tuple[str, ...]

    @property
    def pending(self) -> bool:
        return self.score is None and bool(awaiting(self.result))

    @property
    def final(self) -> FinalGrade:
        return FinalGrade(self.score, self.reasons)


def derive(
    raw: Result,
    late: Lateness,
    adjustments: Sequence[Adjustment] = (),
    floor: Mapping[str, float] | None = None,
) -> Grade:
    """`floor` has the item scores of an earlier grading, below whose total this may not fall."""
    result, reasons = _marked(raw, adjustments)
    score = None if awaiting(result) else result.score
    held = penalty = 0.0
    if score is not None:
        if floor and (held := _shortfall(result, floor, adjustments)):
            reasons.append(f"Your score from before the regrade stands: +{write_points(held)}.")
        penalty = round_down((score + held) * late.percent / 100)
        score = round(score + held - penalty, 2)
    if late.percent:
        cost = f" (−{write_points(penalty)})" if penalty else ""
        reasons.append(f"{late.reason} The late penalty is {late.percent:g}%{cost}.")
    elif late.reason:
        reasons.append(late.reason)
    unadjusted = score
    for each in adjustments:
        if not each.item:
            score = each.applied_to(score)
            act = "changed the total by" if each.adds else "set the total to"
            points = f"{each.points:+g}" if each.adds else write_points(each.points)
            reasons.append(f"Staff {act} {points}. {each.comment}".strip())
    change = 0.0 if score is None or unadjusted is None else round(score - unadjusted, 2)
    return Grade(result, score, held, penalty, change, late, tuple(reasons))


def awaiting(result: Result) -> list[str]:
    return [question.id for question in result.questions if question.status == "needs_marking"]


def slim(result: Result) -> Result:
    """Enough for grades and statistics, at a fraction of the size."""
    return replace(
        result,
        exercises=tuple(
            replace(each, case=None, figures=(), load_error=None) for each in result.exercises
        ),
        questions=tuple(
            replace(each, prompt_html="", solution_html="") for each in result.questions
        ),
    )


def _marked(raw: Result, adjustments: Sequence[Adjustment]) -> tuple[Result, list[str]]:
    reasons: list[str] = []

    def marked(item: ItemT) -> ItemT:
        for each in adjustments:
            if each.item == item.id and (points := each.applied_to(item.score)) is not None:
                item = _with_mark(item, points)
                score = write_score(item.score, item.max_score)
                reasons.append(f"{item.title} was marked by hand: {score}. {each.comment}".strip())
        return item

    exercises = tuple(marked(exercise) for exercise in raw.exercises)
    questions = tuple(marked(question) for question in raw.questions)
    return replace(raw, exercises=exercises, questions=questions), reasons


def _with_mark(item: ItemT, points: float) -> ItemT:
    """Feedback on what went wrong stays only while it still explains a loss of marks."""
    marked = replace(item, score=min(points, item.max_score), staff_message=None)
    full = marked.score == item.max_score
    if not full and item.status not in ("passed", "grader_error", "needs_marking", "unclear"):
        return marked
    settled = replace(marked, status="passed" if full else "failed", mistake=None)
    if isinstance(settled, QuestionResult):
        return replace(settled, feedback="")
    return replace(settled, headline=None)


def _shortfall(
    result: Result, floor: Mapping[str, float], adjustments: Sequence[Adjustment]
) -> float:
    """Marks by hand count on both sides, so that holding a score never undoes one."""
    earlier: dict[str, float | None] = dict(floor)
    for each in adjustments:
        if each.item:
            earlier[each.item] = each.applied_to(earlier.get(each.item))
    total = min(sum(filter(None, earlier.values())), result.max_score)
    return max(0.0, round(total - (result.score or 0), 2))
