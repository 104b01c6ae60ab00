"""Grading what waits in the database. Nothing else is remembered, so a restart just goes on."""

import logging
from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ..grading.grader import Grader
from ..grading.results import Result
from . import grades, regrades, submissions
from .assignments import Assignments
from .background import BackgroundThread
from .notifications import Notifications
from .resubmission import DrawnResult, Draws
from .storage.database import Database
from .storage.tables import Content, Coursework, Member, PreviewResult, Regrade, Submission
from .workers import Workers

log = logging.getLogger(__name__)

MAX_TRIES = 3
POLL_SECONDS = 1


@dataclass(frozen=True)
class _Job:
    """A submission to grade. With a `batch`, it is for a regrade's preview."""

    submission_id: int
    member_id: int
    version: str
    batch: str | None = None


class Queue:
    def __init__(self, database: Database, assignments: Assignments, workers: Workers) -> None:
        self.notifications = Notifications()
        self._database = database
        self._assignments = assignments
        self._workers = workers
        self._under_way: dict[_Job, Future[DrawnResult]] = {}
        self._failures: Counter[_Job] = Counter()
        self._unusable: set[str] = set()
        self._thread = BackgroundThread(self._step, POLL_SECONDS)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._thread.wake()

    def close(self) -> None:
        self._thread.stop()

    def _step(self) -> None:
        ended = {job: future for job, future in self._under_way.items() if future.done()}
        # Workers get their next jobs first, so that they are busy while results are stored.
        self._start_more(ended)
        for job, future in ended.items():
            try:
                self._finish(job, future)
            finally:
                del self._under_way[job]
        if ended:
            self.wake()

    def _start_more(self, ended: dict[_Job, Future[DrawnResult]]) -> None:
        # One job more than there are workers, so that none waits for the database.
        room = self._workers.capacity + 1
        with self._database.reading() as db:
            while len(self._under_way) - len(ended) < room:
                job = _next_job(db, {job.member_id for job in self._under_way}, self._unusable)
                if job is None:
                    return
                if not self._assignments.is_usable(job.version):
                    self._unusable.add(job.version)
                    continue
                future = self._under_way[job] = self._submit(db, job)
                future.add_done_callback(lambda _: self.wake())

    def _submit(self, db: Session, job: _Job) -> Future[DrawnResult]:
        """Hand a job to the workers. If that fails, the future holds the error."""
        try:
            submission = db.get_one(Submission, job.submission_id)
            return self._workers.grade(job.version, submissions.grading_job(db, submission))
        except DBAPIError:
            raise
        except Exception as error:
            failed: Future[DrawnResult] = Future()
            failed.set_exception(error)
            return failed

    def _finish(self, job: _Job, future: Future[DrawnResult]) -> None:
        try:
            outcome = future.result()
        except Exception as error:
            log.error("Submission %d could not be graded: %s", job.submission_id, error)
            # An outage is not held against the submission, which just stays in the queue.
            self._workers.check()
            self._failures[job] += 1
            if self._failures[job] < MAX_TRIES:
                return
            outcome = DrawnResult(self._ungraded(job, error))
        graded = submissions.Graded.of(outcome.result)
        with self._database.writing() as db:
            if job.batch:
                self._store_preview(db, job, graded)
            else:
                self._store(db, job, graded, outcome.draws)
        del self._failures[job]
        self.notifications.announce(job.submission_id)

    def _ungraded(self, job: _Job, error: Exception) -> Result:
        with self._database.reading() as db:
            submission = db.get_one(Submission, job.submission_id)
            student = db.get_one(Member, job.member_id).subject
        grader = Grader(self._assignments.assignment(job.version))
        return grader.ungraded(student, error, seed=submission.seed)

    def _store(self, db: Session, job: _Job, outcome: submissions.Graded, draws: Draws) -> None:
        submission = db.get_one(Submission, job.submission_id)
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
            coursework_id = db.get_one(Submission, job.submission_id).coursework_id
            regrades.finish_member(db, self._assignments, coursework_id, job.member_id)
            regrades.close_if_done(db, self._assignments, coursework_id)


def _next_job(db: Session, busy_members: set[int], unusable: set[str]) -> _Job | None:
    """Uploads go before previews, and nobody gets a second worker while they hold one.

    Work for a course that has no usable version of the assignment waits until it has one.
    """
    free = select(Submission.id, Submission.member_id)
    free = free.where(Submission.member_id.not_in(busy_members))
    uploads = (
        free.join(Coursework)
        .add_columns(Coursework.version)
        .where(Submission.state == "queued", Coursework.version.is_not(None))
        .where(Coursework.version.not_in(unusable))
        .order_by(Submission.id)
    )
    previews = (
        free.join(PreviewResult, PreviewResult.submission_id == Submission.id)
        .join(Regrade, Regrade.coursework_id == Submission.coursework_id)
        .add_columns(Regrade.version, PreviewResult.batch)
        .where(PreviewResult.state == "queued", Regrade.version.not_in(unusable))
    )
    row = db.execute(uploads.limit(1)).first() or db.execute(previews.limit(1)).first()
    return _Job(*row) if row else None
