import os
import pickletools
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import pytest

from grader import Course, Grader
from grader.course.suites import practice_cases
from grader.execution.submission.folders import files_at
from grader.handout.kit import pickles
from tests.courses import DOUBLE, write_course
from tests.handout.students import (
    ENDLESS,
    PROJECT,
    UNIT_PROJECT,
    VARIED,
    build,
    fill_in,
    python,
)


@pytest.fixture(scope="module")
def only_numpy(tmp_path_factory):
    """An interpreter that has NumPy and nothing else."""
    root = tmp_path_factory.mktemp("venv")
    venv.create(root, symlinks=True)
    [packages] = root.glob("lib/*/site-packages")
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)
    assert python(root, "-c", "import grader", interpreter=root / "bin/python").returncode == 1
    return root / "bin/python"


def test_the_untouched_handout_fails(handout):
    done = python(handout, "check.py")
    assert done.returncode == 1
    assert done.stdout.count("is not filled in yet") == 5
    assert "Your grade comes from hidden cases" in done.stdout


@pytest.mark.parametrize("name", ["headline.py", "headline.ipynb", "."])
def test_the_solutions_pass_with_only_numpy(solved, only_numpy, name):
    done = python(solved, "check.py", name, interpreter=only_numpy)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "5 of 5 passed" in done.stdout


def test_a_handout_is_about_ten_files_and_the_first_check_adds_one(handout):
    def files():
        return [
            path for path in handout.rglob("*") if path.is_file() and path.name != "headline.zip"
        ]

    assert len(files()) == 10
    python(handout, "check.py")
    assert len([path for path in files() if path.suffix != ".pyc"]) == 11


def test_the_checks_work_where_nothing_can_be_cached(solved, only_numpy):
    (solved / "_checks/__pycache__").write_text("in the way")
    assert "5 of 5 passed" in python(solved, "check.py", interpreter=only_numpy).stdout
    cells = "from _checks.handout.kit import cells, summary; print(summary.summary_html([]))"
    assert ".eg" in python(solved, "-c", cells, interpreter=only_numpy).stdout


def test_a_mistake_gets_its_hint_and_an_endless_loop_is_stopped(handout, tmp_path):
    (tmp_path / "mine.py").write_text(ENDLESS + UNIT_PROJECT)
    done = python(tmp_path, str(handout / "check.py"), "mine.py")
    assert done.returncode == 1
    assert "Out of time: Count the numbers stored" in done.stdout
    mistakes = Course().exercises["projection"].reference.mistakes
    [hint] = [mistake.hint for mistake in mistakes if mistake.name == "assumes_unit_w"]
    assert hint in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("in_notebook", "in_script"),
    [(PROJECT, ""), ("", PROJECT), (UNIT_PROJECT, PROJECT), (PROJECT, UNIT_PROJECT)],
    ids=["notebook", "script", "draft in the notebook", "draft in the script"],
)
def test_the_check_and_the_grade_agree_on_a_folder(handout, in_notebook, in_script):
    fill_in(handout / "headline.ipynb", *filter(None, [in_notebook]))
    with (handout / "headline.py").open("a") as script:
        script.write(in_script)
    with Grader(Course().assignments["headline"]) as grader:
        graded = grader.grade(files_at(handout), "one").exercises[1]
    out = python(handout, "check.py").stdout
    assert f"Your answers are taken from {graded.file}." in out
    assert f"{int(graded.score == 10)} of 5 passed" in out
    assert graded.score == 10
    is_chosen_by_the_checks = in_notebook == UNIT_PROJECT
    assert any("as it passes more" in note for note in graded.notes) == is_chosen_by_the_checks


def test_hidden_cases_never_choose_between_a_notebook_and_a_script(handout):
    """The draft passes every practice case, so `check.py` gives the script no advantage."""
    assignment = Course().assignments["headline"]
    cases = practice_cases(assignment, assignment.exercises.candidates["projection"]).cases
    known = [float(np.sum(case.inputs["x"])) for case in cases]
    draft = PROJECT.replace("    proxy =", f"    assert float(np.sum(x)) in {known}\n    proxy =")
    fill_in(handout / "headline.ipynb", draft)
    with (handout / "headline.py").open("a") as script:
        script.write(PROJECT)
    with Grader(assignment) as grader:
        graded = grader.grade(files_at(handout), "one").exercises[1]
    assert (graded.file, graded.score < 10) == ("headline.ipynb", True)
    assert "is also in headline.py. The one in headline.ipynb was graded." in graded.notes[0]


def test_failing_a_practice_case_on_purpose_does_not_buy_a_second_try(handout):
    """The notebook would pass every hidden case, and yet the script is the one graded."""
    assignment = Course().assignments["headline"]
    cases = practice_cases(assignment, assignment.exercises.candidates["projection"]).cases
    known = [float(np.sum(case.inputs["x"])) for case in cases]
    refusing = f"    assert float(np.sum(x)) != {known[-1]}\n    proxy ="
    fill_in(handout / "headline.ipynb", PROJECT.replace("    proxy =", refusing))
    with (handout / "headline.py").open("a") as script:
        only_known = f"    assert float(np.sum(x)) in {known}\n    proxy ="
        script.write(PROJECT.replace("    proxy =", only_known))
    with Grader(assignment) as grader:
        graded = grader.grade(files_at(handout), "one").exercises[1]
    assert (graded.file, graded.score < 10) == ("headline.py", True)


def test_a_damaged_notebook_is_named(handout):
    (handout / "headline.ipynb").write_text("{")
    assert "Note: headline.ipynb" in python(handout, "check.py").stdout


def test_a_students_file_does_not_hide_a_standard_module(solved):
    for name in ("random.py", "statistics.py"):
        (solved / name).write_text("raise SystemExit('shadowed')")
    assert python(solved, "check.py", "headline.py").returncode == 0


def test_a_console_that_is_not_unicode(handout):
    (handout / "mine.py").write_text("def project(x, w):\n    raise ValueError('π')\n", "utf-8")
    done = subprocess.run(
        [sys.executable, "check.py", "mine.py"],
        cwd=handout,
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert b"ValueError: ?" in done.stdout


@pytest.mark.parametrize(
    ("damage", "words", "told"),
    [
        (None, ["nothing.py"], "There is no file nothing.py"),
        (None, ["headline.html"], "Hand in the .py or .ipynb"),
        ("_checks/headline.practice", [], "Unpack the handout again"),
        ("headline.ipynb", ["headline.ipynb"], "headline.ipynb"),
    ],
)
def test_trouble_is_told_without_a_traceback(handout, damage, words, told):
    if damage:
        (handout / damage).write_text("{")
    done = python(handout, "check.py", *words)
    assert done.returncode == 1
    assert told in done.stderr and "Traceback" not in done.stderr


def test_pytest_runs_the_checks(handout):
    with (handout / "headline.py").open("a") as script:
        script.write(PROJECT)
    out = python(handout, "-m", "pytest", "-q").stdout
    assert "4 failed, 1 passed" in out
    assert "`msp` is not filled in yet" in out


def test_check_in_plain_python(handout):
    code = f"from check import check\n{PROJECT}\nassert check(project)\nassert not check()\n"
    done = python(handout, "-c", code + "assert not check(len)\nassert not check('project')")
    assert done.returncode == 0, done.stderr
    assert "1 of 1 passed" in done.stdout and "1 of 5 passed" in done.stdout
    assert "Use one of: storage_counts, project" in done.stderr


def test_text_exceptions_keywords_data_packages_and_several_functions(tmp_path):
    folder = build("all", tmp_path / "all", "--course", VARIED, "--solutions")
    assert "3 of 3 passed" in python(tmp_path, "all/check.py").stdout
    assert "pip install numpy scipy" in (folder / "README.md").read_text()
    live = "from all import *\nfrom check import check\nassert check(bill, word_counts)"
    assert "2 of 2 passed" in python(folder, "-c", live).stdout


@pytest.mark.parametrize(
    ("reveal", "shown"),
    [
        ("everything", {"The hint", "long:", "expected"}),
        ("hints", {"The hint", "long:"}),
        ("groups", {"long:"}),
        ("score", set()),
    ],
)
def test_the_checks_reveal_what_the_assignment_does(tmp_path, reveal, shown):
    wrong = "    return x * (2 if len(x) < 5 else x)\n"
    reference = (
        "from grader import mistake\ndef double(x):\n    return 2 * x\n"
        f"@mistake\ndef squares(x):\n    'The hint.'\n{wrong}"
    )
    write_course(tmp_path / "course", f"reveal: {reveal}", double=(DOUBLE, reference))
    folder = build("hw", tmp_path / "out", "--course", tmp_path / "course")
    (folder / "hw.py").write_text(f"def double(x):\n{wrong}")
    out = python(folder, "check.py").stdout
    assert {word for word in ("The hint", "long:", "expected") if word in out} == shown
    stored = (folder / "_checks/hw.practice").read_bytes()
    assert (b"The hint" in stored, b"long" in stored) == ("The hint" in shown, "long:" in shown)
    (folder / "hw.py").write_text("def double(x):\n    return y\n")
    assert "NameError" in python(folder, "check.py").stdout


@pytest.mark.parametrize(
    "value",
    [
        np.arange(6, dtype=np.uint8).reshape(2, 3).T,
        np.arange(10.0)[::3],
        np.zeros((0, 3)),
        np.array(2.5),
        np.array(["a", "bc"]),
        np.array([{1}, None]),
        np.array([(1, 2.0)], dtype=[("a", "i4"), ("b", "f8")]),
        np.True_,
        np.float32(0.1),
        np.linalg.eigh(np.eye(2)),
    ],
    ids=repr,
)
def test_stored_values_name_nothing_private_to_one_numpy(value):
    data = pickles.dumps(value)
    words = [word for _, word, _ in pickletools.genops(data) if isinstance(word, str)]
    assert not [word for word in words if word.startswith("numpy.")]
    loaded = pickles.loads(data)
    assert repr(loaded) == repr(value)
    assert not isinstance(value, np.ndarray) or loaded.flags.writeable
