"""Which grade each LMS gradebook cell should hold, and when to try sending it.

Every function works inside the caller's transaction, so a grade and its delivery are stored
together or not at all.

An LMS's reply to a score proves little: Canvas lets it replace a teacher's grade, and Moodle
answers 200 yet keeps a teacher's override. So a try reads the cell, writes only over a grade of
ours or one that staff agreed to replace, and reads the cell again.
"""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from ..lms.lti.errors import LtiError, PlatformError
from ..lms.lti.grade_service import Score
from .storage.columns import now
from .storage.database import rows
from .storage.tables import Delivery, DeliveryState, Link, Member

# Moodle refuses a second score within the same second.
SPACING = timedelta(seconds=1)
OUTAGE_WAIT_SECONDS = (1, 600)
REFUSAL_WAIT_SECONDS = (600, 86_400)

_DATE_KEPT = "The LMS allows no more attempts, so it keeps the date of an earlier one."


@dataclass(frozen=True)
class Try:
    """One try at a cell: the score, and the delivery's fields as they were before it began."""

    score: Score
    replaceable: list[float]
    overwrite: bool
    was_delivered: bool
    announced_at: datetime | None
    announcement_unsure: bool

    def score_to_post(self, held: float | None) -> Score | None:
        """What to post to a cell that holds this fraction. None means to leave it alone."""
        is_there = _is_one_of(held, [self.score.fraction])
        may_replace = held is None or self.overwrite or _is_one_of(held, self.replaceable)
        if self.was_delivered or not (is_there or may_replace):
            return None
        if is_there:
            return self.score if self.score.new_submission else None
        # A post that may have arrived did not, since the grade is not there.
        return replace(self.score, new_submission=True) if self.announcement_unsure else self.score


@dataclass
class TryResult:
    """How far a try got. `readings` are the fractions that the cell held, in order."""

    readings: list[float | None]
    posted: Score | None = None
    accepted: Score | None = None
    is_stale: bool = False
    error: LtiError | None = None

    @property
    def maybe_applied(self) -> bool:
        is_unsure = isinstance(self.error, PlatformError) and self.error.maybe_applied
        return bool(self.accepted or (self.posted and is_unsure and not self.is_stale))


def post(
    db: Session,
    link: Link,
    member_id: int,
    score: float,
    maximum: float,
    submitted_at: datetime | None,
) -> None:
    """Queue a grade for the LMS, in place of any that is still waiting."""
    delivery = db.get(Delivery, (link.id, member_id))
    if delivery is None:
        delivery = Delivery(link_id=link.id, member_id=member_id)
        db.add(delivery)
    elif delivery.state != "withdrawn" and (
        (delivery.score, delivery.maximum, delivery.submitted_at) == (score, maximum, submitted_at)
    ):
        return
    delivery.score, delivery.maximum, delivery.submitted_at = score, maximum, submitted_at
    restamp(delivery)


def withdraw(db: Session, link: Link, member_id: int) -> None:
    """Stop sending a grade that no longer stands. What the LMS already has is left there."""
    if delivery := db.get(Delivery, (link.id, member_id)):
        _finish(delivery, "withdrawn", "There is no final grade now. The LMS keeps what it has.")


def forget(db: Session, link: Link) -> None:
    """Drop a link's deliveries, because it now stands for another assignment or column."""
    for delivery in rows(db, Delivery, link_id=link.id):
        withdraw(db, link, delivery.member_id)
        delivery.announced_at, delivery.overwrite = None, False


def restamp(delivery: Delivery) -> None:
    """Queue the grade as a change made now."""
    moment = max(now(), delivery.tried_at + SPACING) if delivery.tried_at else now()
    if delivery.stamp:
        moment = max(moment, delivery.stamp + timedelta(milliseconds=1))
    delivery.stamp = delivery.next_try_at = moment
    delivery.state, delivery.message, delivery.tries = "waiting", "", 0
    delivery.was_delivered = False


def overwrite(delivery: Delivery) -> None:
    """Staff agree to replace the LMS's grade: the one shown to them, or else the next one read."""
    if delivery.state in ("superseded", "overridden") and delivery.held is not None:
        delivery.replaceable = sorted({*delivery.replaceable, delivery.held})
    else:
        delivery.overwrite = True
    restamp(delivery)


def hurry(delivery: Delivery) -> None:
    """Try at once. A grade that was delivered before is only read back."""
    delivery.state, delivery.next_try_at, delivery.tries = "waiting", max(now(), delivery.stamp), 0


def begin_try(delivery: Delivery, member: Member) -> Try:
    """Record what the LMS is about to be told, in case the server dies before it hears back."""
    submitted_at = delivery.submitted_at
    is_new = submitted_at is not None and submitted_at != delivery.announced_at
    score = Score(
        member.subject, delivery.score, delivery.maximum, delivery.stamp, submitted_at, is_new
    )
    begun = Try(
        score,
        delivery.replaceable,
        delivery.overwrite,
        delivery.was_delivered,
        delivery.announced_at,
        delivery.announcement_unsure,
    )
    if is_new:
        delivery.announced_at, delivery.announcement_unsure = submitted_at, True
    delivery.replaceable = sorted({*delivery.replaceable, score.fraction})
    delivery.tries += 1
    delivery.tried_at = now()
    return begun


def end_try(delivery: Delivery, begun: Try, result: TryResult) -> None:
    delivery.tried_at = now()
    _note_what_the_lms_has(delivery, begun, result)
    if delivery.stamp != begun.score.timestamp or delivery.state == "withdrawn":
        return
    held = delivery.held
    if result.error:
        _try_after_error(delivery, result.error)
    elif _is_one_of(held, [begun.score.fraction]):
        delivery.replaceable, delivery.was_delivered = [begun.score.fraction], True
        delivery.announcement_unsure = False
        _finish(
            delivery, "delivered", "" if result.accepted in (None, result.posted) else _DATE_KEPT
        )
    elif result.accepted:
        _try_later(delivery, "overridden", REFUSAL_WAIT_SECONDS)
        delivery.stamp = now() + SPACING
    elif result.is_stale and (held is None or _is_one_of(held, delivery.replaceable)):
        # The cell may be written, but is dated by a clock that is ahead of this one.
        message = "The LMS dates its grade later than this one."
        delivery.stamp = _try_later(delivery, "waiting", OUTAGE_WAIT_SECONDS, message)
    else:
        _try_later(delivery, "superseded", REFUSAL_WAIT_SECONDS)
        # If the teacher takes their grade back, Moodle shows our last one, which may be outdated.
        delivery.was_delivered &= held is None


def _note_what_the_lms_has(delivery: Delivery, begun: Try, result: TryResult) -> None:
    """Replace the cautious guesses of `begin_try` by what the try found."""
    if not result.maybe_applied:
        delivery.announced_at = begun.announced_at
        delivery.announcement_unsure = begun.announcement_unsure
        if begun.score.fraction not in begun.replaceable:
            delivery.replaceable = sorted(set(delivery.replaceable) - {begun.score.fraction})
    elif result.accepted:
        delivery.announcement_unsure = False
    if not result.readings:
        return
    first, delivery.held = result.readings[0], result.readings[-1]
    if begun.overwrite:
        delivery.overwrite = False
        if first is not None:
            delivery.replaceable = sorted({*delivery.replaceable, first})


def _is_one_of(held: float | None, fractions: Iterable[float]) -> bool:
    return held is not None and any(math.isclose(held, each, abs_tol=1e-5) for each in fractions)


def _finish(delivery: Delivery, state: DeliveryState, message: str = "") -> None:
    delivery.state, delivery.message, delivery.next_try_at = state, message, None


def _try_after_error(delivery: Delivery, error: LtiError) -> None:
    """Try again soon after an outage, and seldom after a refusal, which staff may yet mend."""
    if isinstance(error, PlatformError) and error.is_temporary:
        _try_later(delivery, "waiting", OUTAGE_WAIT_SECONDS, str(error), error.retry_after)
    else:
        _try_later(delivery, "refused", REFUSAL_WAIT_SECONDS, str(error))


def _try_later(
    delivery: Delivery,
    state: DeliveryState,
    waits: tuple[float, float],
    message: str = "",
    asked_wait: float = 0,
) -> datetime:
    """Set and return the time of the next try. Each wait doubles, within the bounds of `waits`."""
    first, longest = waits
    seconds = min(first * 2 ** min(delivery.tries - 1, 20), longest) * random.uniform(1, 1.5)
    delivery.state, delivery.message = state, message
    delivery.next_try_at = now() + timedelta(seconds=max(seconds, min(asked_wait, longest)))
    return delivery.next_try_at
