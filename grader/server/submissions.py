"""Taking work in, and keeping what came of it."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from ..grades.grades import slim
from ..grading.results import Result
from ..grading.results_json import result_from_json, result_to_json
from . import resubmission
from .attempts import Allowance
from .errors import Refusal
from .rules import Rules
from .storage.database import rows
from .storage.tables import (
    Content,
    Coursework,
    File,
    GradeRecord,
    Member,
    StoredSubmission,
    SubmissionState,
)
from .tokens import digest

MAX_STORED_BYTES = 1_000_000_000

# Every upload runs these, and building a query costs as much as running it.
_IN_COURSEWORK = StoredSubmission.coursework_id == bindparam("coursework")
_THEIRS = _IN_COURSEWORK & (StoredSubmission.member_id == bindparam("member"))
_HISTORY = (
    select(StoredSubmission)
    .where(_THEIRS)
    .order_by(StoredSubmission.arrived_at, StoredSubmission.id)
)
_NEWEST = select(StoredSubmission.seed).where(_IN_COURSEWORK).order_by(StoredSubmission.id.desc())
_LAST_SEEDS = select(
    _NEWEST.limit(1).scalar_subquery(),
    _NEWEST.where(StoredSubmission.state != "queued").limit(1).scalar_subquery(),
)
_FILES = select(File.name, File.data).where(File.submission_id == bindparam("id")).order_by(File.id)
_OTHER = aliased(StoredSubmission)
_TO_GRADE = (
    select(Member.subject, Content.answers, Content.draws)
    .add_columns(
        StoredSubmission.coursework_id,
        StoredSubmission.member_id,
        StoredSubmission.seed,
        StoredSubmission.state,
        exists()
        .where(_OTHER.coursework_id == StoredSubmission.coursework_id)
        .where(_OTHER.member_id == StoredSubmission.member_id, _OTHER.id != StoredSubmission.id)
        .label("has_others"),
    )
    .select_from(StoredSubmission)
    .join(Content)
    .join(Member)
    .where(StoredSubmission.id == bindparam("id"))
)
_WITH_ITS_ROWS = (
    select(StoredSubmission, Content, Coursework, Member, GradeRecord)
    .select_from(StoredSubmission)
    .join(Content)
    .join(Coursework)
    .join(Member)
    .outerjoin(
        GradeRecord,
        (GradeRecord.coursework_id == Coursework.id) & (GradeRecord.member_id == Member.id),
    )
    .where(StoredSubmission.id.in_(bindparam("ids", expanding=True)))
)
_EARLIER = (
    select(StoredSubmission.id, StoredSubmission.summary, Content.draws)
    .join(Content)
    .where(_THEIRS, StoredSubmission.state == "graded")
)


@dataclass(frozen=True)
class SentWork:
    """What a student hands in, and when its last byte arrived.

    `uploaded_answers` are those in the files. Work with the same `digest` is the same work.
    """

    files: Mapping[str, bytes]
    answers: Mapping[str, str]
    uploaded_answers: Mapping[str, str]
    digest: str
    arrived_at: datetime
    request_key: str

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the form's key and the content, which may be new after Back."""
        return digest(repr((self.request_key, self.digest)))

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values())) + sum(map(len, self.answers.values()))


@dataclass(frozen=True)
class Graded:
    state: SubmissionState
    summary: dict[str, Any] | None
    result: dict[str, Any] | None

    @classmethod
    def of(cls, result: Result) -> "Graded":
        state: SubmissionState = "graded"
        if result.unreadable:
            state = "unreadable"
        elif result.score is None:
            state = "fault"
        return cls(state, result_to_json(slim(result)), result_to_json(result))


def history(db: Session, coursework_id: int, member_id: int) -> Sequence[StoredSubmission]:
    return db.scalars(_HISTORY, {"coursework": coursework_id, "member": member_id}).all()


@contextmanager
def preloaded(db: Session, ids: Sequence[int]) -> Iterator[None]:
    """Inside, `db.get` needs no query for these submissions, nor for the rows that they go with."""
    # A session forgets a row as soon as nothing else refers to it.
    _held = db.execute(_WITH_ITS_ROWS, {"ids": ids}).all()
    yield


def gradable(history: Sequence[StoredSubmission]) -> list[StoredSubmission]:
    """The submissions that have a grade, or may yet get one."""
    return [each for each in history if each.state in ("queued", "graded")]


def accept(db: Session, rules: Rules, member: Member, work: SentWork) -> StoredSubmission:
    """The submission that stands for this work: an earlier one, or else a new one.

    Call it in one transaction, so that two requests cannot share an attempt.
    """
    earlier = history(db, rules.coursework.id, member.id)
    repeated = _repeated(db, rules, member, earlier, work)
    return repeated or _add(db, rules, member, earlier, work)


def _repeated(
    db: Session, rules: Rules, member: Member, earlier: Sequence[StoredSubmission], work: SentWork
) -> StoredSubmission | None:
    """The submission that already stands for this work, if there is one.

    Where the latest attempt counts, going back to older work is a new attempt. Staff may always
    try the same work again.
    """
    comparable = [] if member.is_staff else gradable(earlier)
    if rules.attempts.keep == "latest":
        comparable = comparable[-1:]
    same = [each for each in earlier if each.fingerprint == work.fingerprint]
    same += [each for each in comparable if _holds(db, each, work)]
    return next(iter(same), None)


def _holds(db: Session, submission: StoredSubmission, work: SentWork) -> bool:
    """A submission from the first release has no digest, so its contents are compared."""
    if submission.digest or submission.size != work.size:
        return submission.digest == work.digest
    answers = db.get_one(Content, submission.id).answers
    return answers == work.answers and files_of(db, submission.id) == work.files


def _add(
    db: Session, rules: Rules, member: Member, earlier: Sequence[StoredSubmission], work: SentWork
) -> StoredSubmission:
    """Store the work as a new attempt, if the rules allow one."""
    record = db.get(GradeRecord, (rules.coursework.id, member.id))
    if refusal := Allowance(rules, member, record, earlier).refusal(work.arrived_at):
        raise refusal
    if work.size + sum(each.size for each in earlier) > MAX_STORED_BYTES:
        message = f"Your uploads here would pass {MAX_STORED_BYTES // 10**6} MB. Send less."
        raise Refusal(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    submission = StoredSubmission(
        coursework_id=rules.coursework.id,
        member_id=member.id,
        fingerprint=work.fingerprint,
        digest=work.digest,
        arrived_at=work.arrived_at,
        seed=_unseen_seed(db, rules.coursework.id),
        size=work.size,
    )
    db.add(submission)
    db.flush()
    answers = {"answers": dict(work.answers), "uploaded_answers": dict(work.uploaded_answers)}
    db.add(Content(submission_id=submission.id, **answers))
    db.add_all(
        File(submission_id=submission.id, name=name, data=data) for name, data in work.files.items()
    )
    return submission


def _unseen_seed(db: Session, coursework_id: int) -> int:
    """Uploads share a seed until the first of them has a report, which may show its cases.

    Those that share one are consecutive, so it is enough to look at the last that has a report.
    """
    latest, shown = db.execute(_LAST_SEEDS, {"coursework": coursework_id}).one()
    return secrets.randbits(31) if latest is None or latest == shown else latest


def store(db: Session, submission: StoredSubmission, graded: Graded) -> None:
    submission.state, submission.summary = graded.state, graded.summary
    submission.is_free |= graded.state != "graded"
    db.get_one(Content, submission.id).result = graded.result


def files_of(db: Session, submission_id: int) -> dict[str, bytes]:
    return {file.name: file.data for file in db.execute(_FILES, {"id": submission_id})}


def file_names(db: Session, submission_id: int) -> list[str]:
    return [file.name for file in rows(db, File, submission_id=submission_id)]


def full_result(db: Session, submission_id: int) -> Result | None:
    data = db.get_one(Content, submission_id).result
    return result_from_json(data) if data else None


def grading_job(db: Session, submission_id: int) -> resubmission.GradingJob:
    """A submission that has left the queue is graded again on the cases that it had."""
    row = db.execute(_TO_GRADE, {"id": submission_id}).one()
    may_repeat = row.state == "queued" and row.has_others
    return resubmission.GradingJob(
        row.subject,
        files_of(db, submission_id),
        row.answers,
        row.seed,
        _earlier(db, row.coursework_id, row.member_id) if may_repeat else (),
        row.draws or {},
        has_grade=row.state == "graded",
    )


def _earlier(db: Session, coursework_id: int, member_id: int) -> list[resubmission.Earlier]:
    """The member's graded attempts. Only the newest has its feedback, which is large."""
    graded = db.execute(_EARLIER, {"coursework": coursework_id, "member": member_id}).all()
    # With ORDER BY, SQLite would rather read every submission to the assignment than sort.
    graded = sorted(graded, key=lambda row: row.id, reverse=True)
    earlier = [resubmission.Earlier(row.draws or {}, row.summary) for row in graded]
    if graded and (whole := db.get_one(Content, graded[0].id).result):
        earlier[0] = resubmission.Earlier(earlier[0].draws, whole, is_whole=True)
    return earlier
