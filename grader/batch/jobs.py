"""A worker's job: grade one upload if that is needed, and render its report."""

import time
from dataclasses import dataclass, replace

from ..errors import ConfinementUnavailable, GraderError
from ..grading.results import Result
from ..lms.records import Upload
from ..report.student import render_report
from .stored_results import Record
from .terms import Terms
from .workers.worker_state import Desk

# Results wait unsaved, and in memory, for little longer than this.
STRETCH_SECONDS = 1.0


@dataclass(frozen=True)
class Job:
    """`work` is the upload, its files, or why there are none. Without it the record stands."""

    assignment: str
    seed: int
    terms: Terms
    record: Record
    work: Upload | dict[str, bytes] | GraderError | None = None

    def with_files(self) -> "Job":
        """Read the upload, so that the job can go to a machine without this disk."""
        if not isinstance(self.work, Upload):
            return self
        try:
            return replace(self, work=self.work.read())
        except GraderError as error:
            return replace(self, work=error)


@dataclass(frozen=True)
class Done:
    """A record, a report and its last line. Only the coordinator holds the folder, and writes."""

    student: str
    record: bytes
    report: bytes
    stamp: bytes


def do_jobs(desk: Desk, jobs: list[Job]) -> list[Done]:
    """Do the first few jobs, and at least one."""
    deadline, done = time.monotonic() + STRETCH_SECONDS, []
    for job in jobs:
        done.append(_report(desk, job, _grade(desk, job)))
        if time.monotonic() > deadline:
            break
    return done


def _grade(desk: Desk, job: Job) -> Result | None:
    grader, student = desk.grader(job.assignment, job.seed), job.record.origin.student
    work = job.with_files().work
    if isinstance(work, GraderError):
        return grader.ungraded(student, work)
    try:
        return grader.grade(work, student) if isinstance(work, dict) else None
    except ConfinementUnavailable:
        raise
    except Exception as fault:
        # A fault of ours with one upload must not cost the rest of the class its results.
        return grader.ungraded(student, fault)


def _report(desk: Desk, job: Job, graded: Result | None) -> Done:
    grader, terms = desk.grader(job.assignment, job.seed), job.terms
    record = job.record.with_result(graded, grader.fingerprint) if graded else job.record
    # Always from the stored form, so that a report is the same whenever it is rendered.
    result = record.whole_result()
    grade = terms.grade(grader.assignment.spec, record, result)
    report = render_report(grade.result, grader.assignment, name=terms.label, final=grade.final)
    page = report.encode(errors="replace")
    return Done(record.origin.student, record.content, page, terms.stamp(record))
