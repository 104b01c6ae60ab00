"""Deciding which waiting submission a worker takes next."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy import BindParameter, Executable, bindparam, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from . import submissions
from .assignments import Assignments
from .resubmission import DrawnResult, GradingJob
from .storage.database import Database
from .storage.tables import Coursework, PreviewResult, Regrade, StoredSubmission
from .workers import ServerWorkers

SLOW_SECONDS = 0.5
SLOW_FACTOR = 5
RECENT_JOBS = 32
# About what it costs a worker to draw cases and run the known mistakes on them.
DRAW_SECONDS = 0.25
MOST_UNSTORED = 100


class QueuedJob(NamedTuple):
    """A submission to grade. With a `batch`, it is for a regrade's preview."""

    submission_id: int
    member_id: int
    arrived_at: datetime
    seed: int
    version: str
    batch: str | None = None


@dataclass(frozen=True)
class _Started:
    future: Future[DrawnResult]
    at: float


class Scheduler:
    """Starts jobs, oldest first, and keeps each until it is released.

    Uploads with one seed go to one worker, which then draws their cases alone. Another joins in
    once it has had nothing else to do for as long as a draw takes. A job that takes far longer than
    is usual, as an endless loop does, gives up its place to the next, which a spare worker takes.
    """

    def __init__(
        self,
        database: Database,
        assignments: Assignments,
        workers: ServerWorkers,
        on_end: Callable[[], None],
    ) -> None:
        self.has_idle_worker = threading.Event()
        self._idle_since = 0.0
        self._database, self._assignments, self._workers = database, assignments, workers
        self._on_end = on_end
        # The oldest waiting job of each seed, read before a worker is free for it.
        self._next: dict[QueuedJob, GradingJob | Exception] = {}
        # Only `start_more` adds to this, and only `release` removes.
        self._started: dict[QueuedJob, _Started] = {}
        self._joined_seeds: set[int] = set()
        self._durations: defaultdict[str, deque[float]] = defaultdict(
            partial(deque, maxlen=RECENT_JOBS)
        )
        self._unusable: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not (self._next or self._started)

    def ended(self) -> dict[QueuedJob, Future[DrawnResult]]:
        started = self._started.copy()
        return {job: each.future for job, each in started.items() if each.future.done()}

    def release(self, job: QueuedJob) -> None:
        """Forget a job that has ended. Unless its result is stored, it will be started again."""
        del self._started[job]

    def start_more(self) -> None:
        """Start as many jobs as there is room for. Only one thread may call this."""
        while True:
            if self._start_one():
                self._read_one()
            elif not (self._wants_job() and self._read_one()):
                break
        self._joined_seeds &= {job.seed for job in (*self._started.copy(), *self._next)}
        if not self._has_room():
            self.has_idle_worker.clear()
        elif not self.has_idle_worker.is_set():
            self._idle_since = time.monotonic()
            self.has_idle_worker.set()

    def _start_one(self) -> bool:
        if not (self._next and self._has_room()):
            return False
        taken = {job.seed for job in self._running() if not self._is_slow(job)} - self._joined_seeds
        in_order = sorted(self._next, key=lambda job: job.submission_id)
        job = next((each for each in in_order if each.seed not in taken), None)
        if job is None:
            has_waited = time.monotonic() - self._idle_since > DRAW_SECONDS
            # A cluster gives a job to any worker, so there is nothing to wait for.
            if self._workers.are_local and not (self.has_idle_worker.is_set() and has_waited):
                return False
            job = in_order[0]
            self._joined_seeds.add(job.seed)
        started = self._started[job] = _Started(self._submit(job), time.monotonic())
        del self._next[job]
        started.future.add_done_callback(partial(self._note_end, job, started.at))
        return True

    def _submit(self, job: QueuedJob) -> Future[DrawnResult]:
        """Hand a job to the workers. If that fails, the future holds the error."""
        try:
            if isinstance(work := self._next[job], Exception):
                raise work
            return self._workers.grade(job.version, work)
        except Exception as error:
            failed = Future[DrawnResult]()
            failed.set_exception(error)
            return failed

    def _note_end(self, job: QueuedJob, started_at: float, _future: object) -> None:
        self._durations[job.version].append(time.monotonic() - started_at)
        self._on_end()

    def _wants_job(self) -> bool:
        """While every worker is busy and an upload is ready, more can be read when one starts."""
        return self._has_room() or all(job.batch for job in self._next)

    def _read_one(self) -> bool:
        """Read one more job from the database, if one is wanted and waiting.

        An upload displaces the previews that have been read, and they are read again later.
        """
        uploads, previews = _waiting()
        next_uploads = {job: work for job, work in self._next.items() if not job.batch}
        with self._database.reading() as db:
            if job := self._first(db, uploads, next_uploads):
                self._next = next_uploads
            elif not next_uploads:
                job = self._first(db, previews, self._next)
            if job and self._assignments.is_usable(job.version):
                self._next[job] = _work_for(db, job)
            elif job:
                self._unusable.add(job.version)
        return job is not None

    def _first(
        self, db: Session, query: Executable, ahead: Collection[QueuedJob]
    ) -> QueuedJob | None:
        """The query's first job, unless enough are `ahead` of it."""
        if len(ahead) > self._workers.capacity:
            return None
        # Before the database is read, or a job that has just been stored could start again.
        excluded = {
            "members": [job.member_id for job in (*self._started.copy(), *ahead)],
            "seeds": [job.seed for job in ahead],
            "versions": list(self._unusable),
        }
        row = db.connection().execute(query, excluded).first()
        return QueuedJob(*row) if row else None

    def _running(self) -> list[QueuedJob]:
        return [job for job, each in self._started.copy().items() if not each.future.done()]

    def _has_room(self) -> bool:
        running = self._running()
        spares = min(sum(map(self._is_slow, running)), self._workers.spares)
        is_storing_behind = (
            len(self._started) - len(running) >= self._workers.capacity + MOST_UNSTORED
        )
        return len(running) < self._workers.capacity + spares and not is_storing_behind

    def _is_slow(self, job: QueuedJob) -> bool:
        # The lower quartile, which a few endless loops do not move.
        recent = sorted(self._durations[job.version].copy())
        usual = recent[len(recent) // 4] if len(recent) >= RECENT_JOBS // 4 else 0
        started = self._started.get(job)
        longest = max(SLOW_SECONDS, SLOW_FACTOR * usual)
        return started is not None and time.monotonic() - started.at > longest


def _work_for(db: Session, job: QueuedJob) -> GradingJob | Exception:
    """A stored submission that cannot be read fails as a job, and so does not block the queue."""
    try:
        return submissions.grading_job(db, job.submission_id)
    except DBAPIError:
        raise
    except Exception as error:
        return error


@cache
def _waiting() -> tuple[Executable, Executable]:
    """The queries for the next upload and the next preview.

    Nobody gets a second worker while they hold one. Work for a course that has no usable version of
    the assignment waits until it has one.
    """
    members: BindParameter[int] = bindparam("members", expanding=True)
    seeds: BindParameter[int] = bindparam("seeds", expanding=True)
    versions: BindParameter[str] = bindparam("versions", expanding=True)
    stored = StoredSubmission
    free = select(stored.id, stored.member_id, stored.arrived_at, stored.seed)
    free = free.where(stored.member_id.not_in(members), stored.seed.not_in(seeds))
    uploads = (
        free.join(Coursework)
        .add_columns(Coursework.version)
        .where(stored.state == "queued", Coursework.version.is_not(None))
        .where(Coursework.version.not_in(versions))
        .order_by(stored.id)
    )
    previewed = (
        free.join(PreviewResult, PreviewResult.submission_id == stored.id)
        .join(Regrade, Regrade.coursework_id == stored.coursework_id)
        .add_columns(Regrade.version, PreviewResult.batch)
        .where(PreviewResult.state == "queued", Regrade.version.not_in(versions))
    )
    return uploads.limit(1), previewed.limit(1)
