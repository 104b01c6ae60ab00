"""A term's rules, and the standing that they give each student."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

import numpy as np

from ...course.course import Assignment
from ...course.documents import suggestion
from ...course.policy_spec import DeadlineSpec
from ...course.term_spec import CategorySpec, TermSpec
from ..adjustments import rescale
from ..deadlines import Deadline
from ..names import sort_key
from ..people import Person
from .choices import DROPPED, CategoryScores, Floats, Integers, best_choices
from .work import Work

State = Literal[
    "graded", "missing", "not_due", "no_due_date", "unmarked", "ungraded", "unsure", "excused"
]
RECENT = 2
_ABSENT = Work()


@dataclass(frozen=True, eq=False)
class TermAssignment:
    id: str
    title: str
    points: float
    dates: DeadlineSpec

    @classmethod
    def of(cls, assignment: Assignment, dates: DeadlineSpec | None = None) -> "TermAssignment":
        """`dates` are a class's own, in place of the file's."""
        spec = assignment.spec
        return cls(assignment.id, spec.title, assignment.points, dates or spec)

    @property
    def due(self) -> datetime | None:
        return self.dates.due_at or self.dates.closes_at


class Line(NamedTuple):
    """One assignment in a standing. `score` is None unless it counts, or would but for a drop.

    `days` free late days raised it from `before`.
    """

    assignment: TermAssignment
    state: State
    score: float | None = None
    due: datetime | None = None
    note: str = ""
    dropped: bool = False
    days: int = 0
    before: float = 0.0


class Category(NamedTuple):
    """`percent` is None while none of its work counts."""

    name: str
    spec: CategorySpec
    lines: list[Line]
    percent: float | None

    @property
    def kept(self) -> list[Line]:
        scored = (line for line in self.lines if line.score is not None and line.assignment.points)
        return [line for line in scored if not line.dropped]


class Standing(NamedTuple):
    """`percent` is the total so far, or None while nothing counts.

    `lines` follow the term's assignments, and `percents` its categories.
    """

    term: "Term"
    lines: Sequence[Line]
    percents: Sequence[float | None]
    percent: float | None

    @property
    def categories(self) -> list[Category]:
        specs, groups = self.term.spec.used_categories, self.term.categories.items()
        return [
            Category(name, specs[name], [self.lines[at] for at in places], percent)
            for (name, places), percent in zip(groups, self.percents, strict=True)
        ]

    @property
    def days_spent(self) -> int:
        return sum(line.days for line in self.lines)

    @property
    def outside(self) -> list[Line]:
        """The lines of assignments that are in no category."""
        inside = {line.assignment for category in self.categories for line in category.lines}
        return [line for line in self.lines if line.assignment not in inside]

    @property
    def missing(self) -> list[Line]:
        return [line for line in self.lines if line.state == "missing"]


class StudentStanding(NamedTuple):
    id: str
    person: Person
    standing: Standing


class _ClassWork(NamedTuple):
    """One assignment's distinct works and their lines. `places` says which each student has."""

    works: list[Work]
    lines: list[Line]
    places: Integers

    def chosen_lines(self, days: Integers) -> list[Line]:
        """Each student's line, with their late days or drop."""
        keys = list(zip(self.places.tolist(), days.tolist(), strict=True))
        lines = {(at, n): _chosen(self.lines[at], self.works[at], n) for at, n in set(keys)}
        return [lines[key] for key in keys]


class Term:
    """The settings and assignments of a term, as they stand at one `moment`.

    `categories` are those that have assignments, with their places in `assignments`.
    """

    def __init__(
        self, spec: TermSpec, assignments: Iterable[TermAssignment], moment: datetime
    ) -> None:
        self.spec, self.moment = spec, moment
        self.assignments = sorted(assignments, key=_by_due_date)
        self._owners = [spec.category_of(each.id) for each in self.assignments]
        self.categories = {
            name: [at for at, owner in enumerate(self._owners) if owner == name]
            for name in spec.used_categories
            if name in self._owners
        }

    def standings(self, students: Sequence[Mapping[str, Work]]) -> list[Standing]:
        """From each student's work, by assignment id."""
        if not (self.assignments and students):
            return [Standing(self, (), (), None)] * len(students)
        columns = [self._column(each, students) for each in self.assignments]
        scores = [self._scores(name, columns) for name in self.categories]
        choices = best_choices(scores, self.spec.late_days)
        days = np.zeros((len(students), len(columns)), int)
        # A row for each category, and a last one for the total.
        shares, weights = np.zeros((2, len(scores) + 1, len(students)))
        for row, places in enumerate(self.categories.values()):
            shares[row], days[:, places] = choices[row]
            weights[row] = scores[row].points.any(axis=1)
            shares[-1] += scores[row].weight * shares[row]
            weights[-1] += scores[row].weight * weights[row]
        lines = zip(*map(_ClassWork.chosen_lines, columns, days.T), strict=True)
        percents = zip(*map(_percents, shares, weights), strict=True)
        return [
            Standing(self, own, each[:-1], each[-1])
            for own, each in zip(lines, percents, strict=True)
        ]

    def why_behind(self, standing: Standing) -> str:
        """Empty unless the total is low, or each of the latest scores is. Drops do not hide it."""
        least = self.spec.behind_below
        if standing.percent is not None and standing.percent < least:
            return f"The total is below {least:g}%"
        recent = [line for line in standing.lines if line.score is not None][-RECENT:]
        low = [line for line in recent if 100 * (line.score or 0) < least * line.assignment.points]
        if len(low) < RECENT:
            return ""
        return f"Below {least:g}% in {' and '.join(line.assignment.title for line in low)}"

    def doubts(self, known: Sequence[str] = ()) -> Iterator[str]:
        """What may be wrong in the settings. `known` are ids that may join the term later."""
        ids = [*(each.id for each in self.assignments), *known]
        for each, owner in zip(self.assignments, self._owners, strict=True):
            if owner is None:
                yield f"`{each.id}` is in no category, so it does not count."
        for name, category in self.spec.categories.items():
            for pattern in category.assignments:
                if not any(fnmatchcase(id.casefold(), pattern.casefold()) for id in ids):
                    yield f"{name} lists {unknown_id(pattern, ids)}"
        for id in self.spec.columns | self.spec.out_of:
            if id not in ids:
                yield f"The settings for the LMS name {unknown_id(id, ids)}"
        weights = sum(category.weight for category in self.spec.used_categories.values())
        if round(weights, 6) not in (1, 100):
            yield f"The weights add up to {weights:g}, so each counts as its share of that."
        undated = [f"`{each.id}`" for each in self.assignments if each.due is None]
        if undated and not self.spec.final:
            yield (
                f"There is no due date for {', '.join(undated)}, so missing work and zeros there "
                "are left out of the totals. They count once there is a due date, or once the "
                "term's settings say `final: true`."
            )

    def _column(
        self, assignment: TermAssignment, students: Sequence[Mapping[str, Work]]
    ) -> _ClassWork:
        """A large class has the same few scores many times over, so each is read once."""
        id, distinct = assignment.id, dict[Work, int]()
        places = [distinct.setdefault(works.get(id, _ABSENT), len(distinct)) for works in students]
        lines = [self._plain_line(assignment, work) for work in distinct]
        return _ClassWork(list(distinct), lines, np.array(places))

    def _scores(self, name: str, columns: Sequence[_ClassWork]) -> CategoryScores:
        category = self.spec.used_categories[name]
        tables = [self._assignment_scores(category, columns[at]) for at in self.categories[name]]
        earned, points = (np.stack(each, axis=1) for each in zip(*tables, strict=True))
        return CategoryScores(category.weight, category.drop, earned, points)

    def _assignment_scores(
        self, category: CategorySpec, column: _ClassWork
    ) -> tuple[Floats, Floats]:
        """One assignment's part of `CategoryScores.earned` and `points`."""
        most, count = min(category.most_late_days, self.spec.late_days), len(column.works)
        earned, worth = np.full((count, self.spec.late_days + 1), -np.inf), np.zeros(count)
        earned[:, 0] = 0
        for at, (work, line) in enumerate(zip(column.works, column.lines, strict=True)):
            if line.score is not None and (points := line.assignment.points):
                unit = points if category.equal else 1
                earned[at, 0], worth[at] = line.score / unit, points / unit
                for days, score in work.late:
                    if days <= most:
                        earned[at, days] = rescale(score, work.out_of, points) / unit
        return earned[column.places], worth[column.places]

    def _plain_line(self, assignment: TermAssignment, work: Work) -> Line:
        if work.status not in ("absent", "graded", "override"):
            return Line(assignment, work.status, note=work.note)
        deadline = Deadline(assignment.dates, work.extension, work.waived)
        due = None if work.waived else deadline.due or deadline.closes
        # Before the deadline a zero may be a first try, with the real work still to come.
        if not (work.score or work.status == "override" or self._has_passed(deadline, due)):
            return Line(assignment, "not_due" if due else "no_due_date", due=due)
        if work.status == "absent":
            return Line(assignment, "missing", 0.0, due)
        return Line(assignment, "graded", rescale(work.score, work.out_of, assignment.points), due)

    def _has_passed(self, deadline: Deadline, due: datetime | None) -> bool:
        if due is None:
            return self.spec.final
        return deadline.lateness(self.moment).late if deadline.due else self.moment > due


def unknown_id(id: str, ids: Sequence[str]) -> str:
    return f"`{id}`, which is not among the assignments{suggestion(id, ids) or '.'}"


def _chosen(line: Line, work: Work, days: int) -> Line:
    if days in (0, DROPPED):
        return line._replace(dropped=days == DROPPED)
    score = rescale(dict(work.late)[days], work.out_of, line.assignment.points)
    return line._replace(score=score, days=days, before=line.score or 0.0)


def _percents(shares: Floats, weights: Floats) -> list[float | None]:
    """To two decimals, with a half rounded up, and never up to 100. None without any weight."""
    means = shares / np.where(weights, weights, 1)
    percents = np.floor(means * 10_000 + 0.5 + 1e-7) / 100
    percents = np.where(means < 1 - 1e-9, np.minimum(percents, 99.99), percents)
    pairs = zip(percents.tolist(), weights.tolist(), strict=True)
    return [percent if weight else None for percent, weight in pairs]


def _by_due_date(assignment: TermAssignment) -> tuple[float, str]:
    return assignment.due.timestamp() if assignment.due else float("inf"), sort_key(assignment.id)
