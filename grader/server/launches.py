"""What a verified launch means here: a cohort, a member, and perhaps an assignment."""

from http import HTTPStatus

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..lms.lti.deep_linking import ASSIGNMENT_PARAMETER
from ..lms.lti.messages import Launch
from . import activities, grades, members
from .catalogue import Catalogue
from .errors import Refusal
from .storage.tables import Activity, Cohort, Link, Member


def admit(
    db: Session, catalogue: Catalogue, registration_id: int, launch: Launch
) -> tuple[Member, str | None]:
    """Enrol whoever launched. Return them, and the link's assignment if it has one yet."""
    if launch.role is None:
        message = "The LMS does not list you as a student or as staff in this course."
        raise Refusal(message, HTTPStatus.FORBIDDEN)
    cohort = _cohort(db, registration_id, launch)
    entry = members.MemberDetails(launch.sub, launch.full_name, launch.email, launch.role)
    member = members.enrol(db, cohort.id, entry)
    link = _link(db, cohort, launch)
    chosen = str(launch.custom.get(ASSIGNMENT_PARAMETER, "")).strip()
    # A course keeps its version of an assignment whose file has been deleted.
    is_known = db.scalar(select(Activity.id).filter_by(cohort_id=cohort.id, assignment=chosen))
    if is_known or (chosen and chosen in catalogue):
        connect(db, link, activities.ensure(db, cohort.id, chosen))
    if link.activity_id is None:
        return member, None
    activity = db.get_one(Activity, link.activity_id)
    grades.standing_of(db, activity.id, member.id).launched = True
    return member, activity.assignment


def connect(db: Session, link: Link, activity: Activity) -> None:
    if link.activity_id != activity.id:
        link.activity_id = activity.id
        activity.visible = True
        grades.post_all(db, link)


def _cohort(db: Session, registration_id: int, launch: Launch) -> Cohort:
    key = {
        "registration_id": registration_id,
        "deployment": launch.deployment,
        "context": launch.context.id,
    }
    cohort = db.scalar(select(Cohort).filter_by(**key))
    if cohort is None:
        cohort = members.add_cohort(db, Cohort(title=launch.context.id, **key))
    cohort.title = launch.context.title or cohort.title
    cohort.roster_url = launch.roster.context_memberships_url or cohort.roster_url
    return cohort


def _link(db: Session, cohort: Cohort, launch: Launch) -> Link:
    assert launch.link is not None
    key = {"cohort_id": cohort.id, "resource": launch.link.id}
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
