"""A very large class for the server's benchmark, made by copying students who were graded."""

import json
import random
from itertools import cycle, islice

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import undefer

from grader.course.course import Course
from grader.course.location import builtin_root
from grader.server import previews, regrades, tokens
from grader.server.assignments import ensure_coursework
from grader.server.rules import Rules
from grader.server.storage.tables import (
    Change,
    Coursework,
    Delivery,
    GradeRecord,
    Member,
    PreviewResult,
    Regrade,
    StoredSubmission,
    TermChange,
    TermEntry,
)

PREVIEWS_WORKED_OUT = 300


def values_of(row, **changes):
    columns = {column.key: getattr(row, column.key) for column in row.__mapper__.column_attrs}
    columns.pop("id", None)
    return {**columns, **changes}


def add_all(db, table, rows):
    """The new rows' ids."""
    query = insert(table).returning(table.id, sort_by_parameter_order=True)
    return db.scalars(query, rows).all()


def sign_in(database, names):
    """The course, and each student's session, as if they had come through the LMS's link."""
    with database.writing() as db:
        first, record = db.execute(select(Member, GradeRecord).join(GradeRecord).limit(1)).one()
        rows = [values_of(first, subject=name, name=name, sort_key=name) for name in names]
        ids = add_all(db, Member, rows)
        launched = {"coursework_id": record.coursework_id, "launched": True}
        db.execute(insert(GradeRecord), [launched | {"member_id": id} for id in ids])
        sessions = [tokens.issue(db, "session", id) for id in ids]
        return first.course_id, dict(zip(names, sessions, strict=True))


def grow_class(database, size):
    with database.writing() as db:
        graded = (
            select(Member, StoredSubmission, GradeRecord, Delivery)
            .join(GradeRecord, GradeRecord.member_id == Member.id)
            .join(StoredSubmission, StoredSubmission.id == GradeRecord.submission_id)
            .join(Delivery, Delivery.member_id == Member.id)
        )
        originals = db.execute(graded.options(undefer("*"))).all()
        change = db.scalar(select(Change).limit(1))
        copied = list(islice(cycle(originals), max(1, size - len(originals))))
        names = [{"subject": f"copy-{n}", "name": f"Student {n}"} for n in range(len(copied))]
        rows = [values_of(row.Member, **name) for row, name in zip(copied, names, strict=True)]
        members = list(zip(copied, add_all(db, Member, rows), strict=True))
        rows = [values_of(row.StoredSubmission, member_id=id) for row, id in members]
        records = [
            values_of(row.GradeRecord, member_id=id, submission_id=work, shown_id=work)
            for (row, id), work in zip(members, add_all(db, StoredSubmission, rows), strict=True)
        ]
        db.execute(insert(GradeRecord), records)
        rows = [values_of(row.Delivery, member_id=id, next_try_at=None) for row, id in members]
        db.execute(insert(Delivery), rows)
        db.execute(insert(Change), [values_of(change, member_id=id) for _, id in members])


def grow_preview(database):
    """A finished preview, as the queue leaves it, that changes nearly everyone's grade.

    Grading 10,000 uploads again would take minutes, so each gets the result of the one before.
    """
    with database.writing() as db:
        coursework = db.get(Coursework, db.scalar(select(StoredSubmission.coursework_id).limit(1)))
        regrades.start(db, coursework.id, coursework.version, "Teacher")
        batch = db.get(Regrade, coursework.id).batch
        work = db.execute(select(StoredSubmission.id, StoredSubmission.summary)).all()
        rows = [
            {"submission_id": each.id, "state": "graded", "summary": before.summary}
            for each, before in zip(work, work[-1:] + work[:-1], strict=True)
        ]
        db.execute(update(PreviewResult), rows)
        rules = Rules(coursework, Course(builtin_root()).assignments[coursework.assignment])
        records = db.scalars(select(GradeRecord).filter_by(coursework_id=coursework.id)).all()
        worked_out = records[-PREVIEWS_WORKED_OUT:]
        for record in worked_out:
            previews.store_change(db, rules, rules, batch, record.member_id)
        for record, source in zip(records, cycle(worked_out)):
            for name in ("preview_key", "preview_change", "preview_gain"):
                setattr(record, name, getattr(source, name))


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
