"""Which assignments each course has, in which version, and who may see them."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from sqlalchemy import Executable, Select, bindparam, select
from sqlalchemy.orm import Session

from ..course.course import Assignment, Course
from ..errors import CourseError
from . import grades, versions
from .course_files import CourseFiles, Snapshot
from .rules import Rules
from .storage.database import Database
from .storage.tables import (
    CourseInstance,
    Coursework,
    GradeRecord,
    Member,
    StoredSubmission,
    Version,
)

log = logging.getLogger(__name__)

FileState = Literal["applied", "edited", "broken", "deleted"]

FILES_CAUSE = grades.Cause("Course files", "The assignment's rules changed")


class Assignments:
    """Loads versions, unpacking them from the database into `folder`, which starts empty."""

    def __init__(self, course: Course, database: Database, folder: Path) -> None:
        self.files = CourseFiles(course)
        self.assignment = lru_cache(256)(self._load)
        self._database, self._folder, self._secret = database, folder, course.secret
        shutil.rmtree(folder, ignore_errors=True)
        versions.write_course(folder, ())
        with database.writing() as db:
            versions.delete_unused(db)

    def __contains__(self, assignment: str) -> bool:
        """Whether a course could take up this assignment from the files."""
        return assignment in self.files.read()

    def in_files(self) -> list[Assignment]:
        """The assignments in the files, as a course that took them up now would get them."""
        return list(self.files.read().assignments.values())

    def faults(self) -> list[str]:
        return self.files.read().all_faults

    def rules(self, coursework: Coursework) -> Rules:
        """The assignment as this course has it."""
        if coursework.version is None:
            # Raises the reason why the files do not load, which is the usual cause.
            self.files.read().assignment(coursework.assignment)
            raise CourseError(f"This course has no version of `{coursework.assignment}` yet.")
        return Rules(coursework, self.assignment(coursework.version))

    def is_usable(self, version: str | None) -> bool:
        with suppress(CourseError):
            return bool(version and self.assignment(version))
        return False

    def store(self, id: str, *, afresh: bool = False) -> str:
        """The version of the files as they are now. Raises CourseError if they do not load."""
        snapshot = self.files.read(afresh=afresh)
        assignment, version = snapshot.assignment(id), versions.version_of(snapshot.files[id])
        with self._database.reading() as db:
            is_stored = db.get(Version, version) is not None
        if not is_stored and versions.store(self._database, assignment) != version:
            raise CourseError(f"The files of `{id}` changed while they were read. Try again.")
        self.assignment(version)
        return version

    def set_first_versions(self, all_coursework: Sequence[Coursework]) -> None:
        """Give the current files to each of these that has no version that loads.

        This writes to the database, so it cannot be called within a transaction.
        """
        for coursework in all_coursework:
            if not self.is_usable(coursework.version):
                try:
                    self._set_first_version(coursework, self.store(coursework.assignment))
                except CourseError as error:
                    log.error("%s", error)

    def state_of(
        self, coursework: Coursework, files: Snapshot, version: str | None = None
    ) -> FileState:
        """How the files compare with the applied version, or with another `version`."""
        id, version = coursework.assignment, version or coursework.version
        if id not in files.assignments or version is None:
            return "broken" if files.fault or id in files else "deleted"
        with self._database.reading() as db:
            return "edited" if files.differs(id, versions.files_of(db, version)) else "applied"

    def _set_first_version(self, coursework: Coursework, version: str) -> None:
        with self._database.writing() as db:
            stored = db.get_one(Coursework, coursework.id)
            if stored.version == coursework.version:
                if stored.version:
                    action = "Took the current files, since the applied version no longer loads"
                    grades.log(db, stored, grades.Cause(FILES_CAUSE.actor, action))
                stored.version = version
        coursework.version = stored.version
        grades.apply_policy(self._database, self.rules(stored), FILES_CAUSE)

    def _load(self, version: str) -> Assignment:
        with self._database.reading() as db:
            versions.write_course(self._folder / version, versions.contents(db, version))
        return versions.read_assignment(self._folder / version, self._secret)


def ensure_coursework(db: Session, course_id: int, assignment: str) -> Coursework:
    key = {"course_id": course_id, "assignment": assignment}
    coursework = db.scalar(select(Coursework).filter_by(**key))
    if coursework is None:
        coursework = Coursework(**key)
        db.add(coursework)
        db.flush()
    return coursework


def within_reach(
    db: Session, course: CourseInstance, member: Member, **values: object
) -> Sequence[Coursework]:
    """A member's coursework that has these values. In an LMS, a student must have come through
    its link.
    """
    query = _reach_query(member.is_staff, course.in_lms, *values)
    return db.scalars(query, {"course": course.id, "member": member.id, **values}).all()


def submission_within_reach(
    db: Session, course: CourseInstance, member: Member, submission_id: int
) -> tuple[Coursework, StoredSubmission] | None:
    """A submission to coursework within the member's reach. A student's must be their own."""
    query = _submission_query(member.is_staff, course.in_lms)
    values = {"course": course.id, "member": member.id, "submission": submission_id}
    row = db.execute(query, values).first()
    return (row[0], row[1]) if row else None


@cache
def _submission_query(is_staff: bool, in_lms: bool) -> Executable:
    query = (
        _reach_query(is_staff, in_lms)
        .add_columns(StoredSubmission)
        .join(StoredSubmission, StoredSubmission.coursework_id == Coursework.id)
        .where(StoredSubmission.id == bindparam("submission"))
    )
    return query if is_staff else query.where(StoredSubmission.member_id == bindparam("member"))


@cache
def _reach_query(is_staff: bool, in_lms: bool, *columns: str) -> Select[Coursework]:
    values: dict[str, object] = {name: bindparam(name) for name in columns}
    query = select(Coursework).filter_by(course_id=bindparam("course"), **values)
    if is_staff:
        return query
    if in_lms:
        query = query.join_from(Coursework, GradeRecord)
        query = query.filter_by(member_id=bindparam("member"), launched=True)
    return query.where(Coursework.visible)


def unused_ids(course: CourseInstance) -> Select[str]:
    """The ids of the hidden assignments in which nobody has work or a grade."""
    query = select(Coursework.assignment).filter_by(course_id=course.id, visible=False)
    for table in (GradeRecord, StoredSubmission):
        query = query.where(~select(table).where(table.coursework_id == Coursework.id).exists())
    return query
