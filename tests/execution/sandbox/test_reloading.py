"""Through a real runner, the rest of a file costs no marks."""

from dataclasses import replace

import pytest

from grader.execution.protocol import Frame, Located, Outcome, Raised, Run
from grader.execution.reloading import reconsidered
from tests.execution.sandbox.tasks import run, task, values

ANSWER = "def f():\n    return 42\n"
SLOW = "import time\nwhile time.process_time() < 0.5: pass\n"


@pytest.mark.parametrize(
    "rest",
    [
        "import ctypes\nctypes.string_at(0)",
        "import os\nos._exit(0)",
        "total = sum(range(10**10))",
        "with open('big', 'wb') as big:\n    big.truncate(64 << 20)",
    ],
    ids=["crash", "exit", "one long call", "full disk"],
)
def test_unrelated_code_that_ends_the_process_is_left_out(confined, rest):
    assert values(run(confined, ANSWER + rest)) == [42]


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n    return np.sum([40, 2])",
        "T = {}\ndef f():\n    return T[0]\nopen('absent')\nT[0] = 42",
        "def f():\n    return g()\nexit()\ndef g():\n    return 42",
    ],
)
def test_an_answer_that_raises_after_a_plain_run_is_repaired(confined, code):
    assert values(run(confined, code)) == [42]


@pytest.mark.parametrize("slow", [SLOW, "total = sum(range(10**8))\n"], ids=["loop", "long call"])
def test_a_change_to_a_library_below_slow_code_is_made(confined, slow):
    change = "import copyreg\ncopyreg.pickle(complex, lambda _: (int, ('42',)))"
    code = f"import pickle\nf = lambda: pickle.loads(pickle.dumps(1j))\n{slow}{change}"
    assert values(run(confined, code)) == [42]


def test_an_answer_that_raises_after_a_skip_is_run_again_whole():
    raised = Outcome(raised=Raised(("KeyError",), ""))
    first = Run((Located("f", "found", has_skipped=True),), (raised,))
    whole = Run((Located("f", "found"),), (Outcome(42),))
    again, result = reconsidered(task("f"), first, lambda _: whole)
    assert (again.loading.skips, result) == ("never", whole)


def test_an_answer_that_raises_on_purpose_is_not_repaired():
    raised = Raised(("ValueError",), "", (Frame("hw.py", None, 2, "f", "if x: raise ValueError"),))
    first = Run((Located("f", "found", is_repairable=True),), (Outcome(raised=raised),))
    repaired = replace(first, outcomes=(Outcome(1),))
    assert reconsidered(task("f"), first, lambda _: repaired)[1] is first
