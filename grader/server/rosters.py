"""Bringing a course's members into line with a roster file or with the LMS's roster."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy.orm import Session

from ..grades.people import Person
from ..lms.lti.roster_service import Enrolment
from ..lms.roster import read_roster
from . import members
from .errors import Refusal
from .members import MemberDetails
from .storage.tables import Member


@dataclass
class RosterReport:
    """What a roster did, with a sentence for each person who is not simply unchanged."""

    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    unchanged: int = 0

    @property
    def counts(self) -> str:
        always = {
            "added": len(self.added),
            "changed": len(self.changed),
            "unchanged": self.unchanged,
        }
        rare = {"removed": len(self.removed), "left out": len(self.left_out)}
        counts = always | {word: count for word, count in rare.items() if count}
        return ", ".join(f"{count} {word}" for word, count in counts.items())

    @property
    def details(self) -> list[str]:
        return [*self.left_out, *self.notes, *self.removed, *self.changed, *self.added]


def read_file(file_name: str, data: bytes) -> list[MemberDetails]:
    """Students from a CSV file or from any LMS's gradebook export."""
    found = read_roster(Path(file_name), data).people
    entries = [
        MemberDetails(_id_of(person), person.name, person.email, "student") for person in found
    ]
    # Rows with the same id and email are one person, and `merge` reports the second.
    distinct = {(each.subject, each.email.casefold() or row) for row, each in enumerate(entries)}
    for subject, count in Counter(subject for subject, _ in distinct).items():
        if count > 1:
            raise Refusal(f"{file_name} has {count} people known as {subject}. Give each an id.")
    return entries


def merge(db: Session, course_id: int, entries: Iterable[MemberDetails]) -> RosterReport:
    """Add newcomers and update the rest. A file never removes, reinstates or demotes anyone."""
    report, directory = RosterReport(), members.MemberIndex(members.everyone(db, course_id))
    seen: set[Member] = set()
    # A row with a known id goes first, so that no other row takes that person by their email.
    for entry in sorted(entries, key=lambda each: not directory.has_id(each.subject)):
        member = directory.find(entry)
        if member and (reason := _reason_to_leave_out(entry, member, directory, seen)):
            report.left_out.append(f"Left out {entry}: {reason}.")
            continue
        if member and entry.subject.casefold() not in (
            member.subject.casefold(),
            entry.email.casefold(),
        ):
            report.notes.append(
                f"{entry} has the email of {members.details_of(member)}, so keeps that id."
            )
        member = _apply(db, course_id, member, entry, report)
        directory.add(member)
        seen.add(member)
    return report


def mirror(db: Session, course_id: int, enrolments: Iterable[Enrolment]) -> RosterReport:
    """Match the LMS's list. Those who have left keep their work, but can no longer sign in."""
    current = {each.user_id: (each, each.role) for each in enrolments if each.role}
    if not current:
        raise Refusal("The LMS lists nobody in this course, so nothing was changed.")
    report = RosterReport()
    known = {member.subject: member for member in members.everyone(db, course_id)}
    for enrolment, role in current.values():
        entry = MemberDetails(enrolment.user_id, enrolment.full_name, enrolment.email, role)
        member = known.pop(entry.subject, None)
        if member and member.active and member.is_staff and enrolment.may_be_staff:
            entry = replace(entry, role="staff")
            report.notes.append(
                f"{entry} stays staff, as at their last launch. Moodle's roster lists non-editing "
                "teachers as learners."
            )
        _apply(db, course_id, member, entry, report)
    for member in known.values():
        if member.active:
            members.remove(db, member)
            report.removed.append(f"Removed {members.details_of(member)}.")
    return report


def _reason_to_leave_out(
    entry: MemberDetails, member: Member, directory: members.MemberIndex, seen: set[Member]
) -> str:
    owner = directory.with_email(entry.email)
    if member in seen:
        return f"an earlier row, for {members.details_of(member)}, has the same id or email"
    if member.is_staff:
        return f"{member.label} is staff"
    if not member.active:
        return "they were removed earlier. Press Reinstate to bring them back"
    if owner not in (None, member) and entry.email.casefold() != member.email.casefold():
        return f"{entry.email} is someone else's email"
    return ""


def _apply(
    db: Session, course_id: int, member: Member | None, entry: MemberDetails, report: RosterReport
) -> Member:
    if member is None:
        report.added.append(f"Added {entry}.")
        return members.update(db, course_id, None, entry)
    before = vars(members.details_of(member))
    changes = [] if member.active else ["reinstated"]
    after = members.details_of(members.update(db, course_id, member, entry))
    changes += [
        f"{name} from {before[name] or 'none'} to {value}"
        for name, value in vars(after).items()
        if value != before[name]
    ]
    if changes:
        report.changed.append(f"Changed {after}: {', '.join(changes)}.")
    else:
        report.unchanged += 1
    return member


def _id_of(person: Person) -> str:
    """The best id that a row has. A student number outlasts a change of name or email."""
    labels = (label for label in person.labels if label != person.name)
    return person.sid or person.username or next(labels, person.handle)
