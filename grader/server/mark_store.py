"""The database as a store for `grades.marking`."""

from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ..course.course import Assignment
from ..execution.submission import Submission, read_submission
from ..grades import marking
from ..grades.hand_marks import HandMark, SavedComment, key_of
from ..grades.marking import Answer, Claim, WorkToMark
from . import gradebook, grades, submissions
from .rules import Rules
from .storage.columns import now
from .storage.tables import GradeRecord, Mark, MarkerClaim, Member, RubricComment, StoredSubmission

_OVERRIDDEN = "This student's total is overridden, so no mark changes their grade."


@dataclass(frozen=True)
class DatabaseMarks:
    """An answer's id is its submission's. `actor` is who the log says made the changes."""

    db: Session
    rules: Rules
    actor: str

    @property
    def assignment(self) -> Assignment:
        return self.rules.assignment

    @property
    def _own(self) -> dict[str, int]:
        return {"coursework_id": self.rules.coursework.id}

    def works(self) -> list[WorkToMark]:
        id = func.coalesce(GradeRecord.unmarked_id, GradeRecord.submission_id)
        query = gradebook.students(self.rules.coursework).where(GradeRecord.answers != "")
        columns = query.with_only_columns(id, gradebook.LABEL, GradeRecord.answers)
        rows = self.db.connection().execute(columns.order_by(None).order_by(Member.id))
        return list(map(WorkToMark._make, rows.all()))

    def answer(self, id: int, item: str) -> Answer | None:
        submission = self.db.get(StoredSubmission, id) if id < 2**31 else None
        if submission is None or submission.coursework_id != self.rules.coursework.id:
            return None
        result = submissions.full_result(self.db, id) if submission.state == "graded" else None
        found = result and next((each for each in result.items if each.id == item), None)
        if not (result and found):
            return None
        member = self.db.get_one(Member, submission.member_id)
        key = (submission.coursework_id, member.id)
        mark = grades.marks_of(self.db, *key).get(key_of(found, str(id)))
        record = self.db.get(GradeRecord, key)
        overruled = _OVERRIDDEN if record and record.override is not None else ""
        names = (member.label, member.email, member.subject)
        return Answer(id, str(member.id), str(id), names, result, found, mark, overruled)

    def submission(self, answer: Answer) -> Submission:
        files = submissions.files_of(self.db, answer.id)
        return read_submission(files) if files else Submission(())

    def marks(self, item: str) -> list[tuple[str, HandMark]]:
        rows = self.db.scalars(select(Mark).filter_by(**self._own, question=item))
        return [
            (str(r.member_id), HandMark.model_validate(r)) for r in filter(grades.is_in_force, rows)
        ]

    def save_mark(self, owner: str, mark: HandMark, action: str) -> None:
        self.db.merge(Mark(**self._own, member_id=int(owner), **mark.model_dump(mode="json")))
        cause = grades.Cause(self.actor, action, deliberate=True)
        grades.refresh(self.db, self.rules, int(owner), cause)

    def comments(self) -> list[SavedComment]:
        query = select(RubricComment).filter_by(**self._own).order_by(RubricComment.id)
        return [SavedComment.model_validate(row) for row in self.db.scalars(query)]

    def save_comment(self, comment: SavedComment) -> SavedComment:
        fields = comment.model_dump(exclude=set() if comment.id else {"id"})
        row = self.db.merge(RubricComment(**self._own, **fields))
        self.db.flush()
        return SavedComment.model_validate(row)

    def claims(self) -> list[Claim]:
        query = select(MarkerClaim).join(StoredSubmission).filter_by(**self._own)
        rows = self.db.scalars(query.where(MarkerClaim.at >= now() - marking.CLAIM))
        return [Claim(row.submission_id, row.question, row.session, row.marker) for row in rows]

    def claim(self, claim: Claim) -> None:
        self.release(claim.session)
        id, item, session, marker = claim
        self.db.add(MarkerClaim(submission_id=id, question=item, session=session, marker=marker))

    def release(self, session: str) -> None:
        has_lapsed = MarkerClaim.at < now() - marking.CLAIM
        self.db.execute(delete(MarkerClaim).where(has_lapsed | (MarkerClaim.session == session)))
