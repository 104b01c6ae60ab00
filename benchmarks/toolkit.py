"""Heavy libraries: a `toolkit` student against the arithmetic, memory, and undeclared imports."""

import argparse
import json
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from grader import Course, Grader
from grader.course.location import builtin_root
from grader.course.suite import Suite
from grader.execution.runtime.arguments import unpack
from grader.execution.runtime.executor import invoke
from grader.execution.runtime.trials import function_of
from grader.handout.solutions import solutions_of

from .classroom import make_class
from .measure import GRADER, Cost, measure

SMALL_CLASS = 14
# The course's own solution finds the best model directly, and few students do.
TRAINED = """
def train_autoencoder(X, k):
    model = Autoencoder(X.shape[1], k)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    for _ in range(400):
        optimiser.zero_grad()
        ((model(X) - X) ** 2).mean().backward()
        optimiser.step()
    return model
"""
IMPORTS = "import matplotlib.pyplot as plt\nimport pandas as pd\n"


def grade_class(root: Path, assignment: str, scripts: list[str]) -> Cost:
    """Every answer must be right."""
    folder = Path(tempfile.mkdtemp(dir=root))
    (folder / "class").mkdir()
    for number, script in enumerate(scripts):
        (folder / f"class/s{number:05}.py").write_text(f"{script}\n_student = {number}\n")
    cost = measure(GRADER, "grade", assignment, folder / "class", "--out", folder / "out")
    for entry in json.loads((folder / "out/results.json").read_text())["submissions"]:
        if failed := [each["id"] for each in entry["exercises"] if each["status"] != "passed"]:
            sys.exit(f"Right answers fail {failed}.")
    return cost


def arithmetic_seconds(script: str, suites: list[Suite]) -> float:
    """One run of the file, and each trial on its inputs. Nothing is copied, watched or judged."""
    calls = [(case.call.trial, unpack(case.call.arguments)) for s in suites for case in s.cases]
    code, names = compile(script, "answers", "exec"), dict[str, Any]()
    start = time.process_time()
    exec(code, names)
    for trial, (args, kwargs) in calls:
        function = function_of(trial, names, kwargs)
        if trial.body is None and not callable(function):
            continue
        call = partial(invoke, function, args, kwargs)
        for _ in range(trial.observe.draws or 1):
            call()
        if trial.observe.figure:
            sys.modules["matplotlib.pyplot"].close("all")
    return time.process_time() - start


def one_more(root: Path, assignment: str, scripts: list[str]) -> str:
    """The CPU time for one more student and for start-up, and the memory at two class sizes."""
    small, large = (grade_class(root, assignment, s) for s in (scripts[:SMALL_CLASS], scripts))
    each = (large.cpu - small.cpu) / (len(scripts) - SMALL_CLASS)
    return (
        f"{1000 * each:.0f} ms each, {small.cpu - SMALL_CLASS * each:.1f} s once; "
        f"{small.memory_mb:.0f} MB for {SMALL_CLASS}, {large.memory_mb:.0f} MB for {len(scripts)}"
    )


def time_toolkit(root: Path, size: int) -> None:
    assignment = Course(builtin_root(), secret="benchmark").assignments["toolkit"]
    exercises = list(assignment.exercises.candidates.values())
    direct = "\n\n".join(["import numpy as np", *solutions_of(exercises).values()])
    suites = [each for each in Grader(assignment).prepare().values() if isinstance(each, Suite)]
    for name, content in (item for each in exercises for item in each.data.items()):
        (root / name).write_bytes(content)
    for name, script in (("with Adam", direct + TRAINED), ("with no training", direct)):
        floor = 1000 * median(arithmetic_seconds(script, suites) for _ in range(5))
        cost = one_more(root, "toolkit", [script] * size)
        print(f"toolkit {name}: arithmetic {floor:.0f} ms, target {1.5 * floor + 60:.0f}; {cost}")


def time_undeclared(root: Path, size: int) -> None:
    plain = [student.script for student in make_class(size, wrong_share=0)]
    for name, scripts in {
        "NumPy alone": plain,
        "two import PyTorch": [f"import torch\n{each}" for each in plain[:2]] + plain[2:],
        "all import pandas and matplotlib": [IMPORTS + each for each in plain],
    }.items():
        print(f"headline, {name}: {one_more(root, 'headline', scripts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=SMALL_CLASS + 50)
    parser.add_argument("--only", choices=["toolkit", "undeclared"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.only != "undeclared":
            time_toolkit(Path(scratch), options.students)
        if options.only != "toolkit":
            time_undeclared(Path(scratch), 3 * options.students)


if __name__ == "__main__":
    main()
