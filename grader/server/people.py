"""Cohorts and their members."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ..errors import GraderError
from ..grades.people import Person
from ..lms.lti.vocabulary import Role
from ..lms.roster import read_roster
from . import tokens
from .errors import Refusal
from .storage.columns import now
from .storage.tables import ADMINISTRATOR, Cohort, Member, Token

MAX_TEXT = 255


@dataclass(frozen=True)
class Entry:
    """A line of a roster. Someone with no role is not in the course."""

    subject: str
    name: str
    email: str
    role: Role | None


def add_cohort(db: Session, cohort: Cohort) -> Cohort:
    db.add(cohort)
    db.flush()
    db.add(Member(cohort_id=cohort.id, subject=ADMINISTRATOR, name="Administrator", role="staff"))
    return cohort


def find(db: Session, cohort_id: int, subject: str) -> Member | None:
    return db.scalar(select(Member).filter_by(cohort_id=cohort_id, subject=subject))


def everyone(db: Session, cohort_id: int) -> Sequence[Member]:
    query = select(Member).where(Member.cohort_id == cohort_id, Member.subject != ADMINISTRATOR)
    return db.scalars(query.order_by(Member.sort_key, Member.id)).all()


def enrol(db: Session, cohort_id: int, entry: Entry) -> Member:
    member = _updated(db, cohort_id, find(db, cohort_id, entry.subject), entry)
    db.flush()
    return member


def merge_roster(db: Session, cohort_id: int, entries: Iterable[Entry]) -> None:
    """Add newcomers and update the rest. A roster file never demotes staff or removes anyone."""
    known = {member.subject: member for member in everyone(db, cohort_id)}
    for entry in entries:
        member = known.get(entry.subject)
        if member is None or not member.is_staff:
            known[entry.subject] = _updated(db, cohort_id, member, entry)


def mirror_roster(db: Session, cohort_id: int, entries: Iterable[Entry]) -> None:
    """Match the LMS's list. Those who have left keep their work, but can no longer sign in."""
    current = {entry.subject: entry for entry in entries if entry.role}
    if not current:
        raise Refusal("The LMS lists nobody in this course, so nothing was changed.")
    known = {member.subject: member for member in everyone(db, cohort_id)}
    for entry in current.values():
        _updated(db, cohort_id, known.pop(entry.subject, None), entry)
    for member in known.values():
        remove(db, member)


def remove(db: Session, member: Member) -> None:
    if member.active:
        member.active = False
        tokens.revoke_all(db, member.id)


def revoke_students(db: Session, cohort_id: int) -> None:
    students = select(Member.id).filter_by(cohort_id=cohort_id, role="student")
    db.execute(delete(Token).where(Token.member_id.in_(students)))


def without_links(db: Session, cohort_id: int) -> Sequence[Member]:
    has_link = exists().where(
        Token.member_id == Member.id, Token.kind == "link", Token.expires_at > now()
    )
    students = select(Member).filter_by(cohort_id=cohort_id, role="student", active=True)
    return db.scalars(students.where(~has_link).order_by(Member.sort_key, Member.id)).all()


def read_entries(file_name: str, data: bytes) -> list[Entry]:
    """Students from a CSV file or from any LMS's gradebook export."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "roster.csv")
        path.write_bytes(data)
        try:
            found = read_roster(path).people
        except GraderError as error:
            message = str(error).replace(str(path), path.name).replace(path.name, file_name)
            raise Refusal(message) from error
    entries = [Entry(_id_of(person), person.name, person.email, "student") for person in found]
    for subject, count in Counter(entry.subject for entry in entries).items():
        if count > 1:
            raise Refusal(f"{file_name} has {count} people known as {subject}. Give each an id.")
    return entries


def _id_of(person: Person) -> str:
    """An id outlasts a change of name or email, so it goes first."""
    labels = (label for label in person.labels if label != person.name)
    return person.sid or person.username or next(labels, person.handle)


def _updated(db: Session, cohort_id: int, member: Member | None, entry: Entry) -> Member:
    if not 0 < len(entry.subject) <= MAX_TEXT:
        raise Refusal(f"Each person needs an id of at most {MAX_TEXT} characters.")
    if member is None:
        member = Member(cohort_id=cohort_id, subject=entry.subject, name="", email="")
        db.add(member)
    member.name = entry.name[:MAX_TEXT] or member.name
    member.email = entry.email[:MAX_TEXT] or member.email
    member.role = entry.role or "student"
    member.active = True
    return member
