"""A `toolkit` student against the answers' own arithmetic, and memory as the class grows."""

import argparse
import json
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from grader import Course, Grader
from grader.course.location import builtin_root
from grader.course.suite import Suite
from grader.execution.runtime.arguments import unpack
from grader.execution.runtime.executor import invoke
from grader.execution.runtime.trials import function_of
from grader.handout.solutions import solutions_of

from .measure import GRADER, Cost, measure

SMALL_CLASS = 6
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    size = parser.parse_args().students
    assignment = Course(builtin_root(), secret="benchmark").assignments["toolkit"]
    exercises = list(assignment.exercises.candidates.values())
    direct = "\n\n".join(solutions_of(exercises).values())
    suites = [each for each in Grader(assignment).prepare().values() if isinstance(each, Suite)]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, content in (item for each in exercises for item in each.data.items()):
            Path(name).write_bytes(content)
        for name, script in (("with no training", direct), ("with Adam", direct + TRAINED)):
            floor = 1000 * min(arithmetic_seconds(script, suites) for _ in range(3))
            sizes = SMALL_CLASS, SMALL_CLASS + size
            small, large = (grade_class(Path(scratch), "toolkit", [script] * n) for n in sizes)
            each = (large.cpu - small.cpu) / size
            print(
                f"toolkit, {name}: {1000 * each:.0f} ms of CPU for one more student; arithmetic "
                f"{floor:.0f} ms, so target {1.5 * floor + 60:.0f} ms; "
                f"{small.cpu - SMALL_CLASS * each:.1f} s once a run; "
                f"{small.memory_mb:.0f} MB for {sizes[0]} students, "
                f"{large.memory_mb:.0f} MB for {sizes[1]}",
                flush=True,
            )


if __name__ == "__main__":
    main()
