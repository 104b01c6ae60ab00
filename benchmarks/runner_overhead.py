"""The CPU time that confinement adds to a student: 5 tasks and 110 calls that do no work."""

import os
import pickle
import time

import numpy as np

from grader.execution.protocol import Call, Task, Trial, Wanted
from grader.execution.sandbox import open_runner
from grader.execution.submission.records import Submission

STUDENTS = 300
NAMES = [f"answer{number}" for number in range(5)]


def make_tasks():
    arguments = pickle.dumps(((np.ones(16), np.ones((16, 16))), {}), pickle.HIGHEST_PROTOCOL)
    return [
        Task(
            (Wanted(name),),
            tuple(Call(Trial((name,)), arguments, seed) for seed in range(22)),
            forbidden=("numpy.linalg.eig", "numpy.linalg.eigh", "numpy.linalg.svd") * (index == 2),
        )
        for index, name in enumerate(NAMES)
    ]


def cpu_seconds(students):
    """Of this process, and of all the processes beneath it."""
    tasks = make_tasks()
    source = "import numpy as np\n" + "".join(f"def {n}(x, A):\n    return x, 1.0\n" for n in NAMES)
    own, before = time.process_time(), os.times()
    with open_runner() as runner:
        for _ in range(students):
            runs = runner.run(Submission.of_script(source), tasks)
            assert all(run.outcomes[-1].value[1] == 1 for run in runs)
    return np.array([time.process_time() - own, sum(os.times()[2:4]) - sum(before[2:4])])


if __name__ == "__main__":
    cpu_seconds(1)
    start_up = cpu_seconds(1)
    grader, beneath = 1000 * (cpu_seconds(1 + STUDENTS) - start_up) / STUDENTS
    print(f"start-up, once: {1000 * start_up.sum():.0f} ms")
    print(f"a student: {grader + beneath:.1f} ms ({grader:.1f} of them in the grader's process)")
