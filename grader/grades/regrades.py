"""What a regrade changes, and the scores that are held so that it lowers none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..grading.results import Result
from ..grading.words import write_points, write_score
from .adjustments import Adjustment, rescale

# One grading of an upload: each item's score and maximum, by id.
Scores = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class ScoreChange:
    """A final score before and after a change. None is no score."""

    student: str
    name: str
    before: float | None
    after: float | None
    max_before: float
    max_after: float

    @property
    def gain(self) -> float:
        return points_gained(self.before, self.max_before, self.after, self.max_after)

    @property
    def is_lower(self) -> bool:
        return self.gain < 0

    def written(self, arrow: str) -> str:
        """Both scores, with their maximums if those differ."""
        if self.max_before == self.max_after:
            return arrow.join(map(write_points, (self.before, self.after)))
        scores = (self.before, self.after), (self.max_before, self.max_after)
        return arrow.join(map(write_score, *scores))


def points_gained(
    before: float | None, max_before: float, after: float | None, max_after: float
) -> float:
    """In points of the new maximum, so 4 / 4 to 4 / 8 is a fall and 4 / 4 to 8 / 8 is not."""
    gain = round((after or 0) - rescale(before or 0, max_before, max_after), 2)
    # Scores are rounded to hundredths of each maximum, so equal shares can differ by that.
    rounding = 0.01 * (1 + max_after / (max_before or 1))
    return 0 if max_after != max_before and abs(gain) <= rounding else gain


def changed(candidates: Iterable[ScoreChange]) -> list[ScoreChange]:
    """Those whose score or its maximum differs, the greatest fall first."""
    moved = (
        each
        for each in candidates
        if each.before != each.after
        or (each.after is not None and each.max_before != each.max_after)
    )
    return sorted(moved, key=lambda each: each.gain)


def held_after(replaced: Result, held: Sequence[Scores]) -> list[Scores]:
    """The gradings to hold once a regrade replaces a result. A grader error sets no standard."""
    scores = {item.id: [item.score or 0.0, item.max_score] for item in replaced.items}
    return [*held] if replaced.score is None or scores in held else [*held, scores]


def shortfall(result: Result, held: Sequence[Scores], adjustments: Sequence[Adjustment]) -> float:
    """The points that bring a result up to the best share of the total in the `held` gradings."""
    totals = (_total(scores, adjustments, result.max_score) for scores in held)
    return max(0.0, round(max(totals, default=0) - (result.score or 0), 2))


def _total(scores: Scores, adjustments: Sequence[Adjustment], worth: float) -> float:
    """Marks by hand count here too, so that holding a score never undoes one."""
    earned = {id: score for id, (score, _) in scores.items()}
    for each in adjustments:
        if each.item in scores:
            most = scores[each.item][1]
            earned[each.item] = min(each.applied_to(earned[each.item], most) or 0, most)
    out_of = round(sum(most for _, most in scores.values()), 2)
    return min(rescale(sum(earned.values()), out_of, worth), worth)
