"""The tab of similar work. test_access.py tries its routes as those who must not get in."""

import re
import threading

import pytest
from playwright.sync_api import expect

from grader.server import similar
from tests.batch.test_similar import LONG, MARKUP
from tests.server.harness import HALF_RIGHT, RIGHT, eventually

TAB = "assignments/lab/similar"
COPIED = LONG.replace("book = np.array(init)", MARKUP)


def compared(staff):
    return eventually(lambda: "Comparing" not in (text := staff.read(TAB)) and text)


@pytest.fixture
def copier(course, student):
    student.submit(COPIED)
    course.member("Honest One").submit(RIGHT)
    copier = course.member("<i>Copier</i>")
    copier.submit(COPIED.replace("groups", "bins"))
    return copier


def test_staff_see_a_pair_and_newer_uploads_while_students_see_nothing(course, staff, copier):
    before = copier.read("assignments/lab"), staff.get("assignments/lab/grades.csv").text
    staff.submit(COPIED)
    text = compared(staff)
    assert "Uploads compared: 3. Pairs worth a look: 1." in text and "Honest One" not in text
    assert (copier.read("assignments/lab"), staff.get("assignments/lab/grades.csv").text) == before
    assert "Copier" in staff.read(f"{TAB}?search=student+one")
    assert "Nothing matches" in staff.read(f"{TAB}?search=honest")
    pair = re.search(r'href="([^"]*similar/\d+\?other=\d+)"', staff.get(TAB).text)[1]
    assert "bins[closest" in staff.read(pair)
    assert copier.get(pair).status_code == 403

    copier.submit(HALF_RIGHT)
    assert "Uploads handed in since: 1" in staff.read(TAB)
    staff.do(TAB)
    assert "Pairs worth a look: 0" in compared(staff)
    assert "not in the latest comparison" in staff.read(pair)


def test_pages_answer_during_a_comparison_and_a_failed_one_can_be_tried_again(
    staff, student, monkeypatch
):
    release, calls = threading.Event(), []

    def fail(*_):
        calls.append(release.wait(60))
        raise similar.GraderError("The disk is away.")

    with monkeypatch.context() as patch:
        patch.setattr(similar, "compare", fail)
        assert "Comparing" in staff.read(TAB)
        staff.do(TAB)
        assert student.submit().status_code == 200
        release.set()
        assert "The disk is away." in compared(staff) and calls == [True]
    staff.do(TAB)
    assert "Uploads compared: 1." in compared(staff)


def test_a_pair_is_read_by_keyboard_on_a_phone_and_its_text_is_inert(browser, course, copier):
    page = browser.new_context(viewport={"width": 375, "height": 700}).new_page()
    page.goto(course.link("Ann", "staff")[1])
    page.wait_for_url("**/courses/*")
    page.goto(f"{page.url}/assignments/lab")
    page.get_by_role("link", name="Similar work").press("Enter")
    link = page.get_by_role("link", name="<i>Copier</i>")
    link.wait_for(timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    link.press("Enter")
    expect(page.locator("mark", has_text="<script>alert(1)</script>")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator("summary", has_text="double").press("Enter")
    expect(page.locator("mark").first).to_be_hidden()
    page.go_back()
    expect(link).to_be_visible()
