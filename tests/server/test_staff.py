import re

import pytest

from tests.server.harness import HALF_RIGHT, RIGHT, WRONG, field, rows, words

LAB = "assignments/lab"
THIRDS = HALF_RIGHT + "def halve(x):\n    return 1 if x == 2 else x / 3\n"


def test_staff_see_the_class(course, student, staff):
    absent, unlucky = course.member('=cmd|" /C calc"!A0'), course.member("Student Three")
    student.submit(WRONG)
    student.submit(HALF_RIGHT)
    unlucky.submit(b"\x89PNG\r\n\x1a\n\0", name="photo.png")
    staff.submit(RIGHT)
    assert "4 in all" in staff.read(f"{LAB}/submissions")
    statistics = staff.read(f"{LAB}/statistics")
    assert re.search(r"Highest 10\b", statistics)
    assert re.search("could not be read .*Student Three", statistics)
    table = {row["name"]: row for row in rows(staff.get(f"{LAB}/grades.csv"))}
    assert {name: (row["status"], row["score"], row["double"]) for name, row in table.items()} == {
        "Student One": ("graded", "10", "10"),
        "Student Three": ("unreadable", "", ""),
        '\'=cmd|" /C calc"!A0': ("absent", "", ""),
    }
    assert "Grade –" in staff.read(f"{LAB}/students/{absent.id}")


def test_an_override_outlasts_new_work_and_is_logged(student, staff):
    override = f"{LAB}/students/{student.id}/override"
    student.submit(HALF_RIGHT)
    staff.do(override, score=12.5, comment="Shown in class")
    student.submit(RIGHT)
    assert re.search("Grade 12.5 / 20 .* Shown in class", student.read(LAB))
    staff.do(override, score="")
    log = staff.read(f"{LAB}/log")
    assert "Teacher One Override removed Student One 12.5 → 20" in log
    assert "Teacher One Override: Shown in class Student One 10 → 12.5" in log
    assert re.search(r"Grader Submission \d+ graded Student One – → 10", log)


@pytest.mark.parametrize("score", ["-1", "21", "nan", "inf", "ten"])
def test_an_impossible_override_is_refused(student, staff, score):
    response = staff.post(f"{LAB}/students/{student.id}/override", score=score)
    assert response.status_code in (400, 422)
    assert "Grade –" in student.read(LAB)


@pytest.mark.parametrize(("never_lower", "kept"), [("false", "10"), ("true", "20")])
def test_a_regrade_changes_nothing_until_it_is_applied(
    course, student, staff, edit_course, never_lower, kept
):
    other = course.member("Student Two")
    student.submit(RIGHT)
    report = other.submit(THIRDS).url.path
    seed = re.search(r"Seed \d+", staff.read(report))[0]
    edit_course("reference/halve.py", "x / 2", "1 if x == 2 else x / 3")
    shown = staff.preview()
    assert "Student One 20 10 ↓ Lower Student Two 10 20 ↑ Higher" in words(shown)
    assert "Grade 10 / 20" in other.read(LAB)
    assert staff.post(f"{LAB}/regrade/apply", batch="older").status_code == 409
    log = staff.do(f"{LAB}/regrade/apply", batch=field(shown, "batch"), never_lower=never_lower)
    assert "Teacher One Regraded Student Two 10 → 20" in words(log)
    assert f"Grade {kept} / 20" in student.read(LAB)
    assert "Attempts used 1" in student.read(LAB)
    assert seed in staff.read(report)


def test_a_regrade_mends_a_fault_and_never_makes_one(server, course, student, staff, edit_course):
    other = course.member("Student Two")
    student.submit(RIGHT)
    edit_course("reference/halve.py", "x / 2", "x / 2 + missing")
    shown = staff.preview()
    assert "Grader faults: 1" in words(shown)
    staff.do(f"{LAB}/regrade/apply", batch=field(shown, "batch"))
    assert "Grade 20 / 20" in student.read(LAB)
    assert "used no attempt" in words(other.submit(RIGHT))
    edit_course("reference/halve.py", " + missing", "")
    staff.apply_edits()
    assert "Grade 20 / 20" in other.read(LAB)


@pytest.mark.parametrize(("never_lower", "kept"), [("false", "10"), ("true", "20")])
def test_a_mended_fault_lowers_the_latest_score_only_if_allowed(
    student, staff, edit_course, never_lower, kept
):
    edit_course("assignments/lab.yaml", "title: Lab", "title: Lab\nattempts: {keep: latest}")
    student.submit(RIGHT)
    edit_course("reference/halve.py", "x / 2", "x / 2 + missing")
    staff.apply_edits()
    assert "used no attempt" in words(student.submit(HALF_RIGHT))
    edit_course("reference/halve.py", " + missing", "")
    staff.apply_edits(never_lower=never_lower)
    assert f"Grade {kept} / 20" in student.read(LAB)
    assert "Attempts used 1" in student.read(LAB)


def test_files_that_do_not_load_are_not_taken_up(student, staff, edit_course):
    student.submit(HALF_RIGHT)
    edit_course("assignments/lab.yaml", "halve", "halv")
    assert "assignments/lab.yaml:2" in words(staff.post(f"{LAB}/regrade"))
    assert "Lab 20 / 20" in words(student.submit(RIGHT))


def test_an_edit_has_no_effect_until_it_is_taken_up(student, edit_course):
    edit_course("reference/halve.py", "x / 2", "x /")
    assert "Lab 20 / 20" in words(student.submit(RIGHT))


def test_a_preview_can_be_discarded(student, staff):
    student.submit()
    assert "would change: 0" in words(staff.preview())
    assert "Preview a regrade" in words(staff.do(f"{LAB}/regrade/discard"))
