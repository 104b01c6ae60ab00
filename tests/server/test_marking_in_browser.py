"""Two markers in Chromium, with Back, reload and double clicks."""

from playwright.sync_api import expect

from tests.server.harness import answers

expect.set_options(timeout=30_000)


def signed_in(browser, course, name):
    page = browser.new_context().new_page()
    page.goto(course.link(name, "staff")[1])
    page.wait_for_url("**/courses/*")
    return page


def test_two_markers_lose_nothing(browser, course, staff):
    for n in "123":
        student = course.member(f"Student {n}")
        student.submit(None, "quiz", **answers(student, essay=f"Words {n}"))
    ann, bo = (signed_in(browser, course, name) for name in ("Ann", "Bo"))
    for page in (ann, bo):
        page.goto(f"{page.url}/assignments/quiz/marking")
    for page, n in ((ann, 1), (bo, 2)):
        page.get_by_role("link", name="Mark essay").click()
        expect(page.get_by_text(f"Words {n}").first).to_be_visible()
    first = ann.url
    bo.goto(first)
    expect(bo.get_by_text("Ann has this answer open")).to_be_visible()

    ann.get_by_label("Names the mean").check()
    ann.get_by_label("A comment for the student").fill("Half of it.")
    ann.get_by_label("Keep this comment").check()
    ann.get_by_role("button", name="Save and go").dblclick()
    expect(ann.get_by_text("Words 2").first).to_be_visible()
    expect(ann.get_by_label("Half of it.")).to_have_count(1)
    ann.go_back()
    ann.reload()
    expect(ann.get_by_text("Ann marked this 2 / 6. Half of it.")).to_be_visible()

    bo.get_by_label("Says what goes wrong").check()
    bo.get_by_label("A comment for the student").fill("Good.")
    bo.get_by_role("button", name="Save and go").click()
    for _ in range(2):
        expect(bo.get_by_role("alert")).to_contain_text("Nothing was saved. Ann marked this 2 / 6")
        expect(bo.get_by_label("Says what goes wrong")).to_be_checked()
        expect(bo.get_by_label("A comment for the student")).to_have_value("Good.")
        bo.reload()
    bo.get_by_role("link", name="Go to the field").click()
    expect(bo.get_by_label("Points to add")).to_be_focused()
    bo.get_by_role("button", name="Save and go").dblclick()
    expect(bo.get_by_text("Saved.", exact=False).first).to_contain_text("✓")
    log = staff.read("assignments/quiz/log")
    assert log.count("Marked essay") == 2
    assert "Bo Marked essay: 4. Good. Student 1 2 → 4" in log


def test_an_override_typed_before_a_colleague_s_is_kept_but_not_saved(browser, course, student):
    ann, bo = (signed_in(browser, course, name) for name in ("Ann", "Bo"))
    for page, score in ((ann, "12"), (bo, "7")):
        page.goto(f"{page.url}/assignments/lab/students/{student.id}")
        page.get_by_label("Score out of 20").fill(score)
    ann.get_by_role("button", name="Save override").dblclick()
    expect(ann.locator(".record")).to_contain_text("12 / 20")
    bo.get_by_role("button", name="Save override").dblclick()
    expect(bo.get_by_role("alert")).to_contain_text("The override is now 12 / 20")
    expect(bo.get_by_label("Score out of 20")).to_have_value("7")
    assert "Grade 12 / 20" in student.read("assignments/lab")
