"""An imported assignment is an ordinary one for the class run, the server and Gradescope."""

import json
import zipfile

import pytest

from grader.batch.workers.cluster_plugins import _course_files
from grader.cli import main
from grader.course.course import Course
from grader.grading.grader import Grader
from tests.authoring.importing.notebooks import Imported, answer, edited, graded, notebook, prose
from tests.server.harness import running_server, words

CELLS = [
    answer("rate", "import yaml\nrate = yaml.safe_load(open('rate.txt')) * 2"),
    graded("doubled", "assert rate == 8", 3),
    graded("practice", "assert rate > 0", 0),
    prose("It compounds.", grade_id="why", grade=True, solution=True, points=0),
]
WRONG = edited(CELLS, "* 2", "* 3")


@pytest.fixture(scope="module")
def course(tmp_path_factory, runner):
    return Imported(tmp_path_factory.mktemp("rates"), runner, CELLS, {"rate.txt": "4"})


def test_a_class_run_lists_each_test_under_exercises(course, tmp_path):
    for name, cells in {"ada": CELLS, "bob": WRONG}.items():
        (tmp_path / f"{name}.ipynb").write_bytes(notebook(cells))
    paths = [str(path) for path in sorted(tmp_path.glob("*.ipynb"))]
    out = tmp_path / "results"
    assert main(["grade", "hw", *paths, "--course", str(course.root), "--out", str(out)]) == 0
    students = json.loads((out / "results.json").read_text())["submissions"]
    scores = [[each["score"] for each in student["exercises"]] for student in students]
    assert scores == [[3, 0], [0, 0]]


def test_an_assignment_of_no_points_is_graded(imported, tmp_path):
    course = imported([CELLS[0], CELLS[2]], {"rate.txt": "4"})
    arguments = [str(course.old / "work.ipynb"), "--course", str(course.root)]
    assert main(["grade", "hw", *arguments, "--out", str(tmp_path / "out")]) == 0
    assert "Passed" in (tmp_path / "out/reports/work.html").read_text()


def test_the_server_hands_out_the_notebook_and_grades_it(course, tmp_path):
    with running_server(tmp_path, None, course.root) as server:
        student = server.new_course().member("Student One")
        assert "hw.ipynb" in student.read("assignments/hw")
        assert b"rate.txt" in student.get("assignments/hw/handout").content
        report = words(student.submit(notebook(WRONG).decode(), "hw", "hw.ipynb"))
    assert "is 12, but should be 8" in report


def test_a_gradescope_bundle_holds_all_that_grading_needs(course, tmp_path, runner):
    path = tmp_path / "bundle.zip"
    assert main(["gradescope", "hw", "--course", str(course.root), "--out", str(path)]) == 0
    zipfile.ZipFile(path).extractall(tmp_path)
    assert "pyyaml" in (tmp_path / "requirements.txt").read_text().lower()
    grader = Grader(Course(tmp_path / "course").assignments["hw"], runner=runner)
    assert grader.grade({"hw.ipynb": notebook(CELLS)}, "ada").score == 3


def test_a_cluster_is_sent_the_notebook(course, tmp_path):
    course = Course(course.root)
    for name, content in _course_files(course).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (id,) = course.assignments
    sent = Course(tmp_path, secret=course.secret).assignments[id]
    assert sent.sources and Grader(sent).fingerprint == Grader(course.assignments[id]).fingerprint
