"""A worker's job: grade one upload if that is needed, and render its report."""

import time
from dataclasses import dataclass, replace

from ..errors import ConfinementUnavailable, GraderError, UnreadableUpload
from ..execution.submission import read_submission
from ..grading.results import Result
from ..lms.uploads import Upload
from ..report.student import render_report
from .stored_results import StoredResult
from .stored_sources import StoredSources, contents_digest
from .student_entry import StudentEntry
from .workers.worker_state import WorkerState

# A worker hands its results back after this long, so that few wait unsaved.
STRETCH_SECONDS = 1.0


@dataclass(frozen=True)
class Job:
    """`work` is the upload, its files, or the error in reading them. None only renders a report."""

    assignment: str
    seed: int
    entry: StudentEntry
    record: StoredResult
    work: Upload | dict[str, bytes] | GraderError | None = None

    @property
    def case_seed(self) -> int:
        return self.seed + self.record.draw

    def with_files(self) -> "Job":
        """Read the upload, so that the job can go to a machine without this disk."""
        if not isinstance(self.work, Upload):
            return self
        try:
            return replace(self, work=self.work.read())
        except GraderError as error:
            return replace(self, work=error)


@dataclass(frozen=True)
class FinishedJob:
    """The bytes of a stored result, its report and its sources, for the coordinator to write."""

    student: str
    record: bytes
    report: bytes
    stamp: bytes
    sources: bytes = b""


def do_jobs(worker: WorkerState, jobs: list[Job]) -> list[FinishedJob]:
    """Do the first few jobs, and at least one."""
    deadline, done = time.monotonic() + STRETCH_SECONDS, []
    for job in jobs:
        done.append(_report(worker, job, *_grade(worker, job)))
        if time.monotonic() > deadline:
            break
    return done


def _grade(worker: WorkerState, job: Job) -> tuple[Result | None, StoredSources | None]:
    grader, student = worker.grader(job.assignment, job.case_seed), job.record.origin.student
    work = job.with_files().work
    if isinstance(work, GraderError):
        sources = StoredSources() if isinstance(work, UnreadableUpload) else None
        return grader.ungraded(student, work), sources
    if not isinstance(work, dict):
        return None, None
    sources = StoredSources()
    try:
        upload = read_submission(work)
        sources = StoredSources(upload.sources, contents_digest(work))
        result = grader.grade_submission(upload, student, grader.seed, other_ids=job.entry.ids)
        return result, sources
    except ConfinementUnavailable:
        raise
    except Exception as fault:
        # A fault of ours with one upload must not cost the rest of the class its results.
        return grader.ungraded(student, fault), sources


def _report(
    worker: WorkerState, job: Job, graded: Result | None, sources: StoredSources | None
) -> FinishedJob:
    grader, entry = worker.grader(job.assignment, job.seed), job.entry
    record = job.record.with_result(graded, grader.fingerprint) if graded else job.record
    # Always from the stored form, so that a report is the same whenever it is rendered.
    result = record.whole_result()
    grade = entry.grade(grader.assignment.spec, record, result)
    report = render_report(grade.result, grader.assignment, name=entry.label, final=grade)
    page = report.encode(errors="replace")
    kept = sources.content(record) if sources else b""
    return FinishedJob(record.origin.student, record.content, page, entry.stamp(record), kept)
