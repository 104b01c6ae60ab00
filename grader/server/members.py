"""Finding, enrolling and removing the members of a course, and the log of such changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ..grades.people import label_of
from ..lms.lti.vocabulary import Role
from . import tokens
from .errors import Refusal
from .storage.columns import now
from .storage.tables import ADMINISTRATOR, CourseInstance, Member, RosterChange, Token

MAX_TEXT = 255


@dataclass(frozen=True)
class MemberDetails:
    """What a roster, a form or a launch says about one person."""

    subject: str
    name: str
    email: str
    role: Role

    def __str__(self) -> str:
        return label_of(self.name, self.subject)


class MemberIndex:
    """Finds a member by their id or, failing that, by their email in any letter case."""

    def __init__(self, members: Iterable[Member]) -> None:
        self._by_id: dict[str, Member] = {}
        self._by_email: dict[str, Member] = {}
        # Where earlier imports left two people with one email, the one who is enrolled wins.
        for member in sorted(members, key=lambda each: each.active):
            self.add(member)

    def add(self, member: Member) -> None:
        self._by_id[member.subject] = member
        self._by_email[member.email.casefold()] = member

    def has_id(self, subject: str) -> bool:
        return subject in self._by_id

    def with_email(self, email: str) -> Member | None:
        """A placeholder such as `n/a` is nobody's email."""
        member = self._by_email.get(email.casefold()) if "@" in email else None
        return member if member and member.email.casefold() == email.casefold() else None

    def find(self, entry: MemberDetails) -> Member | None:
        return self._by_id.get(entry.subject) or self.with_email(entry.email)


def details_of(member: Member) -> MemberDetails:
    return MemberDetails(member.subject, member.name, member.email, member.role)


def add_course(db: Session, course: CourseInstance) -> CourseInstance:
    db.add(course)
    db.flush()
    db.add(Member(course_id=course.id, subject=ADMINISTRATOR, name="Administrator", role="staff"))
    return course


def find(db: Session, course_id: int, subject: str) -> Member | None:
    return db.scalar(select(Member).filter_by(course_id=course_id, subject=subject))


def everyone(db: Session, course_id: int) -> Sequence[Member]:
    query = select(Member).where(Member.course_id == course_id, Member.subject != ADMINISTRATOR)
    return db.scalars(query.order_by(Member.sort_key, Member.id)).all()


def enrol(db: Session, course_id: int, entry: MemberDetails) -> Member:
    member = update(db, course_id, find(db, course_id, entry.subject), entry)
    db.flush()
    return member


def remove(db: Session, member: Member) -> None:
    member.active = False
    tokens.revoke_all(db, member.id)


def revoke_students(db: Session, course_id: int) -> None:
    students = select(Member.id).filter_by(course_id=course_id, role="student")
    db.execute(delete(Token).where(Token.member_id.in_(students)))


def without_links(db: Session, course_id: int) -> Sequence[Member]:
    has_link = exists().where(
        Token.member_id == Member.id, Token.kind == "link", Token.expires_at > now()
    )
    students = select(Member).filter_by(course_id=course_id, role="student", active=True)
    return db.scalars(students.where(~has_link).order_by(Member.sort_key, Member.id)).all()


def log(db: Session, actor: Member, action: str, details: Sequence[str] = ()) -> RosterChange:
    change = RosterChange(
        course_id=actor.course_id, actor=actor.label, action=action, details=list(details)
    )
    db.add(change)
    return change


def update(db: Session, course_id: int, member: Member | None, entry: MemberDetails) -> Member:
    """Enrol a new or known member with the entry's details. Empty details change nothing."""
    if not 0 < len(entry.subject) <= MAX_TEXT:
        raise Refusal(f"Each person needs an id of at most {MAX_TEXT} characters.")
    if member is None:
        member = Member(course_id=course_id, subject=entry.subject, name="", email="")
        db.add(member)
    member.name = entry.name[:MAX_TEXT] or member.name
    if entry.email and entry.email.casefold() != member.email.casefold():
        member.email = entry.email[:MAX_TEXT]
    member.role = entry.role
    member.active = True
    return member
