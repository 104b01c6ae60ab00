"""What staff read about a whole class."""

from __future__ import annotations

from sqlalchemy import Select, and_, func, select
from sqlalchemy.orm import aliased

from .storage.tables import Activity, Change, Member, Standing, Submission


def students(activity: Activity) -> Select[Member, Standing]:
    """Everyone enrolled, and anyone who left with a grade. The standing may be None."""
    theirs = and_(Standing.member_id == Member.id, Standing.activity_id == activity.id)
    return (
        select(Member, Standing)
        .outerjoin(Standing, theirs)
        .where(Member.cohort_id == activity.cohort_id, Member.role == "student")
        .where(Member.active | Standing.score.is_not(None))
        .order_by(Member.sort_key, Member.id)
    )


def with_shown_work(activity: Activity) -> Select[Member, Standing, Submission]:
    """The attempt that counts or, failing that, the last one, which needs the staff's attention."""
    other = aliased(Submission)
    last = select(func.max(other.id)).where(
        other.activity_id == activity.id, other.member_id == Member.id
    )
    shown = func.coalesce(Standing.submission_id, last.correlate(Member).scalar_subquery())
    return students(activity).add_columns(Submission).outerjoin(Submission, Submission.id == shown)


def awaiting_marking(activity: Activity) -> Select[Member, Standing]:
    return students(activity).where(Standing.unmarked_id.is_not(None))


def unmarked(activity: Activity) -> Select[int, int | None, list[str]]:
    columns = (Member.id, Standing.unmarked_id, Standing.unmarked)
    return awaiting_marking(activity).with_only_columns(*columns).order_by(None).order_by(Member.id)


def all_submissions(activity: Activity) -> Select[Submission, Member]:
    query = select(Submission, Member).join(Member, Member.id == Submission.member_id)
    faults_first = (Submission.state != "fault", Submission.id.desc())
    return query.where(Submission.activity_id == activity.id).order_by(*faults_first)


def fault_count(activity: Activity) -> Select[int]:
    return select(func.count(Submission.id)).filter_by(activity_id=activity.id, state="fault")


def changes(activity: Activity) -> Select[Change, Member]:
    query = select(Change, Member).outerjoin(Member, Member.id == Change.member_id)
    return query.where(Change.activity_id == activity.id).order_by(Change.id.desc())
