"""A very large class for the server's benchmark, made by copying students who were graded."""

from itertools import cycle

from sqlalchemy import select

from grader.server.storage.tables import Change, Delivery, GradeRecord, Member, Submission


def copy_of(row, **changes):
    columns = {column.key: getattr(row, column.key) for column in row.__table__.columns}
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
