"""Uploads that come together: the cases that they share, and those that never end."""

from concurrent.futures import Future
from contextlib import contextmanager

import pytest

from grader.course.course import Course
from grader.grading.grader import Grader
from grader.grading.results_json import result_to_json
from grader.server import resubmission
from grader.server.storage.tables import StoredSubmission
from grader.server.web.routes import submissions as submission_routes
from tests.server.harness import HALF_RIGHT, RIGHT, SAMPLE_COURSE, WRONG, eventually, words

HALVE = "def halve(x):\n    return {}\n"


def hand_in(user, code):
    """The page that this leads to is not opened, since it would wait for the report."""
    path, files = user.path("assignments/lab/submissions"), {"files": ("work.py", code)}
    response = user.http.post(path, data={"csrf": user.csrf}, files=files, follow_redirects=False)
    return int(response.headers["Location"].rpartition("/")[2])


def stored(server, id):
    with server.backend.database.reading() as db:
        return db.get_one(StoredSubmission, id)


@contextmanager
def holding(server, *users):
    """The users' uploads are graded only once the block ends."""
    workers, held = server.backend.workers, []
    grade = workers.grade

    def later(version, job):
        if job.student not in users:
            return grade(version, job)
        held.append((Future(), grade(version, job)))
        return held[-1][0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "grade", later)
        try:
            yield
        finally:
            patch.undo()
            for future, real in held:
                future.set_result(real.result())


def test_uploads_share_cases_until_one_of_them_has_a_report(server, course):
    ann, bo, cy, di = map(course.member, ("Ann", "Bo", "Cy", "Di"))
    with holding(server, "ann", "cy", "di"):
        ids = [hand_in(ann, WRONG), hand_in(bo, WRONG)]
        eventually(lambda: stored(server, ids[1]).state == "graded")
        ids += [hand_in(cy, WRONG), hand_in(di, WRONG)]
    eventually(lambda: all(stored(server, id).state == "graded" for id in ids))
    ids.append(hand_in(ann, RIGHT))
    seeds = [stored(server, id).seed for id in ids]
    assert [seeds.index(seed) for seed in seeds] == [0, 0, 2, 2, 4]


def test_handing_in_leads_to_the_report_if_it_is_soon_ready_and_else_to_a_page_that_waits(
    server, course, monkeypatch
):
    def page_after(user):
        return user.post("assignments/lab/submissions", {"files": ("work.py", RIGHT)})

    monkeypatch.setattr(submission_routes, "USUAL_SECONDS", 50)
    assert "Lab 20 / 20" in words(page_after(course.member("Ann")))
    monkeypatch.setattr(submission_routes, "USUAL_SECONDS", 0.1)
    with holding(server, "bo"):
        assert "Your work is safely stored" in words(page_after(course.member("Bo")))


def test_more_stuck_uploads_than_cores_leave_the_others_a_worker(server, course, student):
    names = [f"stuck-{number}" for number in range(server.backend.workers.capacity + 1)]
    with holding(server, *names):
        ids = [hand_in(course.member(name), WRONG) for name in names]
        graded = hand_in(student, RIGHT)
        eventually(lambda: stored(server, graded).state == "graded")
        assert {stored(server, id).state for id in ids} == {"queued"}
    eventually(lambda: all(stored(server, id).state == "graded" for id in ids))


def test_a_preview_follows_a_grade_that_staff_change_meanwhile(student, staff, edit_course):
    student.submit(RIGHT)
    edit_course("reference/halve.py", "x / 2", "1 if x == 2 else x / 3")
    assert "Student One 20 10 ↓ Lower" in words(staff.preview())
    staff.do(f"assignments/lab/students/{student.id}/override", score="15")
    assert "Grades that would change: 0" in staff.read("assignments/lab/regrade")


@pytest.fixture(scope="module")
def lab():
    with Grader(Course(SAMPLE_COURSE, secret="secret").assignments["lab"]) as grader:
        yield grader


@pytest.mark.parametrize(
    ("rest", "edit", "run", "score"),
    [
        ("", "x / 2", ["halve"], 20),
        ("from check import check\ncheck(double)\ncheck(halve)\n", "x / 2", ["halve"], 20),
        ("halve(1)\n", "x / 2", ["double", "halve"], 20),
        (
            "halve(1)\n",
            "setattr(double, '__code__', (lambda x: 0).__code__)",
            ["double", "halve"],
            0,
        ),
    ],
)
def test_a_second_attempt_runs_only_what_its_edit_could_affect(
    lab, monkeypatch, rest, edit, run, score
):
    def attempt(body, seed, earlier=()):
        files = {"work.py": (HALF_RIGHT + HALVE.format(body) + rest).encode()}
        return resubmission.grade(lab, resubmission.GradingJob("ann", files, {}, seed, earlier))

    first, runner, ran = attempt("x", 1), lab.start(), []
    real = runner.run

    def noting(submission, tasks):
        ran.extend(task.functions[0].name for task in tasks)
        return real(submission, tasks)

    monkeypatch.setattr(runner, "run", noting)
    earlier = resubmission.Earlier(first.draws, result_to_json(first.result), True)
    assert attempt(edit, 2, [earlier]).result.score == score
    assert ran == run
