"""Grading a function of this process, with no sandbox."""

import json
from textwrap import dedent

from grader.course.suites import prepare
from grader.execution.runtime.live import run_live
from grader.grading.assess import assess
from tests.courses import write_course


def suite_of(course, name, seed=0):
    return prepare(course.exercises[name], course.seeds.branch(seed))


def assessed(suite, function):
    result = assess(suite, run_live(suite.task, {suite.task.functions[0].name: function}), 10)
    # Grading passes over a fault in diagnosis, which would let a broken detector pass these tests.
    assert result.staff_message is None, result.staff_message
    return result


def told(result):
    return f"{result.headline.text} {result.headline.advice}"


def small_suite(root, solution, inputs, more="", mistakes="", count=12):
    """An exercise with one group of cases. `solution` is the source of a lambda."""
    parameters = solution.removeprefix("lambda ").partition(":")[0]
    spec = (
        f"title: Test\nstatement: Test\nfunction: f({parameters})\n"
        f"cases: {{random: {{count: {count}, inputs: {json.dumps(inputs)}}}}}\n{dedent(more)}"
    )
    reference = (
        f"import numpy as np\nfrom grader import mistake\nf = {solution}\n{dedent(mistakes)}"
    )
    return suite_of(write_course(root, f=(spec, reference)), "f")
