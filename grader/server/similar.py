"""Looking for copied work in a course's uploads. A worker process does it, while pages go on."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..batch.comparison import UploadToCompare, compare, open_workers, student_of
from ..batch.workers import WorkerPool
from ..errors import GraderError
from ..grades.similarity.pairs import Comparison
from ..grading.results_json import result_from_json
from . import gradebook, submissions
from .rules import Rules
from .storage.columns import now
from .storage.database import Database
from .storage.tables import Coursework, Member, StoredSubmission

log = logging.getLogger(__name__)

_RUNS_KEPT = 20


@dataclass(frozen=True)
class ComparisonRun:
    """`newest` is the id of the last upload before it began. `outcome` is text after a failure.

    In its pairs, a student's id is that of their submission.
    """

    at: datetime
    newest: int
    outcome: Future[Comparison | str]


class Comparisons:
    """Each assignment's latest run, in memory. They take turns, and so use one core at most."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._runs: dict[int, ComparisonRun] = {}
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "grader-similar")
        self._pool: WorkerPool | None = None
        self._closed = False

    def latest(self, rules: Rules, *, again: bool = False) -> ComparisonRun:
        """Starts a run if there is none, or `again` if the last one is over."""
        id = rules.coursework.id
        with self._lock:
            run = self._runs.pop(id, None)
            if run is None or (again and run.outcome.done()):
                with self._database.reading() as db:
                    newest = db.scalar(select(func.max(StoredSubmission.id))) or 0
                run = ComparisonRun(now(), newest, self._thread.submit(self._compare, rules))
            self._runs[id] = run
            if len(self._runs) > _RUNS_KEPT:
                del self._runs[next(iter(self._runs))]
            return run

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._pool:
            self._pool.close()
        self._thread.shutdown()

    def _compare(self, rules: Rules) -> Comparison | str:
        with self._lock:
            if self._closed:
                return "The server is stopping."
            self._pool = pool = open_workers(rules.assignment.course, 1)
        try:
            with pool:
                return compare(pool, rules.assignment.id, self._candidates(rules.coursework))
        except GraderError as error:
            return str(error)
        except Exception:
            if not self._closed:
                log.exception("Uploads could not be compared")
            return "The server's log has the cause."

    def _candidates(self, coursework: Coursework) -> Iterator[UploadToCompare]:
        """Each attempt draws its own cases, so no two students share a draw."""
        shown = gradebook.with_shown_work(coursework).where(StoredSubmission.id.is_not(None))
        columns = (StoredSubmission.id, gradebook.LABEL, Member.subject, Member.email)
        with self._database.reading() as db:
            rows = db.execute(shown.with_only_columns(*columns)).all()
        for id, label, subject, email in rows:
            with self._database.reading() as db:
                summary, files = (
                    db.get_one(StoredSubmission, id).summary,
                    submissions.files_of(db, id),
                )
            result = result_from_json(summary) if summary else None
            student = student_of(str(id), label, result)
            yield UploadToCompare(student, list(filter(None, (subject, email))), files)


def uploads_since(db: Session, coursework: Coursework, run: ComparisonRun) -> int:
    query = select(func.count(StoredSubmission.id)).join(
        Member, Member.id == StoredSubmission.member_id
    )
    newer = (StoredSubmission.coursework_id == coursework.id, StoredSubmission.id > run.newest)
    return db.scalar(query.where(*newer, Member.role == "student")) or 0
