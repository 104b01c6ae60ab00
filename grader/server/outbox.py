"""Which grade each LMS gradebook cell is owed, and when to try sending it.

Every function works inside the caller's transaction, so a grade and its delivery are stored
together or not at all.
"""

import math
import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..lms.lti.errors import LtiError, PlatformError, StaleScore
from ..lms.lti.grades import Score
from .storage.columns import now
from .storage.tables import Delivery, DeliveryState, Link, Member

# Moodle refuses a second score within the same second.
SPACING = timedelta(seconds=1)
OUTAGE_WAIT_SECONDS = (1, 600)
REFUSAL_WAIT_SECONDS = (600, 86_400)

_PASSING_STATUSES = (401, 408, 429)


@dataclass(frozen=True)
class Outcome:
    """How a try ended. After a stale score, `held` is what the LMS says that it holds."""

    error: LtiError | None = None
    held: float | None = None


def post(
    db: Session,
    link: Link,
    member_id: int,
    score: float,
    maximum: float,
    submitted_at: datetime | None,
) -> None:
    """The new grade takes the place of any that is still waiting."""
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
        _rest(delivery, "withdrawn", "There is no final grade now. The LMS keeps what it has.")


def forget(db: Session, link: Link) -> None:
    """The link now stands for another assignment or column, so nothing owed so far applies."""
    for member_id in db.scalars(select(Delivery.member_id).filter_by(link_id=link.id)).all():
        withdraw(db, link, member_id)


def restamp(delivery: Delivery) -> None:
    """Send the grade as a change made now, which replaces whatever the LMS holds."""
    moment = max(now(), delivery.tried_at + SPACING) if delivery.tried_at else now()
    if delivery.stamp:
        moment = max(moment, delivery.stamp + timedelta(milliseconds=1))
    delivery.stamp = delivery.next_try_at = moment
    delivery.state, delivery.message, delivery.tries = "waiting", "", 0


def hurry(delivery: Delivery) -> None:
    """Try at once. The stamp stays, so a newer grade in the LMS is still safe."""
    delivery.state, delivery.next_try_at, delivery.tries = "waiting", max(now(), delivery.stamp), 0


def begin_try(delivery: Delivery, member: Member) -> Score:
    """Record what the LMS is about to be told, in case the server dies before it hears back."""
    is_new = delivery.submitted_at is not None and (
        delivery.announced_at is None or delivery.submitted_at > delivery.announced_at
    )
    if is_new:
        delivery.announced_at = delivery.submitted_at
    delivery.offered = sorted({*delivery.offered, delivery.score / delivery.maximum})
    delivery.tries += 1
    delivery.tried_at = now()
    return Score(
        member.subject,
        delivery.score,
        delivery.maximum,
        delivery.stamp,
        delivery.submitted_at,
        is_new,
    )


def end_try(delivery: Delivery, sent: Score, outcome: Outcome) -> None:
    error = outcome.error
    delivery.tried_at = now()
    if error and sent.new_submission and not getattr(error, "maybe_applied", False):
        delivery.announced_at = None
    if delivery.stamp != sent.timestamp or delivery.state == "withdrawn":
        return
    fraction = sent.given / sent.maximum
    if error is None or _is_one_of(outcome.held, [fraction]):
        delivery.offered = [fraction]
        _rest(delivery, "delivered")
    elif not isinstance(error, StaleScore):
        _try_later(delivery, error)
    elif outcome.held is None or _is_one_of(outcome.held, delivery.offered):
        # It holds no grade, or an earlier one of ours, dated by a clock that is ahead of this one.
        _try_later(delivery, error)
        delivery.stamp = delivery.next_try_at or delivery.stamp
    else:
        _rest(delivery, "superseded", "The grade was changed in the LMS after this one was made.")


def _is_one_of(held: float | None, fractions: list[float]) -> bool:
    return held is not None and any(math.isclose(held, each, abs_tol=1e-5) for each in fractions)


def _rest(delivery: Delivery, state: DeliveryState, message: str = "") -> None:
    delivery.state, delivery.message, delivery.next_try_at = state, message, None


def _try_later(delivery: Delivery, error: LtiError) -> None:
    """A refusal is tried again too, though seldom: staff may yet publish the assignment."""
    refused = _is_refusal(error)
    first, longest = REFUSAL_WAIT_SECONDS if refused else OUTAGE_WAIT_SECONDS
    seconds = min(first * 2 ** min(delivery.tries - 1, 20), longest) * random.uniform(1, 1.5)
    asked = min(getattr(error, "retry_after", 0), longest)
    delivery.next_try_at = now() + timedelta(seconds=max(seconds, asked))
    delivery.state, delivery.message = ("refused" if refused else "waiting"), str(error)


def _is_refusal(error: LtiError) -> bool:
    if not isinstance(error, PlatformError):
        return True
    if error.status is None or isinstance(error, StaleScore):
        return False
    return error.status < 500 and error.status not in _PASSING_STATUSES
