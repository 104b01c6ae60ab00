"""nbgrader and otter-grader, set up to grade the same class on the same cases.

Both get the expected values ready-made, so neither pays for running a reference.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from .classroom import ANSWERS, Student, code_cell, write_notebook
from .measure import Cost, measure

Verdicts = dict[str, frozenset[str]]

PEERS = ("nbgrader==0.9.6", "otter-grader==7.0.0", "ipykernel")
LIBRARIES = (f"numpy=={np.__version__}", "pandas", "matplotlib", "pynose")
AGREES = {
    "storage_counts": "tuple(got) == want",
    "projection": "np.allclose(got[0], want[0]) and np.allclose(got[1], want[1])",
    "power_iteration": "np.allclose(got[0], want[0]) "
    "and np.allclose(got[1], np.sign(got[1] @ want[1]) * want[1])",
    "msp": "np.allclose(np.sort(abs(got @ want[0].T))[:, -1], 1, atol=1e-9, rtol=0)",
    "kmeans_vq": "np.allclose(got[0], want[0]) and np.array_equal(got[1], want[1])",
}
OTTER_LOOP = """
import glob, json, pathlib
from otter.execute import grade_notebook
passed = {}
for path in sorted(pathlib.Path("class").iterdir()):
    graded = grade_notebook(str(path), tests_glob=glob.glob("tests/*.py"), test_dir="tests")
    passed[path.stem] = [name for name, test in graded.results.items() if test.passed_all]
json.dump(passed, open("passed.json", "w"))
"""


def install(venv: Path) -> Path:
    """An environment that has both is used as it is, with whatever else its notebooks need."""
    if not all((venv / "bin" / command).exists() for command in ("nbgrader", "otter")):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", *PEERS, *LIBRARIES], check=True)
    return venv.resolve() / "bin"


def _test(exercise: str, cases: Path) -> str:
    """Every case runs, as it does in our grader, even after one has failed."""
    function = "project" if exercise == "projection" else exercise
    return (
        "import pickle\nimport numpy as np\n"
        f"agrees = lambda got, want: {AGREES[exercise]}\n"
        f"cases = pickle.load(open({str(cases / exercise)!r}, 'rb'))\n"
        f"assert all([agrees({function}(*args), want) for args, want in cases])"
    )


def _nbgrader_cells(answers: dict[str, str], cases: Path) -> list[dict[str, object]]:
    def cell(source: str, name: str, test: bool) -> dict[str, object]:
        flags = {"grade": test, "locked": test, "solution": not test, "task": False}
        marks = {**flags, "grade_id": name, "schema_version": 3, **({"points": 1} if test else {})}
        return code_cell(source, metadata={"nbgrader": marks})

    cells = [code_cell("import numpy as np")]
    for exercise, code in answers.items():
        cells += [
            cell(code, f"{exercise}_answer", False),
            cell(_test(exercise, cases), exercise, True),
        ]
    return cells


def run_nbgrader(
    tools: Path, root: Path, cases: Path, students: list[Student]
) -> tuple[Cost, Verdicts]:
    def nbgrader(command: str) -> Cost:
        return measure(tools / "nbgrader", command, "hw", cwd=root, PATH=f"{tools}:/usr/bin:/bin")

    solutions = {exercise: code for exercise, (code, _) in ANSWERS.items()}
    write_notebook(root / "source/hw/hw.ipynb", _nbgrader_cells(solutions, cases))
    (root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'benchmark'\n")
    nbgrader("generate_assignment")
    for student in students:
        path = root / "submitted" / student.id / "hw/hw.ipynb"
        write_notebook(path, _nbgrader_cells(student.cells, cases))
    cost = nbgrader("autograde") + nbgrader("generate_feedback")
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        passed = database.execute(
            "select a.student_id, c.name from grade g join base_cell c on c.id = g.cell_id "
            "join submitted_notebook n on n.id = g.notebook_id "
            "join submitted_assignment a on a.id = n.assignment_id where g.auto_score = 1"
        ).fetchall()
    return cost, {s.id: frozenset(name for id, name in passed if id == s.id) for s in students}


def run_otter(tools: Path, root: Path, cases: Path) -> tuple[Cost, Verdicts]:
    """Its fastest path: one process, no container and no PDF. The class is in `root / "class"`."""
    (root / "tests").mkdir()
    for exercise in AGREES:
        (root / "tests" / f"{exercise}.py").write_text(
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {exercise!r}\n"
            "@test_case(points=1)\ndef test(env):\n"
            f"    exec({_test(exercise, cases)!r}, dict(env))\n"
        )
    cost = measure(tools / "python", "-c", OTTER_LOOP, cwd=root, PATH=f"{tools}:/usr/bin:/bin")
    passed = json.loads((root / "passed.json").read_text())
    return cost, {student: frozenset(names) for student, names in passed.items()}
