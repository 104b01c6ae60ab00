"""A member's grade, derived from their attempts, marks and exceptions.

Whatever can change a grade ends in `refresh`, which logs the change and fills the outbox.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades.grades import Adjustment, Grade, awaiting, derive
from ..grading.results import Result
from ..grading.results_json import result_from_json
from . import marks, outbox, submissions
from .storage.database import Database
from .storage.tables import Activity, Change, Link, Member, Standing, Submission
from .terms import Terms


@dataclass(frozen=True)
class Cause:
    """A `deliberate` act is logged even if no score moves."""

    actor: str
    action: str
    deliberate: bool = False


@dataclass(frozen=True)
class Attempt:
    """A submission's result, with marks and penalties applied."""

    submission: Submission
    grade: Grade

    @property
    def result(self) -> Result:
        return self.grade.result

    @property
    def unmarked(self) -> list[str]:
        return awaiting(self.result)

    @property
    def ceiling(self) -> float:
        """The score if every answer that awaits marking were to earn full marks."""
        if not self.unmarked:
            return self.grade.score or 0
        full = [Adjustment(each.max_score, item=each.id) for each in marks.to_mark(self.result)]
        return derive(self.result, self.grade.lateness, full, self.submission.floor).score or 0


def standing_of(db: Session, activity_id: int, member_id: int) -> Standing:
    standing = db.get(Standing, (activity_id, member_id))
    if standing is None:
        standing = Standing(activity_id=activity_id, member_id=member_id)
        db.add(standing)
        db.flush()
    return standing


def assess(
    terms: Terms,
    standing: Standing | None,
    submission: Submission,
    raw: Result,
    given: marks.Given,
) -> Attempt:
    lateness = terms.lateness(submission.arrived_at, standing)
    return Attempt(
        submission, derive(raw, lateness, marks.adjustments(raw, given), submission.floor)
    )


def attempts_of(
    db: Session, terms: Terms, standing: Standing, instead: Mapping[int, Submission] | None = None
) -> list[Attempt]:
    """`instead` has stand-ins for some submissions, by id, to preview a regrade."""
    stored = submissions.history(db, standing.activity_id, standing.member_id)
    history = [(instead or {}).get(each.id, each) for each in stored]
    given = marks.given_to(db, standing.activity_id, standing.member_id)
    return [
        assess(terms, standing, each, result_from_json(each.summary), given)
        for each in history
        if each.state == "graded" and each.summary
    ]


def counted(terms: Terms, attempts: Sequence[Attempt]) -> Attempt | None:
    """Of equally good attempts the earliest counts, since an LMS may call a later one late."""
    if terms.attempts.keep == "latest":
        return attempts[-1] if attempts else None
    return max(attempts, key=lambda each: (not each.unmarked, each.ceiling), default=None)


def score_of(standing: Standing, attempt: Attempt | None) -> float | None:
    if standing.override is not None:
        return standing.override
    return attempt.grade.score if attempt else None


def refresh(db: Session, terms: Terms, member_id: int, cause: Cause) -> None:
    standing = standing_of(db, terms.activity.id, member_id)
    attempts = attempts_of(db, terms, standing)
    attempt, before = counted(terms, attempts), standing.score
    standing.score = score_of(standing, attempt)
    is_own = attempt and standing.override is None
    standing.maximum = attempt.result.max_score if attempt and is_own else terms.assignment.points
    standing.submission_id = attempt.submission.id if attempt else None
    waiting = _next_to_mark(terms, attempts) if is_own else None
    standing.unmarked_id = waiting.submission.id if waiting else None
    standing.unmarked = waiting.unmarked if waiting else []
    if cause.deliberate or standing.score != before:
        log(db, terms.activity, cause, member_id=member_id, before=before, after=standing.score)
    links = db.scalars(select(Link).filter_by(activity_id=terms.activity.id)).all()
    _post(db, links, standing)


def _next_to_mark(terms: Terms, attempts: Sequence[Attempt]) -> Attempt | None:
    """Staff need mark only the attempts that could turn out to count, the newest first."""
    candidates = attempts if terms.attempts.keep == "best" else attempts[-1:]
    leader = max(reversed(candidates), key=lambda each: (each.ceiling, not each.unmarked))
    return leader if leader.unmarked else None


def log(db: Session, activity: Activity, cause: Cause, **details: float | None) -> None:
    db.add(Change(activity_id=activity.id, actor=cause.actor, action=cause.action, **details))


def post_all(db: Session, link: Link) -> None:
    """A new gradebook column is owed the grades that were earned before it."""
    outbox.forget(db, link)
    for standing in db.scalars(select(Standing).filter_by(activity_id=link.activity_id)).all():
        _post(db, [link], standing)


def apply_policy(database: Database, terms: Terms, cause: Cause) -> None:
    """The policy is noted last, so that a restart finishes an interrupted run."""
    if terms.activity.policy == terms.fingerprint:
        return
    with database.reading() as db:
        query = select(Standing.member_id).filter_by(activity_id=terms.activity.id)
        members = db.scalars(query).all()
    database.write_each(members, lambda db, member_id: refresh(db, terms, member_id, cause))
    with database.writing() as db:
        db.get_one(Activity, terms.activity.id).policy = terms.fingerprint


def _post(db: Session, links: Iterable[Link], standing: Standing) -> None:
    columns = [link for link in links if link.line_item]
    if not columns or db.get_one(Member, standing.member_id).is_staff:
        return
    submission = standing.submission_id and db.get_one(Submission, standing.submission_id)
    submitted_at = submission.arrived_at if submission else None
    for link in columns:
        if standing.score is None or standing.maximum is None:
            outbox.withdraw(db, link, standing.member_id)
        else:
            outbox.post(
                db, link, standing.member_id, standing.score, standing.maximum, submitted_at
            )
