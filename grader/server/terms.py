"""An assignment's rules as they apply in one cohort."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import cached_property

from ..course.assignment_spec import AttemptsSpec
from ..course.course import Assignment
from ..course.policy_spec import DeadlineSpec
from ..grades.lateness import Lateness, describe, lateness
from .storage.tables import Activity, Standing

# Work that is due at 23:59 is taken throughout that minute.
_REST_OF_MINUTE = timedelta(minutes=1, microseconds=-1)


@dataclass(frozen=True)
class Terms:
    activity: Activity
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
        """Where the cohort has a due date of its own, closing moves along with it."""
        spec, due = self.assignment.spec, self.activity.due
        if due is None:
            return spec
        closes = spec.closes_at
        if closes:
            closes = closes + (due - spec.due_at) if spec.due_at else max(closes, due)
        opens = spec.opens_at if spec.opens_at and spec.opens_at < due else None
        moments = {
            key: moment and moment.astimezone(self.zone).isoformat(timespec="minutes")
            for key, moment in (("opens", opens), ("due", due), ("closes", closes))
        }
        kept = spec.model_dump(include=set(DeadlineSpec.model_fields))
        return DeadlineSpec.model_validate({**kept, **moments})

    def due(self, standing: Standing | None) -> datetime | None:
        return self._extension(standing) or self.deadline.due_at

    def closes(self, standing: Standing | None) -> datetime | None:
        closes, extension = self.deadline.closes_at, self._extension(standing)
        if closes is None or extension is None:
            return closes
        grace = timedelta(minutes=self.deadline.grace_minutes)
        return max(closes, extension + grace + _REST_OF_MINUTE)

    def rules(self, standing: Standing | None) -> list[str]:
        sentences = describe(self.deadline, self._extension(standing))
        if minutes := self.attempts.cooldown_minutes:
            sentences.append(f"Attempts must be {minutes:g} minutes apart.")
        return sentences

    def lateness(self, arrived_at: datetime, standing: Standing | None) -> Lateness:
        return lateness(self.deadline, arrived_at, self._extension(standing))

    def _extension(self, standing: Standing | None) -> datetime | None:
        """One that the class's own deadline has overtaken must not make its holder late."""
        extension, due = standing.extension if standing else None, self.deadline.due_at
        return extension if extension and due and extension > due else None
