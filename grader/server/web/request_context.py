"""The assignment or submission that a request is about, once its sender may see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cached_property
from http import HTTPStatus
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from ...course.dates import write_moment
from ...errors import GraderError
from ...grades.grades import Grade, grade_attempt
from ...grading.grader import Grader
from ...grading.results import QuestionResult, Result
from ...report.student import render_report
from .. import gradebook, grades, submissions
from ..assignments import (
    FileState,
    ensure_coursework,
    submission_within_reach,
    unused_ids,
    within_reach,
)
from ..attempts import Allowance
from ..backend import Backend
from ..course_files import Snapshot
from ..errors import NotFound, Refusal
from ..rules import Rules
from ..storage.columns import now
from ..storage.tables import Coursework, GradeRecord, Member, StoredSubmission
from .access import AnyMember, CurrentBackend, Staff, Viewer

T = TypeVar("T")


@dataclass(frozen=True)
class RequestContext:
    backend: Backend
    viewer: Viewer
    rules: Rules
    # Given where many assignments are listed, so that the files are looked over only once.
    files_read: Snapshot | None = None

    @property
    def coursework(self) -> Coursework:
        return self.rules.coursework

    @property
    def title(self) -> str:
        return self.rules.assignment.spec.title

    @property
    def zone(self) -> tzinfo:
        return self.rules.zone

    @property
    def url(self) -> str:
        return f"{self.viewer.home}/assignments/{quote(self.coursework.assignment, safe='')}"

    @property
    def takes_code(self) -> bool:
        spec = self.rules.assignment.spec
        return bool(spec.exercises or spec.sources)

    @property
    def version(self) -> str:
        assert self.coursework.version
        return self.coursework.version

    @cached_property
    def files(self) -> Snapshot:
        return self.files_read or self.backend.assignments.files.read()

    @cached_property
    def file_state(self) -> FileState:
        """Whether the files on disk still match this course's version of them."""
        return self.backend.assignments.state_of(self.coursework, self.files)

    def ask(self, job: Callable[..., T], *arguments: object) -> T:
        """Run one of the functions in `jobs` for this assignment and viewer."""
        return self.backend.workers.ask(job, self.version, self.viewer.member.subject, *arguments)

    def record(self, db: Session, member: Member) -> GradeRecord | None:
        return db.get(GradeRecord, (self.coursework.id, member.id))

    def allowance(self, db: Session, member: Member) -> Allowance:
        history = submissions.history(db, self.coursework.id, member.id)
        return Allowance(self.rules, member, self.record(db, member), history)

    def attempts(self, db: Session, record: GradeRecord | None) -> dict[int, Grade]:
        """The grades of a member's attempts, by submission id."""
        graded = grades.history_of(db, self.rules, record).grades if record else []
        return {grade.attempt.id: grade for grade in graded}

    def attempt(self, db: Session, submission: StoredSubmission) -> Grade | None:
        """One submission with its feedback, to which the reveal level is yet to be applied."""
        result = submissions.full_result(db, submission.id)
        if result is None:
            return None
        key = (self.coursework.id, submission.member_id)
        given = grades.marks_of(db, *key)
        deadline = self.rules.deadline_of(db.get(GradeRecord, key))
        if not self.sees_everything(submission):
            given = given if submission.state == "graded" else {}
            result = self._for_its_author(db, submission, result)
        return grade_attempt(grades.attempt_of(submission, result, given), deadline)

    def report(
        self, submission: StoredSubmission, grade: Grade, author: Member, *, fragment: bool
    ) -> str:
        return render_report(
            grade.result,
            self.rules.assignment,
            name=author.label,
            final=grade,
            staff=self.sees_everything(submission),
            fragment=fragment,
            is_attempt=submission.state != "unreadable",
        )

    def sees_everything(self, submission: StoredSubmission) -> bool:
        """Whether the report is unabridged. It is for staff, except on their own tries."""
        member = self.viewer.member
        return member.is_staff and (
            submission.member_id != member.id or submission.state == "fault"
        )

    def count_faults(self) -> int:
        with self.backend.database.reading() as db:
            return db.scalar(gradebook.fault_count(self.coursework)) or 0

    def _for_its_author(self, db: Session, submission: StoredSubmission, result: Result) -> Result:
        """Hide the marks of work that used no attempt, and solutions while attempts remain."""
        if submission.state == "unreadable":
            blank = tuple(
                QuestionResult(each.id, each.title, 0.0, each.max_score, "not_attempted")
                for each in result.questions
            )
            return replace(result, questions=blank)
        if submission.state != "graded":
            grader = Grader(self.rules.assignment)
            return grader.ungraded(result.student, GraderError(), seed=result.seed)
        if result.questions and not self.allowance(db, self.viewer.member).is_over(now()):
            return result.without_solutions()
        return result

    def by_viewer(self, action: str) -> grades.Cause:
        return grades.Cause(self.viewer.member.label, action, deliberate=True)


def context_of(
    request: Request, backend: Backend, viewer: Viewer, assignment: str
) -> RequestContext:
    with backend.database.reading() as db:
        found = within_reach(db, viewer.course, viewer.member, assignment=assignment)
    if not found and viewer.member.is_staff and assignment in backend.assignments:
        with backend.database.writing() as db:
            found = [ensure_coursework(db, viewer.course.id, assignment)]
    if not found:
        raise NotFound(f"assignment `{assignment}`")
    return _opened(request, backend, viewer, found[0])


def _opened(
    request: Request, backend: Backend, viewer: Viewer, coursework: Coursework
) -> RequestContext:
    """The context of the coursework. A student is refused before it opens."""
    backend.assignments.set_first_versions([coursework])
    context = request.state.context = RequestContext(
        backend, viewer, backend.assignments.rules(coursework)
    )
    opens = context.rules.deadline.opens_at
    if opens and now() < opens and not viewer.member.is_staff:
        raise Refusal(
            f"{context.title} opens on {write_moment(opens, context.zone)}.", HTTPStatus.FORBIDDEN
        )
    return context


def contexts_of(backend: Backend, viewer: Viewer) -> list[RequestContext]:
    """The viewer's assignments. Staff also get those that their course has not used yet."""
    assignments = backend.assignments
    with backend.database.reading() as db:
        known = {each.assignment: each for each in within_reach(db, viewer.course, viewer.member)}
    files = assignments.files.read() if viewer.member.is_staff else None
    if files:
        if new := files.assignments.keys() - known.keys():
            with backend.database.writing() as db:
                known.update({id: ensure_coursework(db, viewer.course.id, id) for id in new})
        with backend.database.reading() as db:
            gone = {id for id in db.scalars(unused_ids(viewer.course)) if id not in files}
        known = {id: known[id] for id in known.keys() - gone}
    found = [known[id] for id in sorted(known)]
    assignments.set_first_versions(found)
    usable = (coursework for coursework in found if assignments.is_usable(coursework.version))
    return [
        RequestContext(backend, viewer, assignments.rules(coursework), files)
        for coursework in usable
    ]


def submission_of(
    request: Request, backend: Backend, viewer: Viewer, submission_id: int
) -> tuple[RequestContext, StoredSubmission]:
    """A submission, if it is the viewer's own or the viewer is staff of its course."""
    with backend.database.reading() as db:
        found = submission_within_reach(db, viewer.course, viewer.member, submission_id)
    if not found:
        raise NotFound
    coursework, submission = found
    return _opened(request, backend, viewer, coursework), submission


def _for_member(
    request: Request, backend: CurrentBackend, viewer: AnyMember, assignment: str
) -> RequestContext:
    return context_of(request, backend, viewer, assignment)


def _for_staff(
    request: Request, backend: CurrentBackend, viewer: Staff, assignment: str
) -> RequestContext:
    return context_of(request, backend, viewer, assignment)


MemberContext = Annotated[RequestContext, Depends(_for_member)]
StaffContext = Annotated[RequestContext, Depends(_for_staff)]
