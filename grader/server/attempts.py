"""Whether someone may submit, and what to tell them about the time."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

from ..course.dates import write_moment
from .errors import Refusal
from .rules import Rules
from .storage.tables import GradeRecord, Member, StoredSubmission

_MINUTE = timedelta(minutes=1)
_HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Allowance:
    rules: Rules
    member: Member
    record: GradeRecord | None
    history: Sequence[StoredSubmission]

    @property
    def used(self) -> list[StoredSubmission]:
        """The submissions that use an attempt. One in the queue does, unless it fails there."""
        return [each for each in self.history if not each.is_free]

    @property
    def limit(self) -> int | None:
        limit = self.rules.attempts.limit
        return limit and limit + (self.record.extra_attempts if self.record else 0)

    def is_over(self, moment: datetime) -> bool:
        """Whether no more work can come. An attempt in the queue may yet be given back."""
        closes = self.rules.closes(self.record)
        graded = sum(each.state == "graded" for each in self.used)
        return bool(closes and moment > closes) or bool(self.limit and graded >= self.limit)

    def refusal(self, moment: datetime) -> Refusal | None:
        """Why work would be refused at this moment, if it would. Staff are never refused."""
        if self.member.is_staff:
            return None
        closes, zone = self.rules.closes(self.record), self.rules.zone
        if closes and moment > closes:
            message = f"This assignment has closed. It ended on {write_moment(closes, zone)}."
            return Refusal(message, HTTPStatus.FORBIDDEN)
        if self.limit and len(self.used) >= self.limit:
            return Refusal("You have no attempts left.", HTTPStatus.FORBIDDEN)
        ready = self._cooldown_end
        if ready is None or ready <= moment:
            return None
        if closes and ready > closes:
            message = (
                f"You cannot submit again: the assignment closes on {write_moment(closes, zone)}, "
                "before the wait between attempts is over."
            )
            return Refusal(message, HTTPStatus.FORBIDDEN)
        return self._wait(ready, moment)

    def late_notice(self, moment: datetime) -> str:
        """What to say beside Hand in, if the soonest possible attempt would be late."""
        soonest = max(moment, self._cooldown_end or moment)
        deadline = self.rules.deadline_of(self.record)
        late, due = deadline.lateness(soonest), deadline.due
        if not late.late or due is None:
            return ""
        subject = "Work handed in now is" if soonest == moment else "That attempt will be"
        cost = f" It loses {late.percent:g}% of its score." if late.percent else ""
        return f"{subject} late: it was due on {write_moment(due, self.rules.zone)}.{cost}"

    def seconds_unchanged(self, moment: datetime) -> float:
        """For how long `refusal` and `late_notice` will say the same, up to an hour."""
        changes = [moment + _HOUR, self.rules.closes(self.record)]
        if (ready := self._cooldown_end) and ready > moment:
            changes.append(moment + ((ready - moment) % _MINUTE or _MINUTE))
        start = moment.replace(second=0, microsecond=0)
        minutes = [start + count * _MINUTE for count in range(61)]
        notice = self.late_notice(moment)
        at = bisect_left(minutes, True, 1, key=lambda each: self.late_notice(each) != notice)
        changes += minutes[at : at + 1]
        soonest = min(each for each in changes if each and each >= moment)
        return (soonest - moment).total_seconds()

    @property
    def _cooldown_end(self) -> datetime | None:
        minutes, used = self.rules.attempts.cooldown_minutes, self.used
        if self.member.is_staff or not (minutes and used):
            return None
        return used[-1].arrived_at + minutes * _MINUTE

    def _wait(self, ready: datetime, moment: datetime) -> Refusal:
        seconds = math.ceil((ready - moment).total_seconds())
        delay = f"{math.ceil(seconds / 60)} minutes" if seconds > 60 else "a minute or less"
        local = (ready + timedelta(microseconds=999_999)).astimezone(self.rules.zone)
        day = f" on {local.day} {local:%b}" if ready - moment > 12 * _HOUR else ""
        message = f"You can submit again in {delay}, at {local:%H:%M:%S %Z}{day}."
        return Refusal(message, HTTPStatus.TOO_MANY_REQUESTS, seconds)
