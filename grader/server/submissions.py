"""Taking work in, and keeping what came of it."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..grades.grades import slim
from ..grading.results import Result
from ..grading.results_json import result_from_json, result_to_json
from .attempts import Allowance
from .errors import Refusal
from .storage.tables import Content, File, Member, Standing, Submission, SubmissionState
from .terms import Terms
from .tokens import digest

MAX_STORED_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Work:
    """What a student sent, and when its last byte arrived."""

    files: Mapping[str, bytes]
    answers: Mapping[str, str]
    arrived_at: datetime
    request_key: str

    @cached_property
    def fingerprint(self) -> str:
        """The content counts too, since after Back a form has its old key but may hold new work."""
        hashes = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        return digest(repr((self.request_key, hashes, self.answers)))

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


def history(db: Session, activity_id: int, member_id: int) -> Sequence[Submission]:
    query = select(Submission).filter_by(activity_id=activity_id, member_id=member_id)
    return db.scalars(query.order_by(Submission.arrived_at, Submission.id)).all()


def accept(db: Session, terms: Terms, member: Member, work: Work) -> Submission:
    """Check the rules and store the work in one transaction, so two requests cannot share an
    attempt.
    """
    earlier = history(db, terms.activity.id, member.id)
    for submission in earlier:
        if submission.fingerprint == work.fingerprint:
            return submission
    standing = db.get(Standing, (terms.activity.id, member.id))
    if refusal := Allowance(terms, member, standing, earlier).refusal(work.arrived_at):
        raise refusal
    if work.size + sum(each.size for each in earlier) > MAX_STORED_BYTES:
        message = f"Your uploads here would pass {MAX_STORED_BYTES // 10**6} MB. Send less."
        raise Refusal(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    submission = Submission(
        activity_id=terms.activity.id,
        member_id=member.id,
        fingerprint=work.fingerprint,
        arrived_at=work.arrived_at,
        seed=secrets.randbits(31),
        size=work.size,
    )
    db.add(submission)
    db.flush()
    db.add(Content(submission_id=submission.id, answers=dict(work.answers)))
    db.add_all(
        File(submission_id=submission.id, name=name, data=data) for name, data in work.files.items()
    )
    return submission


def store(db: Session, submission: Submission, graded: Graded) -> None:
    submission.state, submission.summary = graded.state, graded.summary
    submission.is_free |= graded.state != "graded"
    db.get_one(Content, submission.id).result = graded.result


def files_of(db: Session, submission_id: int) -> dict[str, bytes]:
    query = select(File.name, File.data).filter_by(submission_id=submission_id).order_by(File.id)
    return {file.name: file.data for file in db.execute(query)}


def full_result(db: Session, submission_id: int) -> Result | None:
    data = db.get_one(Content, submission_id).result
    return result_from_json(data) if data else None


def latest_answers(db: Session, earlier: Sequence[Submission]) -> dict[str, str]:
    return db.get_one(Content, earlier[-1].id).answers if earlier else {}
