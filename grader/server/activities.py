"""Which assignments a cohort has, and who may see them."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from .storage.tables import Activity, Cohort, Member, Standing, Submission


def ensure(db: Session, cohort_id: int, assignment: str) -> Activity:
    key = {"cohort_id": cohort_id, "assignment": assignment}
    activity = db.scalar(select(Activity).filter_by(**key))
    if activity is None:
        activity = Activity(**key)
        db.add(activity)
        db.flush()
    return activity


def within_reach(cohort: Cohort, member: Member) -> Select[Activity]:
    """The LMS decides who may open what, so there a student must have come through its link."""
    query = select(Activity).where(Activity.cohort_id == cohort.id)
    if member.is_staff:
        return query
    if cohort.in_lms:
        query = query.join(Standing).where(Standing.member_id == member.id, Standing.launched)
    return query.where(Activity.visible)


def unused(cohort: Cohort) -> Select[str]:
    """The ids of the hidden assignments in which nobody has work or a grade."""
    query = select(Activity.assignment).filter_by(cohort_id=cohort.id, visible=False)
    for table in (Standing, Submission):
        query = query.where(~select(table).where(table.activity_id == Activity.id).exists())
    return query
