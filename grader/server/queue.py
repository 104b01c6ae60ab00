"""Grading what waits in the database. Nothing else is remembered, so a restart just goes on."""

import logging
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial

from sqlalchemy import BindParameter, Executable, bindparam, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ..grading.grader import Grader
from ..grading.results import Result
from . import grades, previews, regrades, submissions
from .assignments import Assignments
from .background import BackgroundThread
from .notifications import Notifications
from .resubmission import DrawnResult, Draws, GradingJob
from .rules import Rules
from .storage.columns import now
from .storage.database import BATCH_SIZE, Database
from .storage.tables import (
    Content,
    Coursework,
    GradeRecord,
    Member,
    PreviewResult,
    Regrade,
    StoredSubmission,
)
from .workers import ServerWorkers

log = logging.getLogger(__name__)

MAX_TRIES = 3
POLL_SECONDS = 0.2
RETRY_SECONDS = 1
SLOW_SECONDS = 0.5
SLOW_FACTOR = 5
RECENT_JOBS = 32
# Jobs that are read before a worker is free for them, so that it does not wait for the database.
READ_AHEAD = 2
LONG_WAIT = timedelta(seconds=0.5)
BEHIND_SECONDS = 1
# While uploads wait, results are stored this often: many together cost far less than each alone.
GATHER_SECONDS = 0.25

_ROWS_TO_UPDATE = (
    select(StoredSubmission, Content, Coursework, Member, GradeRecord)
    .select_from(StoredSubmission)
    .join(Content)
    .join(Coursework)
    .join(Member)
    .outerjoin(
        GradeRecord,
        (GradeRecord.coursework_id == Coursework.id) & (GradeRecord.member_id == Member.id),
    )
    .where(StoredSubmission.id.in_(bindparam("ids", expanding=True)))
)


@dataclass(frozen=True)
class _Job:
    """A submission to grade. With a `batch`, it is for a regrade's preview."""

    submission_id: int
    member_id: int
    arrived_at: datetime
    version: str
    batch: str | None = None


@dataclass(frozen=True)
class _Running:
    future: Future[DrawnResult]
    started: float


class Queue:
    """One thread keeps the workers busy, and another stores what they return.

    A job that takes far longer than is usual, as an endless loop does, gives up its place to the
    next, which a spare worker takes.
    """

    def __init__(
        self, database: Database, assignments: Assignments, workers: ServerWorkers
    ) -> None:
        self.notifications = Notifications()
        self._database = database
        self._assignments = assignments
        self._workers = workers
        self._next: deque[tuple[_Job, GradingJob | Exception]] = deque()
        # Only the starting thread adds to this, and only the storing thread removes.
        self._under_way: dict[_Job, _Running] = {}
        self._durations: defaultdict[str, deque[float]] = defaultdict(
            partial(deque, maxlen=RECENT_JOBS)
        )
        self._failures: Counter[_Job] = Counter()
        self._unusable: set[str] = set()
        self._behind_until = 0.0
        self._when_idle: list[Callable[[], None]] = []
        self._starter = BackgroundThread(self._start_more, POLL_SECONDS)
        self._storer = BackgroundThread(self._store_ended, RETRY_SECONDS)

    def start(self) -> None:
        self._starter.start()
        self._storer.start()

    def wake(self) -> None:
        self._starter.wake()

    def when_idle(self, action: Callable[[], None]) -> None:
        """Call `action` once, as soon as there is nothing to grade."""
        self._when_idle.append(action)

    def is_behind(self) -> bool:
        """Whether uploads have lately had to wait for a worker."""
        return time.monotonic() < self._behind_until

    def close(self) -> None:
        self._starter.stop()
        self._storer.stop()

    def _start_more(self) -> None:
        while True:
            while self._next and self._has_room():
                self._start(*self._next.popleft())
            if len(self._next) >= READ_AHEAD or not self._read_next():
                break
        while self._when_idle and not (self._under_way or self._next):
            self._when_idle.pop()()

    def _has_room(self) -> bool:
        under_way, capacity = self._under_way.copy(), self._workers.capacity
        running = [job for job, each in under_way.items() if not each.future.done()]
        slow = sum(self._is_slow(job, under_way[job].started) for job in running)
        is_storing_behind = len(under_way) - len(running) >= capacity + BATCH_SIZE
        return not is_storing_behind and len(running) < capacity + min(slow, self._workers.spares)

    def _is_slow(self, job: _Job, started: float) -> bool:
        # The lower quartile, which a few endless loops do not move.
        recent = sorted(self._durations[job.version].copy())
        usual = recent[len(recent) // 4] if len(recent) >= RECENT_JOBS // 4 else 0
        return time.monotonic() - started > max(SLOW_SECONDS, SLOW_FACTOR * usual)

    def _ended(self, job: _Job, started: float, _future: object) -> None:
        self._durations[job.version].append(time.monotonic() - started)
        self._starter.wake()
        self._storer.wake()

    def _read_next(self) -> bool:
        """Read one more job from the database. Returns whether one was waiting."""
        # Before the database is read, or a job that has just been stored could start again.
        busy = {job.member_id for job in (*self._under_way.copy(), *(j for j, _ in self._next))}
        with self._database.reading() as db:
            job = _next_job(db, busy, self._unusable)
            if job and self._assignments.is_usable(job.version):
                self._next.append((job, _work_for(db, job)))
            elif job:
                self._unusable.add(job.version)
        return job is not None

    def _start(self, job: _Job, work: GradingJob | Exception) -> None:
        """Hand a job to the workers. If that fails, its future holds the error."""
        if not job.batch and now() - job.arrived_at > LONG_WAIT:
            self._behind_until = time.monotonic() + BEHIND_SECONDS
        try:
            if isinstance(work, Exception):
                raise work
            future = self._workers.grade(job.version, work)
        except Exception as error:
            future = Future()
            future.set_exception(error)
        running = self._under_way[job] = _Running(future, time.monotonic())
        future.add_done_callback(partial(self._ended, job, running.started))

    def _store_ended(self) -> None:
        """Results that are ready together share a transaction. If it fails, each has its own."""
        if self.is_behind():
            time.sleep(GATHER_SECONDS)
        ended = {
            job: each.future for job, each in self._under_way.copy().items() if each.future.done()
        }
        sound = [job for job, future in ended.items() if not future.exception()]
        if len(sound) > 1:
            with suppress(Exception):
                self._finish({job: ended[job].result() for job in sound})
                for job in sound:
                    del ended[job]
                    self._release(job)
        for job in ended:
            try:
                if outcome := self._outcome(job):
                    self._finish({job: outcome})
            finally:
                self._release(job)

    def _release(self, job: _Job) -> None:
        del self._under_way[job]
        self.wake()

    def _outcome(self, job: _Job) -> DrawnResult | None:
        """None if the job failed and is to be tried again."""
        try:
            return self._under_way[job].future.result()
        except Exception as error:
            log.error("Submission %d could not be graded: %s", job.submission_id, error)
            # An outage is not held against the submission, which just stays in the queue.
            self._workers.check()
            self._failures[job] += 1
            if self._failures[job] < MAX_TRIES:
                return None
            return DrawnResult(self._ungraded(job, error))

    def _finish(self, outcomes: dict[_Job, DrawnResult]) -> None:
        graded = {job: submissions.Graded.of(each.result) for job, each in outcomes.items()}
        with self._database.writing() as db:
            # The session keeps these rows for as long as they are held here.
            _held = db.execute(
                _ROWS_TO_UPDATE, {"ids": [job.submission_id for job in outcomes]}
            ).all()
            for job, outcome in outcomes.items():
                if job.batch:
                    self._store_preview(db, job, graded[job])
                    continue
                # No two jobs are one member's, so their changes can all be written at the end.
                with db.no_autoflush:
                    self._store(db, job, graded[job], outcome.draws)
        for job in outcomes:
            del self._failures[job]
            self.notifications.announce(job.submission_id)

    def _ungraded(self, job: _Job, error: Exception) -> Result:
        with self._database.reading() as db:
            submission = db.get_one(StoredSubmission, job.submission_id)
            student = db.get_one(Member, job.member_id).subject
        grader = Grader(self._assignments.assignment(job.version))
        return grader.ungraded(student, error, seed=submission.seed)

    def _store(self, db: Session, job: _Job, outcome: submissions.Graded, draws: Draws) -> None:
        submission = db.get_one(StoredSubmission, job.submission_id)
        coursework = db.get_one(Coursework, submission.coursework_id)
        # If staff have applied another version meanwhile, the work stays queued for that one.
        if submission.state != "queued" or coursework.version != job.version:
            return
        submissions.store(db, submission, outcome)
        db.get_one(Content, submission.id).draws = draws
        regrades.include(db, submission)
        cause = grades.Cause("Grader", f"Submission {submission.id} graded")
        grades.refresh(db, self._assignments.rules(coursework), job.member_id, cause)

    def _store_preview(self, db: Session, job: _Job, outcome: submissions.Graded) -> None:
        previewed = db.get(PreviewResult, job.submission_id)
        if previewed and previewed.batch == job.batch:
            previewed.state, previewed.summary = outcome.state, outcome.summary
            previewed.result = outcome.result
            coursework_id = db.get_one(StoredSubmission, job.submission_id).coursework_id
            regrade = db.get_one(Regrade, coursework_id)
            if regrade.state == "preview":
                old = self._assignments.rules(db.get_one(Coursework, coursework_id))
                new = Rules(old.coursework, self._assignments.assignment(regrade.version))
                previews.store_change(db, old, new, regrade.batch, job.member_id)
            regrades.finish_member(db, self._assignments, coursework_id, job.member_id)
            regrades.close_if_done(db, self._assignments, coursework_id)


def _work_for(db: Session, job: _Job) -> GradingJob | Exception:
    """A stored submission that cannot be read fails as a job, and so does not block the queue."""
    try:
        return submissions.grading_job(db, job.submission_id)
    except DBAPIError:
        raise
    except Exception as error:
        return error


def _next_job(db: Session, busy_members: set[int], unusable: set[str]) -> _Job | None:
    """Uploads go before previews, and nobody gets a second worker while they hold one.

    Work for a course that has no usable version of the assignment waits until it has one.
    """
    given = {"busy": list(busy_members), "unusable": list(unusable)}
    rows = (db.connection().execute(query, given).first() for query in _waiting())
    return next((_Job(*row) for row in rows if row), None)


@cache
def _waiting() -> tuple[Executable, Executable]:
    """The queries for the next upload and preview. Building one costs more than running it."""
    busy: BindParameter[int] = bindparam("busy", expanding=True)
    unusable: BindParameter[str] = bindparam("unusable", expanding=True)
    free = select(StoredSubmission.id, StoredSubmission.member_id, StoredSubmission.arrived_at)
    free = free.where(StoredSubmission.member_id.not_in(busy))
    uploads = (
        free.join(Coursework)
        .add_columns(Coursework.version)
        .where(StoredSubmission.state == "queued", Coursework.version.is_not(None))
        .where(Coursework.version.not_in(unusable))
        .order_by(StoredSubmission.id)
    )
    previewed = (
        free.join(PreviewResult, PreviewResult.submission_id == StoredSubmission.id)
        .join(Regrade, Regrade.coursework_id == StoredSubmission.coursework_id)
        .add_columns(Regrade.version, PreviewResult.batch)
        .where(PreviewResult.state == "queued", Regrade.version.not_in(unusable))
    )
    return uploads.limit(1), previewed.limit(1)
