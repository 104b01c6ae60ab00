import re
from datetime import timedelta

import pytest
from sqlalchemy import select

from grader.server import outbox
from grader.server.storage.tables import Delivery, Link
from tests.server.harness import HALF_RIGHT, RIGHT, WRONG, eventually, words

DELIVERIES = "assignments/lab/deliveries"
CELL = ("link-1", "student-1")
MILLISECOND = timedelta(milliseconds=1)
both_kinds = pytest.mark.parametrize("kind", ["canvas", "moodle"])


@pytest.fixture
def kind():
    return "canvas"


@pytest.fixture
def lms(new_lms, kind):
    return new_lms(kind)


@pytest.fixture
def student(server, lms):
    return server.launched(lms)


@pytest.fixture
def staff(server, lms):
    return server.launched(lms, user="teacher", role="staff")


@pytest.fixture
def settled(server, student):
    def delivery_in(state):
        with server.backend.database.reading() as db:
            return db.scalar(select(Delivery).filter_by(member_id=student.id, state=state))

    return lambda state="delivered": eventually(lambda: delivery_in(state))


@pytest.fixture
def override(staff, student):
    return lambda score: staff.do(f"assignments/lab/students/{student.id}/override", score=score)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(outbox, "OUTAGE_WAIT_SECONDS", (0.05, 600))


def sent(lms):
    return [fraction for _, _, fraction in lms.gradebook.history]


@both_kinds
def test_quick_changes_end_with_the_newest_grade(lms, student, staff, settled):
    for code in (WRONG, HALF_RIGHT, RIGHT, WRONG):
        student.submit(code)
    settled()
    assert sent(lms) == sorted(sent(lms))
    assert lms.grade() == 1
    assert "Student 1 Title of link-1 20 / 20 ✓ Delivered" in staff.read(DELIVERIES)


@both_kinds
def test_an_outage_only_delays_a_grade(lms, student, settled):
    lms.faults.extend([503, 500, 408])
    student.submit()
    assert (settled().tries, sent(lms)) == (4, [1])


@both_kinds
def test_a_repeat_after_a_lost_reply_changes_nothing(lms, student, settled, kind):
    lms.faults.append("lose reply")
    student.submit()
    settled()
    assert set(sent(lms)) == {1}
    assert lms.gradebook.cell("link-1", "student-1").attempts == (kind == "canvas")


def test_only_new_work_uses_a_canvas_attempt(lms, student, settled, override):
    lms.faults.append(503)
    student.submit(HALF_RIGHT)
    settled()
    override(15)
    settled()
    assert (lms.grade(), lms.gradebook.cell("link-1", "student-1").attempts) == (0.75, 1)


@both_kinds
def test_a_retry_does_not_replace_a_teacher_s_grade(lms, student, staff, settled):
    lms.faults.append(429)
    student.submit()
    eventually(lambda: "answered 429" in staff.read(DELIVERIES))
    lms.gradebook.edit_by_hand(*CELL, 0.3)
    staff.do(f"{DELIVERIES}/retry")
    settled("superseded")
    assert (lms.grade(), sent(lms)) == (0.3, [])
    assert "Changed in the LMS The LMS shows 6 / 20" in staff.read(DELIVERIES)


@pytest.fixture
def changed_by_teacher(lms, student, settled):
    """The teacher changes a delivered grade in the LMS, and then the student does better."""
    student.submit(HALF_RIGHT)
    settled()
    lms.gradebook.edit_by_hand(*CELL, 0.3)
    student.submit(RIGHT)
    return f"{DELIVERIES}/{settled('superseded').link_id}/{student.id}"


def test_a_teacher_s_grade_in_canvas_stands_until_staff_say(
    lms, staff, settled, changed_by_teacher
):
    assert (lms.grade(), sent(lms)) == (0.3, [0.5])
    staff.do(changed_by_teacher)
    settled()
    assert (lms.grade(), lms.gradebook.cell(*CELL).attempts) == (1, 2)


def test_staff_s_say_covers_only_the_grade_that_they_saw(lms, staff, settled, changed_by_teacher):
    lms.gradebook.edit_by_hand(*CELL, 0.4)
    staff.do(changed_by_teacher)
    assert (settled("superseded").held, lms.grade()) == (0.4, 0.4)


@pytest.mark.parametrize("kind", ["moodle"])
def test_moodle_s_override_is_not_called_delivered(lms, staff, settled, changed_by_teacher):
    staff.do(changed_by_teacher)
    settled("overridden")
    page = staff.read(DELIVERIES)
    assert re.search("The LMS shows 6 / 20.*untick Override", page)
    assert "Delivered" not in page
    lms.gradebook.untick_overridden(*CELL)
    staff.do(f"{DELIVERIES}/retry")
    settled()
    assert lms.grade() == 1


@pytest.mark.parametrize("kind", ["moodle"])
def test_the_grade_goes_out_once_the_teacher_lifts_theirs(lms, staff, settled, changed_by_teacher):
    lms.gradebook.untick_overridden(*CELL)
    staff.do(f"{DELIVERIES}/retry")
    settled()
    assert lms.grade() == 1


@pytest.mark.parametrize("held", [0.3, None])
def test_a_check_finds_a_later_change_and_leaves_it(lms, student, staff, settled, held):
    student.submit()
    settled()
    lms.gradebook.edit_by_hand(*CELL, held)
    for _ in range(2):
        staff.do(f"{DELIVERIES}/retry", everyone="true")
        assert (settled("superseded").held, lms.grade(), sent(lms)) == (held, held, [1])


def test_nothing_is_sent_to_a_cell_that_cannot_be_read(lms, student, staff, settled):
    lms.read_faults.append(403)
    student.submit()
    assert "cannot be read" in settled("refused").message
    assert sent(lms) == []


def test_a_failed_read_back_is_repeated_without_a_second_post(lms, student, settled):
    lms.read_faults.extend([None, 500])
    student.submit()
    assert (settled().tries, sent(lms)) == (2, [1])


def test_canvas_s_throttling_only_delays_a_grade(lms, student, settled):
    lms.faults.append("throttle")
    student.submit()
    assert (settled().tries, sent(lms)) == (2, [1])


def test_canvas_gets_the_date_though_the_first_post_failed(lms, student, settled):
    lms.faults.append(500)
    student.submit()
    assert abs(settled().submitted_at - lms.gradebook.cell(*CELL).submitted_at) < MILLISECOND


@pytest.mark.parametrize("attempt_limit", [None, 1])
def test_canvas_gets_the_date_when_an_earlier_attempt_comes_to_count(
    server, lms, student, settled, attempt_limit
):
    lms.gradebook.attempt_limit = attempt_limit
    student.submit()
    first = settled()
    earlier = first.submitted_at - timedelta(days=1)
    with server.backend.database.writing() as db:
        outbox.post(db, db.get(Link, first.link_id), student.id, 15, 20, earlier)
    says_date_is_kept = "keeps the date" in settled().message
    has_date = abs(lms.gradebook.cell(*CELL).submitted_at - earlier) < MILLISECOND
    assert (lms.grade(), has_date, says_date_is_kept) == (0.75, not attempt_limit, not has_date)


@both_kinds
@pytest.mark.parametrize("held", [0.5, None])
def test_our_own_grade_dated_ahead_does_not_block_the_next(lms, student, settled, held):
    student.submit(HALF_RIGHT)
    settled()
    lms.gradebook.cell(*CELL).raw = held
    lms.gradebook.date_ahead(*CELL, seconds=1.5)
    student.submit(RIGHT)
    settled()
    assert lms.grade() == 1


def test_the_wait_that_the_lms_asks_for_is_kept(lms, student, staff, settled):
    lms.faults.append(429)
    student.submit()
    eventually(lambda: "Next try" in staff.read(DELIVERIES))
    delivery = settled("waiting")
    assert (delivery.next_try_at - delivery.tried_at).total_seconds() >= 120


def test_a_refusal_is_shown_and_can_be_retried(lms, student, staff, settled):
    lms.gradebook.published = False
    student.submit()
    settled("refused")
    assert re.search("Refused .* still unpublished", staff.read(DELIVERIES))
    lms.gradebook.published = True
    staff.do(f"{DELIVERIES}/retry")
    settled()
    assert lms.grade() == 1


@both_kinds
def test_nothing_clears_a_grade(lms, student, settled, override):
    override(12)
    settled()
    assert "used no attempt" in words(student.submit(b"\x89PNG\r\n\x1a\n\0", name="photo.png"))
    override("")
    settled("withdrawn")
    assert sent(lms) == [0.6]


def test_staff_tries_are_not_sent(lms, student, staff, settled):
    staff.submit()
    student.submit()
    settled()
    assert lms.requests.count("post_items") == 1


def test_a_second_link_gets_the_grade_and_no_more_attempts(server, lms, student):
    student.submit()
    again = server.launched(lms, link="link-2")
    assert "Attempts used 1" in words(again.landing)
    assert eventually(lambda: lms.grade(link="link-2")) == 1


def test_a_link_s_new_column_is_told_the_date_too(server, lms, student, settled):
    student.submit()
    settled()
    lms.line_item = lambda link: f"{lms.url}/items/new"
    server.launched(lms)
    assert eventually(lambda: lms.gradebook.cell("new", "student-1").attempts) == 1


def test_a_platform_that_hangs_does_not_hold_up_another(server, lms, new_lms):
    lms.faults.extend(["hang"] * 6)
    for number in range(6):
        server.launched(lms, user=f"student-{number}").submit()
    other = new_lms()
    server.launched(other).submit()
    eventually(other.grade)
    assert (sent(lms), lms.requests.count("post_items")) == ([], 4)
