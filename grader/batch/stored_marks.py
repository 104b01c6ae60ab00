"""The marks and saved comments of a results folder, in an SQLite file that markers can share."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..errors import GraderError
from ..grades.hand_marks import HandMark
from .folder import ResultsFolder

_SCHEMA = """
CREATE TABLE IF NOT EXISTS marks (revision INTEGER PRIMARY KEY AUTOINCREMENT, student TEXT,
    item TEXT, answer TEXT, mark TEXT, UNIQUE (student, item, answer));
CREATE TABLE IF NOT EXISTS comments (id INTEGER PRIMARY KEY, comment TEXT);
CREATE TABLE IF NOT EXISTS claims (id INTEGER, item TEXT, session TEXT PRIMARY KEY, marker TEXT,
    at REAL);
"""


@contextmanager
def transaction(folder: ResultsFolder, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """No other process or thread writes during one that `writes`."""
    try:
        with closing(sqlite3.connect(folder.marks, timeout=30, isolation_level=None)) as db:
            db.executescript(f"{_SCHEMA} BEGIN {'IMMEDIATE' * writes};")
            yield db
            db.commit()
    except sqlite3.Error as error:
        raise GraderError(f"The marks in {folder.marks} cannot be used: {error}.") from None


def read_marks(folder: ResultsFolder) -> tuple[dict[str, list[HandMark]], int]:
    """Each student's marks, and the revision of the last that was saved."""
    marks: dict[str, list[HandMark]] = defaultdict(list)
    latest = 0
    if folder.marks.exists():
        with transaction(folder) as db:
            for revision, student, mark in db.execute("SELECT revision, student, mark FROM marks"):
                marks[student].append(HandMark.model_validate_json(mark))
                latest = max(latest, revision)
    return marks, latest


def latest_revision(folder: ResultsFolder) -> int:
    """It rises with every mark that is saved, and is 0 before the first."""
    if not folder.marks.exists():
        return 0
    with transaction(folder) as db:
        return int(db.execute("SELECT max(revision) FROM marks").fetchone()[0] or 0)
