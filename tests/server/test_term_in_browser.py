"""Three students go through a term of three assignments, by both routes.

Labs weigh 60 and drop one. The exam weighs 40. There are two free late days, at 10% a day.

         Lab 1, of 20           Lab 2, of 40           Exam, of 20   Total
    Ada  16, or 20 with 2 days  20, dropped            10 + 7        .6 * 100 + .4 * 85 = 94
    Bo   10                     missing, dropped       10 + 4        .6 * 50 + .4 * 70 = 58
    Cy   missing, dropped       28, or 36 with 2 days  excused       90

On the server, an appeal then gives Bo 2 more in the exam.
"""

import csv
import shutil
from datetime import datetime

import pytest
from playwright.sync_api import expect

from grader import Results, WorkerSettings, grade_class
from grader.cli import main
from grader.server.web import limits
from tests.server.harness import HALF_RIGHT, RIGHT, SAMPLE_COURSE, running_server

expect.set_options(timeout=30_000)

ASSIGNMENTS = {
    "lab1": ("Lab 1", "04", "[double, halve]"),
    "lab2": ("Lab 2", "11", "[{id: double, points: 20}, {id: halve, points: 20}]"),
    "exam": ("Exam", "18", "[{id: double, rubric: {Clear: 10}}]"),
}
WORK = [
    ("Ada", "lab1", RIGHT, "06"),
    ("Bo", "lab1", HALF_RIGHT, "04"),
    ("Ada", "lab2", HALF_RIGHT, "11"),
    ("Cy", "lab2", RIGHT, "14"),
    ("Ada", "exam", RIGHT, "18"),
    ("Bo", "exam", RIGHT, "18"),
]
MARKS = {"Ada": 7, "Bo": 4}
SETTINGS = """\
categories:
  Labs: {weight: 60, assignments: [lab*], drop: 1}
  Exam: {weight: 40, most_late_days: 0}
late_days: 2
"""
EXPORT = """\
Student,ID,SIS Login ID,Section,Lab 1 (11),Lab 2 (12),Exam (13)
    Points Possible,,,,20,10,20
Ada,1,ada,A,,,
Bo,2,bo,A,,,
Cy,3,cy,A,,,
"""
TOTALS = [
    "Ada 94% 100% 85% 20 2 late days 20 Dropped 17",
    "Bo 58% 50% 70% 10 0 Missing Dropped 14",
    "Cy 90% 90% – 0 Missing Dropped 36 2 late days Excused",
]


@pytest.fixture
def spring(tmp_path):
    root = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    shutil.rmtree(root / "assignments")
    (root / "assignments").mkdir()
    for id, (title, day, exercises) in ASSIGNMENTS.items():
        dates = f"timezone: UTC\ndue: 2020-03-{day} 17:00\nlate_penalty: 10% a day\n"
        text = f"title: {title}\nexercises: {exercises}\n{dates}"
        (root / "assignments" / f"{id}.yaml").write_text(text)
    (root / "term.yaml").write_text(SETTINGS)
    (tmp_path / "export.csv").write_text(EXPORT)
    return root


def phone(browser, url):
    page = browser.new_context(viewport={"width": 375, "height": 700}).new_page()
    page.goto(url)
    return page


def press(page, role, name):
    """Reach a control by Tab and use it, on a page that fits its screen."""
    target = page.get_by_role(role, name=name, exact=True).first
    expect(target).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return page.keyboard.press("Space" if role == "checkbox" else "Enter")
    pytest.fail(f"Tab never reaches {name}.")


def expect_ada_s_standing(page):
    for text in (
        "(60 × 100% for Labs + 40 × 85% for Exam) ÷ 100 = 94%",
        "2 free late days raise it from 16.",
        "Free late days: 2 of 2 used.",
        "17 of 20 points = 85%",
    ):
        expect(page.locator("main")).to_contain_text(text)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def check_files(table, filled):
    def read(path):
        return list(csv.reader(path.read_text("utf-8-sig").splitlines()))

    assert [row[4:10] for row in read(table)[1:]] == [
        ["94", "100", "85", "20", "20", "17"],
        ["58", "50", "70", "10", "0", "14"],
        ["90", "90", "", "0", "36", "Excused"],
    ]
    scores = [row[4:] for row in read(filled)[2:]]
    assert scores == [["20", "5", "17"], ["10", "", "14"], ["", "9", "EX"]]


def test_a_term_from_results_folders(browser, spring, tmp_path):
    for name, id, code, _ in WORK:
        (tmp_path / "in" / id).mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / id / f"{name}.py").write_text(code)
    for id in ASSIGNMENTS:
        grade_class(
            id, tmp_path / "in" / id, tmp_path / id, course=spring, workers=WorkerSettings(1)
        )
    for name, id, _, day in WORK:
        Results(tmp_path / id).extend(name, submitted=f"2020-03-{day} 12:00")
    (spring / "term.yaml").write_text(SETTINGS + "excused: {cy: exam}\n")
    out = tmp_path / "term"
    words = ["term", *(tmp_path / id for id in ASSIGNMENTS), "--out", out]
    words = [*map(str, words), "--into", str(tmp_path / "export.csv")]
    assert main(words) == 0
    page = phone(browser, (out / "term.html").as_uri())
    expect(page.locator(".term tbody tr").nth(1)).to_contain_text(
        "Bo 50% 50% –", use_inner_text=True
    )
    for name, mark in MARKS.items():
        Results(tmp_path / "exam").adjust(name, item="double-review", score=mark, comment="Read.")
    assert main(words) == 0
    page.reload()
    expect(page.locator(".term tbody tr")).to_have_text(TOTALS, use_inner_text=True)
    expect(page.locator("main")).to_contain_text(
        "The total is below 60%. Missing: Lab 2.", use_inner_text=True
    )
    expect(page.locator("main")).to_contain_text("Halve a number: 50% Not mastered")
    press(page, "link", "Ada")
    expect_ada_s_standing(page)
    check_files(out / "term.csv", out / "filled-export.csv")


def test_a_term_on_the_server(browser, spring, tmp_path, monkeypatch):
    with running_server(tmp_path / "data", None, spring) as server:
        course = server.new_course()
        staff, reports = course.member("Marker", "staff"), {}
        students = {name: course.member(name) for name in ("Ada", "Bo", "Cy")}
        for name, id, code, day in WORK:
            arrived = datetime.fromisoformat(f"2020-03-{day}T12:00+00:00")
            monkeypatch.setattr(limits, "now", lambda arrived=arrived: arrived)
            reports[name] = students[name].submit(code, id).url.path.rpartition("/")[2]
        monkeypatch.undo()
        page = phone(browser, course.link("Teacher", "staff")[1])
        press(page, "link", "Term")
        # Until term.yaml is applied every point counts alike: 36 of 60.
        expect(page.locator(".term tbody tr").first).to_contain_text("60%")
        press(page, "link", "apply it")
        press(page, "button", "Apply term.yaml")
        expect(page.locator(".term tbody tr").nth(1)).to_contain_text(
            "Bo 50% 50% –", use_inner_text=True
        )
        for name, mark in MARKS.items():
            staff.do(f"assignments/exam/marking/{reports[name]}/double-review", points=mark)
        press(page, "link", "Cy")
        press(page, "checkbox", "Exam")
        press(page, "button", "Save excused work")
        expect(page.get_by_text("✓ Saved.")).to_be_visible()
        press(page, "link", "Totals")
        expect(page.locator(".term tbody tr")).to_have_text(TOTALS, use_inner_text=True)
        with page.expect_download() as table:
            press(page, "link", "Download CSV")
        press(page, "link", "Falling behind")
        expect(page.locator("tbody")).to_have_text(
            "Bo The total is below 60%. Missing: Lab 2. 58%", use_inner_text=True
        )
        press(page, "link", "Topics")
        expect(page.locator("main")).to_contain_text("Halve a number: 50% Not mastered")
        press(page, "link", "Export")
        page.get_by_label("The gradebook").set_input_files(tmp_path / "export.csv")
        press(page, "button", "Fill")
        with page.expect_download() as filled:
            press(page, "link", "Download the filled copy")
        check_files(table.value.path(), filled.value.path())
        own = phone(browser, course.link("Ada")[1])
        press(own, "link", "Your standing")
        expect_ada_s_standing(own)
        staff.do("assignments/exam/appeals", closes="2190-01-01T00:00")
        appeal_and_win(phone(browser, course.link("Bo")[1]), page)
        press(page, "link", "Term")
        # .6 * 50 + .4 * 80
        expect(page.locator(".term tbody tr").nth(1)).to_contain_text("62%")
        press(page, "link", "Falling behind")
        expect(page.get_by_role("heading", name="Falling behind (0)")).to_be_visible()


def appeal_and_win(bo, teacher):
    """From 4 to 6 for the exam's rubric."""
    press(bo, "link", "Your standing")
    press(bo, "link", "Exam")
    exam = bo.locator("nav strong").evaluate("name => name.parentNode.href") + "/assignments/exam"
    press(bo, "link", "18 Mar 2020, 12:00 UTC")
    bo.get_by_text("Appeal a mark").click()
    bo.get_by_label("Item").select_option("double-review")
    bo.get_by_label("What do you think").fill("It is clear.")
    press(bo, "button", "Send the appeal")
    expect(bo.get_by_text("Awaits an answer")).to_be_visible()
    teacher.goto(exam)
    press(teacher, "link", "Appeals")
    press(teacher, "link", "Double a number: review")
    teacher.get_by_label("Reply to the student").fill("So it is.")
    teacher.get_by_label("New mark").fill("6")
    press(teacher, "button", "Send the answer")
    expect(teacher.get_by_text("Changed from 4 to 6 / 10")).to_be_visible()
    press(bo, "link", "Your standing")
    expect(bo.locator("main")).to_contain_text("40 × 80% for Exam) ÷ 100 = 62%")
