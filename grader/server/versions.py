"""Versions of assignments: fixed copies of their files, kept in the database.

A version is named by the digest of its files, so courses that use the same files share one.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ..course.course import Assignment, Course
from ..course.location import FOLDERS
from ..errors import CourseError
from .storage.database import Database
from .storage.tables import Coursework, Regrade, Version, VersionFile

# PostgreSQL's driver cannot return much more as one value.
MAX_FILE_BYTES = 500_000_000


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def named_files(assignment: Assignment) -> dict[str, Path]:
    """The assignment's files, by their paths within the course."""
    return {path.relative_to(assignment.course.root).as_posix(): path for path in assignment.files}


def version_of(files: Mapping[str, str]) -> str:
    return digest_of(json.dumps(files, sort_keys=True).encode())


def store(database: Database, assignment: Assignment) -> str:
    """Save the assignment's files as they are now, and return the version's digest."""
    paths = named_files(assignment).items()
    files = {name: _store_file(database, read_file(name, path)) for name, path in paths}
    with database.writing() as db:
        return db.merge(Version(digest=version_of(files), files=files)).digest


def read_file(name: str, path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CourseError(f"{name} is over the server's limit of {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"{name} cannot be read: {error.strerror}.") from None


def _store_file(database: Database, data: bytes) -> str:
    digest = digest_of(data)
    with database.writing() as db:
        if db.get(VersionFile, digest) is None:
            db.execute(insert(VersionFile).values(digest=digest, data=data))
    return digest


def content(db: Session, file_digest: str) -> bytes:
    return db.execute(select(VersionFile.data).filter_by(digest=file_digest)).scalar_one()


def contents(db: Session, version: str) -> Iterable[tuple[str, bytes]]:
    """Each file of a version with its name, read one at a time."""
    return ((name, content(db, digest)) for name, digest in files_of(db, version).items())


def files_of(db: Session, version: str) -> Mapping[str, str]:
    """The digest of each file of a version, by name."""
    return db.get_one(Version, version).files


def changed_files(db: Session, old: str | None, new: str) -> list[str]:
    """The names of the files that were edited, added or removed between two versions."""
    before, after = files_of(db, old) if old else {}, files_of(db, new)
    return sorted(name for name in {*before, *after} if before.get(name) != after.get(name))


def delete_unused(db: Session) -> None:
    """Call this only while nothing else runs, since a version is stored before it is used."""
    kept = {*db.scalars(select(Coursework.version)), *db.scalars(select(Regrade.version))} - {None}
    db.execute(delete(Version).where(Version.digest.not_in(kept)))
    needed = {digest for files in db.scalars(select(Version.files)) for digest in files.values()}
    for digest in set(db.scalars(select(VersionFile.digest))) - needed:
        db.execute(delete(VersionFile).filter_by(digest=digest))


def write_course(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Make a course folder, which appears whole or not at all. One that exists is kept."""
    if folder.exists():
        return
    draft = Path(tempfile.mkdtemp(dir=folder.parent))
    try:
        for name in FOLDERS:
            (draft / name).mkdir()
        for name, data in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        draft.rename(folder)
    except OSError:
        # Another thread or worker may have made the same folder meanwhile.
        if not folder.exists():
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def read_assignment(folder: Path, secret: str) -> Assignment:
    """The one assignment in the folder of a version."""
    (assignment,) = Course(folder, secret=secret).assignments.values()
    return assignment
