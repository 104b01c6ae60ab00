"""Which waiting submission a worker takes next, and when its result is stored."""

from concurrent.futures import Future
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from grader.server import queue, regrades, scheduler
from grader.server.data_folder import DataFolder
from grader.server.queue import Queue
from grader.server.storage.columns import now
from grader.server.storage.tables import (
    Content,
    CourseInstance,
    Coursework,
    Member,
    StoredSubmission,
    Version,
)


class Line:
    """A queue whose threads never start, and whose two workers end a job when they are told."""

    capacity, spares, are_local = 2, 0, True

    def __init__(self, database):
        self.database, self.futures = database, {}
        self.queue = Queue(database, SimpleNamespace(is_usable=bool), self)
        with database.writing() as db:
            db.add(course := CourseInstance(title="C"))
            db.flush()
            db.add(coursework := Coursework(course_id=course.id, assignment="a", version="v"))
        self.coursework = coursework

    def grade(self, version, job):
        return self.futures.setdefault(job.student, Future())

    def hand_in(self, *students):
        """Each is named by their seed and a letter."""
        for student in students:
            with self.database.writing() as db:
                member = Member(
                    course_id=self.coursework.course_id, subject=student, role="student"
                )
                db.add(member)
                db.flush()
                submission = StoredSubmission(
                    coursework_id=self.coursework.id,
                    member_id=member.id,
                    fingerprint="",
                    arrived_at=now(),
                    seed=int(student[0]),
                    size=0,
                )
                db.add(submission)
                db.flush()
                db.add(Content(submission_id=submission.id, answers={}))

    def running(self, *ending):
        for student in ending:
            self.futures[student].set_result(student)
        self.queue._start_more()
        return [student for student, future in self.futures.items() if not future.done()]

    def due(self):
        return sorted(future.result() for future in self.queue._due().values())


@pytest.fixture
def line(tmp_path, new_database, monkeypatch):
    monkeypatch.setattr(scheduler, "SLOW_SECONDS", 1000)
    monkeypatch.setattr(scheduler, "DRAW_SECONDS", 1000)
    monkeypatch.setattr(queue, "SHARING", timedelta(seconds=1000))
    monkeypatch.setattr(queue, "GATHER_SECONDS", 0)
    with closing(DataFolder(tmp_path).database(new_database())) as database:
        database.migrate()
        yield Line(database)


def test_each_seed_keeps_to_one_worker_and_the_oldest_goes_first(line):
    line.hand_in("1a", "1b", "2a", "2b", "3a")
    assert line.running() == ["1a", "2a"]
    assert line.running("2a") == ["1a", "2b"]
    assert line.running("1a") == ["2b", "1b"]
    assert line.running("1b") == ["2b", "3a"]


def test_a_worker_that_has_been_idle_for_long_enough_joins_a_seed_and_stays(line, monkeypatch):
    line.hand_in("1a", "1b", "1c")
    assert line.running() == line.running() == ["1a"]
    with monkeypatch.context() as patch:
        patch.setattr(scheduler, "DRAW_SECONDS", -1)
        assert line.running() == ["1a", "1b"]
    assert line.running("1b") == ["1a", "1c"]


def test_an_upload_goes_before_the_previews_that_were_read_ahead(line):
    line.hand_in("1a", "2a", "3a", "4a", "5a")
    with line.database.writing() as db:
        db.execute(update(StoredSubmission).values(state="graded"))
        db.add(Version(digest="newer", files={}))
        regrades.start(db, line.coursework.id, "newer", "Staff")
    first, second = line.running()
    line.hand_in("6a")
    assert line.running() == [first, second]
    assert line.running(first) == [second, "6a"]
    assert len(line.running("6a")) == 2


def test_a_slow_job_does_not_keep_its_seed_to_itself(line, monkeypatch):
    line.hand_in("1a", "1b")
    assert line.running() == ["1a"]
    monkeypatch.setattr(scheduler, "SLOW_SECONDS", -1)
    assert line.running() == ["1a", "1b"]


def test_a_clusters_workers_all_start_at_once(line):
    line.are_local = False
    line.hand_in("1a", "1b", "1c")
    assert line.running() == ["1a", "1b"]


def test_a_seeds_first_report_waits_only_while_every_worker_is_busy(line):
    line.hand_in("1a", "1b", "2a")
    line.running()
    assert line.running("1a") == ["2a", "1b"]
    assert (line.due(), line.queue.is_behind()) == ([], True)
    line.running("2a")
    assert line.due() == ["1a", "2a"]


def test_it_waits_only_for_so_long(line, monkeypatch):
    line.hand_in("1a", "1b", "2a")
    line.running()
    line.running("1a")
    monkeypatch.setattr(queue, "SHARING", timedelta(0))
    assert line.due() == ["1a"]
