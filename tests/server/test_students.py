import io
import re
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from sqlalchemy import select

from grader.batch.workers import WorkerLost
from grader.batch.workers.local import LocalPool
from grader.server.queue import MAX_TRIES
from grader.server.storage.tables import StoredSubmission
from grader.server.workers import ServerWorkers
from tests.server.harness import HALF_RIGHT, RIGHT, WRONG, words

PICTURE = b"\x89PNG\r\n\x1a\n\0\0"


def stored(server, student):
    with server.backend.database.reading() as db:
        query = (
            select(StoredSubmission).filter_by(member_id=student.id).order_by(StoredSubmission.id)
        )
        return db.scalars(query).all()


def test_an_upload_gets_its_report_and_joins_the_history(student):
    assert "Double a number" in student.read("assignments/lab")
    report = student.submit(HALF_RIGHT, name="Übung 1.py")
    assert "Lab 10 / 20 Feedback for Student One" in words(report)
    assert "Graded 10 / 20 Counts" in student.read("assignments/lab")
    assert "10 / 20" in student.read()
    file = student.get(re.search(r'href="([^"]*/files/\d+)"', report.text)[1])
    assert file.text == HALF_RIGHT
    assert file.headers["Content-Disposition"] == "attachment; filename*=UTF-8''%C3%9Cbung%201.py"
    assert "Feedback for Student One" in words(student.get(f"{report.url.path}/report"))


def test_code_can_be_pasted_or_sent_as_several_files(student):
    pasted = student.post("assignments/lab/submissions", code=RIGHT.replace("\n", "\r\n"))
    assert "Lab 20 / 20" in student.read(f"{pasted.url.path}?wait=true")
    files = [("files", ("a.py", "from b import *\n")), ("files", ("../b.py", RIGHT))]
    several = student.post("assignments/lab/submissions", files)
    assert "Lab 20 / 20" in student.read(f"{several.url.path}?wait=true")


def test_an_empty_or_doubled_form_comes_back_with_what_was_typed(server, student):
    assert "nothing to grade" in words(student.submit(None))
    both = student.post("assignments/lab/submissions", {"files": ("a.py", RIGHT)}, code="x = 1")
    assert "either files or pasted code" in words(both)
    assert ">x = 1</textarea>" in both.text
    assert stored(server, student) == []


def test_the_handout_downloads(student):
    names = zipfile.ZipFile(io.BytesIO(student.get("assignments/lab/handout").content)).namelist()
    assert {"lab.py", "lab.ipynb", "check.py"} <= {name.rpartition("/")[2] for name in names}


def test_changed_code_has_fresh_cases(server, student):
    first, second = (words(student.submit(f"def double(x): return {n}")) for n in ("4", "4.0"))
    assert re.search(r"double\(\d+\.\d+|x \d+\.\d+", first)[0] not in second
    assert len({submission.seed for submission in stored(server, student)}) == 2


def test_the_best_attempt_counts_by_default(student):
    student.submit(RIGHT)
    assert "The grade that counts is 20 / 20" in words(student.submit(WRONG))


def test_attempts_run_out_and_the_latest_counts(student, staff):
    student.submit(RIGHT, "exam")
    student.submit(HALF_RIGHT, "exam")
    refusal = student.submit(RIGHT, "exam")
    assert refusal.status_code == 403
    assert "no attempts left" in words(refusal)
    assert "Grade 10 / 20" in words(refusal)
    staff.do(f"assignments/exam/students/{student.id}/extension", extra_attempts=1)
    student.submit(RIGHT, "exam")
    assert re.search("Grade 20 / 20 .* 3 of 3", student.read("assignments/exam"))


def test_requests_at_the_same_moment_cannot_share_an_attempt(student):
    with ThreadPoolExecutor(8) as threads:
        responses = list(threads.map(lambda n: student.submit(f"{RIGHT}# {n}", "exam"), range(8)))
    assert sorted(response.status_code for response in responses) == [200] * 2 + [403] * 6


def test_a_double_click_uses_one_attempt(student):
    first, repeat, edited = (
        student.submit(code, "exam", key="k") for code in (WRONG, WRONG, RIGHT)
    )
    assert first.url.path == repeat.url.path != edited.url.path


def test_the_cool_down_holds_students_but_not_staff(student, staff):
    student.submit(PICTURE, "paced", name="photo.png")
    assert student.submit(RIGHT, "paced").status_code == 200
    refusal = student.submit(WRONG, "paced")
    assert (refusal.status_code, "again in 10 minutes" in words(refusal)) == (429, True)
    assert [staff.submit(RIGHT, "paced").status_code for _ in "12"] == [200, 200]


def test_an_unreadable_upload_uses_no_attempt_and_keeps_the_grade(student):
    student.submit(RIGHT, "exam")
    report = words(student.submit(PICTURE, "exam", name="photo.png"))
    assert "This used no attempt" in report
    assert "could not be read" in report
    assert re.search("Grade 20 / 20 .* 1 of 2", student.read("assignments/exam"))


def test_a_fault_in_the_course_uses_no_attempt_and_stays_private(
    server, student, staff, edit_course
):
    edit_course("reference/halve.py", "x / 2", "x / 2 if x == 2 else private_name")
    staff.apply_edits("exam")
    report = student.submit(RIGHT, "exam")
    assert "This used no attempt" in words(report)
    assert "private_name" not in report.text
    assert "private_name" in staff.read(report.url.path)
    assert re.search("Grade – .* 0 of 2", student.read("assignments/exam"))


@pytest.fixture
def lose_jobs(monkeypatch):
    """Makes the next calls of a pool's method fail, as they do when a worker dies."""

    def lose_jobs(method, count):
        owner = ServerWorkers if method == "grade" else LocalPool
        real, losses = getattr(owner, method), iter(range(count))

        def unreliable(*job, **options):
            if next(losses, None) is None:
                return real(*job, **options)
            future = Future()
            future.set_exception(WorkerLost("The worker died."))
            return future

        monkeypatch.setattr(owner, method, unreliable)

    return lose_jobs


def test_a_lost_worker_is_tried_again_and_never_costs_an_attempt(student, lose_jobs):
    lose_jobs("grade", MAX_TRIES - 1)
    assert "Exam 20 / 20" in words(student.submit(RIGHT, "exam"))
    lose_jobs("grade", MAX_TRIES)
    assert "no fault of yours" in words(student.submit(WRONG, "exam"))
    assert "1 of 2" in student.read("assignments/exam")


def test_a_job_that_cannot_be_handed_over_holds_up_no_other(student, monkeypatch):
    real = ServerWorkers.grade

    def choosy(pool, version, job):
        if "cursed.py" in job.files:
            raise ValueError("It cannot be sent.")
        return real(pool, version, job)

    monkeypatch.setattr(ServerWorkers, "grade", choosy)
    assert "no fault of yours" in words(student.submit(RIGHT, name="cursed.py"))
    assert "Lab 20 / 20" in words(student.submit(RIGHT))


def test_work_waits_out_an_outage_of_all_workers(student, lose_jobs):
    lose_jobs("submit", 2 * MAX_TRIES)
    assert "Exam 20 / 20" in words(student.submit(RIGHT, "exam"))


def test_an_exam_reveals_only_the_score_in_every_output(student, staff):
    telling = "def double(x):\n    raise ValueError('car' + 'ried out')\n"
    report = student.submit(telling, "exam")
    api = student.api().get(f"/submissions/{report.url.path.rpartition('/')[2]}")
    for output in (report, student.get(f"{report.url.path}/report"), api):
        assert output.status_code == 200
        assert "carried out" not in output.text
    assert "carried out" in staff.read(report.url.path)


def test_a_hidden_assignment_is_out_of_reach(student, staff):
    report = student.submit().url.path
    staff.do("assignments/lab/visibility", visible="false")
    assert "Lab" not in student.read()
    for response in (student.get("assignments/lab"), student.submit(), student.get(report)):
        assert response.status_code == 404


def test_what_users_write_stays_text(course, staff):
    markup = "<img src=x onerror=alert(1)>"
    student = course.member(markup + "\0")
    report = student.submit(f"def double(x):\n    raise ValueError({markup!r} + '\\0\\ud800')\n")
    staff.do(f"assignments/lab/students/{student.id}/override", score=1, comment=markup + "\0")
    pages = ["students", f"students/{student.id}", "submissions", "statistics", "log"]
    for path in [report.url.path, "people", *(f"assignments/lab/{page}" for page in pages)]:
        response = staff.get(path)
        assert response.status_code == 200
        assert "<img src=x" not in response.text
    assert markup in words(report)
