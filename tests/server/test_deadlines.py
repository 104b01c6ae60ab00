from datetime import datetime, timedelta, timezone

import pytest

from grader.server.web import intake, limits
from tests.server.harness import HALF_RIGHT, RIGHT, eventually, words

TIMED = "assignments/timed"


@pytest.fixture
def arriving_at(monkeypatch):
    def arriving_at(*moment):
        monkeypatch.setattr(limits, "now", lambda: datetime(*moment, tzinfo=timezone.utc))

    return arriving_at


def test_the_time_of_arrival_decides_and_not_that_of_grading(student, arriving_at):
    arriving_at(2020, 3, 4, 16, 0, 59)
    assert "Timed 10 / 20" in words(student.submit(HALF_RIGHT, "timed"))
    arriving_at(2020, 3, 4, 16, 1)
    report = words(student.submit(RIGHT, "timed"))
    assert "Timed 15 / 20" in report
    assert "after the deadline of 4 Mar 2020, 17:00 CET" in report


def test_a_slow_sender_is_late_but_a_slow_server_makes_nobody_late(student, monkeypatch):
    clock = [datetime(2020, 3, 4, 15, tzinfo=timezone.utc)]
    api, readings, read_form = student.api(), [], intake.read_form

    def read_clock():
        readings.append(moment := clock[0])
        return moment

    monkeypatch.setattr(limits, "now", read_clock)

    def target(body):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        receipt = api.post("/assignments/timed/submissions", content=body, headers=headers)
        return receipt.json()["arrived_at"]

    def slowly():
        yield b"code=x"
        # The start, both ends of the wait for that part, and the start of the next wait.
        eventually(lambda: len(readings) >= 4)
        clock[0] += timedelta(hours=2)
        yield b"+=+1"

    async def after_a_day(request):
        clock[0] += timedelta(days=1)
        return await read_form(request)

    assert target(slowly()) == "2020-03-04T17:00:00Z"
    monkeypatch.setattr(intake, "read_form", after_a_day)
    assert target(b"code=y") == "2020-03-04T17:00:00Z"


def test_an_extension_lifts_the_penalty_without_a_regrade(course, student, staff, arriving_at):
    other = course.member("Student Two")
    arriving_at(2020, 3, 6, 12, 0)
    student.submit(RIGHT, "timed")
    other.submit(RIGHT, "timed")
    extension = f"{TIMED}/students/{student.id}/extension"
    assert "Grade 15 / 20" in words(staff.do(extension, due="2020-03-06T12:59"))
    assert "Grade 20 / 20" in words(staff.do(extension, due="2020-03-06T13:00"))
    assert "with your extension" in student.read(TIMED)
    assert "Grade 15 / 20" in other.read(TIMED)
    assert "Grade 15 / 20" in words(staff.do(extension, due=""))


@pytest.mark.parametrize("due", ["2020-03-01T12:00", "0020-03-06T12:00", "soon"])
def test_a_mistyped_extension_is_refused(student, staff, due):
    assert staff.post(f"{TIMED}/students/{student.id}/extension", due=due).status_code in (400, 422)


def test_a_course_can_have_its_own_due_date(server, student, staff, arriving_at):
    elsewhere = server.new_course().member("Student Two")
    arriving_at(2021, 1, 1, 12, 0)
    student.submit(RIGHT, "timed")
    elsewhere.submit(RIGHT, "timed")
    staff.do(f"{TIMED}/students/{student.id}/extension", due="2020-04-01T12:00")
    staff.do(f"{TIMED}/due", due="2021-02-01T09:00")
    assert "Grade 20 / 20" in student.read(TIMED)
    assert "Grade 15 / 20" in elsewhere.read(TIMED)
    assert "Teacher One Due date: 1 Feb 2021, 09:00 CET Student One 15 → 20" in staff.read(
        f"{TIMED}/log"
    )


def test_a_new_deadline_in_the_file_moves_grades(server, student, staff, edit_course):
    student.submit(RIGHT, "timed")
    edit_course("assignments/timed.yaml", "25%", "50%")
    staff.apply_edits("timed")
    assert "Grade 10 / 20" in student.read(TIMED)


def test_closing_follows_an_extension_and_the_course_s_due_date(student, staff, arriving_at):
    def is_taken(*moment):
        arriving_at(*moment)
        return student.submit(f"{RIGHT}# {moment}", "closed").status_code == 200

    assert "This assignment has closed" in student.read("assignments/closed")
    assert [is_taken(2020, 3, 5, 23, 59, 59), is_taken(2020, 3, 6)] == [True, False]
    staff.do(f"assignments/closed/students/{student.id}/extension", due="2020-03-08T10:00")
    assert [is_taken(2020, 3, 8, 10, 0, 59), is_taken(2020, 3, 8, 10, 1)] == [True, False]
    staff.do("assignments/closed/due", due="2020-04-01T10:00")
    assert [is_taken(2020, 4, 2, 10, 0), is_taken(2020, 4, 2, 10, 1)] == [True, False]


def test_nothing_shows_before_an_assignment_opens(student, staff):
    for path in ("assignments/future", "assignments/future/handout"):
        response = student.get(path)
        assert (response.status_code, "opens on 4 Mar 2190" in words(response)) == (403, True)
    assert student.submit(RIGHT, "future").status_code == 403
    assert staff.submit(RIGHT, "future").status_code == 200
