"""Grading what waits in the database. Nothing else is remembered, so a restart just goes on."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.orm import Session

from ..grading.grader import Grader
from ..grading.results import Result
from . import grades, previews, regrades, submissions
from .assignments import Assignments
from .background import BackgroundThread
from .notifications import Notifications
from .resubmission import DrawnResult, Draws
from .rules import Rules
from .scheduler import MOST_UNSTORED, QueuedJob, Scheduler
from .storage.columns import now
from .storage.database import Database
from .storage.tables import (
    Content,
    Coursework,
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
# While every worker is busy, results are stored this often: together they cost less than apart.
GATHER_SECONDS = 0.25
# A seed's first report ends its sharing, so while every worker is busy it waits until this age.
SHARING = timedelta(seconds=1)
BEHIND_SECONDS = 1


class Queue:
    """One thread keeps the workers busy, and another stores what they return."""

    def __init__(
        self, database: Database, assignments: Assignments, workers: ServerWorkers
    ) -> None:
        self.notifications = Notifications()
        self._database = database
        self._assignments = assignments
        self._workers = workers
        self._scheduler = Scheduler(database, assignments, workers, self._on_end)
        self._failures: Counter[QueuedJob] = Counter()
        self._reported_seeds: deque[int] = deque(maxlen=MOST_UNSTORED)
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
        """Whether uploads have lately kept every worker busy."""
        return time.monotonic() < self._behind_until

    def close(self) -> None:
        self._starter.stop()
        self._storer.stop()

    def _start_more(self) -> None:
        self._scheduler.start_more()
        while self._when_idle and self._scheduler.is_empty:
            self._when_idle.pop()()

    def _on_end(self) -> None:
        self._starter.wake()
        self._storer.wake()

    def _due(self) -> dict[QueuedJob, Future[DrawnResult]]:
        """The jobs whose results are to be stored now. Others wait while every worker is busy."""
        if not self._scheduler.ended() or self._scheduler.has_idle_worker.wait(GATHER_SECONDS):
            return self._scheduler.ended()
        ended, shared_since = self._scheduler.ended(), now() - SHARING
        if any(not job.batch for job in ended):
            self._behind_until = time.monotonic() + BEHIND_SECONDS
        seeds = {*self._reported_seeds, *(j.seed for j in ended if j.arrived_at < shared_since)}
        # So that those which are left are looked at again.
        self._storer.wake()
        return {job: future for job, future in ended.items() if job.seed in seeds}

    def _store_ended(self) -> None:
        """Results that are due together share a transaction. If it fails, each has its own."""
        ended = self._due()
        sound = [job for job, future in ended.items() if not future.exception()]
        if len(sound) > 1:
            with suppress(Exception):
                self._finish({job: ended[job].result() for job in sound})
                for job in sound:
                    del ended[job]
                    self._release(job)
        for job in ended:
            try:
                if outcome := self._outcome(job, ended[job]):
                    self._finish({job: outcome})
            finally:
                self._release(job)

    def _release(self, job: QueuedJob) -> None:
        self._scheduler.release(job)
        self.wake()

    def _outcome(self, job: QueuedJob, future: Future[DrawnResult]) -> DrawnResult | None:
        """None if the job failed and is to be tried again."""
        try:
            return future.result()
        except Exception as error:
            log.error("Submission %d could not be graded: %s", job.submission_id, error)
            # An outage is not held against the submission, which just stays in the queue.
            self._workers.check()
            self._failures[job] += 1
            if self._failures[job] < MAX_TRIES:
                return None
            return DrawnResult(self._ungraded(job, error))

    def _finish(self, outcomes: dict[QueuedJob, DrawnResult]) -> None:
        graded = {job: submissions.Graded.of(each.result) for job, each in outcomes.items()}
        ids = [job.submission_id for job in outcomes]
        with self._database.writing() as db, submissions.preloaded(db, ids):
            for job, outcome in outcomes.items():
                if job.batch:
                    self._store_preview(db, job, graded[job])
                    continue
                # No two jobs are one member's, so their changes can all be written at the end.
                with db.no_autoflush:
                    self._store(db, job, graded[job], outcome.draws)
        for job in outcomes:
            del self._failures[job]
            self._reported_seeds.append(job.seed)
            self.notifications.announce(job.submission_id)

    def _ungraded(self, job: QueuedJob, error: Exception) -> Result:
        with self._database.reading() as db:
            submission = db.get_one(StoredSubmission, job.submission_id)
            student = db.get_one(Member, job.member_id).subject
        grader = Grader(self._assignments.assignment(job.version))
        return grader.ungraded(student, error, seed=submission.seed)

    def _store(
        self, db: Session, job: QueuedJob, outcome: submissions.Graded, draws: Draws
    ) -> None:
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

    def _store_preview(self, db: Session, job: QueuedJob, outcome: submissions.Graded) -> None:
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
