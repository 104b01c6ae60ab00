"""Typed work in Chromium, through reloads, Back, sign-ins, restarts and second tabs."""

import re
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete, func, select

from grader.server.storage.tables import StoredSubmission, Token
from grader.server.web.routes import assignments
from tests.server.harness import RIGHT, SAMPLE_COURSE, eventually, running_server

FILE = {"name": "work.py", "mimeType": "text/x-python", "buffer": RIGHT.encode()}

expect.set_options(timeout=30_000)


class Student:
    def __init__(self, browser, server, course, name="Student One"):
        self.browser, self.server, self.course = browser, server, course
        self.id, self.link = course.link(name)

    def url(self, assignment):
        return f"{self.server.url}/courses/{self.course.id}/assignments/{assignment}"

    def device(self, assignment):
        page = self.browser.new_context().new_page()
        page.goto(self.link)
        page.goto(self.url(assignment))
        return page

    def sign_in_beside(self, page):
        with closing(page.context.new_page()) as tab:
            tab.goto(self.link)

    def expire_sessions(self):
        with self.server.backend.database.writing() as db:
            db.execute(delete(Token).filter_by(member_id=self.id, kind="session"))

    def submissions(self):
        with self.server.backend.database.reading() as db:
            return db.scalar(select(func.count(StoredSubmission.id)).filter_by(member_id=self.id))


@pytest.fixture
def ann(browser, server, course):
    return Student(browser, server, course)


def answer(page, number):
    return page.get_by_label(f"Answer to question {number}")


def saved(page):
    expect(page.locator(".draft-state")).to_have_text("✓ Draft saved")


def hand_in(page):
    return page.get_by_role("button", name="Hand in")


def come_back(page):
    page.evaluate("dispatchEvent(new Event('focus'))")


def test_typing_survives_reload_and_back_and_reaches_only_its_author(ann, browser, server, course):
    page, other = ann.device("both"), Student(browser, server, course, "Bo").device("both")
    answer(other, 1).fill("99")
    page.get_by_text("Or paste your code").click()
    page.get_by_label("Your code").fill(f"\n{RIGHT}")
    page.get_by_label("B. three").check()
    page.get_by_label("A. ten").check()
    answer(page, 1).fill("12")
    page.reload()
    expect(answer(page, 1)).to_have_value("12")
    answer(page, 1).fill("123")
    page.get_by_role("link", name=re.compile("^Course")).click()
    page.go_back()
    expect(answer(page, 1)).to_have_value("123")
    eventually(lambda: page.evaluate("localStorage.length") == 0)
    for shown in (page, ann.device("both")):
        expect(answer(shown, 1)).to_have_value("123")
        expect(shown.get_by_label("Your code")).to_have_value(f"\n{RIGHT}")
        expect(shown.locator("[name^=answer]:checked")).to_have_count(2)
        expect(shown.locator(".other-text")).to_have_count(0)
    saved(other)
    other.reload()
    expect(answer(other, 1)).to_have_value("99")
    expect(other.locator(":checked")).to_have_count(0)


def test_a_double_click_and_then_back_use_one_attempt_and_a_choice_can_be_cleared(ann):
    page = ann.device("both")
    page.get_by_label("A. ten").check()
    page.get_by_label("A script, a notebook or a zip").set_input_files(FILE)
    hand_in(page).dblclick()
    expect(page.locator(".total")).to_have_text("21 / 23")
    page.go_back()
    expect(page.get_by_label("A. ten")).to_be_checked()
    hand_in(page).click()
    expect(page.get_by_text("already handed in this work")).to_be_visible()
    assert ann.submissions() == 1
    page.go_back()
    page.get_by_label("Clear my choice").check()
    hand_in(page).click()
    expect(page.locator(".total")).to_have_text("20 / 23")


def test_a_refusal_leads_to_its_question_and_the_retry_has_the_file(ann):
    page = ann.device("both")
    answer(page, 1).fill("1.050")
    page.get_by_label("A script, a notebook or a zip").set_input_files(FILE)
    hand_in(page).click()
    page.get_by_role("link", name="Question 1 (A sum)").click()
    expect(answer(page, 1)).to_be_focused()
    answer(page, 1).fill("1050")
    hand_in(page).click()
    expect(page.locator(".total")).to_have_text("20 / 23")


def test_back_to_a_refused_form_shows_the_assignment_and_sends_nothing_again(ann):
    page = ann.device("quiz")
    answer(page, 1).fill("1.050")
    hand_in(page).click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was handed in")
    answer(page, 1).fill("1050")
    hand_in(page).click()
    expect(page.locator(".total")).to_be_visible()
    page.go_back()
    expect(answer(page, 1)).to_have_value("1050")
    assert (page.url, ann.submissions()) == (ann.url("quiz"), 1)


def test_a_form_outlives_a_second_sign_in_and_an_expired_session(ann):
    page = ann.device("both")
    ann.sign_in_beside(page)
    answer(page, 1).fill("1")
    saved(page)
    ann.expire_sessions()
    page.get_by_label("A. ten").check()
    page.get_by_label("A script, a notebook or a zip").set_input_files(FILE)
    hand_in(page).click()
    expect(page.locator(".draft-state")).to_contain_text("You are signed out")
    ann.sign_in_beside(page)
    hand_in(page).click()
    expect(page.locator(".total")).to_have_text("21 / 23")


def test_what_was_typed_while_signed_out_comes_back_in_a_new_tab(ann):
    page = ann.device("quiz")
    ann.expire_sessions()
    answer(page, 3).fill("Typed too late.")
    expect(page.locator(".draft-state")).to_contain_text("kept in this browser")
    tab = page.context.new_page()
    page.close()
    tab.goto(ann.link)
    tab.goto(ann.url("quiz"))
    expect(answer(tab, 3)).to_have_value("Typed too late.")


def test_a_form_is_not_saved_for_the_next_person_to_sign_in(ann, browser, server, course):
    page, bo = ann.device("quiz"), Student(browser, server, course, "Bo")
    bo.sign_in_beside(page)
    answer(page, 3).fill("Ann's words.")
    expect(page.locator(".draft-state")).to_contain_text("Someone else is now signed in")
    page.reload()
    expect(page.locator(".who")).to_have_text("Bo")
    expect(answer(page, 3)).to_have_value("")


def test_two_devices_share_a_draft_and_neither_loses_its_text(ann):
    laptop, phone = ann.device("quiz"), ann.device("quiz")
    phone.wait_for_load_state("networkidle")
    answer(laptop, 1).fill("7")
    answer(laptop, 3).fill("From the laptop.")
    saved(laptop)
    answer(phone, 3).fill("From the phone.")
    expect(phone.locator(".other-text")).to_contain_text("From the laptop.")
    hand_in(phone).click()
    expect(phone.get_by_text("From the phone.")).to_be_visible()
    come_back(laptop)
    expect(answer(laptop, 3)).to_have_value("From the phone.")
    phone.go_back()
    expect(answer(phone, 1)).to_have_value("7")


def test_an_old_edit_from_a_device_that_was_offline_replaces_nothing_newer(ann):
    laptop, phone = ann.device("quiz"), ann.device("quiz")
    laptop.context.set_offline(True)
    answer(laptop, 3).fill("Older.")
    expect(laptop.locator(".draft-state")).to_contain_text("did not answer")
    answer(phone, 3).fill("Newer.")
    saved(phone)
    laptop.context.set_offline(False)
    expect(answer(laptop, 3)).to_have_value("Newer.")
    expect(laptop.locator(".other-text")).to_contain_text("Older.")


def test_a_draft_survives_a_restart(browser, tmp_path, new_database):
    database = new_database()
    with running_server(tmp_path, database, SAMPLE_COURSE) as server:
        ann = Student(browser, server, server.new_course())
        page = ann.device("quiz")
        answer(page, 3).fill("Before the restart.")
        saved(page)
        page.context.close()
    with running_server(tmp_path, database, SAMPLE_COURSE) as restarted:
        ann.server, ann.link = restarted, ann.link.replace(server.url, restarted.url)
        expect(answer(ann.device("quiz"), 3)).to_have_value("Before the restart.")


def test_an_open_page_closes_by_itself_and_has_no_live_fields(ann, monkeypatch):
    closing_time = datetime.fromisoformat("2020-03-04T18:00:59+01:00")
    monkeypatch.setattr(assignments, "now", lambda: closing_time)
    page = ann.device("short")
    expect(page.locator(".timing")).to_contain_text("It loses 10%")
    answer(page, 1).fill("5")
    monkeypatch.setattr(assignments, "now", lambda: closing_time + timedelta(seconds=1))
    for _ in range(2):
        expect(page.locator(".timing")).to_contain_text("This assignment has closed")
        expect(answer(page, 1)).to_be_disabled()
        expect(answer(page, 1)).to_have_value("5")
        expect(hand_in(page)).to_be_hidden()
        page.reload()
