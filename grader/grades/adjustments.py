"""Changes that staff make to a score. They keep their share when the points on offer change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..grading.results import Criterion, ExerciseResult, QuestionResult, Result
from ..grading.words import write_points, write_score

ItemT = TypeVar("ItemT", ExerciseResult, QuestionResult)


@dataclass(frozen=True)
class LineComment:
    """A comment on the `line` that reads `quote`, or on none if that is 0.

    `saved` is the id of the saved comment that it is.
    """

    line: int
    text: str
    quote: str = ""
    saved: int = 0


@dataclass(frozen=True)
class Adjustment:
    """Sets the score of an `item` or, without one, the total; or `adds` to it.

    `out_of` is what the item or the total was worth when staff gave these points.
    A marker's has `ticks`, the criteria that were met, by their place in the rubric.
    """

    points: float
    adds: bool = False
    item: str = ""
    comment: str = ""
    out_of: float | None = None
    ticks: Mapping[int, str] | None = field(default=None, hash=False)
    lines: tuple[LineComment, ...] = ()

    @property
    def only_comments(self) -> bool:
        return self.ticks is not None and self.adds

    def points_of(self, worth: float) -> float:
        return rescale(self.points, self.out_of or worth, worth)

    def applied_to(self, score: float | None, worth: float) -> float | None:
        if not self.adds:
            return self.points_of(worth)
        return None if score is None else max(0.0, round(score + self.points_of(worth), 2))

    def reason(self, sentence: str, worth: float) -> str:
        """The sentence, then how the points were scaled, then the comment."""
        if self.out_of and self.out_of != worth:
            given = f"{self.points:+g}" if self.adds else write_points(self.points)
            sentence += f" (given as {given} out of {write_points(self.out_of)})"
        return f"{sentence}. {self.comment}".strip()


def rescale(points: float, out_of: float, worth: float) -> float:
    """The same share of another maximum: `rescale(3, 4, 8)` is 6."""
    return points if out_of == worth else round(points / (out_of or 1) * worth, 2)


def check_points(points: float, worth: float, what: str, *, adds: bool = False) -> None:
    """Raise ValueError, with the reason, for points that `what` cannot earn or lose."""
    if not (-worth if adds else 0) <= points <= worth:
        raise ValueError(f"{points:g} is out of range: {what} is worth {worth:g}")


def ticked(rubric: Sequence[Criterion], ticks: Mapping[int, str]) -> list[int]:
    """The places that ticked criteria have now, which an edit of the rubric may have changed."""
    texts = [each.text for each in rubric]
    return [
        index
        for index, text in enumerate(texts)
        if ticks.get(index) == text or (texts.count(text) == 1 and text in ticks.values())
    ]


def awaiting(result: Result) -> list[QuestionResult]:
    return [question for question in result.questions if question.status == "needs_marking"]


def with_marks(raw: Result, adjustments: Sequence[Adjustment]) -> tuple[Result, list[str]]:
    """The result with its items' marks applied in order, and a sentence for each."""
    reasons: list[str] = []

    def marked(automatic: ItemT) -> ItemT:
        item, worth = automatic, automatic.max_score
        for each in adjustments:
            if each.item != item.id:
                continue
            if each.only_comments:
                reasons.append(f"Staff commented on {item.title}. {each.comment}".strip())
            elif (points := each.applied_to(item.score, worth)) is not None:
                item = _with_score(automatic, min(points, worth))
                sentence = f"{item.title} was marked by hand: {write_score(item.score, worth)}"
                reasons.append(each.reason(sentence, worth))
        return item

    exercises = tuple(marked(exercise) for exercise in raw.exercises)
    questions = tuple(marked(question) for question in raw.questions)
    return replace(raw, exercises=exercises, questions=questions), reasons


def _with_score(item: ItemT, score: float) -> ItemT:
    """Feedback on what went wrong stays only while it still explains a loss of marks."""
    marked = replace(item, score=score, staff_message=None)
    if isinstance(item, ExerciseResult) and item.score is not None:
        automatic = write_score(item.score, item.max_score)
        note = f"Staff marked this by hand. The automatic checks gave {automatic}."
        marked = replace(marked, notes=(note, *item.notes))
    full = score == item.max_score
    if not full and item.status not in ("passed", "grader_error", "needs_marking", "unclear"):
        return marked
    settled = replace(marked, status="passed" if full else "failed", mistake=None)
    if isinstance(settled, QuestionResult):
        return replace(settled, feedback="")
    return replace(settled, headline=None)
