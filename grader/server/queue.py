"""Grading what waits in the database. Nothing else is remembered, so a restart just goes on."""

import logging
from collections import Counter
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ..grading.grader import Grader
from ..grading.results import Result
from . import grades, submissions
from .background import Loop
from .catalogue import Catalogue
from .notifications import News
from .storage.database import Database
from .storage.tables import Activity, Content, Member, Submission, Trial

log = logging.getLogger(__name__)

MAX_TRIES = 3
POLL_SECONDS = 1


@dataclass(frozen=True)
class _Job:
    """A job with a `batch` is part of a regrade's preview."""

    submission_id: int
    member_id: int
    batch: str | None = None


class Queue:
    def __init__(self, database: Database, catalogue: Catalogue) -> None:
        self.news = News()
        self._database = database
        self._catalogue = catalogue
        self._under_way: dict[_Job, Future[Result]] = {}
        self._failures: Counter[_Job] = Counter()
        self._loop = Loop(self._step, POLL_SECONDS)

    def start(self) -> None:
        self._loop.start()

    def wake(self) -> None:
        self._loop.wake()

    def close(self) -> None:
        self._loop.stop()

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

    def _start_more(self, ended: dict[_Job, Future[Result]]) -> None:
        usable = [assignment.id for assignment in self._catalogue.assignments()]
        # One job more than there are workers, so that none waits for the database.
        room = self._catalogue.capacity + 1
        with self._database.reading() as db:
            while len(self._under_way) - len(ended) < room:
                job = _next_job(db, usable, {job.member_id for job in self._under_way})
                if job is None:
                    return
                future = self._under_way[job] = self._submit(db, job)
                future.add_done_callback(lambda _: self.wake())

    def _submit(self, db: Session, job: _Job) -> Future[Result]:
        """A job that cannot be handed over fails like any other, and so holds up no other."""
        try:
            submission = db.get_one(Submission, job.submission_id)
            return self._catalogue.grade(
                db.get_one(Activity, submission.activity_id).assignment,
                submissions.files_of(db, submission.id),
                db.get_one(Member, job.member_id).subject,
                submission.seed,
                db.get_one(Content, submission.id).answers,
            )
        except DBAPIError:
            raise
        except Exception as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _finish(self, job: _Job, future: Future[Result]) -> None:
        try:
            result = future.result()
        except CancelledError:
            # The course was read again, so the job goes to the new workers.
            return
        except Exception as error:
            log.error("Submission %d could not be graded: %s", job.submission_id, error)
            # An outage is not held against the submission, which just stays in the queue.
            self._catalogue.check_workers()
            self._failures[job] += 1
            if self._failures[job] < MAX_TRIES:
                return
            result = self._ungraded(job, error)
        outcome = submissions.Graded.of(result)
        with self._database.writing() as db:
            if job.batch:
                _store_trial(db, job, outcome)
            else:
                self._store(db, job, outcome)
        del self._failures[job]
        self.news.announce(job.submission_id)

    def _ungraded(self, job: _Job, error: Exception) -> Result:
        with self._database.reading() as db:
            submission = db.get_one(Submission, job.submission_id)
            terms = self._catalogue.terms(db.get_one(Activity, submission.activity_id))
            student = db.get_one(Member, job.member_id).subject
        return Grader(terms.assignment).ungraded(student, error, seed=submission.seed)

    def _store(self, db: Session, job: _Job, outcome: submissions.Graded) -> None:
        submission = db.get_one(Submission, job.submission_id)
        if submission.state != "queued":
            return
        submissions.store(db, submission, outcome)
        if outcome.state == "graded":
            activity = db.get_one(Activity, submission.activity_id)
            cause = grades.Cause("Grader", f"Submission {submission.id} graded")
            grades.refresh(db, self._catalogue.terms(activity), job.member_id, cause)


def _next_job(db: Session, assignments: list[str], busy_members: set[int]) -> _Job | None:
    """Uploads go before previews, and nobody gets a second worker while they hold one.

    Work for an assignment whose files do not load waits until they do.
    """
    free = (
        select(Submission.id, Submission.member_id)
        .join(Activity)
        .where(Activity.assignment.in_(assignments), Submission.member_id.not_in(busy_members))
    )
    uploads = free.where(Submission.state == "queued").order_by(Submission.id)
    trials = (
        free.join(Trial, Trial.submission_id == Submission.id)
        .add_columns(Trial.batch)
        .where(Trial.state == "queued")
    )
    row = db.execute(uploads.limit(1)).first() or db.execute(trials.limit(1)).first()
    return _Job(*row) if row else None


def _store_trial(db: Session, job: _Job, outcome: submissions.Graded) -> None:
    trial = db.get(Trial, job.submission_id)
    if trial and trial.batch == job.batch:
        trial.state, trial.summary, trial.result = outcome.state, outcome.summary, outcome.result
