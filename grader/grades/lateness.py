"""Whether work is late, and what that costs. Doubt always goes the student's way."""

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


def lateness(
    spec: DeadlineSpec, arrived: datetime | None, until: datetime | None = None
) -> Lateness:
    """`until` is the student's own deadline. A time without a zone is in the assignment's."""
    due = _deadline(spec, until)
    if arrived is None or due is None:
        return Lateness()
    # In UTC, because Python subtracts the wall clocks of two times that share a zone.
    arrived = arrived.replace(tzinfo=arrived.tzinfo or spec.zone).astimezone(timezone.utc)
    # Work that is due at 23:59 is on time throughout that minute.
    arrived = arrived.replace(second=0, microsecond=0)
    if arrived - due <= timedelta(minutes=spec.grace_minutes):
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


def marked_late(spec: DeadlineSpec, until: datetime | None = None) -> Lateness:
    """For work that an LMS calls late without giving a time: only what is certain is taken."""
    reason = "The LMS marks this work as late."
    if not (penalty := spec.late_penalty):
        return Lateness(True, reason=reason)
    if until or spec.grace_minutes:
        allowance = "extension" if until else "grace period"
        return Lateness(True, doubt=f"no penalty, as it may be within the {allowance}")
    percent = _percent(penalty, 1)
    may_be_more = penalty.per != "once" and percent < penalty.cap
    return Lateness(True, percent, reason, f"counted as one {penalty.per} late" * may_be_more)


def describe(spec: DeadlineSpec, until: datetime | None = None) -> list[str]:
    """The rule, in sentences for a student."""
    sentences = []
    if spec.opens_at:
        sentences.append(f"Opens on {write_moment(spec.opens_at, spec.zone)}.")
    if due := _deadline(spec, until):
        extended = ", with your extension" if due == until else ""
        sentences.append(f"Due on {write_moment(due, spec.zone)}{extended}.")
    if spec.grace_minutes:
        sentences.append(f"Work up to {spec.grace_minutes:g} minutes late counts as on time.")
    if penalty := spec.late_penalty:
        rate = "" if penalty.per == "once" else f" for each {penalty.per} begun"
        cap = f", up to {penalty.cap:g}%" if penalty.cap < 100 else ""
        sentences.append(f"Late work loses {penalty.percent:g}% of its score{rate}{cap}.")
    if spec.closes_at:
        closes = max(spec.closes_at, until or spec.closes_at)
        sentences.append(f"No work is taken after {write_moment(closes, spec.zone)}.")
    return sentences


def _deadline(spec: DeadlineSpec, until: datetime | None) -> datetime | None:
    """An extension does no harm when the whole class is later given longer."""
    return max(filter(None, (spec.due_at, until)), default=None)


def _percent(penalty: PenaltySpec, steps: int) -> float:
    return min(round(penalty.percent * steps, 6), penalty.cap)
