"""Sending the outbox's grades to the platforms."""

import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from ..lms.lti.errors import LtiError, PlatformError, StaleScore
from ..lms.lti.grade_service import held_fraction, send_score
from ..lms.lti.parties import Platform
from ..lms.lti.services import Services
from . import outbox
from .background import BackgroundThread
from .storage.columns import now
from .storage.database import Database
from .storage.tables import CourseInstance, Delivery, Link, Member, Registration

log = logging.getLogger(__name__)

# A platform that hangs ties up only its own share of the threads.
THREADS = 16
PER_PLATFORM = 4
POLL_SECONDS = 0.25
LONGEST_DELAY = timedelta(minutes=5)


@dataclass(frozen=True)
class _Job:
    cell: tuple[int, int]
    registration_id: int
    platform: Platform
    line_item: str
    begun: outbox.Try


class GradeSender:
    """Sends grades, with one request at a time for each cell so that they arrive in order.

    While grading `is_behind`, students' reports come first, and a grade may wait `LONGEST_DELAY`.
    """

    def __init__(
        self, database: Database, services: Services, is_behind: Callable[[], bool] = lambda: False
    ) -> None:
        self._is_behind = is_behind
        self._database = database
        self._services = services
        self._threads = ThreadPoolExecutor(THREADS)
        self._under_way: dict[Future[outbox.TryResult], _Job] = {}
        self._thread = BackgroundThread(self.step, POLL_SECONDS)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._thread.stop()
        self._threads.shutdown(cancel_futures=True)

    def step(self) -> None:
        ended = [future for future in self._under_way if future.done()]
        with self._database.writing() as db:
            for future in ended:
                job = self._under_way[future]
                outbox.end_try(db.get_one(Delivery, job.cell), job.begun, future.result())
            busy = [job for future, job in self._under_way.items() if future not in ended]
            jobs = _claim(db, busy, now() - LONGEST_DELAY * self._is_behind())
        for future in ended:
            del self._under_way[future]
        for job in jobs:
            future = self._threads.submit(self._run, job)
            self._under_way[future] = job
            future.add_done_callback(lambda _: self._thread.wake())

    def _run(self, job: _Job) -> outbox.TryResult:
        result = outbox.TryResult([])
        try:
            self._read_write_read(job, result)
        except LtiError as error:
            result.error = error
        except Exception as error:
            log.exception("A grade could not be sent.")
            result.error = LtiError(f"{type(error).__name__}: {error}")
        return result

    def _read_write_read(self, job: _Job, result: outbox.TryResult) -> None:
        result.readings.append(self._read(job))
        result.posted = job.begun.score_to_post(result.readings[0])
        if result.posted is None:
            return
        try:
            result.accepted = send_score(self._services, job.platform, job.line_item, result.posted)
        except StaleScore:
            result.is_stale = True
        result.readings.append(self._read(job))

    def _read(self, job: _Job) -> float | None:
        try:
            return held_fraction(self._services, job.platform, job.line_item, job.begun.score.user)
        except PlatformError as error:
            message = f"The grade in the LMS cannot be read. {error}"
            raise PlatformError(message, error.status, retry_after=error.retry_after) from error


def _claim(db: Session, busy: list[_Job], due_by: datetime) -> list[_Job]:
    load = Counter(job.registration_id for job in busy)
    full = [registration for registration, count in load.items() if count >= PER_PLATFORM]
    due = (
        select(Delivery, Link.line_item, Member, Registration)
        .join(Link, Link.id == Delivery.link_id)
        .join(Member, Member.id == Delivery.member_id)
        .join(CourseInstance, CourseInstance.id == Link.course_id)
        .join(Registration, Registration.id == CourseInstance.registration_id)
        .where(Delivery.next_try_at <= due_by, Registration.id.not_in(full))
        .where(tuple_(Delivery.link_id, Delivery.member_id).not_in([each.cell for each in busy]))
        .order_by(Delivery.next_try_at)
        .limit(min(PER_PLATFORM, THREADS - len(busy)))
    )
    jobs = []
    for delivery, line_item, member, registration in db.execute(due).all():
        if load[registration.id] < PER_PLATFORM:
            load[registration.id] += 1
            cell, begun = (delivery.link_id, member.id), outbox.begin_try(delivery, member)
            jobs.append(_Job(cell, registration.id, registration.platform, line_item, begun))
    return jobs
