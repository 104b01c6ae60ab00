"""Each course's assignments, in the version that its staff have applied."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ..course.course import Assignment, Course
from ..errors import CourseError
from . import grades, versions
from .course_files import CourseFiles, Reading
from .storage.database import Database
from .storage.tables import Activity, Version
from .terms import Terms

log = logging.getLogger(__name__)

FileState = Literal["applied", "edited", "broken", "deleted"]

FILES_CAUSE = grades.Cause("Course files", "The assignment's rules changed")


class Catalogue:
    """Versions are unpacked from the database into `folder`, which is emptied first."""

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

    def assignments(self) -> list[Assignment]:
        """The assignments in the files, as a course that took them up now would get them."""
        return list(self.files.read().assignments.values())

    def faults(self) -> list[str]:
        return self.files.read().all_faults

    def terms(self, activity: Activity) -> Terms:
        """The assignment as this course has it."""
        if activity.version is None:
            # Raises the reason why the files do not load, which is the usual cause.
            self.files.read().assignment(activity.assignment)
            raise CourseError(f"This course has no version of `{activity.assignment}` yet.")
        return Terms(activity, self.assignment(activity.version))

    def is_usable(self, version: str | None) -> bool:
        with suppress(CourseError):
            return bool(version and self.assignment(version))
        return False

    def store(self, id: str, *, afresh: bool = False) -> str:
        """The version of the files as they are now. Raises CourseError if they do not load."""
        reading = self.files.read(afresh=afresh)
        assignment, version = reading.assignment(id), versions.version_of(reading.files[id])
        with self._database.reading() as db:
            is_stored = db.get(Version, version) is not None
        if not is_stored and versions.store(self._database, assignment) != version:
            raise CourseError(f"The files of `{id}` changed while they were read. Try again.")
        self.assignment(version)
        return version

    def set_first_versions(self, activities: Sequence[Activity]) -> None:
        """Give the current files to each of these that has no version that loads.

        This writes to the database, so it cannot be called within a transaction.
        """
        for activity in activities:
            if not self.is_usable(activity.version):
                try:
                    self._set_first_version(activity, self.store(activity.assignment))
                except CourseError as error:
                    log.error("%s", error)

    def state_of(self, activity: Activity, files: Reading, version: str | None = None) -> FileState:
        """How the files compare with the applied version, or with another `version`."""
        id, version = activity.assignment, version or activity.version
        if id not in files.assignments or version is None:
            return "broken" if files.fault or id in files else "deleted"
        with self._database.reading() as db:
            return "edited" if files.differs(id, versions.files_of(db, version)) else "applied"

    def _set_first_version(self, activity: Activity, version: str) -> None:
        with self._database.writing() as db:
            stored = db.get_one(Activity, activity.id)
            if stored.version == activity.version:
                if stored.version:
                    action = "Took the current files, since the applied version no longer loads"
                    grades.log(db, stored, grades.Cause(FILES_CAUSE.actor, action))
                stored.version = version
        activity.version = stored.version
        grades.apply_policy(self._database, self.terms(stored), FILES_CAUSE)

    def _load(self, version: str) -> Assignment:
        with self._database.reading() as db:
            versions.write_course(self._folder / version, versions.contents(db, version))
        return versions.read_assignment(self._folder / version, self._secret)
