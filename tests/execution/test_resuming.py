"""After a stop, the later groups are still run, within a bounded time."""

from dataclasses import replace

import pytest

from grader import Grader
from grader.execution.protocol import Call, Located, Outcome, Run, Stop, Task, Trial, Wanted
from grader.execution.resuming import resumed
from grader.execution.runtime.live import run_live
from grader.execution.sandbox.support import can_confine
from grader.grading.assess import assess
from grader.report.student import render_report
from grader.report.text import feedback_text
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course

STOPPED = Run((Located("f", "found"),), stop=Stop("cpu", ""))
TEN_GROUPS = Task((Wanted("f"),), tuple(Call(Trial(("f",)), b"", 0, str(n)) for n in range(10)), 4)
LOOP = "for _ in range(10**9): pass"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    spec = DOUBLE + "limits: {seconds: 0.3}\n"
    course = write_course(tmp_path_factory.mktemp("course"), double=(spec, DOUBLE_REFERENCE))
    with Grader(course.assignments["hw"], confined=can_confine()) as grader:
        yield grader


def failing_when(condition, trouble):
    return f"import os\ndef double(x):\n    if {condition}:\n        {trouble}\n    return 2 * x\n"


@pytest.mark.parametrize(("trouble", "status"), [(LOOP, "timeout"), ("os._exit(0)", "error")])
def test_trouble_in_one_group_does_not_cost_the_groups_after_it(grader, trouble, status):
    result = grader.grade(upload(failing_when("len(x) == 2 and x[0] != 1", trouble)), "s")
    (exercise,) = result.exercises
    assert (exercise.score, exercise.status, exercise.case.group) == (7.5, status, "short")
    assert feedback_text(exercise).endswith("short: 0 of 1 passed (1 stopped, 2 not run)")
    page = render_report(result, grader.assignment)
    assert "3 of 3" in page and "0 of 3" not in page


def test_a_loop_on_an_example_leaves_the_hidden_groups_but_never_full_marks(grader):
    assert grader.grade(upload(failing_when("x[0] == 1", LOOP)), "s").score == 9


def test_a_notebooks_check_goes_on_in_the_same_way(grader):
    suite, names = grader.prepare()["double"], {}
    exec(failing_when("len(x) == 2 and x[0] != 1", LOOP), names)
    assert assess(suite, run_live(suite.task, names), 10).score == 7.5


@pytest.mark.parametrize(("answered", "most"), [((), 1), ((Outcome(1),), 4)])
def test_the_later_groups_share_one_more_limit_or_a_quarter_of_it(answered, most):
    limits = []

    def loop(task):
        limits.append(task.seconds)
        return replace(STOPPED, cpu_seconds=task.seconds)

    run = resumed(TEN_GROUPS, replace(STOPPED, outcomes=answered), loop)
    assert run.stopped == tuple(range(len(answered), 10))
    assert sum(limits) == pytest.approx(most)


def test_code_that_sleeps_or_loads_slowly_is_not_run_for_every_group():
    run = resumed(TEN_GROUPS, STOPPED, lambda _: replace(STOPPED, other_seconds=8))
    assert run.stopped == (0, 1, 2)


def test_a_stop_while_loading_is_final():
    assert resumed(TEN_GROUPS, replace(STOPPED, located=()), pytest.fail).stopped == ()


def test_a_forbidden_call_in_a_later_group_is_reported():
    cheating = Run(STOPPED.located, (Outcome(1),), forbidden="sorted")
    assert resumed(TEN_GROUPS, STOPPED, lambda _: cheating).forbidden == "sorted"
