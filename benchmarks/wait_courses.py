"""The made-up courses, classes and notebooks that `waits` times commands on."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .classroom import code_cell, make_class, write_class, write_notebook

LABS = ("lab1", "lab2", "lab3")
DOUBLE = "def double(x):\n    return 2 * x\n"
_DOUBLE_EXERCISE = """\
title: Double
function: double(x)
statement: Return twice `x`.
limits: {{seconds: 10}}
cases:
  numbers: {{count: 3, inputs: {{x: "rng.random({size})"}}}}
"""
_ROW_MEAN = """\
import numpy as np


def row_mean(i):
    row = np.load("points.npy", mmap_mode="r")[i]
    return float(row.mean())
"""
_ROW_MEAN_EXERCISE = """\
title: Mean of a row
function: row_mean(i)
data: [points.npy]
statement: Return the mean of row `i` of `points.npy`.
cases:
  rows: {count: 5, inputs: {i: "rng.integers(1000)"}}
"""
# Top-level code that never ends.
STUCK = {
    "a loop that no answer needs": "n = 0\nwhile n < 10:\n    n * 2",
    "a loop that an answer needs": (
        "one = 1\nwhile one:\n    one *= 1\n"
        "def storage_counts(n, d, k):\n    return one * n * d, k * (n + d)"
    ),
    "a blocking wait": "import queue\nqueue.Queue().get()",
}


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_labs(course: Path, size: int) -> Path:
    """A course whose labs each ask for `double`, on `size` numbers, with points given by hand."""
    lab = "title: Lab\nexercises:\n  - {id: double, points: 10, rubric: {Clear names: 1}}\n"
    files = {
        "exercises/double.yaml": _DOUBLE_EXERCISE.format(size=size),
        "reference/double.py": DOUBLE,
    }
    return write_files(course, files | {f"assignments/{id}.yaml": lab for id in LABS})


def write_lab_class(folder: Path, size: int) -> Path:
    answers = (f"def double(x):\n    return {2 + n % 2} * x + {n} * 0\n" for n in range(size))
    return write_files(folder, {f"s{n:05}.py": text for n, text in enumerate(answers)})


def write_data_course(course: Path, megabytes: int) -> Path:
    files = {
        "exercises/row_mean.yaml": _ROW_MEAN_EXERCISE,
        "reference/row_mean.py": _ROW_MEAN,
        "assignments/rows.yaml": "title: Rows\nexercises: [row_mean]\n",
    }
    (write_files(course, files) / "data").mkdir()
    np.save(course / "data/points.npy", np.random.default_rng(0).random((1000, 125 * megabytes)))
    return course


def write_data_class(folder: Path, size: int) -> Path:
    return write_files(
        folder,
        {
            f"s{n}.py": _ROW_MEAN.replace("row ", f"row{n} ").replace("row.", f"row{n}.")
            for n in range(size)
        },
    )


def write_looping_class(folder: Path) -> Path:
    """Forty students, of whose 200 answers 20 never return."""
    students = make_class(40)
    write_class(folder, students)
    for number, student in enumerate(students[::2]):
        endless = f"def {list(student.cells)[2 + number % 3]}(*_):\n    while True: pass"
        write_notebook(folder / f"{student.id}.ipynb", [*map(code_cell, (student.script, endless))])
    return folder


def write_source_notebook(path: Path, tests: int) -> Path:
    """An nbgrader source with an answer and a test cell for each of `tests` functions."""
    cells = [code_cell("import numpy as np")]
    for n in range(tests):
        answer = f"def f{n}(x):\n    ### BEGIN SOLUTION\n    return x + {n}\n    ### END SOLUTION"
        test = f"assert f{n}(1) == {n + 1}\nassert np.allclose(f{n}(np.ones(3)), {n + 1})"
        solution = {"grade_id": f"answer{n}", "solution": True, "grade": False}
        graded = {"grade_id": f"test{n}", "solution": False, "grade": True, "points": 1}
        cells.append(code_cell(answer, metadata={"nbgrader": solution}))
        cells.append(code_cell(test, metadata={"nbgrader": graded}))
    write_notebook(path, cells)
    return path
