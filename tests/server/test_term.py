"""The term's pages: what a standing keeps back, and staff who save at the same time."""

from sqlalchemy import update

from grader.server.storage.tables import TermEntry
from tests.server.harness import HALF_RIGHT, RIGHT, field, rows, words


def total(staff):
    return rows(staff.get("term.csv"))[0]["total"]


def test_a_standing_leaves_out_what_the_student_cannot_open(student, staff):
    student.submit(RIGHT)
    for id in ("exam", "future"):
        staff.do(f"assignments/{id}/students/{student.id}/override", score=1)
    staff.do("assignments/exam/visibility", visible="false")
    own = student.read("standing")
    assert "20 of 61 points" in own
    assert "Exam" not in own
    assert "Future" not in own
    assert "22 of 91 points" in staff.read(f"term/students/{student.id}")
    assert "Exam is hidden" in staff.read("term")


def test_in_an_lms_a_standing_has_only_what_was_launched(server, lms):
    server.launched(lms, user="other", assignment="timed")
    own = server.launched(lms, assignment="lab").read("standing")
    assert "Lab" in own
    assert "Timed" not in own


def test_stale_or_faulty_settings_are_refused_and_a_repeat_is_logged_once(staff):
    shown = field(staff.get("term/settings"), "shown")
    for _ in range(2):
        staff.do("term/settings", settings="drop: 1\r\n", shown=shown)
    for settings, status in {"drop: 2": 409, "dorp: 2": 422, "excused: {a: lab}": 422}.items():
        refused = staff.post("term/settings", settings=settings, shown=shown)
        assert refused.status_code == status
        assert f"{settings} Save settings In force drop: 1" in words(refused)
    assert staff.read("term/log").count("Changed the settings") == 1


def test_excusing_is_logged_and_a_stale_form_undoes_nothing(student, staff):
    student.submit(RIGHT)
    path = f"term/students/{student.id}"
    shown = field(staff.get(path), "shown")
    for _ in range(2):
        staff.do(path, excused=["timed", "short"], reason="<b>Ill</b>", shown=shown)
    assert staff.post(path, excused="closed", shown=shown).status_code == 409
    assert total(staff) == "66.67"
    assert "It does not count. <b>Ill</b>" in student.read("standing")
    assert staff.read("term/log").count("Excused Student One from Timed") == 1
    staff.do(path)
    assert "Stopped excusing" in staff.read("assignments/timed/log")


def test_migrated_grades_and_extensions_reach_the_term(server, student, staff):
    student.submit(HALF_RIGHT)
    staff.do(f"assignments/timed/students/{student.id}/extension", due="2190-01-01T00:00")
    with server.backend.database.writing() as db:
        db.execute(update(TermEntry).filter_by(member_id=student.id).values(summary=None))
    (row,) = rows(staff.get("term.csv"))
    assert (row["lab (/20)"], row["timed (/20)"]) == ("10", "Not due")


def test_an_export_that_cannot_be_filled_is_refused_by_its_own_name(student, staff):
    refused = staff.post("term/export", {"file": ("mine.csv", "Email,Other\na@x.edu,1\n")})
    assert refused.status_code == 422
    assert "No column of mine.csv is named after one assignment" in words(refused)
