"""A course's files change only when its staff apply them."""

import re
import shutil
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import func, select

from grader.server import grades, regrades, tokens, versions
from grader.server.assignments import ensure_coursework
from grader.server.errors import Refusal
from grader.server.storage.tables import Version, VersionFile
from grader.server.workers import ServerWorkers
from tests.batch.workers.cluster import Cluster
from tests.server.harness import (
    HALF_RIGHT,
    RIGHT,
    SAMPLE_COURSE,
    answers,
    eventually,
    field,
    running_server,
    words,
)

LAB = "assignments/lab"
THIRDS = HALF_RIGHT + "def halve(x):\n    return 1 if x == 2 else x / 3\n"
TO_THIRDS = ("reference/halve.py", "x / 2", "1 if x == 2 else x / 3")
PAST_DUE = "title: Lab\ntimezone: UTC\ndue: 2020-03-04\nlate_penalty: 50%"
TO_PAST_DUE = ("assignments/lab.yaml", "title: Lab", PAST_DUE)
REAL_GRADE = ServerWorkers.grade
WAITING = "Edits to this assignment's files are waiting"


def grade(student, assignment="lab"):
    return re.search(r"Grade ([\d.]+ / \d+|–)", student.read(f"assignments/{assignment}"))[1]


def reading(path):
    """Code that is right only if it can read this file."""
    return HALF_RIGHT + f"def halve(x):\n    open({str(path)!r}).read()\n    return x / 2\n"


def edit(folder, name, old, new):
    (folder / name).write_text((folder / name).read_text().replace(old, new))


def apply(staff, shown, **fields):
    return staff.post(f"{LAB}/regrade/apply", batch=field(shown, "batch"), **fields)


@pytest.fixture
def add_file(course_folder):
    added = []

    def add_file(name, content):
        added.append(course_folder / name)
        added[-1].parent.mkdir(exist_ok=True)
        added[-1].write_bytes(content if isinstance(content, bytes) else content.encode())
        return added[-1]

    yield add_file
    for path in added:
        path.unlink(missing_ok=True)


@pytest.fixture
def hold_grading(monkeypatch):
    """Within this block, jobs that are handed to the workers do not come back."""

    @contextmanager
    def hold_grading():
        held = []

        def grade(*job):
            held.append((job, Future()))
            return held[-1][1]

        monkeypatch.setattr(ServerWorkers, "grade", grade)
        try:
            yield held
        finally:
            monkeypatch.setattr(ServerWorkers, "grade", REAL_GRADE)
            for job, future in held:
                future.set_result(REAL_GRADE(*job).result())

    return hold_grading


def test_a_preview_changes_nothing_in_any_course(server, student, staff, edit_course):
    student.submit(RIGHT)
    elsewhere = server.new_course().member("Teacher Two", "staff")
    edit_course(*TO_PAST_DUE)
    edit_course(*TO_THIRDS)
    elsewhere.preview("quiz")
    shown = staff.preview()
    assert grade(student) == "20 / 20"
    staff.do(f"{LAB}/regrade/discard", batch=field(shown, "batch"))
    assert "Lab 20 / 20" in words(student.submit(RIGHT + "x = 1\n"))
    assert "2020" not in student.read(LAB)
    assert apply(staff, shown).status_code == 409


def test_applying_changes_one_assignment_of_one_course(server, student, staff, edit_course):
    other = server.new_course().member("Student Two")
    edit_course(*TO_THIRDS)
    log = words(staff.apply_edits())
    assert "Teacher One Applied a regrade, with edits to reference/halve.py" in log
    assert "Lab 20 / 20" in words(student.submit(THIRDS))
    assert "Exam 10 / 20" in words(student.submit(THIRDS, "exam"))
    assert "Lab 10 / 20" in words(other.submit(THIRDS))


def test_staff_are_shown_which_assignments_have_edits_waiting(student, staff, edit_course):
    assert "Edits waiting" not in staff.read()
    edit_course("question_bank/sum.yaml", "A sum", "One sum")
    assert "Quiz Edits waiting" in staff.read()
    assert "Lab Edits waiting" not in staff.read()
    assert WAITING in staff.read("assignments/quiz/students")
    assert WAITING not in staff.read(LAB)
    assert "Edits" not in student.read() + student.read("assignments/quiz")
    assert "One sum" not in student.read("assignments/quiz")
    staff.apply_edits("quiz")
    assert "Quiz Edits waiting" not in staff.read()
    assert "One sum" in student.read("assignments/quiz")


def test_a_preview_lists_rules_files_and_grades_that_a_deadline_moves(student, staff, edit_course):
    student.submit(RIGHT)
    edit_course(*TO_PAST_DUE)
    shown = staff.preview()
    assert "Due none 4 Mar 2020, 23:59 UTC Late penalty none 50%" in words(shown)
    assert "Student One 20 10 (late, −50%) ↓ Lower" in words(shown)
    assert re.search(r"Edited assignments/lab.yaml .*\+due: 2020-03-04", words(shown))
    refused = apply(staff, shown, never_lower="true")
    assert (refused.status_code, grade(student)) == (409, "20 / 20")
    assert "would lower the grade of Student One" in words(refused)
    assert "Teacher One Regraded Student One 20 → 10" in words(apply(staff, shown))


def test_a_preview_lists_students_who_await_marking(student, staff, edit_course):
    student.submit(None, "quiz", **answers(student, primes="A, B", essay="The mean."))
    edit_course("assignments/quiz.yaml", " primes,", " {id: primes, points: 3},")
    shown = words(staff.preview("quiz"))
    assert "Total points 8 10 Points for primes 1 3" in shown
    assert "Student One Awaits marking, 1 / 8 so far Awaits marking, 3 / 10 so far ↑" in shown


@pytest.mark.parametrize("never_lower", ["false", "true"])
def test_marks_and_overrides_follow_new_points(course, student, staff, edit_course, never_lower):
    excused = course.member("Student Two")
    report = student.submit(None, "quiz", **answers(student, essay="The mean."))
    id = report.url.path.rpartition("/")[2]
    staff.do(f"assignments/quiz/marking/{id}/essay", criteria=[0, 1])
    staff.do(f"assignments/quiz/students/{excused.id}/override", score=4)
    edit_course("assignments/quiz.yaml", "points: 6", "points: 14")
    shown = words(staff.preview("quiz"))
    assert "Student Two 4 / 8 8 / 16 Same share Student One 6 / 8 14 / 16 ↑ Higher" in shown
    staff.apply_edits("quiz", never_lower=never_lower)
    assert (grade(student, "quiz"), grade(excused, "quiz")) == ("14 / 16", "8 / 16")


def test_two_people_who_apply_at_once_both_succeed_and_it_happens_once(
    course, student, staff, edit_course
):
    colleague = course.member("Teacher Two", "staff")
    student.submit(RIGHT)
    edit_course(*TO_THIRDS)
    shown = staff.preview()
    assert field(colleague.preview(), "batch") == field(shown, "batch")
    with ThreadPoolExecutor() as threads:
        replies = list(threads.map(apply, [staff, colleague] * 2, [shown] * 4))
    assert [reply.status_code for reply in replies] == [200] * 4
    log = staff.read(f"{LAB}/log")
    assert (log.count("Applied a regrade"), log.count("20 → 10")) == (1, 1)
    assert "already applied this, without" in words(apply(staff, shown, never_lower="true"))
    assert "cannot be discarded" in words(staff.post(f"{LAB}/regrade/discard"))


def test_what_was_previewed_is_what_is_applied(student, staff, edit_course):
    student.submit(RIGHT)
    edit_course(*TO_THIRDS)
    shown = staff.preview()
    edit_course(*TO_PAST_DUE)
    assert "edited again since this preview" in staff.read(f"{LAB}/regrade")
    assert WAITING in words(apply(staff, shown))
    assert grade(student) == "10 / 20"


def test_a_stale_page_neither_applies_nor_discards_a_newer_preview(staff, edit_course):
    stale = staff.preview()
    edit_course(*TO_THIRDS)
    newer = staff.preview()
    assert apply(staff, stale).status_code == 409
    staff.do(f"{LAB}/regrade/discard", batch=field(stale, "batch"))
    assert apply(staff, newer).status_code == 200


def test_work_handed_in_during_a_preview_joins_it(student, staff, edit_course):
    edit_course(*TO_THIRDS)
    shown = staff.preview()
    assert "Lab 10 / 20" in words(student.submit(THIRDS))
    eventually(lambda: "Student One 10 20 ↑ Higher" in staff.read(f"{LAB}/regrade"))
    apply(staff, shown)
    assert grade(student) == "20 / 20"


def test_work_that_is_being_graded_as_a_regrade_is_applied_gets_the_new_version(
    student, staff, edit_course, hold_grading
):
    edit_course(*TO_THIRDS)
    shown = staff.preview()
    with hold_grading() as held:
        student.post(f"{LAB}/submissions", {"files": ("work.py", THIRDS)})
        eventually(lambda: held)
        assert apply(staff, shown).status_code == 200
    eventually(lambda: grade(student) != "–")
    assert grade(student) == "20 / 20"


def test_work_that_the_preview_had_not_reached_is_regraded_after_it_is_applied(
    student, staff, edit_course, hold_grading
):
    edit_course(*TO_THIRDS)
    shown = staff.preview()
    with hold_grading() as held:
        student.post(f"{LAB}/submissions", {"files": ("work.py", THIRDS)})
        job, future = eventually(lambda: held and held.pop())
        future.set_result(REAL_GRADE(*job).result())
        eventually(lambda: held)
        assert "not in this list yet: 1" in staff.read(f"{LAB}/regrade")
        assert apply(staff, shown).status_code == 200
        assert "Submissions left: 1" in staff.read(f"{LAB}/regrade")
        assert grade(student) == "10 / 20"
    eventually(lambda: "applied the last regrade" in staff.read(f"{LAB}/regrade"))
    assert "Teacher One Regraded Student One 10 → 20" in staff.read(f"{LAB}/log")


def test_no_grade_is_stored_under_rules_that_a_regrade_has_just_replaced(
    server, course, student, staff, edit_course
):
    with server.backend.database.reading() as db:
        outdated = server.backend.assignments.rules(ensure_coursework(db, course.id, "lab"))
    student.submit(RIGHT)
    edit_course(*TO_PAST_DUE)
    staff.apply_edits()
    with pytest.raises(Refusal, match="just now"), server.backend.database.writing() as db:
        grades.refresh(db, outdated, student.id, grades.Cause("Teacher Two", "Marked"))
    assert grade(student) == "10 / 20"


def test_writers_at_once_leave_every_grade_as_the_new_version_gives_it(course, staff, edit_course):
    students = [course.member(f"Student {number}") for number in range(6)]
    edit_course(*TO_THIRDS)
    shown, together = staff.preview(), threading.Barrier(len(students) + 1)

    def hand_in(student):
        student.submit(HALF_RIGHT)
        together.wait()
        staff.post(f"{LAB}/students/{student.id}/extension", extra_attempts=1)
        return student.submit(THIRDS).status_code

    with ThreadPoolExecutor(len(students)) as threads:
        statuses = threads.map(hand_in, students)
        together.wait()
        assert apply(staff, shown).status_code == 200
        assert set(statuses) == {200}
    eventually(lambda: "applied the last regrade" in staff.read(f"{LAB}/regrade"))
    assert {grade(student) for student in students} == {"20 / 20"}
    assert "12 in all" in staff.read(f"{LAB}/submissions")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("assignments/lab.yaml", "halve", "halv", "assignments/lab.yaml:2"),
        ("reference/halve.py", "x / 2", "x /", "reference/halve.py:2"),
    ],
)
def test_broken_files_are_refused_and_hold_up_nothing_else(
    student, staff, edit_course, name, old, new, cause
):
    edit_course(name, old, new)
    assert WAITING in staff.read(LAB)
    assert cause in words(staff.post(f"{LAB}/regrade"))
    assert "Lab 20 / 20" in words(student.submit(RIGHT))
    assert "Applied a regrade" in words(staff.apply_edits("quiz"))


def test_a_new_assignment_appears_hidden_and_a_deleted_one_goes_on(student, staff, add_file):
    files = [add_file(f"assignments/{id}.yaml", f"title: {id}\nexercises: [halve]") for id in "XY"]
    assert re.search(r"\bX\b.*\bY\b", staff.read())
    assert student.get("assignments/X").status_code == 404
    staff.do("assignments/X/visibility", visible="true")
    for file in files:
        file.unlink()
    assert "X File deleted" in staff.read()
    assert not re.search(r"\bY\b", staff.read())
    assert "X 10 / 10" in words(student.submit(RIGHT, "X"))
    assert "Applied a regrade" in words(staff.apply_edits("X"))


def test_a_new_lms_link_opens_an_assignment_whose_file_is_deleted(server, lms, add_file):
    file = add_file("assignments/X.yaml", "title: X\nexercises: [halve]")
    server.launched(lms, assignment="X")
    file.unlink()
    student = server.launched(lms, assignment="X", link="link-2", user="student-2")
    assert "X 10 / 10" in words(student.submit(RIGHT, "X"))


def test_data_and_images_are_part_of_a_version(server, edit_course, add_file):
    data, image = add_file("data/divisor.txt", "2"), add_file("figures/half.png", b"first")
    edit_course("exercises/halve.yaml", "$x/2$.", "this. ![A half](figures/half.png)")
    edit_course("exercises/halve.yaml", "returns: {value", "data: [divisor.txt]\nreturns: {value")
    edit_course(
        "reference/halve.py", "x / 2", "1 if x == 2 else x / int(open('divisor.txt').read())"
    )
    course = server.new_course()
    student, staff = course.member("Student One"), course.member("Teacher One", "staff")
    add_file("data/for_next_week.txt", "Unrelated")
    assert WAITING not in staff.read(LAB)
    image.write_bytes(b"second")
    assert WAITING in staff.read(LAB)
    data.write_text("3")
    assert "Lab 10 / 20" in words(student.submit(THIRDS))
    assert "base64,Zmlyc3Q=" in student.get(LAB).text
    staff.apply_edits()
    assert grade(student) == "20 / 20"
    assert "base64,c2Vjb25k" in student.get(LAB).text


def test_a_file_over_the_limit_is_named(staff, edit_course, monkeypatch):
    monkeypatch.setattr(versions, "MAX_FILE_BYTES", 1000)
    edit_course("reference/halve.py", "x / 2", "x / 2  # " + "long " * 200)
    assert "reference/halve.py is over the server's limit" in staff.read()


def test_a_clusters_workers_get_each_version_and_hide_it(tmp_path):
    folder = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    with Cluster(tmp_path / "cluster") as cluster:
        cluster.add_worker()
        with running_server(tmp_path / "data", None, folder, scheduler=cluster.address) as server:
            course = server.new_course()
            student, staff = course.member("Student One"), course.member("Teacher One", "staff")
            edit(folder, *TO_THIRDS)
            assert "Lab 10 / 20" in words(student.submit(THIRDS))
            staff.apply_edits()
            assert grade(student) == "20 / 20"
            copies = list(cluster.folder.rglob("reference/halve.py"))
            assert len(copies) == 2
            assert "Exam 10 / 20" in words(student.submit(reading(copies[0]), "exam"))


def test_student_code_reads_no_stored_version(server, student, staff):
    copy = next(server.folder.glob("course-copies/*/reference/halve.py"))
    report = student.submit(reading(copy))
    assert "Lab 10 / 20" in words(report)
    assert "PermissionError" in staff.read(report.url.path)


def test_a_restart_applies_nothing_and_finishes_a_regrade_that_was_cut_short(
    tmp_path, new_database, monkeypatch
):
    folder, url = shutil.copytree(SAMPLE_COURSE, tmp_path / "course"), new_database()

    def sign_in(server, user):
        with server.backend.database.writing() as db:
            link = server.backend.link(tokens.issue(db, "link", user.id))
        return server.signed_in(link)

    with running_server(tmp_path / "data", url, folder) as server:
        course = server.new_course()
        student, staff = course.member("Student One"), course.member("Teacher One", "staff")
        student.submit(THIRDS)
        edit(folder, *TO_THIRDS)
        with monkeypatch.context() as patch:
            patch.setattr(regrades, "finish", lambda *_: None)
            staff.apply_edits()
        assert grade(student) == "10 / 20"
    edit(folder, *TO_PAST_DUE)
    edit(folder, "reference/double.py", "2 * x", "3 * x")
    # A backup holds the database, and not the unpacked copies.
    shutil.rmtree(tmp_path / "data" / "course-copies")
    with running_server(tmp_path / "data", url, folder) as server:
        student, staff = sign_in(server, student), sign_in(server, staff)
        assert grade(student) == "20 / 20"
        assert "Exam 20 / 20" in words(student.submit(RIGHT, "exam"))
        assert WAITING in staff.read(LAB)
        with server.backend.database.reading() as db:
            counts = [db.scalar(select(func.count(each.digest))) for each in (Version, VersionFile)]
    # The first version of the lab is gone, but the exam still uses the first `halve`.
    assert counts == [
        len(list(folder.glob("assignments/*"))),
        len(list(folder.glob("[!.]*/*"))) + 1,
    ]
