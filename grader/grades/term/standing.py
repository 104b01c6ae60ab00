"""A term's rules, and the standing that they give each student."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal, NamedTuple

from ...course.course import Assignment
from ...course.documents import suggestion
from ...course.policy_spec import DeadlineSpec
from ...course.term_spec import CategorySpec, TermSpec
from ..deadlines import Deadline
from ..marks import rescale
from ..names import sort_key
from .choices import DROPPED, Scored, best_choices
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
    """`percent` is the total so far, or None while nothing counts. `lines` are in term order."""

    categories: list[Category]
    lines: list[Line]
    percent: float | None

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


class Term:
    """The settings and assignments of a term, as they stand at one `moment`."""

    def __init__(
        self, spec: TermSpec, assignments: Iterable[TermAssignment], moment: datetime
    ) -> None:
        self.spec, self.moment = spec, moment
        self.assignments = sorted(assignments, key=_by_due_date)
        self._owners = [spec.category_of(each.id) for each in self.assignments]
        self._groups = [
            (name, category, [at for at, owner in enumerate(self._owners) if owner == name])
            for name, category in spec.used_categories.items()
            if name in self._owners
        ]
        # A large class has the same few scores many times over.
        self._line = cache(self._read)

    @property
    def categories(self) -> list[str]:
        """Those that have an assignment."""
        return [name for name, _, _ in self._groups]

    def standing(self, works: Mapping[str, Work]) -> Standing:
        """From one student's work, by assignment id."""
        read = [
            self._line(at, works.get(each.id, _ABSENT)) for at, each in enumerate(self.assignments)
        ]
        lines = [line for line, _ in read]
        counted, problems = {}, []
        for name, category, places in self._groups:
            if scored := {at: work for at in places if (work := read[at][1])}:
                counted[name] = scored
                problems.append((category.weight, tuple(scored.values()), category.drop))
        percents, total, weights = {}, 0.0, 0.0
        choices = best_choices(problems, self.spec.late_days)
        for name, (weight, _, _), choice in zip(counted, problems, choices, strict=True):
            percents[name] = _percent(choice.share)
            total, weights = total + weight * choice.share, weights + weight
            for at, days in zip(counted[name], choice.days, strict=True):
                if days:
                    lines[at] = _chosen(lines[at], works.get(lines[at].assignment.id), days)
        categories = [
            Category(name, category, [lines[at] for at in places], percents.get(name))
            for name, category, places in self._groups
        ]
        return Standing(categories, lines, _percent(total / weights) if weights else None)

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

    def _read(self, at: int, work: Work) -> tuple[Line, Scored | None]:
        """The line before any drop or late day, and what it offers to its category."""
        line, owner = self._plain_line(self.assignments[at], work), self._owners[at]
        if line.score is None or owner is None or not line.assignment.points:
            return line, None
        category, points = self.spec.used_categories[owner], line.assignment.points
        unit = points if category.equal else 1
        most = min(category.most_late_days, self.spec.late_days)
        late = tuple(
            (days, rescale(score, work.out_of, points) / unit)
            for days, score in work.late
            if days <= most
        )
        return line, Scored(line.score / unit, points / unit, late)

    def _plain_line(self, assignment: TermAssignment, work: Work) -> Line:
        if work.status not in ("absent", "graded", "override"):
            return Line(assignment, work.status, note=work.note)
        deadline = Deadline(assignment.dates, work.extension, work.waived)
        due = None if work.waived else deadline.due or deadline.closes
        if due is None:
            is_due = self.spec.final
        else:
            is_due = deadline.lateness(self.moment).late if deadline.due else self.moment > due
        # Before the deadline a zero may be a first try, with the real work still to come.
        if not (is_due or work.score or work.status == "override"):
            return Line(assignment, "not_due" if due else "no_due_date", due=due)
        if work.status == "absent":
            return Line(assignment, "missing", 0.0, due)
        return Line(assignment, "graded", rescale(work.score, work.out_of, assignment.points), due)


def unknown_id(id: str, ids: Sequence[str]) -> str:
    return f"`{id}`, which is not among the assignments{suggestion(id, ids) or '.'}"


def _chosen(line: Line, work: Work | None, days: int) -> Line:
    if days == DROPPED or work is None:
        return line._replace(dropped=True)
    score = rescale(dict(work.late)[days], work.out_of, line.assignment.points)
    return line._replace(score=score, days=days, before=line.score or 0.0)


def _percent(share: float) -> float:
    """To two decimals, with a half rounded up, and never rounded up to 100."""
    percent = int(share * 10_000 + 0.5 + 1e-7) / 100
    return min(percent, 99.99) if share < 1 - 1e-9 else percent


def _by_due_date(assignment: TermAssignment) -> tuple[float, str]:
    return assignment.due.timestamp() if assignment.due else float("inf"), sort_key(assignment.id)
