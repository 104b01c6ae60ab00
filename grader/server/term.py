"""Feeds a course's stored grades to `grader.grades.term`."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ..grades.people import Person
from ..grades.term.standing import Standing, StudentStanding, Term, TermAssignment
from ..grades.term.topics import Mastery
from ..grades.term.work import Work
from . import grades, term_entries, term_settings
from .rules import Rules
from .storage.columns import now
from .storage.database import Database
from .storage.tables import Coursework, GradeRecord, Member, StoredSubmission, TermEntry


def students(course_id: int) -> "Select[Member]":
    enrolled = select(Member).filter_by(course_id=course_id, role="student", active=True)
    return enrolled.order_by(Member.sort_key, Member.id)


def is_set(db: Session, coursework: Coursework) -> bool:
    """Whether it is part of the term. Hiding an assignment that has grades does not take it out."""
    graded = (
        select(GradeRecord.member_id)
        .join(Member)
        .where(GradeRecord.coursework_id == coursework.id, Member.role == "student")
        .where(GradeRecord.score.is_not(None) | GradeRecord.unmarked_id.is_not(None))
    )
    return coursework.visible or db.scalar(graded.limit(1)) is not None


class CourseTerm:
    """A course's term over these assignments alone. It cannot be made within a transaction."""

    def __init__(self, database: Database, course_id: int, assignments: Sequence[Rules]) -> None:
        self._database, self._course_id = database, course_id
        self._rules = {rules.coursework.id: rules for rules in assignments}
        with database.reading() as db:
            spec = term_settings.parse(term_settings.text_in_force(db, course_id))
        listed = (TermAssignment.of(rules.assignment, rules.deadline) for rules in assignments)
        self.term = Term(spec, listed, now())

    def standings(self, member_ids: Sequence[int]) -> list[Standing]:
        works = self._works(member_ids)
        return self.term.standings([works[id] for id in member_ids])

    def whole_class(self) -> dict[int, StudentStanding]:
        """By member id, in the order of their names."""
        works, who = self._works(), (Member.id, Member.subject, Member.name, Member.email)
        rows = self._read(students(self._course_id).with_only_columns(*who))
        standings = self.term.standings([works[row[0]] for row in rows])
        return {
            id: StudentStanding(subject, Person(name, email, labels=(subject,)), standing)
            for (id, subject, name, email), standing in zip(rows, standings, strict=True)
        }

    def mastery(self) -> Mastery:
        self._complete()
        mastery = Mastery()
        others = select(Member.id).filter_by(course_id=self._course_id)
        others = others.where((Member.role != "student") | ~Member.active)
        for id, rules in self._rules.items():
            query = select(TermEntry.shares, func.count()).filter_by(coursework_id=id)
            rows = self._read(
                query.where(TermEntry.member_id.not_in(others)).group_by(TermEntry.shares)
            )
            mastery.add(rules.assignment, ((json.loads(text or "{}"), n) for text, n in rows))
        return mastery

    def _works(self, member_ids: Sequence[int] | None = None) -> dict[int, dict[str, Work]]:
        """By member and assignment. None means everyone."""
        self._complete(member_ids)
        ids = {id: rules.coursework.assignment for id, rules in self._rules.items()}
        # In this order, work that is graded between the two reads is not taken for missing.
        waiting = select(StoredSubmission.member_id, StoredSubmission.coursework_id)
        waiting = waiting.where(StoredSubmission.state.in_(("queued", "fault")))
        ungraded = [row for row in self._read(waiting) if row.coursework_id in ids]
        columns = (
            TermEntry.member_id,
            TermEntry.coursework_id,
            TermEntry.summary,
            TermEntry.excuse,
        )
        works: dict[int, dict[str, Work]] = defaultdict(dict)
        read = cache(term_entries.read_work)
        for member, id, summary, excuse in self._read(self._entries(member_ids, *columns)):
            work = read(summary) if excuse is None else Work("excused", note=excuse)
            works[member][ids[id]] = work
        for member, id in ungraded:
            work = works[member].get(ids[id], Work())
            if work.status in ("absent", "graded") and not work.score:
                works[member][ids[id]] = Work("ungraded")
        return works

    def _complete(self, member_ids: Sequence[int] | None = None) -> None:
        """Migrated entries are filled in when they are first needed."""
        keys = self._entries(member_ids, TermEntry.coursework_id, TermEntry.member_id)
        self._database.write_each(
            self._read(keys.where(TermEntry.summary.is_(None))),
            lambda db, key: grades.summarise(db, self._rules[key.coursework_id], key.member_id),
        )

    def _entries(self, member_ids: Sequence[int] | None, *columns: Any) -> Any:
        query = select(*columns).where(TermEntry.coursework_id.in_(self._rules))
        return query if member_ids is None else query.where(TermEntry.member_id.in_(member_ids))

    def _read(self, query: Any) -> Sequence[Any]:
        with self._database.reading() as db:
            return db.connection().execute(query).all()


def excuses(db: Session, member_id: int) -> dict[str, str]:
    """The reason for each assignment from which a member is excused."""
    query = select(Coursework.assignment, TermEntry.excuse).join(TermEntry)
    rows = db.execute(query.where(TermEntry.member_id == member_id).order_by(Coursework.assignment))
    return {id: reason for id, reason in rows if reason is not None}


def excuse(db: Session, rules: Rules, actor: Member, member: Member, reason: str | None) -> None:
    """None makes the assignment count again. Its log and the term's each get a line."""
    grades.summarise(db, rules, member.id)
    db.flush()
    db.get_one(TermEntry, (rules.coursework.id, member.id)).excuse = reason
    action = "Stopped excusing" if reason is None else "Excused"
    because = f": {reason}" if reason else ""
    cause = grades.Cause(actor.label, f"{action} this work for the term{because}")
    grades.log(db, rules.coursework, cause, member_id=member.id)
    title = rules.assignment.spec.title
    term_settings.log(db, actor, f"{action} {member.label} from {title}{because}")
