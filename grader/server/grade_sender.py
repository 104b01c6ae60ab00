"""Carrying the outbox's grades to the platforms."""

import logging
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from ..lms.lti.errors import LtiError, PlatformError, StaleScore
from ..lms.lti.grades import Score, held_fraction, send_score
from ..lms.lti.parties import Platform
from ..lms.lti.services import Services
from . import outbox
from .background import Loop
from .storage.columns import now
from .storage.database import Database
from .storage.tables import Cohort, Delivery, Link, Member, Registration

log = logging.getLogger(__name__)

# A platform that hangs ties up only its own share of the threads.
THREADS = 16
PER_PLATFORM = 4
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class _Errand:
    cell: tuple[int, int]
    registration_id: int
    platform: Platform
    line_item: str
    score: Score


class Courier:
    """Each gradebook cell has at most one request under way, so its scores arrive in order."""

    def __init__(self, database: Database, services: Services) -> None:
        self._database = database
        self._services = services
        self._threads = ThreadPoolExecutor(THREADS)
        self._under_way: dict[Future[outbox.Outcome], _Errand] = {}
        self._loop = Loop(self.step, POLL_SECONDS)

    def start(self) -> None:
        self._loop.start()

    def close(self) -> None:
        self._loop.stop()
        self._threads.shutdown(cancel_futures=True)

    def step(self) -> None:
        ended = [future for future in self._under_way if future.done()]
        with self._database.writing() as db:
            for future in ended:
                errand = self._under_way[future]
                outbox.end_try(db.get_one(Delivery, errand.cell), errand.score, future.result())
            busy = [errand for future, errand in self._under_way.items() if future not in ended]
            errands = _claim(db, busy)
        for future in ended:
            del self._under_way[future]
        for errand in errands:
            future = self._threads.submit(self._carry, errand)
            self._under_way[future] = errand
            future.add_done_callback(lambda _: self._loop.wake())

    def _carry(self, errand: _Errand) -> outbox.Outcome:
        try:
            send_score(self._services, errand.platform, errand.line_item, errand.score)
        except StaleScore as error:
            return self._look_into(errand, error)
        except LtiError as error:
            return outbox.Outcome(error)
        except Exception as error:
            log.exception("A grade could not be sent.")
            return outbox.Outcome(LtiError(f"{type(error).__name__}: {error}"))
        return outbox.Outcome()

    def _look_into(self, errand: _Errand, stale: StaleScore) -> outbox.Outcome:
        """A stale score may be a repeat of our own, or older than a teacher's change."""
        try:
            user = errand.score.user
            held = held_fraction(self._services, errand.platform, errand.line_item, user)
        except LtiError as error:
            message = f"The LMS has a grade as new as this one, which cannot be read. {error}"
            return outbox.Outcome(PlatformError(message, getattr(error, "status", None)))
        return outbox.Outcome(stale, held)


def _claim(db: Session, busy: list[_Errand]) -> list[_Errand]:
    load = Counter(errand.registration_id for errand in busy)
    full = [registration for registration, count in load.items() if count >= PER_PLATFORM]
    due = (
        select(Delivery, Link.line_item, Member, Registration)
        .join(Link, Link.id == Delivery.link_id)
        .join(Member, Member.id == Delivery.member_id)
        .join(Cohort, Cohort.id == Link.cohort_id)
        .join(Registration, Registration.id == Cohort.registration_id)
        .where(Delivery.next_try_at <= now(), Registration.id.not_in(full))
        .where(tuple_(Delivery.link_id, Delivery.member_id).not_in([each.cell for each in busy]))
        .order_by(Delivery.next_try_at)
        .limit(min(PER_PLATFORM, THREADS - len(busy)))
    )
    errands = []
    for delivery, line_item, member, registration in db.execute(due).all():
        if load[registration.id] < PER_PLATFORM:
            load[registration.id] += 1
            cell, score = (delivery.link_id, member.id), outbox.begin_try(delivery, member)
            errands.append(_Errand(cell, registration.id, registration.platform, line_item, score))
    return errands
