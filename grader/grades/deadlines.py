"""When one student's work is due, and what lateness costs. Doubt goes the student's way."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from ..course.dates import write_moment
from ..course.policy_spec import DeadlineSpec, PenaltySpec


@dataclass(frozen=True)
class Lateness:
    """`reason` is for the student. `doubt` tells staff what could not be known."""

    late: bool = False
    percent: float = 0.0
    reason: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Deadline:
    """The class's dates, with a student's `extension`. If `waived`, their work is never late."""

    spec: DeadlineSpec
    extension: datetime | None = None
    waived: bool = False

    @property
    def is_extended(self) -> bool:
        """An extension counts only while it is later than the class's own deadline."""
        return bool(self.extension and self.spec.due_at and self.extension > self.spec.due_at)

    @property
    def due(self) -> datetime | None:
        return self.extension if self.is_extended else self.spec.due_at

    @property
    def closes(self) -> datetime | None:
        """The last instant at which work is taken. An extension keeps its grace period."""
        if not (self.spec.closes_at and self.extension and self.is_extended):
            return self.spec.closes_at
        end = self.extension.astimezone(timezone.utc) + timedelta(minutes=self.spec.grace_minutes)
        return max(self.spec.closes_at, end.replace(second=59, microsecond=999_999))

    def lateness(self, arrived: datetime | None, *, called_late: bool = False) -> Lateness:
        """A time without a zone is in the assignment's. `called_late` is an LMS's verdict."""
        if self.waived:
            return Lateness()
        if arrived is None:
            return self._without_a_time() if called_late else Lateness()
        spec, due = self.spec, self.due
        # In UTC, because Python subtracts the wall clocks of two times that share a zone.
        arrived = arrived.replace(tzinfo=arrived.tzinfo or spec.zone).astimezone(timezone.utc)
        # Work that is due at 23:59 is on time throughout that minute.
        arrived = arrived.replace(second=0, microsecond=0)
        if due is None or arrived - due <= timedelta(minutes=spec.grace_minutes):
            return Lateness()
        reason = (
            f"Handed in on {write_moment(arrived, spec.zone)}, "
            f"after the deadline of {write_moment(due, spec.zone)}."
        )
        if not (penalty := spec.late_penalty):
            return Lateness(True, reason=reason)
        # A day ends at the deadline's time of day, even when the clocks change.
        by_the_clock = arrived.astimezone(spec.zone) - due.astimezone(spec.zone)
        steps = {
            "day": by_the_clock / timedelta(days=1),
            "hour": (arrived - due) / timedelta(hours=1),
            "once": 1,
        }[penalty.per]
        return Lateness(True, _percent(penalty, max(1, math.ceil(steps))), reason)

    def describe(self) -> list[str]:
        """The rule, in sentences for a student."""
        spec, sentences = self.spec, []
        if spec.opens_at:
            sentences.append(f"Opens on {write_moment(spec.opens_at, spec.zone)}.")
        if self.due:
            extended = ", with your extension" if self.is_extended else ""
            sentences.append(f"Due on {write_moment(self.due, spec.zone)}{extended}.")
        if spec.grace_minutes:
            sentences.append(f"Work up to {spec.grace_minutes:g} minutes late counts as on time.")
        if penalty := spec.late_penalty:
            rate = "" if penalty.per == "once" else f" for each {penalty.per} begun"
            cap = f", up to {penalty.cap:g}%" if penalty.cap < 100 else ""
            sentences.append(f"Late work loses {penalty.percent:g}% of its score{rate}{cap}.")
        if self.closes:
            sentences.append(f"No work is taken after {write_moment(self.closes, spec.zone)}.")
        return sentences

    def _without_a_time(self) -> Lateness:
        """Take only the penalty that is certain."""
        reason = "The LMS marks this work as late."
        if not (penalty := self.spec.late_penalty):
            return Lateness(True, reason=reason)
        if self.extension or self.spec.grace_minutes:
            allowance = "extension" if self.extension else "grace period"
            return Lateness(True, doubt=f"no penalty, as it may be within the {allowance}")
        percent = _percent(penalty, 1)
        may_be_more = penalty.per != "once" and percent < penalty.cap
        return Lateness(True, percent, reason, f"counted as one {penalty.per} late" * may_be_more)


def check_extension(spec: DeadlineSpec, until: datetime) -> None:
    """Raise ValueError, with the reason, for an extension that would have no effect."""
    if spec.due_at is None:
        raise ValueError("the assignment has no due date to extend")
    if not Deadline(spec, until).is_extended:
        raise ValueError(f"the class has longer, until {write_moment(spec.due_at, spec.zone)}")


def with_due_date(spec: DeadlineSpec, due: datetime) -> DeadlineSpec:
    """The dates of a class that has a due date of its own. Closing moves along with it."""
    closes = spec.closes_at
    if closes:
        closes = closes + (due - spec.due_at) if spec.due_at else max(closes, due)
    opens = spec.opens_at if spec.opens_at and spec.opens_at < due else None
    moments = {
        key: moment and moment.astimezone(spec.zone).isoformat(timespec="minutes")
        for key, moment in (("opens", opens), ("due", due), ("closes", closes))
    }
    kept = spec.model_dump(include=set(DeadlineSpec.model_fields))
    return DeadlineSpec.model_validate({**kept, **moments})


def _percent(penalty: PenaltySpec, steps: int) -> float:
    return min(round(penalty.percent * steps, 6), penalty.cap)
