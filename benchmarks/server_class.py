"""A very large class for the server's benchmark, made by copying students who were graded."""

import json
import random
from itertools import cycle

from sqlalchemy import delete, insert, select

from grader.course.course import Course
from grader.course.location import builtin_root
from grader.server.assignments import ensure_coursework
from grader.server.storage.tables import (
    Change,
    Delivery,
    GradeRecord,
    Member,
    Submission,
    TermChange,
    TermEntry,
)


def copy_of(row, **changes):
    columns = {column.key: getattr(row, column.key) for column in row.__mapper__.column_attrs}
    columns.pop("id", None)
    return type(row)(**{**columns, **changes})


def grow_class(database, size):
    with database.writing() as db:
        graded = (
            select(Member, Submission, GradeRecord, Delivery)
            .join(GradeRecord, GradeRecord.member_id == Member.id)
            .join(Submission, Submission.id == GradeRecord.submission_id)
            .join(Delivery, Delivery.member_id == Member.id)
        )
        originals = db.execute(graded).all()
        change = db.scalar(select(Change).limit(1))
        for number, row in zip(range(len(originals), size), cycle(originals)):
            member = copy_of(row.Member, subject=f"copy-{number}", name=f"Student {number}")
            db.add(member)
            db.flush()
            submission = copy_of(row.Submission, member_id=member.id)
            db.add(submission)
            db.flush()
            db.add(copy_of(row.GradeRecord, member_id=member.id, submission_id=submission.id))
            db.add(copy_of(row.Delivery, member_id=member.id, next_try_at=None))
            db.add(copy_of(change, member_id=member.id))


def grow_term(database):
    """Random scores in every built-in assignment, a tenth of them late, with a drop."""
    rng = random.Random(0)
    with database.writing() as db:
        members = db.scalars(select(Member).filter_by(role="student")).all()
        course = members[0].course_id
        settings = "drop: 1\nlate_days: 3"
        db.add(TermChange(course_id=course, actor="", action="", settings=settings))
        db.execute(delete(TermEntry))
        for assignment in Course(builtin_root()).assignments.values():
            coursework = ensure_coursework(db, course, assignment.id)
            coursework.visible = True
            key = {"coursework_id": coursework.id}
            rows = [key | {"member_id": each.id} | entry(assignment, rng) for each in members]
            db.execute(insert(TermEntry), rows)


def entry(assignment, rng):
    items = [*assignment.exercises.candidates, *assignment.questions.candidates][:10]
    shares = {id: rng.choice((0, 0.5, 1, 1, 1)) for id in items}
    score, late = round(assignment.points * sum(shares.values()) / len(shares), 2), []
    if score and rng.random() < 0.1:
        score, late = round(0.8 * score, 2), [[1, round(0.9 * score, 2)], [2, score]]
    summary = ["graded", score, assignment.points, late, None]
    return {"summary": json.dumps(summary), "shares": json.dumps(shares)}
