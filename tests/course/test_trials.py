"""A trial gives the same outcome on the reference, a live notebook and an upload."""

import sys
from textwrap import dedent

import numpy as np
import pytest

from grader import Grader
from grader.course.seeds import Seeds
from grader.course.suites import prepare
from grader.errors import CourseError
from grader.execution.runtime.live import run_live
from grader.execution.sandbox import open_runner
from grader.execution.sandbox.support import can_confine
from grader.grading.assess import assess
from grader.handout.sheet import sheet_for
from grader.handout.workbook import script_stubs
from tests.courses import upload, write_course

LAYER = """\
title: A layer
statement: Both passes.
defines:
  - forward(X, W)
  - backward(dout, cache)
run: |
  out, cache = forward(X, W)
  return out, *backward(dout, cache)
returns: {out: close, dX: close, dW: close}
examples:
  - {X: [[1]], W: [[2]], dout: [[3]], returns: [[[2]], [[6]], [[3]]]}
cases:
  square:
    count: 3
    inputs:
      secret: "rng.normal(size=(2, 2))"
      X: "secret + 1"
      W: "rng.normal(size=(2, 2))"
      dout: "rng.normal(size=(2, 2))"
"""
LAYER_REFERENCE = """\
from grader import mistake

def forward(X, W):
    return X @ W, (X, W)

def backward(dout, cache):
    X, W = cache
    return dout @ W.T, X.T @ dout

@mistake(of="backward")
def no_transpose(dout, cache):
    '''Transpose `W`.'''
    return dout @ cache[1], cache[0].T @ dout
"""
OWN_CACHE = """\
def forward(X, W):
    return X @ W, lambda dout: (dout @ W.T, X.T @ dout)

def backward(dout, cache):
    return cache(dout)
"""


def simple(extra="", x="rng.normal(size=3)"):
    cases = f'cases: {{all: {{count: 3, inputs: {{x: "{x}"}}}}}}'
    return f"title: T\nstatement: S\nfunction: f(x)\n{cases}\n{dedent(extra)}"


@pytest.fixture(scope="module")
def runner():
    with open_runner(confined=can_confine()) as runner:
        yield runner


@pytest.fixture
def grade(tmp_path, runner):
    """The result of `code` as an upload, once a live run has given the same score."""

    def grade(spec, reference, code=None):
        code = code or reference
        grader = Grader(
            write_course(tmp_path, e=(spec, reference)).assignments["hw"], runner=runner
        )
        (result,) = grader.grade(upload(code), "s").exercises
        assert result.staff_message is None
        suite, names = grader.prepare()["e"], {}
        exec(dedent(code), names)
        assert assess(suite, run_live(suite.task, names), 10).score == result.score
        return result

    return grade


def suite_of(folder, spec, reference):
    return prepare(write_course(folder, e=(spec, reference)).exercises["e"], Seeds(b""))


def test_a_trial_may_pass_on_state_that_only_the_student_can_read(grade):
    assert grade(LAYER, LAYER_REFERENCE, OWN_CACHE).score == 10


def test_a_mistake_in_one_of_a_trials_functions_is_named(grade):
    result = grade(LAYER, LAYER_REFERENCE, OWN_CACHE.replace("W.T", "W"))
    assert (result.mistake, result.score) == ("no_transpose", 6.66)
    assert "backward(dout, cache)" in result.case.call


def test_a_trial_is_skipped_where_one_of_its_names_is_missing(grade):
    result = grade(LAYER, LAYER_REFERENCE, OWN_CACHE.partition("def backward")[0])
    assert (result.score, result.headline.text) == (0, "No function named `backward` was found.")


def test_an_error_in_the_trials_own_line_shows_that_line(grade):
    result = grade(LAYER, LAYER_REFERENCE, OWN_CACHE.replace("X @ W, lambda", "lambda"))
    assert [frame.text for frame in result.case.raised.frames] == ["out, cache = forward(X, W)"]


def test_only_the_inputs_that_a_trial_reads_reach_the_student(tmp_path):
    case = suite_of(tmp_path, LAYER, LAYER_REFERENCE).cases[-1]
    assert (list(case.inputs), list(case.drawn)) == (["X", "W", "dout"], ["secret"])
    assert b"secret" not in case.call.arguments


def test_a_handout_has_a_stub_for_each_name_and_an_example_that_runs(tmp_path):
    assignment = write_course(tmp_path, e=(LAYER, LAYER_REFERENCE)).assignments["hw"]
    (problem,) = sheet_for(assignment, None).problems
    headers = [stub.splitlines()[0] for stub in script_stubs(problem)]
    assert headers == ["def forward(X, W):", "def backward(dout, cache):"]
    names = {}
    exec(f"import numpy as np\n{OWN_CACHE}{problem.markdown.split('```')[1][6:]}", names)
    assert names["out"].tolist() == [[2]]


def test_a_trial_can_judge_a_changed_argument(grade):
    spec, reference = simple("run: |\n  f(x)\n  return x\n"), "def f(x):\n    x -= x.mean()\n"
    assert grade(spec, reference).score == 10
    assert grade(spec, reference, "def f(x):\n    return x - x.mean()\n").score == 0


def test_a_trial_may_call_what_the_student_may_not(grade):
    spec = simple("forbidden: [np.sort]\nrun: return np.sort(f(x))\n")
    assert grade(spec, "def f(x): return x").score == 10
    cheat = grade(spec, "def f(x): return x", "import numpy as np\ndef f(x): return np.sort(x)")
    assert cheat.mistake == "forbidden_call"


ENDLESS = "def f(x):\n    while True:\n        yield x\n"


def test_a_reference_may_be_a_generator(grade):
    assert grade(simple(), "def f(x):\n    yield from x.cumsum()\n").score == 10
    first = simple("run: return [item for _, item in zip(range(4), f(x))]")
    assert grade(first, ENDLESS).score == 10


def test_an_endless_reference_is_refused_within_the_memory_limit(tmp_path):
    bounded = ENDLESS.replace("while True", "for _ in range(2000)")
    spec = simple("limits: {memory_mb: 64}", x="rng.normal(size=10_000)")
    with pytest.raises(CourseError, match="its result is endless"):
        suite_of(tmp_path, spec, bounded)


@pytest.mark.skipif(sys.platform != "linux", reason="the limit needs Linux")
def test_a_trial_that_hoards_a_generator_is_stopped_by_the_memory_limit(tmp_path):
    spec = simple("limits: {memory_mb: 64}\nrun: return len(list(f(x)))")
    untouched = "import numpy as np\ndef f(x): return (np.empty(1 << 24) for _ in range(20))"
    with pytest.raises(CourseError, match="its result is endless"):
        suite_of(tmp_path, spec, untouched)
    assert np.empty(1 << 27).size


def test_a_reference_may_return_a_series(tmp_path):
    pytest.importorskip("pandas")
    reference = "import pandas as pd\ndef f(x): return pd.Series(x, list('abc'))"
    assert len(suite_of(tmp_path, simple(), reference).cases) == 3


def test_calls_are_seeded_whatever_the_source_says(grade):
    reference = """
    import random
    import numpy as np
    def f(x): return x + np.random.rand() + random.random() + np.random.default_rng().random()
    """
    unspoken = """
    import numpy as np
    word = "ran" + "dom"
    theirs, pythons = getattr(np, word), getattr(__import__(word), word)
    def f(x): return x + theirs.rand() + pythons() + getattr(theirs.default_rng(), word)()
    """
    assert grade(simple(), reference, unspoken).score == 10


def test_pytorch_is_seeded_even_when_a_call_imports_it(grade):
    pytest.importorskip("torch")
    reference = "def f(x):\n    import torch\n    return torch.rand(x).tolist()\n"
    spec = simple("limits: {memory_mb: 4096}", x="rng.integers(2, 5)")
    assert grade(spec, reference).score == 10


def test_a_case_whose_answer_depends_on_the_seed_is_drawn_again(tmp_path):
    reference = "import numpy as np\ndef f(x): return x if x > 0 else np.random.rand()"
    spec = simple(x="rng.normal()").replace("count: 3", "count: 12")
    assert all(case.inputs["x"] > 0 for case in suite_of(tmp_path, spec, reference).cases)


def test_seeding_the_reference_does_not_disturb_the_authors_own_draws(tmp_path):
    spec = simple(x="np.random.randn()").replace("count: 3", "count: 12")
    unstable_below_zero = "def f(x): return x if x > 0 else float('nan')"
    redrawn = suite_of(tmp_path, spec, unstable_below_zero)
    required = suite_of(tmp_path, spec.replace("count:", "require: x > 0, count:"), "f = abs")
    assert [case.inputs for case in redrawn.cases] == [case.inputs for case in required.cases]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("run: |", "function: f(x)\nrun: |", "either `function` or `defines`"),
        ("run: |", "check: |", "expected `run`"),
        ("*backward(dout, cache)", "dout, dout", "expected it to use `backward`"),
        ("secret:", "forward:", "would hide the student's `forward`"),
        ("{X: [[1]]", "{Y: 1, X: [[1]]", "an input that `run` reads"),
        (
            "forward(X, W)\n  return",
            "forward(X, W + V)\n  return",
            r"e.yaml:6: in `out, .*NameError",
        ),
    ],
)
def test_a_faulty_trial_is_explained(tmp_path, old, new, message):
    with pytest.raises(CourseError, match=message):
        suite_of(tmp_path, LAYER.replace(old, new), LAYER_REFERENCE)
