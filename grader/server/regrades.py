"""Grading an activity again with the same seeds, first as a preview."""

from __future__ import annotations

import secrets
from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Select, delete, func, insert, literal, select
from sqlalchemy.orm import Session

from ..grades.regrades import Difference, Scores, changed, held_after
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
class MemberDifference(Difference):
    member: Member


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


def differences(db: Session, terms: Terms) -> list[MemberDifference]:
    """Whose grade would move, the greatest fall first."""
    regraded: defaultdict[int, dict[int, Submission]] = defaultdict(dict)
    for trial, old in db.execute(_trials(terms.activity.id)):
        if trial.state == "graded" and (old.held or trial.summary != old.summary):
            regraded[old.member_id][old.id] = _stand_in(trial, old)
    found = changed(_difference(db, terms, id, instead) for id, instead in regraded.items())
    return [
        MemberDifference(**vars(each), member=db.get_one(Member, int(each.student)))
        for each in found
    ]


def apply(database: Database, terms: Terms, batch: str, actor: str, never_lower: bool) -> None:
    """Each student changes as a whole. If this is cut short, the rest stay in the preview."""
    trials = _trials(terms.activity.id).where(Trial.batch == batch, Trial.state != "queued")

    def apply_to(db: Session, member_id: int) -> None:
        theirs = trials.where(Submission.member_id == member_id).order_by(Submission.id.desc())
        for trial, submission in db.execute(theirs).all():
            # A fault never takes the place of a grade.
            is_usable = trial.state == "graded" or submission.state in ("fault", "unreadable")
            if is_usable and not (never_lower and _displaces_better(db, terms, trial, submission)):
                submission.held = _held(submission) if never_lower else None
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


def _difference(
    db: Session, terms: Terms, member_id: int, instead: dict[int, Submission]
) -> Difference:
    key = {"activity_id": terms.activity.id, "member_id": member_id}
    standing = db.get(Standing, key) or Standing(**key)
    final = grades.history_of(db, terms, standing, instead).final
    after, worth = (final.score, final.max_score) if final else (None, terms.assignment.points)
    return Difference(str(member_id), "", standing.score, after, standing.maximum or worth, worth)


def _displaces_better(db: Session, terms: Terms, trial: Trial, old: Submission) -> bool:
    """An upload that had no grade has none to hold, yet as the latest it may come to count."""
    if old.state == "graded":
        return False
    return _difference(db, terms, old.member_id, {old.id: _stand_in(trial, old)}).is_lower


def _held(submission: Submission) -> list[Scores] | None:
    if submission.state != "graded" or not submission.summary:
        return None
    return held_after(result_from_json(submission.summary), submission.held or ())


def _submissions(activity_id: int) -> Select[int]:
    return select(Submission.id).filter_by(activity_id=activity_id)


def _trials(activity_id: int) -> Select[Trial, Submission]:
    query = select(Trial, Submission).join(Submission, Submission.id == Trial.submission_id)
    return query.where(Submission.activity_id == activity_id)
