"""Variables, classes and the rest, on each way that work reaches the grader."""

import shutil
import sys
import zipfile

import pytest

from grader import Course, Grader
from grader.batch.workers import WorkerSettings, open_pool
from grader.execution.sandbox.support import can_confine
from grader.grading.results_json import result_to_json
from grader.handout.build import Handouts
from grader.lms.gradescope.bundle import write_bundle
from grader.server import resubmission
from tests.batch.harness import PATIENCE
from tests.batch.workers import jobs
from tests.batch.workers.cluster import Cluster
from tests.courses import upload
from tests.handout.students import build, python
from tests.lms.gradescope.test_autograder import submit

# The exercises that `reconstruct` builds on are left out, and must come along by themselves.
IDS = "pca_class, matrix_free, centre_in_place, running_means, top_share, keep_largest, reconstruct"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for folder in ("exercises", "reference", "data"):
        shutil.copytree(Course().root / folder, root / folder)
    (root / "assignments").mkdir()
    (root / "assignments" / "hw.yaml").write_text(f"title: T\nexercises: [{IDS}]\n")
    return Course(root)


@pytest.fixture(scope="module")
def solved(course):
    return Handouts(course.assignments["hw"]).files(solutions=True)["hw.py"].decode()


def test_a_handout_checks_files_and_cells(course, tmp_path):
    folder = build("hw", tmp_path / "out", "--course", course.root, "--solutions")
    assert "grader" not in (folder / "hw.py").read_text()
    with (folder / "hw.py").open("a") as file:
        file.write("project_data = lambda X, U, K: X @ U[:, :K]\n")
        file.write("def recover_data(Z, U, K):\n    return Z @ U[:, :K].T\n")
    assert "7 of 7 passed" in python(folder, "check.py", "hw.py").stdout
    cell = "from hw import *\nfrom check import check\ncheck()\ntop_share = 1\ncheck('top_share')"
    first, _, second = python(folder, "-c", cell).stdout.partition("7 of 7 passed")
    assert "python check.py" in first and "0 of 1 passed" in second


def test_the_server_knows_stubs_and_unchanged_answers(course, solved):
    def attempt(code, seed, earlier=()):
        return resubmission.grade(
            grader, resubmission.GradingJob("s", upload(code), {}, seed, earlier)
        )

    stubs = Handouts(course.assignments["hw"]).files()["hw.py"].decode()
    with Grader(course.assignments["hw"], confined=can_confine()) as grader:
        assert "It holds no work" in attempt(stubs, 1).result.unreadable
        typed = stubs.replace("top_share = ...", "top_share = 0.5")
        first = attempt(typed, 1)
        assert first.result.unreadable is None
        earlier = [resubmission.Earlier(first.draws, result_to_json(first.result))]
        assert attempt(f"# Again\n{typed}", 2, earlier).draws["top_share"]["seed"] == 1
        assert attempt(typed.replace("= 0.5", "= 0.6"), 2, earlier).draws["top_share"]["seed"] == 2
        assert attempt(solved, 3).result.score == 70


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_a_gradescope_bundle_has_all_that_it_needs(course, solved, tmp_path):
    write_bundle(course.assignments["hw"], tmp_path / "bundle.zip")
    zipfile.ZipFile(tmp_path / "bundle.zip").extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    (tmp_path / "run_autograder").chmod(0o755)
    # In place of setup.sh, which would install the same packages again.
    (tmp_path / "venv").symlink_to(sys.prefix)
    assert submit(tmp_path, solved)[0]["score"] == 70


def test_a_cluster_worker_has_all_that_it_needs(course, solved, tmp_path):
    with Cluster(tmp_path / "cluster") as cluster:
        cluster.add_worker()
        with open_pool(course, WorkerSettings(scheduler=cluster.address)) as pool:
            assert pool.submit(jobs.grade, "hw", upload(solved)).result(PATIENCE).score == 70
