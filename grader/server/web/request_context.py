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
from .. import activities, gradebook, grades, marks, submissions
from ..attempts import Allowance
from ..catalogue import FileState
from ..course_files import Reading
from ..errors import NotFound, Refusal
from ..site import Site
from ..storage.columns import now
from ..storage.tables import Activity, Member, Standing, Submission
from ..terms import Terms
from .access import AnyMember, CurrentSite, Staff, Viewer

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    site: Site
    viewer: Viewer
    terms: Terms
    # Given where many assignments are listed, so that the files are looked over only once.
    files_read: Reading | None = None

    @property
    def activity(self) -> Activity:
        return self.terms.activity

    @property
    def title(self) -> str:
        return self.terms.assignment.spec.title

    @property
    def zone(self) -> tzinfo:
        return self.terms.zone

    @property
    def url(self) -> str:
        return f"{self.viewer.home}/assignments/{quote(self.activity.assignment, safe='')}"

    @property
    def version(self) -> str:
        assert self.activity.version
        return self.activity.version

    @cached_property
    def files(self) -> Reading:
        return self.files_read or self.site.catalogue.files.read()

    @cached_property
    def file_state(self) -> FileState:
        """Whether the files on disk still match this course's version of them."""
        return self.site.catalogue.state_of(self.activity, self.files)

    def ask(self, job: Callable[..., T], *arguments: object) -> T:
        """Run one of the functions in `jobs` for this assignment and viewer."""
        return self.site.workers.ask(job, self.version, self.viewer.member.subject, *arguments)

    def standing(self, db: Session, member: Member) -> Standing | None:
        return db.get(Standing, (self.activity.id, member.id))

    def allowance(self, db: Session, member: Member) -> Allowance:
        history = submissions.history(db, self.activity.id, member.id)
        return Allowance(self.terms, member, self.standing(db, member), history)

    def attempts(self, db: Session, standing: Standing | None) -> dict[int, Grade]:
        """The grades of a member's attempts, by submission id."""
        graded = grades.history_of(db, self.terms, standing).grades if standing else []
        return {grade.attempt.id: grade for grade in graded}

    def attempt(self, db: Session, submission: Submission) -> Grade | None:
        """One submission with its feedback, to which the reveal level is yet to be applied."""
        result = submissions.full_result(db, submission.id)
        if result is None:
            return None
        key = (self.activity.id, submission.member_id)
        given = marks.given_to(db, *key)
        if not self.sees_everything(submission):
            given = given if submission.state == "graded" else {}
            result = self._for_its_author(db, submission, result)
        deadline = self.terms.deadline_of(db.get(Standing, key))
        return grade_attempt(grades.attempt_of(submission, result, given), deadline)

    def report(
        self, submission: Submission, grade: Grade, author: Member, *, fragment: bool
    ) -> str:
        return render_report(
            grade.result,
            self.terms.assignment,
            name=author.label,
            final=grade,
            staff=self.sees_everything(submission),
            fragment=fragment,
        )

    def sees_everything(self, submission: Submission) -> bool:
        """Staff do, but their own tries appear as a student's would."""
        member = self.viewer.member
        return member.is_staff and (
            submission.member_id != member.id or submission.state == "fault"
        )

    def count_faults(self) -> int:
        with self.site.database.reading() as db:
            return db.scalar(gradebook.fault_count(self.activity)) or 0

    def _for_its_author(self, db: Session, submission: Submission, result: Result) -> Result:
        """What used no attempt shows no marks, or it would be a free try. Solutions wait until
        their reader can submit no more.
        """
        if submission.state == "unreadable":
            blank = tuple(
                QuestionResult(each.id, each.title, 0.0, each.max_score, "not_attempted")
                for each in result.questions
            )
            return replace(result, questions=blank)
        if submission.state != "graded":
            grader = Grader(self.terms.assignment)
            return grader.ungraded(result.student, GraderError(), seed=result.seed)
        is_over = self.allowance(db, self.viewer.member).is_over(now())
        return result if is_over else result.without_solutions()

    def by_viewer(self, action: str) -> grades.Cause:
        return grades.Cause(self.viewer.member.label, action, deliberate=True)


def scene_of(request: Request, site: Site, viewer: Viewer, assignment: str) -> Scene:
    query = activities.within_reach(viewer.cohort, viewer.member)
    with site.database.reading() as db:
        activity = db.scalar(query.where(Activity.assignment == assignment))
    if activity is None and viewer.member.is_staff and assignment in site.catalogue:
        with site.database.writing() as db:
            activity = activities.ensure(db, viewer.cohort.id, assignment)
    if activity is None:
        raise NotFound(f"assignment `{assignment}`")
    site.catalogue.set_first_versions([activity])
    scene = request.state.scene = Scene(site, viewer, site.catalogue.terms(activity))
    opens = scene.terms.deadline.opens_at
    if opens and now() < opens and not viewer.member.is_staff:
        raise Refusal(
            f"{scene.title} opens on {write_moment(opens, scene.zone)}.", HTTPStatus.FORBIDDEN
        )
    return scene


def scenes_of(site: Site, viewer: Viewer) -> list[Scene]:
    """Staff also see the assignments that their course has not used yet."""
    catalogue, query = site.catalogue, activities.within_reach(viewer.cohort, viewer.member)
    with site.database.reading() as db:
        known = {activity.assignment: activity for activity in db.scalars(query)}
    files = catalogue.files.read() if viewer.member.is_staff else None
    if files:
        if new := files.assignments.keys() - known.keys():
            with site.database.writing() as db:
                known.update({id: activities.ensure(db, viewer.cohort.id, id) for id in new})
        with site.database.reading() as db:
            gone = {id for id in db.scalars(activities.unused(viewer.cohort)) if id not in files}
        known = {id: known[id] for id in known.keys() - gone}
    found = [known[id] for id in sorted(known)]
    catalogue.set_first_versions(found)
    usable = (activity for activity in found if catalogue.is_usable(activity.version))
    return [Scene(site, viewer, catalogue.terms(activity), files) for activity in usable]


def submission_of(
    request: Request, site: Site, viewer: Viewer, submission_id: int
) -> tuple[Scene, Submission]:
    """A student reaches their own, and staff reach their own course's."""
    with site.database.reading() as db:
        submission = db.get(Submission, submission_id)
        activity = db.get(Activity, submission.activity_id) if submission else None
    if submission is None or activity is None or activity.cohort_id != viewer.cohort.id:
        raise NotFound
    if not viewer.member.is_staff and submission.member_id != viewer.member.id:
        raise NotFound
    return scene_of(request, site, viewer, activity.assignment), submission


def _for_member(request: Request, site: CurrentSite, viewer: AnyMember, assignment: str) -> Scene:
    return scene_of(request, site, viewer, assignment)


def _for_staff(request: Request, site: CurrentSite, viewer: Staff, assignment: str) -> Scene:
    return scene_of(request, site, viewer, assignment)


MemberScene = Annotated[Scene, Depends(_for_member)]
StaffScene = Annotated[Scene, Depends(_for_staff)]
