"""An assignment's rules as they apply in one course."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property

from ..course.assignment_spec import AttemptsSpec
from ..course.course import Assignment
from ..course.policy_spec import DeadlineSpec
from ..grades.deadlines import Deadline, with_due_date
from .storage.tables import Coursework, GradeRecord


@dataclass(frozen=True)
class Rules:
    coursework: Coursework
    assignment: Assignment

    @property
    def attempts(self) -> AttemptsSpec:
        return self.assignment.spec.attempts

    @property
    def zone(self) -> tzinfo:
        return self.assignment.spec.zone

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could move a grade without a regrade."""
        return repr((self.deadline.deadline_key, self.attempts.keep, self.assignment.points))

    @cached_property
    def deadline(self) -> DeadlineSpec:
        spec, due = self.assignment.spec, self.coursework.due
        return with_due_date(spec, due) if due else spec

    def deadline_of(self, record: GradeRecord | None) -> Deadline:
        return Deadline(self.deadline, record.extension if record else None)

    def due(self, record: GradeRecord | None) -> datetime | None:
        return self.deadline_of(record).due

    def closes(self, record: GradeRecord | None) -> datetime | None:
        return self.deadline_of(record).closes

    def describe(self, record: GradeRecord | None) -> list[str]:
        sentences = self.deadline_of(record).describe()
        if minutes := self.attempts.cooldown_minutes:
            sentences.append(f"Attempts must be {minutes:g} minutes apart.")
        return sentences
