"""Marks, overrides and held scores say what they are out of. No grade changes its value."""

import hashlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_KEY = ("activity_id", "member_id", "question", "answer_digest")
_marks = sa.table("marks", *map(sa.column, (*_KEY, "points", "automatic", "out_of")))
_submissions = sa.table(
    "submissions",
    *map(sa.column, ("id", "activity_id", "member_id", "state")),
    sa.column("summary", sa.JSON),
    sa.column("floor", sa.JSON),
)


def upgrade() -> None:
    for name in ("automatic", "out_of"):
        op.add_column("marks", sa.Column(name, sa.Double, nullable=False, server_default="0"))
    op.add_column("rubric_comments", sa.Column("out_of", sa.Double))
    op.add_column("standings", sa.Column("override_out_of", sa.Double))
    op.execute("UPDATE standings SET override_out_of = maximum WHERE override IS NOT NULL")
    db = op.get_bind()
    points = {tuple(row[:4]): row.points for row in db.execute(sa.select(_marks))}
    for submission in _graded(db):
        _convert(db, submission, points)
    op.execute(
        "UPDATE rubric_comments SET out_of = (SELECT NULLIF(MAX(out_of), 0) FROM marks WHERE "
        "activity_id = rubric_comments.activity_id AND question = rubric_comments.question)"
    )


def _graded(db: sa.Connection) -> Iterator[Any]:
    """One at a time, and those that count last, so that their figures stand."""
    counts = sa.text("id IN (SELECT submission_id FROM standings WHERE submission_id IS NOT NULL)")
    query = sa.select(_submissions.c.id).where(_submissions.c.summary.is_not(None))
    order = (counts, _submissions.c.state == "graded", _submissions.c.id)
    for id in db.scalars(query.order_by(*order)).all():
        yield db.execute(sa.select(_submissions).where(_submissions.c.id == id)).one()


def _convert(db: sa.Connection, submission: Any, points: dict[tuple[Any, ...], float]) -> None:
    """A mark used to add to a question's automatic score, in the held scores as well."""
    questions, floor = submission.summary["questions"], submission.floor or {}
    worth = {each["id"]: each["max_score"] for each in submission.summary["exercises"] + questions}
    held = {id: [floor.get(id, 0), worth.get(id, 0)] for id in worth | floor}
    for question in questions:
        id, score, most = question["id"], question["score"], question["max_score"]
        digest = hashlib.sha256(question["answer"].encode(errors="replace")).hexdigest()
        key = (submission.activity_id, submission.member_id, id, digest)
        if question["status"] == "needs_marking" and key in points:
            mark = _marks.update().filter_by(**dict(zip(_KEY, key, strict=True)))
            db.execute(mark.values(automatic=score, out_of=most))
            before, now = (max(0, each + points[key]) for each in (held[id][0], score))
            held[f"{id} before its mark"] = [before - min(now, most), 0]
    if floor:
        db.execute(_submissions.update().filter_by(id=submission.id).values(floor=[held]))
