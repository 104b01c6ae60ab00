"""Previewing and applying edits in Chromium, with Back, reload, double clicks and a colleague."""

import pytest
from playwright.sync_api import expect

from tests.server.harness import RIGHT
from tests.server.test_versions import LAB, TO_PAST_DUE, TO_THIRDS, WAITING, grade

expect.set_options(timeout=30_000)


@pytest.fixture
def staff_page(browser, course):
    def staff_page(name):
        page = browser.new_context().new_page()
        page.goto(course.link(name, "staff")[1])
        return page

    return staff_page


def button(page, name):
    return page.get_by_role("button", name=name)


def open_preview(page):
    page.get_by_role("row", name="Lab").get_by_role("link", name="Edits waiting").click()
    button(page, "Preview a regrade").dblclick()
    expect(button(page, "Apply the regrade")).to_be_visible()


def test_a_double_click_and_back_apply_a_regrade_once(student, edit_course, staff_page):
    student.submit(RIGHT)
    edit_course(*TO_PAST_DUE)
    page = staff_page("Teacher One")
    open_preview(page)
    page.reload()
    expect(page.get_by_role("row", name="Student One")).to_contain_text("Lower")
    assert grade(student) == "20 / 20"
    button(page, "Apply the regrade").dblclick()
    expect(
        page.get_by_text("Applied a regrade, with edits to assignments/lab.yaml")
    ).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Teacher One applied the last regrade")).to_be_visible()
    expect(page.get_by_text(WAITING)).to_have_count(0)
    assert grade(student) == "10 / 20"


def test_colleagues_share_a_preview_and_are_told_what_the_other_did(
    student, edit_course, staff_page
):
    student.submit(RIGHT)
    edit_course(*TO_THIRDS)
    first, second = staff_page("Teacher One"), staff_page("Teacher Two")
    open_preview(first)
    second.goto(first.url)
    button(second, "Discard").click()
    expect(second.get_by_text(WAITING)).to_be_visible()
    button(first, "Apply the regrade").click()
    expect(first.get_by_text("Nothing was applied")).to_be_visible()

    button(second, "Preview a regrade").click()
    expect(button(second, "Apply the regrade")).to_be_visible()
    first.goto(second.url)
    first.get_by_label("Never lower a score").check()
    button(first, "Apply the regrade").click()
    expect(first.get_by_text("Applied a regrade, lowering no score")).to_be_visible()
    button(second, "Apply the regrade").click()
    expect(second.get_by_text("Teacher One has already applied this")).to_be_visible()
    assert "Grade 20 / 20" in student.read(LAB)
