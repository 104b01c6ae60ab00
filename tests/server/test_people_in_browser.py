"""The administrator's and the People pages in Chromium, used by people in a hurry."""

import csv
import secrets
import time

import pytest
from playwright.sync_api import expect

from grader.server.backend import new_administrator_link
from grader.server.web.routes import admin

ROSTER = {"name": "roster.csv", "mimeType": "text/csv", "buffer": b"id,name\n1,Ada\n2,Bo\n"}

expect.set_options(timeout=30_000)


@pytest.fixture
def open_people(browser, course):
    def open_people(name):
        page = browser.new_context().new_page()
        page.goto(course.link(name, "staff")[1])
        page.get_by_role("link", name="People").first.click()
        return page

    return open_people


@pytest.fixture
def page(open_people):
    page = open_people("Teacher One")
    page.locator("#roster-file").set_input_files(ROSTER)
    page.get_by_role("button", name="Import students").click()
    expect(page.get_by_role("status")).to_contain_text("2 added")
    return page


@pytest.fixture
def slow_actions(monkeypatch):
    """Keeps the first click's request under way until the second click comes."""
    for name in ("add_course", "without_links"):
        action = getattr(admin.members, name)

        def slowly(*arguments, action=action):
            time.sleep(0.6)
            return action(*arguments)

        monkeypatch.setattr(admin.members, name, slowly)


def double_click(page, name):
    page.get_by_role("button", name=name).evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 200); }"
    )


def ask(page, person, action):
    page.get_by_role("row", name=person).get_by_role("link", name=action).click()


def test_a_double_click_and_back_make_one_course(browser, server, slow_actions):
    page, title = browser.new_page(), secrets.token_hex(4)
    page.goto(new_administrator_link(server.backend.database, server.url))
    for _ in range(2):
        page.get_by_label("Title").fill(title)
        double_click(page, "Add course")
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        page.go_back()
    page.reload()
    expect(page.get_by_role("link", name=title)).to_have_count(1)


def test_a_double_click_downloads_links_that_work(server, page, slow_actions):
    with page.expect_download() as download:
        double_click(page, "Download new sign-in links")
    first, _ = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert "Ada" in server.signed_in(first["link"]).read()


def test_reloading_a_new_link_keeps_it(server, page):
    ask(page, "Ada", "New link")
    page.get_by_role("button", name="Make a new link").click()
    link = page.get_by_label("Link").input_value()
    page.reload()
    expect(page.get_by_label("Link")).to_have_value(link)
    assert "Ada" in server.signed_in(link).read()


def test_back_from_the_question_removes_nobody(page):
    ask(page, "Ada", "Remove")
    expect(page.get_by_role("heading", name="Remove Ada?")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("row", name="Ada")).not_to_contain_text("removed")
    expect(page.get_by_role("status")).to_contain_text("2 added")


def test_a_new_link_does_not_undo_a_colleague_s_removal(page, open_people):
    colleague = open_people("Teacher Two")
    ask(page, "Ada", "New link")
    ask(colleague, "Ada", "Remove")
    colleague.get_by_role("button", name="Remove").click()
    expect(colleague.get_by_role("status")).to_contain_text("Removed Ada")
    page.get_by_role("button", name="Make a new link").click()
    expect(page.get_by_role("alert")).to_contain_text("Ada was removed after")
