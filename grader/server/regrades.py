"""Regrades: grading a course's submissions with a new version, as a preview and then for good.

A preview only stores `PreviewResult` rows. Applying it switches the course to the new version and
then moves the new results over, a student at a time, so that uploads are stored in between.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus

from sqlalchemy import Select, delete, func, insert, literal, select, union
from sqlalchemy.orm import Session

from ..grades.regrades import held_after, points_gained
from ..grading.results_json import result_from_json
from . import grades, submissions, versions
from .assignments import Assignments
from .errors import Refusal
from .rules import Rules
from .storage.columns import now
from .storage.database import Database
from .storage.tables import Coursework, GradeRecord, PreviewResult, Regrade, StoredSubmission


@dataclass(frozen=True)
class Progress:
    """Counts of submissions. `waiting` leaves out the `newer`, handed in during the preview."""

    total: int
    waiting: int
    newer: int
    faults: int


def start(db: Session, coursework_id: int, version: str, actor: str) -> None:
    """Begin a preview. One of the same files is kept, since a colleague may be reading it."""
    regrade = db.get(Regrade, coursework_id)
    if regrade and regrade.state == "applying":
        raise Refusal("The last regrade is still being applied.", HTTPStatus.CONFLICT)
    if regrade and regrade.state == "preview" and regrade.version == version:
        return
    _delete_previews(db, coursework_id)
    newest = db.scalar(select(func.max(StoredSubmission.id)).filter_by(coursework_id=coursework_id))
    regrade = Regrade(
        coursework_id=coursework_id,
        batch=secrets.token_hex(8),
        version=version,
        state="preview",
        actor=actor,
        at=now(),
        newest_submission=newest or 0,
        never_lower=False,
    )
    _add_previews(db, db.merge(regrade))


def include(db: Session, submission: StoredSubmission) -> None:
    """Add a submission that has just been graded to the preview, if there is one."""
    regrade = db.get_one(Coursework, submission.coursework_id).regrade
    if regrade and regrade.state == "preview":
        db.merge(PreviewResult(submission_id=submission.id, batch=regrade.batch))


def discard(db: Session, coursework_id: int, batch: str | None) -> None:
    """Drop the preview, unless a newer one has taken the place of `batch`."""
    regrade = db.get(Regrade, coursework_id)
    if regrade is None or batch not in (None, regrade.batch):
        return
    if regrade.state != "preview":
        message = f"{regrade.actor} has already applied this regrade, so it cannot be discarded."
        raise Refusal(message, HTTPStatus.CONFLICT)
    _delete_previews(db, coursework_id)
    db.delete(regrade)


def progress(db: Session, regrade: Regrade) -> Progress:
    queued, is_newer = (
        PreviewResult.state == "queued",
        StoredSubmission.id > regrade.newest_submission,
    )
    counts = (queued & ~is_newer, queued & is_newer, PreviewResult.state == "fault")
    columns = (func.count(), *map(func.count().filter, counts))
    query = select(*columns).select_from(PreviewResult).join(StoredSubmission)
    query = query.where(StoredSubmission.coursework_id == regrade.coursework_id)
    return Progress(*map(int, db.execute(query).one()))


def current(db: Session, coursework_id: int, batch: str) -> Regrade:
    """The regrade that a form was about. Refuses if it has been discarded or replaced since."""
    regrade = db.get(Regrade, coursework_id)
    if regrade is None or regrade.batch != batch:
        message = (
            "Nothing was applied: that preview has been discarded, or replaced by a newer one."
        )
        raise Refusal(message, HTTPStatus.CONFLICT)
    return regrade


def apply(db: Session, coursework_id: int, batch: str, actor: str, never_lower: bool) -> None:
    """Switch the course to the previewed version. `finish` then changes the grades."""
    regrade = current(db, coursework_id, batch)
    if regrade.state != "preview":
        if regrade.never_lower != never_lower:
            choice = "with" if regrade.never_lower else "without"
            message = f"{regrade.actor} has already applied this, {choice} “Never lower a score”."
            raise Refusal(message, HTTPStatus.CONFLICT)
        return
    if progress(db, regrade).waiting:
        raise Refusal("Nothing was applied: the preview is unfinished.", HTTPStatus.CONFLICT)
    _add_previews(db, regrade)
    coursework = db.get_one(Coursework, coursework_id)
    action = "Applied a regrade" + (", lowering no score" if never_lower else "")
    if edited := versions.changed_files(db, coursework.version, regrade.version):
        action += f", with edits to {', '.join(edited)}"
    grades.log(db, coursework, grades.Cause(actor, action))
    coursework.version = regrade.version
    regrade.state, regrade.never_lower = "applying", never_lower
    regrade.actor, regrade.at = actor, now()


def finish(database: Database, assignments: Assignments, coursework_id: int) -> None:
    """Change the grades of an applied regrade. It is safe to repeat, as after a crash.

    Students whose newest work is still being graded again are left to the queue.
    """
    with database.reading() as db:
        member_ids = members(db, coursework_id)
    database.write_each(
        member_ids, lambda db, id: finish_member(db, assignments, coursework_id, id)
    )
    with database.writing() as db:
        close_if_done(db, assignments, coursework_id)


def finish_member(
    db: Session, assignments: Assignments, coursework_id: int, member_id: int
) -> None:
    regrade = db.get(Regrade, coursework_id)
    if regrade is None or regrade.state != "applying":
        return
    results = preview_results(db, coursework_id, member_id)
    if any(previewed.state == "queued" for previewed, _ in results):
        return
    rules = assignments.rules(db.get_one(Coursework, coursework_id))
    record = grades.record_of(db, coursework_id, member_id)
    regraded = replacements(db, rules, record, results, regrade.never_lower)
    for previewed, submission in results:
        if new := regraded.get(submission.id):
            submission.held = new.held
            submissions.store(
                db,
                submission,
                submissions.Graded(previewed.state, previewed.summary, previewed.result),
            )
        db.delete(previewed)
    grades.refresh(db, rules, member_id, grades.Cause(regrade.actor, "Regraded"))


def close_if_done(db: Session, assignments: Assignments, coursework_id: int) -> None:
    regrade = db.get(Regrade, coursework_id)
    if regrade and regrade.state == "applying" and not progress(db, regrade).total:
        regrade.state = "applied"
        # Students who have only an override have no result to show that they were done.
        rules = assignments.rules(db.get_one(Coursework, coursework_id))
        unsubmitted = select(GradeRecord.member_id).filter_by(coursework_id=coursework_id)
        unsubmitted = unsubmitted.where(GradeRecord.submission_id.is_(None))
        for member_id in db.scalars(unsubmitted).all():
            grades.refresh(db, rules, member_id, grades.Cause(regrade.actor, "Regraded"))
        rules.coursework.policy = rules.fingerprint


def members(db: Session, coursework_id: int) -> Sequence[int]:
    """Everyone who has work or a grade in the assignment."""
    tables = (GradeRecord, StoredSubmission)
    queries = (select(table.member_id).filter_by(coursework_id=coursework_id) for table in tables)
    return sorted(db.scalars(union(*queries)))


def preview_results(
    db: Session, coursework_id: int, member_id: int
) -> list[tuple[PreviewResult, StoredSubmission]]:
    query = select(PreviewResult, StoredSubmission).join(
        StoredSubmission, StoredSubmission.id == PreviewResult.submission_id
    )
    query = query.where(
        StoredSubmission.coursework_id == coursework_id, StoredSubmission.member_id == member_id
    )
    return [
        (previewed, old)
        for previewed, old in db.execute(query.order_by(StoredSubmission.id.desc()))
    ]


def replacements(
    db: Session,
    rules: Rules,
    record: GradeRecord,
    results: Sequence[tuple[PreviewResult, StoredSubmission]],
    never_lower: bool,
) -> dict[int, StoredSubmission]:
    """A student's submissions as the regrade would leave them, by id. Nothing is stored.

    A fault never takes the place of a grade.
    """
    found = {
        old.id: _regraded(previewed, old, never_lower)
        for previewed, old in results
        if previewed.state == old.state == "graded"
    }
    for previewed, old in results:
        if old.state != "graded" and previewed.state != "queued":
            # It had no grade to hold, yet as the latest attempt it may come to count.
            mended = {**found, old.id: _regraded(previewed, old, never_lower)}
            if not (never_lower and _lowers(db, rules, record, found, mended)):
                found = mended
    return found


def _regraded(
    previewed: PreviewResult, old: StoredSubmission, never_lower: bool
) -> StoredSubmission:
    new = StoredSubmission(
        id=old.id, arrived_at=old.arrived_at, state=previewed.state, summary=previewed.summary
    )
    if never_lower and old.state == "graded" and old.summary:
        new.held = held_after(result_from_json(old.summary), old.held or ())
    return new


def _lowers(
    db: Session, rules: Rules, record: GradeRecord, *plans: dict[int, StoredSubmission]
) -> bool:
    before, after = (grades.history_of(db, rules, record, each).final for each in plans)
    if before is None or after is None:
        return False
    return points_gained(before.score, before.max_score, after.score, after.max_score) < 0


def _add_previews(db: Session, regrade: Regrade) -> None:
    """Work that is still in the queue is added by `include`, once it has been graded."""
    is_previewed = (
        select(PreviewResult).where(PreviewResult.submission_id == StoredSubmission.id).exists()
    )
    rows = _submissions(regrade.coursework_id).where(
        StoredSubmission.state != "queued", ~is_previewed
    )
    columns = ["submission_id", "batch"]
    db.execute(insert(PreviewResult).from_select(columns, rows.add_columns(literal(regrade.batch))))


def _delete_previews(db: Session, coursework_id: int) -> None:
    db.execute(
        delete(PreviewResult).where(PreviewResult.submission_id.in_(_submissions(coursework_id)))
    )


def _submissions(coursework_id: int) -> "Select[int]":
    return select(StoredSubmission.id).filter_by(coursework_id=coursework_id)
