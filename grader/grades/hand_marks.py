"""What a marker gives one answer: the rubric's ticks, comments, and the points that follow."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from ..grading.results import Criterion, ExerciseResult, Item, QuestionResult, Result
from .adjustments import Adjustment, LineComment, rescale, ticked


class SavedComment(BaseModel):
    """A comment that markers keep to use again, with its points."""

    model_config = ConfigDict(frozen=True, from_attributes=True)

    id: int = 0
    question: str
    text: str
    points: float
    out_of: float | None

    def points_of(self, worth: float) -> float:
        return rescale(self.points, self.out_of or worth, worth)


class Marking(BaseModel):
    """What a marker ticked and typed: places in the rubric, ids of saved comments, and the rest."""

    criteria: list[int] = []
    comments: list[int] = []
    points: float = 0
    remark: str = ""
    lines: list[LineComment] = []


class StoredMarking(Marking):
    """A marking as it is stored. `ticks` has the ticked criteria's text, as it then was.

    `was_scored` says that the item had its score without a marker.
    """

    ticks: dict[int, str] | None = None
    was_scored: bool = False


class HandMark(BaseModel):
    """The marker added `points` to the `automatic` score, when the item was worth `out_of`.

    It holds for every upload of the student's in which the item has this `answer_digest`.
    """

    model_config = ConfigDict(frozen=True, from_attributes=True)

    question: str
    answer_digest: str
    sheet: StoredMarking
    rubric_points: float
    points: float = 0
    automatic: float
    out_of: float
    comment: str = ""
    marker: str = ""

    @property
    def score(self) -> float:
        return min(max(0.0, round(self.automatic + self.points, 2)), self.out_of)

    @property
    def only_comments(self) -> bool:
        """Such a mark leaves the score to the grader, so a regrade may still move it."""
        return self.sheet.was_scored and not self.points

    def score_of(self, item: Item) -> float | None:
        if self.only_comments:
            return item.score
        return rescale(self.score, self.out_of or item.max_score, item.max_score)

    def ticks(self, item: Item) -> dict[int, str]:
        if self.sheet.ticks is not None:
            return self.sheet.ticks
        # Version 0.1.0 kept only the places.
        return _texts(rubric_of(item), self.sheet.criteria)

    def marking(self, item: Item) -> Marking:
        """What to tick and type for this mark, with the item's present rubric and points."""
        return Marking(
            criteria=ticked(rubric_of(item), self.ticks(item)),
            comments=self.sheet.comments,
            points=rescale(self.sheet.points, self.out_of or item.max_score, item.max_score),
            remark=self.sheet.remark,
            lines=self.sheet.lines,
        )

    def with_comments(self, saved: Sequence[SavedComment]) -> "HandMark":
        """The mark with the present text and points of the saved comments that it uses."""
        chosen = {each.id: each for each in saved if each.id in self.sheet.comments}
        lines = [
            replace(each, text=chosen[each.saved].text) if each.saved in chosen else each
            for each in self.sheet.lines
        ]
        on_lines = {each.saved for each in lines}
        texts = [each.text for each in chosen.values() if each.id not in on_lines]
        extra = sum(each.points_of(self.out_of) for each in chosen.values())
        changes = {
            "sheet": self.sheet.model_copy(update={"lines": lines}),
            "points": round(self.rubric_points + self.sheet.points + extra, 2),
            "comment": " ".join([*texts, self.sheet.remark]).strip(),
        }
        return self.model_copy(update=changes)


# One student's marks, by `key_of` the item.
Given = Mapping[tuple[str, str], HandMark]


def by_key(marks: Iterable[HandMark]) -> Given:
    return {(each.question, each.answer_digest): each for each in marks}


def rubric_of(item: Item) -> tuple[Criterion, ...]:
    return item.rubric if isinstance(item, QuestionResult) else ()


def key_of(item: Item, upload: str) -> tuple[str, str]:
    """What a mark is stored under: the item, and a digest of the answer or else the upload."""
    if isinstance(item, ExerciseResult):
        return item.id, f"upload {upload}"
    answer = item.answer + item.images_digest
    return item.id, hashlib.sha256(answer.encode(errors="replace")).hexdigest()


def new_mark(
    item: Item, upload: str, marking: Marking, saved: Sequence[SavedComment], marker: str
) -> HandMark:
    """Raises ValueError if it gives more than the item is worth."""
    rubric, automatic = rubric_of(item), item.score or 0
    ticks = _texts(rubric, marking.criteria)
    met = sum(rubric[index].points for index in ticks)
    # Each criterion's share was rounded, so all of them may not quite add up.
    if rubric and len(ticks) == len(rubric):
        missing = item.max_score - automatic
        met = missing if abs(missing - met) <= 0.01 * len(rubric) else met
    was_scored = item.status not in ("needs_marking", "grader_error")
    mark = HandMark(
        question=item.id,
        answer_digest=key_of(item, upload)[1],
        sheet=StoredMarking(**vars(marking), ticks=ticks, was_scored=was_scored),
        rubric_points=met,
        automatic=automatic,
        out_of=item.max_score,
        marker=marker,
    ).with_comments(saved)
    if (total := round(automatic + mark.points, 2)) > mark.out_of:
        raise ValueError(f"the mark comes to {total:g}, but {item.title} is worth {mark.out_of:g}")
    return mark


def adjustments(raw: Result, upload: str, given: Given) -> list[Adjustment]:
    """The marks that hold for this upload, as `grade_attempt` takes them."""
    marks = ((item, given.get(key_of(item, upload))) for item in raw.items if given)
    found = (_adjustment(item, mark) for item, mark in marks if mark)
    return [each for each in found if not each.only_comments or each.comment or each.lines]


def _adjustment(item: Item, mark: HandMark) -> Adjustment:
    return Adjustment(
        0 if mark.only_comments else mark.score,
        adds=mark.only_comments,
        item=item.id,
        comment=mark.comment,
        out_of=mark.out_of,
        ticks=mark.ticks(item),
        lines=tuple(mark.sheet.lines),
    )


def _texts(rubric: Sequence[Criterion], places: Sequence[int]) -> dict[int, str]:
    return {index: each.text for index, each in enumerate(rubric) if index in places}
