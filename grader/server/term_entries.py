"""Each grade record as the term needs it, stored as JSON that students who did alike share."""

import json
from datetime import datetime

from sqlalchemy.orm import Session

from ..grades.grades import History
from ..grades.term.topics import shares_of
from ..grades.term.work import Work, work_of
from .storage.tables import GradeRecord, TermEntry


def store(db: Session, record: GradeRecord, history: History) -> None:
    key = {"coursework_id": record.coursework_id, "member_id": record.member_id}
    entry, work = db.get(TermEntry, key) or TermEntry(**key), work_of(history)
    extension = work.extension and work.extension.isoformat()
    entry.summary = json.dumps([work.status, work.score, work.out_of, work.late, extension])
    entry.shares = json.dumps(shares_of(history.counted.result) if history.counted else {})
    db.add(entry)


def read_work(summary: str) -> Work:
    status, score, out_of, late, extension = json.loads(summary)
    until = datetime.fromisoformat(extension) if extension else None
    return Work(status, score, out_of, tuple(map(tuple, late)), until)
