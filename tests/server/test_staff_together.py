"""Several staff at once: nobody's save is lost, and every page counts the same class."""

import re

import pytest

from grader.grades import marking
from grader.server.storage.tables import Member
from tests.server.harness import HALF_RIGHT, RIGHT, answers, rows, words

MARKING = "assignments/quiz/marking"


@pytest.fixture
def colleague(course):
    return course.member("Teacher Two", "staff")


def essay(student, text="The mean matters."):
    report = student.submit(None, "quiz", **answers(student, essay=text))
    return f"{MARKING}/{report.url.path.rpartition('/')[2]}/essay"


def shown(response, action):
    """The version that the form which posts to `action` was shown with."""
    return re.search(rf'action="[^"]*{action}".*?name="shown" value="(\w+)"', response.text, re.S)[
        1
    ]


def test_markers_are_handed_different_answers(course, staff, colleague, monkeypatch):
    first, second, third = (essay(course.member(f"Student {n}"), f"Words {n}") for n in "123")
    start = re.search(r'href="([^"]*)">Mark essay', staff.get(MARKING).text)[1]
    assert "Words 1" in staff.read(start)
    assert "Words 2" in colleague.read(start)
    assert "Words 3" in words(staff.do(first, criteria=[0]))
    assert "1 waiting, of which other markers have 1 open" in words(staff.do(third, criteria=[0]))
    assert "Teacher Two has this answer open" in staff.read(second)
    monkeypatch.setattr(marking, "CLAIM", marking.CLAIM * 0)
    assert "Words 2" in staff.read(start)


def test_a_mark_is_not_saved_over_one_given_since_it_was_shown(student, staff, colleague):
    path = essay(student)
    stale = shown(staff.get(path), "essay")
    colleague.do(path, criteria=[0, 1], remark="Clear.", shown=stale)
    mine = {"criteria": [0], "remark": "Say <more>.", "reuse": "true"}
    assert staff.post(path, **mine, shown=stale).status_code == 409
    mistyped = staff.post(path, **mine, points=20, shown=stale)
    refused = staff.post(path, **mine, shown=shown(mistyped, "essay"))
    assert refused.status_code == 409
    assert "Teacher Two marked this 6 / 6. Clear." in words(refused)
    assert 'value="Say &lt;more&gt;."' in refused.text
    assert "Grade 6 / 8" in student.read("assignments/quiz")
    assert "Saved comments" not in staff.read(MARKING)
    for _ in range(2):
        staff.do(path, **mine, shown=shown(refused, "essay"))
    assert "Grade 2 / 8" in student.read("assignments/quiz")
    assert staff.read(MARKING).count("Comment on essay") == 1
    assert staff.read("assignments/quiz/log").count("Marked essay") == 2


def test_a_report_leads_staff_to_its_mark_before_and_after_it_is_given(student, staff):
    path = essay(student)
    for _ in range(2):
        report = staff.get(f"submissions/{path.split('/')[-2]}")
        assert f'/{path}">Mark essay</a>' in report.text
        staff.do(path, criteria=[0])


def test_a_mark_beyond_the_question_s_worth_is_refused(student, staff):
    path = essay(student)
    for form in ({"points": 20}, {"points": -7}, {"points": "x"}, {"criteria": [1], "points": 3}):
        refused = staff.post(path, **form, remark="Kept")
        assert refused.status_code == 422
        assert 'href="#mark-points"' in refused.text
        assert re.search(f'value="{form["points"]}"[^>]* id="mark-points"', refused.text)
        assert 'value="Kept"' in refused.text
    assert "Points: the mark comes to 7, but Why centre? is worth 6" in words(refused)
    assert "Awaits marking" in student.read("assignments/quiz")


def test_a_stale_form_does_not_reset_a_saved_comment(student, staff, colleague):
    page = staff.do(essay(student), criteria=[0, 1], remark="Vague.", points=-1, reuse="true")
    path = re.search(r'action="([^"]*/comments/\d+)"', page.text)[1]
    colleague.do(path, text="Vague.", points=-2, shown=shown(page, path))
    refused = staff.post(path, text="Too vague.", points=-1, shown=shown(page, path))
    assert (refused.status_code, "“Vague.”, for -2" in words(refused)) == (409, True)
    assert 'value="Too vague."' in refused.text
    assert staff.post(path, text="Vague.", points=20).status_code == 422
    assert "Grade 4 / 8" in student.read("assignments/quiz")


@pytest.mark.parametrize(
    ("page", "action", "name", "theirs", "mine", "told"),
    [
        ("students/ID", "students/ID/override", "score", "12", "7", "now 12 / 20"),
        (
            "students/ID",
            "students/ID/extension",
            "due",
            "2020-03-09T10:00",
            "2020-03-06T10:00",
            "9 Mar",
        ),
        ("students", "due", "due", "2020-03-09T10:00", "2020-03-06T10:00", "9 Mar"),
    ],
)
def test_a_setting_is_not_saved_over_a_change_and_is_safe_to_repeat(
    student, staff, colleague, page, action, name, theirs, mine, told
):
    page, action = (f"assignments/timed/{p}".replace("ID", str(student.id)) for p in (page, action))
    stale = shown(staff.get(page), action)
    for _ in range(2):
        colleague.do(action, **{name: theirs}, shown=stale)
    refused = staff.post(action, **{name: mine}, shown=stale)
    assert (refused.status_code, told in words(refused)) == (409, True)
    assert f'value="{mine}"' in refused.text
    assert f'value="{theirs}"' in staff.get(action).text
    assert "1 in all" in staff.read("assignments/timed/log")
    assert f'value="{mine}"' in staff.do(action, **{name: mine}, shown=shown(refused, action)).text


def test_grades_statistics_and_the_table_count_the_same_people(server, course, staff):
    names = ("Late", "Overridden", "Only override", "Removed", "Gone", "Absent")
    late, overridden, only, removed, gone, _ = map(course.member, names)
    for each in (late, overridden, removed):
        each.submit(HALF_RIGHT if each is overridden else RIGHT, "timed")
    for each, score in ((overridden, 18), (only, 4)):
        staff.do(f"assignments/timed/students/{each.id}/override", score=score)
    with server.backend.database.writing() as db:
        for each in (removed, gone):
            db.get(Member, each.id).active = False
    assert "5 in all" in staff.read("assignments/timed/students")
    statistics = staff.read("assignments/timed/statistics")
    assert "Scored 4 of 5 Mean 13 Median 15 Lowest 4 Highest 18" in statistics
    table = {row["name"]: row for row in rows(staff.get("assignments/timed/grades.csv"))}
    scores = {"Absent": "", "Late": "15", "Only override": "4", "Overridden": "18", "Removed": "15"}
    assert {name: row["score"] for name, row in table.items()} == scores
    assert table["Removed"]["comments"].startswith("Removed from the course.")
    for row in table.values():
        keys = ("double", "halve", "raw_score", "held", "penalty", "adjustment", "score")
        double, halve, raw, held, penalty, adjustment, score = (float(row[k] or 0) for k in keys)
        assert (double + halve, raw + held - penalty + adjustment) == (raw, score)
