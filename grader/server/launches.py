"""What a verified launch means here: a course, a member, and perhaps an assignment."""

from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..lms.lti.deep_linking import ASSIGNMENT_PARAMETER
from ..lms.lti.messages import Launch
from . import grades, members
from .assignments import Assignments, ensure_coursework
from .errors import Refusal
from .storage.tables import CourseInstance, Coursework, Link, Member


def admit(
    db: Session, assignments: Assignments, registration_id: int, launch: Launch
) -> tuple[Member, str | None]:
    """Enrol whoever launched. Return them, and the link's assignment if it has one yet."""
    if launch.role is None:
        message = "The LMS does not list you as a student or as staff in this course."
        raise Refusal(message, HTTPStatus.FORBIDDEN)
    course = _course(db, registration_id, launch)
    entry = members.MemberDetails(launch.sub, launch.full_name, launch.email, launch.role)
    member = members.enrol(db, course.id, entry)
    link = _link(db, course, launch)
    chosen = str(launch.custom.get(ASSIGNMENT_PARAMETER, "")).strip()
    # A course keeps its version of an assignment whose file has been deleted.
    is_known = db.scalar(select(Coursework.id).filter_by(course_id=course.id, assignment=chosen))
    if is_known or (chosen and chosen in assignments):
        connect(db, link, ensure_coursework(db, course.id, chosen))
    if link.coursework_id is None:
        return member, None
    coursework = db.get_one(Coursework, link.coursework_id)
    grades.record_of(db, coursework.id, member.id).launched = True
    return member, coursework.assignment


def connect(db: Session, link: Link, coursework: Coursework) -> None:
    if link.coursework_id != coursework.id:
        link.coursework_id = coursework.id
        coursework.visible = True
        grades.post_all(db, link)


def _course(db: Session, registration_id: int, launch: Launch) -> CourseInstance:
    key = {
        "registration_id": registration_id,
        "deployment": launch.deployment,
        "context": launch.context.id,
    }
    course = db.scalar(select(CourseInstance).filter_by(**key))
    if course is None:
        course = members.add_course(db, CourseInstance(title=launch.context.id, **key))
    course.title = launch.context.title or course.title
    course.roster_url = launch.roster.context_memberships_url or course.roster_url
    return course


def _link(db: Session, course: CourseInstance, launch: Launch) -> Link:
    assert launch.link is not None
    key = {"course_id": course.id, "resource": launch.link.id}
    link = db.scalar(select(Link).filter_by(**key))
    if link is None:
        link = Link(**key)
        db.add(link)
        db.flush()
    link.title = launch.link.title or link.title
    if launch.grades.lineitem not in ("", link.line_item):
        link.line_item = launch.grades.lineitem
        grades.post_all(db, link)
    return link
