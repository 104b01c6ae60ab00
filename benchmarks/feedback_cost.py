"""CPU time to judge, diagnose, draw and write one exercise's feedback, once its code has run.

Run from the repository's root: python -m benchmarks.feedback_cost
"""

import time
from statistics import fmean

from grader import Course
from grader.execution.runtime.live import run_live
from grader.grading.assess import assess
from grader.report.html import feedback_html
from tests.grading.diagnosis.answers.labels import labelled
from tests.grading.diagnosis.running import suite_of

REPEATS = 20


def milliseconds(suite, run, repeats):
    start = time.process_time()
    for _ in range(repeats):
        feedback_html(assess(suite, run, 10))
    return (time.process_time() - start) * 1000 / repeats


def main():
    course = Course()
    print(
        f"{'ms of CPU':16} {'passed':>7} {'failed':>7} {'worst':>7} {'failed, on fresh cases':>23}"
    )
    for name in course.assignments["headline"].exercises.candidates:
        shared = suite_of(course, name)
        passed, failed, fresh = [], [], []
        for answer in labelled(name):
            run = run_live(shared.task, {shared.task.functions[0].name: answer})
            assess(shared, run, 10)
            (failed if answer.label else passed).append(milliseconds(shared, run, REPEATS))
            if answer.label:
                fresh.append(milliseconds(suite_of(course, name), run, 1))
        row = f"{fmean(passed):7.2f} {fmean(failed):7.2f} {max(failed):7.2f} {fmean(fresh):23.1f}"
        print(f"{name:16} {row}")


if __name__ == "__main__":
    main()
