"""Appeals, from the window to the LMS."""

import re

from playwright.sync_api import expect

from tests.server.harness import HALF_RIGHT, answers, eventually, field, words

expect.set_options(timeout=30_000)

QUEUE = "assignments/lab/appeals"
OPEN = {"closes": "2150-01-01T00:00"}


def first_in(staff, queue=QUEUE):
    return re.search(r'href="([^"]*/appeals/\d+)"', staff.get(queue).text)[1]


def test_an_appeal_is_taken_only_in_the_window_and_only_once(student, staff):
    path = f"{student.submit(HALF_RIGHT).url.path}/appeals"
    appeal = {"item": "halve", "reason": "I <did> it."}
    for window in ({}, {"closes": "2001-01-01T00:00"}, {"opens": "2149-01-01T00:00", **OPEN}):
        staff.do(QUEUE, **window)
        refused = student.post(path, **appeal)
        assert (refused.status_code, "I <did> it." in words(refused)) == (403, True)
    assert staff.post(QUEUE, opens="2151-01-01T00:00", **OPEN).status_code == 422
    staff.do(QUEUE, **OPEN)
    assert student.post(path, item="halve", reason=" ").status_code == 422
    assert student.post(path, item="other", reason="Why").status_code == 409
    assert staff.post(path, **appeal).status_code == 404
    for _ in range(2):
        assert "Awaits an answer" in words(student.do(path, **appeal))
    assert "1 waiting" in staff.read(QUEUE)
    staff.do(first_in(staff), reply="It is not there.")
    assert re.search("Mark unchanged .* It is not there.", student.read(path))
    assert student.post(path, item="halve", reason="Again").status_code == 409
    log = staff.read("assignments/lab/log")
    assert (log.count("Appealed halve"), log.count("halve stays 0 / 10")) == (1, 1)


def test_a_changed_mark_is_logged_and_reaches_the_lms(server, lms):
    student, staff = server.launched(lms), server.launched(lms, user="teacher", role="staff")
    report = student.submit(HALF_RIGHT).url.path
    eventually(lms.grade)
    staff.do(QUEUE, **OPEN)
    student.do(f"{report}/appeals", item="halve", reason="See the text.")
    path = first_in(staff)
    stale = field(staff.get(path), "shown")
    assert staff.post(path, reply="Yes.", score=11).status_code == 422
    staff.do(path, reply="Partly.", score=5, shown=stale)
    assert staff.post(path, reply="No.", shown=stale).status_code == 409
    assert re.search("Changed from 0 to 5 / 10 .* Partly. .* Lab 15 / 20", student.read(report))
    assert re.search("halve is now 5 / 10. Partly. .* 10 → 15", staff.read("assignments/lab/log"))
    eventually(lambda: lms.gradebook.history[-1][2] == 0.75)


def test_an_appeal_waits_for_marking_and_keeps_the_ticks(student, staff):
    report = student.submit(None, "quiz", **answers(student, essay="The mean.")).url.path
    queue, appeal = "assignments/quiz/appeals", {"item": "essay", "reason": "Why?"}
    staff.do(queue, **OPEN)
    assert student.post(f"{report}/appeals", **appeal).status_code == 409
    staff.do(f"assignments/quiz/marking/{report.rpartition('/')[2]}/essay", criteria=[0])
    student.do(f"{report}/appeals", **appeal)
    staff.do(first_in(staff, queue), reply="Agreed.", score=5.5)
    shown = student.read(report)
    assert re.search("Changed from 2 to 5.5 / 6 .* ✓ Names the mean", shown)
    assert "Says what goes wrong" not in shown


def test_a_mark_changed_on_the_marking_page_counts_as_the_appeal_s_outcome(student, staff):
    report = student.submit(HALF_RIGHT).url.path
    staff.do(QUEUE, **OPEN)
    student.do(f"{report}/appeals", item="halve", reason="Why?")
    staff.do(f"assignments/lab/marking/{report.rpartition('/')[2]}/halve", points=3)
    staff.do(first_in(staff), reply="See the mark.")
    assert "Changed from 0 to 3 / 10" in student.read(report)


def test_an_appeal_survives_double_clicks_on_a_phone(browser, course, student, staff, tmp_path):
    report = student.submit(HALF_RIGHT).url
    staff.do(QUEUE, **OPEN)
    theirs, ours = (browser.new_page(viewport={"width": 375, "height": 700}) for _ in "12")
    for page, who in ((theirs, ("Student One",)), (ours, ("Ann", "staff"))):
        page.goto(course.link(*who)[1])
        page.wait_for_url("**/courses/*")
    theirs.goto(str(report))
    theirs.get_by_text("Appeal a mark").click()
    theirs.get_by_label("What do you think").fill("Look again.")
    theirs.get_by_role("button", name="Send the appeal").dblclick()
    expect(theirs.get_by_text("Awaits an answer")).to_have_count(1)
    ours.goto(f"{ours.url}/{QUEUE}")
    ours.get_by_role("link", name="Double a number").click()
    ours.get_by_label("Reply to the student").fill("Too kind.")
    ours.get_by_label("New mark").fill("9")
    ours.screenshot(path=tmp_path / "appeal.png", full_page=True)
    ours.get_by_role("button", name="Send the answer").dblclick()
    expect(ours.get_by_text("0 waiting")).to_be_visible()
    ours.go_back()
    theirs.reload()
    for page in (theirs, ours):
        expect(page.get_by_text("Changed from 10 to 9 / 10")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert staff.read("assignments/lab/log").count("Answered an appeal") == 1
