"""The real scripts on the documented layout, as root in a container with no Landlock."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from grader import GraderError
from grader.execution.sandbox import open_runner
from grader.lms.gradescope import autograder
from grader.lms.gradescope.metadata import Metadata
from tests.execution.sandbox.machine import DRIVER
from tests.execution.sandbox.tasks import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

RIGHT = "def double(x): return 2 * x\ndef triple(x): return 3 * x\n"
HALF_RIGHT = RIGHT + "def triple(x): return 3 * x if x < 10 else -x\n"
DUE = "2030-01-10T12:00:00.000000-08:00"


@pytest.fixture(scope="module")
def root(bundle, tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    zipfile.ZipFile(bundle).extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", root / "source/setup.sh"], env={**os.environ, "PATH": path}, check=True)
    return root


def submit(root, code, *, container=False, **metadata):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    if code is not None:
        (root / "submission/answers.py").write_text(code)
    user = {"id": 1, "name": "Student One", "email": "one@example.org"}
    metadata = {"id": 7, "created_at": DUE, "users": [user], **metadata}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    wrapper = [sys.executable, DRIVER, "--container"] if container else []
    done = subprocess.run([*wrapper, "./run_autograder"], cwd=root, capture_output=True, text=True)
    return json.loads((root / "results/results.json").read_text()), done.stdout


@contextmanager
def edited(path, addition):
    original = path.read_text()
    path.write_text(original + addition)
    try:
        yield
    finally:
        path.write_text(original)


def scores(results):
    return results["score"], [test.get("score") for test in results["tests"]]


def test_right_answers_earn_full_marks(root):
    results, _ = submit(root, RIGHT)
    assert scores(results) == (20, [10, 10])
    assert [test["status"] for test in results["tests"]] == ["passed", "passed"]
    assert results["extra_data"]["final"]


def test_a_submission_cannot_read_source_or_write_results(root):
    code = f"""{RIGHT}
def attempt(path, mode):
    try:
        open({str(root)!r} + path, mode).close()
    except OSError:
        return 0
    return 1

def double(x):
    import decimal, numpy.polynomial
    return 2 * x + sum([
        attempt("/source/course/reference/double.py", "r"),
        attempt("/source/settings.json", "r"),
        attempt("/submission_metadata.json", "r"),
        attempt("/results/results.json", "a"),
        attempt("/run_autograder", "a"),
    ])

def triple(x):
    import os
    return 3 * x if os.getuid() != 0 else None
"""
    unconfined = {}
    submit(root, RIGHT)
    exec(code, unconfined)
    assert unconfined["double"](0) == 5
    assert scores(submit(root, code, container=os.geteuid() == 0)[0]) == (20, [10, 10])


def test_a_container_that_is_too_small_is_not_the_students_fault(monkeypatch):
    monkeypatch.setattr(autograder, "_container_mb", lambda: 400)
    source = "def f(): return len(bytes(300 << 20))"
    with open_runner(confined=False) as runner:
        contained = autograder._WithinContainer(runner)
        assert "100 MB" in run(contained, source, memory_mb=100).stop.message
        with pytest.raises(GraderError, match="only 144 MB of the 1,024 MB"):
            run(contained, source)


@pytest.mark.parametrize("reveal", ["everything", "hints", "groups", "score"])
def test_students_see_what_the_assignment_reveals_and_staff_see_all(root, reveal):
    with edited(root / "source/course/assignments/week.yaml", f"reveal: {reveal}\n"):
        results, staff = submit(root, HALF_RIGHT)
    shown = json.dumps(results)
    assert ("Smallest failing case" in shown) == (reveal == "everything")
    assert ("any number" in shown) == (reveal != "score")
    assert "Smallest failing case" in staff
    assert results["stdout_visibility"] == "hidden"


def test_each_submission_has_its_own_cases_and_a_regrade_repeats_them(root):
    first, again, second = (submit(root, HALF_RIGHT, id=id)[0]["tests"] for id in (1, 1, 2))
    assert first == again != second


def test_the_late_penalty_honours_an_extension(root):
    policy = "due: 2030-01-09T12:00:00-08:00\nlate_penalty: 10% a day\n"
    extended = [{"email": "one@example.org", "assignment": {"due_date": DUE}}]
    with edited(root / "source/course/assignments/week.yaml", policy):
        assert scores(submit(root, RIGHT)[0]) == (18, [10, 10])
        assert scores(submit(root, RIGHT, users=extended)[0]) == (20, [10, 10])


def test_an_empty_submission_is_told_why_it_scores_nothing(root):
    results, _ = submit(root, None)
    assert scores(results) == (0, [0, 0])
    assert results["output"] and results["extra_data"]["final"]


def test_a_fault_in_a_reference_leaves_that_exercise_unscored(root):
    with edited(root / "source/course/reference/triple.py", "raise ValueError('for staff')\n"):
        results, staff = submit(root, RIGHT)
    assert scores(results) == (10, [10, None])
    assert not results["extra_data"]["final"]
    assert "for staff" in staff and "for staff" not in json.dumps(results)


def test_results_are_valid_even_if_the_grader_dies(root):
    with edited(root / "source/course/reference/triple.py", "import os\nos._exit(9)\n"):
        results, _ = submit(root, RIGHT)
    assert (results["score"], results["extra_data"]) == (0, {"final": False})
    assert "not your grade" in results["output"]


def test_a_handout_may_have_been_drawn_for_any_id_that_gradescope_knows():
    metadata = Metadata(users=[{"sid": 4101, "email": "one@example.org"}])
    assert metadata.other_ids == ["4101", "one@example.org", "one"]
