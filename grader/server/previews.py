"""What a regrade would change: the assignment's rules, its files, and each student's grade."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..course.dates import write_moment
from ..course.policy_spec import PenaltySpec
from ..grades.grades import History
from ..grades.regrades import points_gained
from ..grading.words import write_points
from . import grades, regrades, versions
from .rules import Rules
from .storage.database import Database
from .storage.tables import GradeRecord, Member, Regrade
from .tokens import digest

MAX_DIFF_BYTES = 100_000
MAX_DIFF_LINES = 200


@dataclass(frozen=True)
class RuleChange:
    rule: str
    before: str
    after: str


@dataclass(frozen=True)
class FileChange:
    """`diff` is empty for a data file, an image or a very long file."""

    name: str
    change: str
    diff: str


@dataclass(frozen=True)
class GradeSummary:
    """`so_far` is the score of an attempt that awaits marking, if those answers earn nothing."""

    score: float | None
    maximum: float
    so_far: float | None
    late: bool
    penalty_percent: float

    @property
    def sure(self) -> float | None:
        """The points that the student is sure of."""
        return self.so_far if self.score is None else self.score


@dataclass(frozen=True)
class GradeChange:
    """`held` is the grade if the regrade is applied with “Never lower a score”."""

    before: GradeSummary
    after: GradeSummary
    held: GradeSummary

    @property
    def gain(self) -> float:
        return self._gain(self.after)

    @property
    def is_lower(self) -> bool:
        return self.gain < 0

    @property
    def cannot_be_held(self) -> bool:
        """Held scores make up for grading, but not for a new deadline or choice of attempt."""
        return self._gain(self.held) < 0

    def _gain(self, new: GradeSummary) -> float:
        return points_gained(self.before.sure, self.before.maximum, new.sure, new.maximum)


@dataclass(frozen=True)
class Totals:
    changed: int
    lower: int
    cannot_be_held: int


_CHANGES = TypeAdapter(GradeChange)
read_change = lru_cache(4096)(_CHANGES.validate_json)


def rule_changes(old: Rules, new: Rules) -> list[RuleChange]:
    before, after = _settings(old), _settings(new)
    return [
        RuleChange(rule, before.get(rule, "–"), after.get(rule, "–"))
        for rule in before | after
        if before.get(rule) != after.get(rule)
    ]


def _settings(rules: Rules) -> dict[str, str]:
    """The assignment's settings in words, as they apply in this course."""
    assignment, deadline, attempts = rules.assignment, rules.deadline, rules.attempts

    def when(moment: datetime | None) -> str:
        return write_moment(moment, rules.zone) if moment else "none"

    return {
        "Title": assignment.spec.title,
        "Opens": when(deadline.opens_at),
        "Due": when(deadline.due_at),
        "Grace period": f"{deadline.grace_minutes:g} minutes",
        "Late penalty": _penalty(deadline.late_penalty),
        "Closes": when(deadline.closes_at),
        "Attempts": str(attempts.limit or "no limit"),
        "Time between attempts": f"{attempts.cooldown_minutes:g} minutes",
        "Attempt that counts": attempts.keep,
        "Feedback reveals": assignment.spec.reveal,
        "Total points": write_points(assignment.points),
        **{
            f"Points for {_items(pool.ids, pool.pick)}": write_points(pool.points * pool.pick)
            for pool in (*assignment.exercises.pools, *assignment.questions.pools)
        },
        **{
            f"Rubric for {id}": "; ".join(f"{text} ({points:g})" for text, points in rubric.items())
            for id, rubric in assignment.rubrics.items()
        },
    }


def _penalty(penalty: PenaltySpec | None) -> str:
    if penalty is None:
        return "none"
    rate = {"day": " a day", "hour": " an hour", "once": ""}[penalty.per]
    return f"{penalty.percent:g}%{rate}" + (f", up to {penalty.cap:g}%" * (penalty.cap < 100))


def _items(ids: tuple[str, ...], pick: int) -> str:
    return ids[0] if len(ids) == 1 else f"{pick} of {', '.join(ids)}"


def file_changes(db: Session, old: Rules, new: Rules, version: str) -> Iterator[FileChange]:
    for name in versions.changed_files(db, old.coursework.version, version):
        paths = [rules.assignment.course.root / name for rules in (old, new)]
        change = "Added" if not paths[0].exists() else "Edited" if paths[1].exists() else "Removed"
        diff = ""
        is_code = name.lower().endswith((".yaml", ".yml", ".py"))
        if is_code and change == "Edited" and all(p.stat().st_size < MAX_DIFF_BYTES for p in paths):
            before, after = (path.read_text("utf-8-sig", "replace").splitlines() for path in paths)
            lines = list(islice(difflib.unified_diff(before, after, lineterm="", n=2), 2, None))
            diff = "\n".join(lines[:MAX_DIFF_LINES] + ["…"] * (len(lines) > MAX_DIFF_LINES))
        yield FileChange(name, change, diff)


def store_change(db: Session, old: Rules, new: Rules, batch: str, member_id: int) -> None:
    """Work out what the preview does to a member's grade, so that its page only has to list it."""
    record = grades.record_of(db, old.coursework.id, member_id)
    change = _grade_change(db, old, new, record)
    record.preview_key = _key(old, new, batch)
    record.preview_change = _CHANGES.dump_json(change).decode() if change else None
    record.preview_gain = change.gain if change else None


def complete(database: Database, old: Rules, new: Rules, regrade: Regrade) -> None:
    """Store the changes that are missing, or that a mark or a new due date has outdated."""
    query = select(GradeRecord.member_id).filter_by(coursework_id=old.coursework.id)
    query = query.where(GradeRecord.preview_key.is_distinct_from(_key(old, new, regrade.batch)))
    with database.reading() as db:
        members = db.scalars(query).all()
    database.write_each(members, lambda db, id: store_change(db, old, new, regrade.batch, id))


def grade_changes(coursework_id: int) -> Select[Member, str | None]:
    """Everyone whose grade, subtotal or lateness would change, the greatest fall first."""
    return (
        select(Member, GradeRecord.preview_change)
        .join(GradeRecord, GradeRecord.member_id == Member.id)
        .where(GradeRecord.coursework_id == coursework_id, GradeRecord.preview_gain.is_not(None))
        .order_by(GradeRecord.preview_gain, Member.id)
    )


def totals(db: Session, coursework_id: int) -> Totals:
    query = grade_changes(coursework_id).with_only_columns(GradeRecord.preview_change)
    texts = Counter(filter(None, db.scalars(query.order_by(None))))
    counts = [(read_change(text), count) for text, count in texts.items()]
    return Totals(
        texts.total(),
        sum(count for change, count in counts if change.is_lower),
        sum(count for change, count in counts if change.cannot_be_held),
    )


def _key(old: Rules, new: Rules, batch: str) -> str:
    return digest(repr((batch, old.fingerprint, new.fingerprint)))[:16]


def _grade_change(db: Session, old: Rules, new: Rules, record: GradeRecord) -> GradeChange | None:
    previewed = regrades.preview_results(db, old.coursework.id, record.member_id)

    def regraded(never_lower: bool) -> GradeSummary:
        instead = regrades.replacements(db, new, record, previewed, never_lower)
        return _summary(grades.history_of(db, new, record, instead))

    before, after = _summary(grades.history_of(db, old, record)), regraded(False)
    if before == after or {before.score, before.so_far, after.score, after.so_far} == {None}:
        return None
    return GradeChange(before, after, regraded(True))


def _summary(history: History) -> GradeSummary:
    if (final := history.final) is None:
        return GradeSummary(None, history.points, None, False, 0)
    late = final.lateness
    return GradeSummary(final.score, final.max_score, history.so_far, late.late, late.percent)
