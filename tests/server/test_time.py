"""What the student's pages say about time."""

import re
from datetime import datetime, timedelta, timezone

import pytest

from grader.server.web import limits
from grader.server.web.routes import assignments
from tests.server.harness import RIGHT, WRONG

SHORT = "assignments/short"


@pytest.fixture
def at(monkeypatch):
    """Sets the clock of arrivals and of the student's pages, to a time in Paris on 4 March 2020."""

    def at(*time):
        moment = datetime(2020, 3, 4, *time, tzinfo=timezone(timedelta(hours=1)))
        for module in (limits, assignments):
            monkeypatch.setattr(module, "now", lambda: moment)

    return at


def timing(student):
    return student.get(f"{SHORT}/draft").json()["timing"]


def test_the_stated_closing_time_is_the_real_one(student, staff, at):
    staff.do(f"{SHORT}/students/{student.id}/extension", due="2020-03-04T20:00")
    hour, minute = map(
        int, re.search(r"taken after .*?(\d\d):(\d\d)", student.read(SHORT)).groups()
    )
    at(hour, minute + 1)
    assert student.submit(RIGHT, "short").status_code == 403
    at(hour, minute, 59)
    assert student.submit(RIGHT, "short").status_code == 200


def test_lateness_is_stated_beside_hand_in_from_the_moment_it_begins(student, at):
    at(17, 5, 30)
    assert timing(student) == {"is_open": True, "notice": "", "seconds": 30}
    at(17, 6)
    late = "Work handed in now is late: it was due on 4 Mar 2020, 17:00 CET. It loses 10%"
    assert f"Hand in {late}" in student.read(SHORT)


def test_the_cool_down_counts_down_and_promises_no_attempt_after_closing(student, at):
    at(16, 58, 10)
    student.submit(WRONG, "short")
    at(17, 0, 0)
    waiting = timing(student)
    assert "again in 9 minutes, at 17:08:10 CET. That attempt will be late" in waiting["notice"]
    assert waiting["seconds"] == 10
    at(17, 55)
    student.submit(RIGHT, "short")
    assert not timing(student)["is_open"]
    refusal = student.api().post("/assignments/short/submissions", data={"code": RIGHT + "x = 1"})
    assert (refusal.status_code, "Retry-After" in refusal.headers) == (403, False)
    assert "closes on 4 Mar 2020, 18:00 CET, before the wait" in refusal.json()["detail"]


def test_the_course_page_lists_open_coming_and_closed_assignments_by_date(student, at):
    at(12, 0)
    assert re.search("Open .* Short .* Closed .* Both .* Coming .* Future", student.read())
    at(19, 0)
    page = student.get()
    assert re.search(r"Coming .* Future 4 Mar 2190, 00:00 UTC .* Closed .* Short", student.read())
    assert "assignments/future" not in page.text
