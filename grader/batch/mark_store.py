"""A results folder as a store for `grades.marking`."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ..course.course import Assignment
from ..errors import GraderError
from ..execution.submission import Submission
from ..grades import marking
from ..grades.answer_groups import summary_text
from ..grades.hand_marks import HandMark, SavedComment, by_key, key_of
from ..grades.marking import Answer, Claim, WorkToMark
from .adjusting import Results
from .class_state import ClassState
from .publishing import bring_up_to_date
from .stored_marks import latest_revision, transaction
from .stored_sources import MISSING, read_sources
from .workers import WorkerSettings

_OUTDATED = (
    "Some work was graded before the assignment last changed, so it lacks any rubric added since. "
    "Run `grader grade` again with the download and the same --out."
)
_ADJUSTED = "`adjustments.csv` has a row for this item, which applies on top of a mark given here."


class MarkedFolder:
    """A folder that is open for marking. It follows what other commands and markers change."""

    state: ClassState
    _stamp: list[int]

    def __init__(self, results: Results) -> None:
        self._results = results
        self._lock, self._publishing = threading.RLock(), threading.Lock()
        self._works: dict[str, WorkToMark] = {}
        self._outdated: set[str] = set()
        self.students: dict[int, str] = {}
        self._revision = self._published = -1
        self.publish()

    @property
    def notices(self) -> list[str]:
        return [_OUTDATED] if self._outdated else []

    @property
    def is_published(self) -> bool:
        return self._published == latest_revision(self.state.folder)

    def publish(self) -> None:
        """Bring the reports and tables up to date with the marks."""
        with self._publishing, self._results.opened() as (state, worker):
            is_foreign = self._published < 0 or self._files_stamp(self.state) != self._stamp
            bring_up_to_date(state, worker, WorkerSettings(jobs=1))
            with self._lock:
                self.state, self._stamp = state, self._files_stamp(state)
                self._published = state.marks_revision
                self._revision = -1 if is_foreign else self._revision

    @contextmanager
    def store(self, *, writes: bool) -> Iterator["FolderMarks"]:
        if not self._publishing.locked() and self._files_stamp(self.state) != self._stamp:
            self.publish()
        with self._lock, transaction(self.state.folder, writes=writes) as db:
            self._catch_up(db)
            yield FolderMarks(self, db)

    def works(self) -> list[WorkToMark]:
        return sorted(self._works.values())

    def _catch_up(self, db: sqlite3.Connection) -> None:
        """Summarise the students whose marks have changed, or all if other commands have run."""
        query = "SELECT revision, student FROM marks WHERE revision > ?"
        changed = dict(db.execute(query, [self._revision]))
        students = set(changed.values())
        if self._revision < 0:
            self._works, self._outdated, self.students = {}, set(), {}
            students = set(self.state.origins)
        for student in students & self.state.origins.keys():
            self._summarise(db, student)
        self._revision = max([0, self._revision, *changed])

    def _summarise(self, db: sqlite3.Connection, student: str) -> None:
        if not (record := self.state.stored(student)):
            return
        entry = replace(self.state.entry(student), marks=_marks_of(db, student))
        grade = entry.grade(self.state.grader.assignment.spec, record, record.slim_result())
        # It gives no name away, and a page that shows an earlier upload cannot mark a later one.
        digest = hashlib.sha256(ascii((student, record.upload)).encode()).digest()
        id = int.from_bytes(digest[:6], "big") + 1
        self._works[student] = WorkToMark(id, entry.label, summary_text(grade))
        self.students[id] = student
        if record.grading != self.state.grader.fingerprint:
            self._outdated.add(student)

    @staticmethod
    def _files_stamp(state: ClassState) -> list[int]:
        paths = (state.folder.published, state.folder.adjustments)
        return [path.stat().st_mtime_ns for path in paths if path.exists()]


@dataclass(frozen=True)
class FolderMarks:
    """An answer's owner is the student's id."""

    folder: MarkedFolder
    db: sqlite3.Connection

    @property
    def assignment(self) -> Assignment:
        return self.folder.state.grader.assignment

    def works(self) -> list[WorkToMark]:
        return self.folder.works()

    def answer(self, id: int, item: str) -> Answer | None:
        state, student = self.folder.state, self.folder.students.get(id)
        if student is None or not (record := state.stored(student)):
            return None
        entry, result = state.entry(student), record.whole_result()
        if not (found := next((each for each in result.items if each.id == item), None)):
            return None
        given = by_key(_marks_of(self.db, student))
        mark = given.get(key_of(found, record.upload))
        overruled = _ADJUSTED * any(each.item == item for each in entry.adjustments)
        names = (entry.label, student, *entry.ids)
        return Answer(id, student, record.upload, names, result, found, mark, overruled)

    def submission(self, answer: Answer) -> Submission:
        record = self.folder.state.stored(answer.owner)
        if stored := record and read_sources(self.folder.state.folder, record):
            return Submission(stored.sources)
        raise GraderError(MISSING)

    def marks(self, item: str) -> list[tuple[str, HandMark]]:
        rows = self.db.execute("SELECT student, mark FROM marks WHERE item = ?", [item])
        return [(student, HandMark.model_validate_json(mark)) for student, mark in rows]

    def save_mark(self, owner: str, mark: HandMark, action: str) -> None:
        row = (owner, mark.question, mark.answer_digest, mark.model_dump_json())
        self.db.execute("INSERT OR REPLACE INTO marks VALUES (NULL, ?, ?, ?, ?)", row)

    def comments(self) -> list[SavedComment]:
        rows = self.db.execute("SELECT id, comment FROM comments ORDER BY id")
        return [
            SavedComment.model_validate_json(text).model_copy(update={"id": id})
            for id, text in rows
        ]

    def save_comment(self, comment: SavedComment) -> SavedComment:
        row = (comment.id or None, comment.model_dump_json(exclude={"id"}))
        id = self.db.execute("INSERT OR REPLACE INTO comments VALUES (?, ?)", row).lastrowid
        return comment.model_copy(update={"id": id})

    def claims(self) -> list[Claim]:
        query = "SELECT id, item, session, marker FROM claims WHERE at >= ?"
        rows = self.db.execute(query, [time.time() - marking.CLAIM.total_seconds()])
        return [Claim(*row) for row in rows]

    def claim(self, claim: Claim) -> None:
        row = (*claim, time.time())
        self.db.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?, ?)", row)

    def release(self, session: str) -> None:
        self.db.execute("DELETE FROM claims WHERE session = ?", [session])


def _marks_of(db: sqlite3.Connection, student: str) -> tuple[HandMark, ...]:
    rows = db.execute("SELECT mark FROM marks WHERE student = ?", [student])
    return tuple(HandMark.model_validate_json(mark) for (mark,) in rows)
