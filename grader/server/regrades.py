"""Grading an activity again with the same seeds, first as a preview."""

from __future__ import annotations

import secrets
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, delete, func, insert, literal, select
from sqlalchemy.orm import Session

from ..grading.results_json import result_from_json
from . import grades, submissions
from .storage.database import Database
from .storage.tables import Member, Standing, Submission, Trial
from .terms import Terms


@dataclass(frozen=True)
class Progress:
    batch: str
    total: int
    waiting: int
    faults: int


@dataclass(frozen=True)
class Difference:
    member: Member
    before: float | None
    after: float | None

    @property
    def is_lower(self) -> bool:
        return (self.after or 0) < (self.before or 0)


def start(db: Session, activity_id: int) -> None:
    discard(db, activity_id)
    rows = _submissions(activity_id).add_columns(literal(secrets.token_hex(8)))
    db.execute(insert(Trial).from_select(["submission_id", "batch"], rows))


def discard(db: Session, activity_id: int) -> None:
    db.execute(delete(Trial).where(Trial.submission_id.in_(_submissions(activity_id))))


def progress(db: Session, activity_id: int) -> Progress | None:
    waiting, faults = (func.count().filter(Trial.state == state) for state in ("queued", "fault"))
    query = (
        select(Trial.batch, func.count(), waiting, faults).join(Submission).group_by(Trial.batch)
    )
    row = db.execute(query.where(Submission.activity_id == activity_id)).first()
    return Progress(*row) if row else None


def differences(db: Session, terms: Terms) -> list[Difference]:
    """Whose grade would move, the greatest fall first."""
    changed: defaultdict[int, dict[int, Submission]] = defaultdict(dict)
    for trial, old in db.execute(_trials(terms.activity.id)):
        if trial.state == "graded" and (old.floor or trial.summary != old.summary):
            changed[old.member_id][old.id] = _stand_in(trial, old)
    found = []
    for member_id, instead in changed.items():
        key = {"activity_id": terms.activity.id, "member_id": member_id}
        standing = db.get(Standing, key) or Standing(**key)
        if (after := _score_with(db, terms, standing, instead)) != standing.score:
            found.append(Difference(db.get_one(Member, member_id), standing.score, after))
    return sorted(found, key=lambda each: (each.after or 0) - (each.before or 0))


def apply(database: Database, terms: Terms, batch: str, actor: str, never_lower: bool) -> None:
    """Each student changes as a whole. If this is cut short, the rest stay in the preview."""
    trials = _trials(terms.activity.id).where(Trial.batch == batch, Trial.state != "queued")

    def apply_to(db: Session, member_id: int) -> None:
        theirs = trials.where(Submission.member_id == member_id).order_by(Submission.id.desc())
        for trial, submission in db.execute(theirs).all():
            # A fault never takes the place of a grade.
            is_usable = trial.state == "graded" or submission.state in ("fault", "unreadable")
            if is_usable and not (never_lower and _displaces_better(db, terms, trial, submission)):
                submission.floor = _floor(submission) if never_lower else None
                graded = submissions.Graded(trial.state, trial.summary, trial.result)
                submissions.store(db, submission, graded)
            db.delete(trial)
        grades.refresh(db, terms, member_id, grades.Cause(actor, "Regraded"))

    with database.writing() as db:
        members = db.scalars(trials.with_only_columns(Submission.member_id).distinct()).all()
        action = "Applied a regrade" + (", lowering no score" if never_lower else "")
        grades.log(db, terms.activity, grades.Cause(actor, action))
    database.write_each(members, apply_to)


def _stand_in(trial: Trial, old: Submission) -> Submission:
    return Submission(
        id=old.id, arrived_at=old.arrived_at, state=trial.state, summary=trial.summary
    )


def _score_with(
    db: Session, terms: Terms, standing: Standing, instead: dict[int, Submission]
) -> float | None:
    attempt = grades.counted(terms, grades.attempts_of(db, terms, standing, instead))
    return grades.score_of(standing, attempt)


def _displaces_better(db: Session, terms: Terms, trial: Trial, old: Submission) -> bool:
    """An upload that had no grade has no floor either, yet as the latest it may come to count."""
    if old.state == "graded":
        return False
    standing = grades.standing_of(db, old.activity_id, old.member_id)
    after = _score_with(db, terms, standing, {old.id: _stand_in(trial, old)})
    return (after or 0) < (standing.score or 0)


def _floor(submission: Submission) -> dict[str, Any] | None:
    """The item scores of the best grading so far."""
    if submission.state != "graded" or not submission.summary:
        return None
    scores = {item.id: item.score or 0 for item in result_from_json(submission.summary).items}
    return max(scores, submission.floor or {}, key=lambda each: sum(each.values()))


def _submissions(activity_id: int) -> Select[int]:
    return select(Submission.id).filter_by(activity_id=activity_id)


def _trials(activity_id: int) -> Select[Trial, Submission]:
    query = select(Trial, Submission).join(Submission, Submission.id == Trial.submission_id)
    return query.where(Submission.activity_id == activity_id)
