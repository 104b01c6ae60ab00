"""Cost, checks across calls, gradients and draws, from the YAML to the headline."""

import sys

import pytest

from grader.course.seeds import Seeds
from grader.course.solver import solving
from grader.course.suites import prepare
from grader.errors import CourseError
from grader.execution.runtime.live import run_live
from grader.execution.runtime.steps import MOST_STEPS, StepCounter
from grader.grading.assess import assess
from tests.courses import write_course

SORT = """\
title: Sort
function: f(items)
statement: Sort them.
types: {items: list}
cases:
  growing:
    count: 3
    cost: n * np.log(n)
    inputs: {n: "[16, 64, 512][index]", items: "rng.permutation(n)"}
"""
MERGE_SORT = """\
def f(items):
    if len(items) < 2:
        return items
    left, right, merged = f(items[::2]), f(items[1::2]), []
    while left and right:
        merged.append((left if left[-1] > right[-1] else right).pop())
    return left + right + merged[::-1]
"""
INSERTION_SORT = """\
def f(items):
    for end in range(len(items)):
        while end and items[end - 1] > items[end]:
            items[end - 1], items[end], end = items[end], items[end - 1], end - 1
    return items
"""
ROW_SUMS = """\
title: Row sums
function: f(X)
statement: No loops.
cases:
  growing: {count: 2, cost: vectorised, inputs: {X: "rng.normal(size=(4 * 60**index, 3))"}}
"""
INTEGRATE = """\
title: Integrate
function: f(a, n)
statement: Integrate exp(a x) from 0 to 1, at fourth order.
returns: {area: shape}
cases:
  halving:
    count: 3
    same: {a: "rng.uniform(1, 2)"}
    inputs: {n: "4 * 2**index"}
    across: return order(1 / n, area - np.expm1(a) / a) > 3.7 or "The order is below 4."
"""
RULE = """\
import numpy as np
def f(a, n):
    nodes, weights = np.array({}), np.array({})
    return sum(weights @ np.exp(a * (i + nodes) / n) for i in range(n)) / n / weights.sum()
"""
SIMPSON = RULE.format([0, 0.5, 1], [1, 4, 1])
SOFTMAX = """\
title: Softmax
function: f(x)
statement: Differentiable.
packages: [torch]
types: {x: tensor}
returns: {p: close, dx: {gradient: x}}
cases:
  vectors: {count: 3, inputs: {x: "rng.normal(size=4)"}}
"""
COIN = """\
title: A coin
function: f(p)
statement: 1 with probability p.
returns: distribution
cases:
  biased: {count: 2, inputs: {p: "rng.uniform(0.6, 0.8)"}}
"""
FLIP = "import random\ndef f(p): return random.random() < p"


def prepared(root, spec, reference, **options):
    return prepare(write_course(root, f=(spec, reference)).exercises["f"], Seeds(b""), **options)


def graded(suite, code):
    exec(code, names := {})
    result = assess(suite, run_live(suite.task, names), 10)
    assert result.staff_message is None
    return result


def test_steps_may_grow_as_the_cost_says_and_no_faster(tmp_path):
    suite = prepared(tmp_path, SORT, MERGE_SORT)
    assert graded(suite, MERGE_SORT).status == graded(suite, "f = sorted").status == "passed"
    slow = graded(suite, INSERTION_SORT)
    assert (slow.score, slow.mistake) == (0, "too_many_steps")
    assert "no faster than `n * np.log(n)`" in slow.headline.text


@pytest.mark.parametrize(
    ("body", "is_vectorised"),
    [
        ("np.einsum('ij->i', X, optimize=True)", True),
        ("print(X, f'{X!r}') or X.sum(axis=1)", True),
        ("sum(X[:, j] for j in range(X.shape[1]))", True),
        ("[a + b + c for a, b, c in X]", False),
        ("(row.sum() for row in X)", False),
        ("list(map(np.add.reduce, X))", False),
        ("np.apply_along_axis(sum, 1, X)", False),
        ("np.vectorize(lambda i: X[i].sum())(range(len(X)))", False),
        ("__import__('sys').settrace(None) or X.sum(axis=1)", False),
    ],
)
def test_vectorised_code_has_no_loop_over_what_grows(tmp_path, body, is_vectorised):
    suite = prepared(tmp_path, ROW_SUMS, "def f(X): return X.sum(axis=1)")
    result = graded(suite, f"import numpy as np\ndef f(X): return {body}")
    assert result.mistake == (None if is_vectorised else "too_many_steps")
    assert result.score == 10 * is_vectorised


def test_an_import_takes_no_steps_and_counting_ends_at_its_limit(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("for _ in range(5000): pass")
    monkeypatch.syspath_prepend(tmp_path)
    short, long, tracer = StepCounter(), StepCounter(), sys.gettrace()
    with short.counting():
        __import__("slow_to_import")
    with long.counting():
        sum(1 for _ in range(2 * MOST_STEPS))
    assert short.steps < 20
    assert (long.steps, sys.gettrace()) == (MOST_STEPS, tracer)


def test_any_method_of_the_right_order_passes(tmp_path):
    suite = prepared(tmp_path, INTEGRATE, SIMPSON)
    assert len({case.inputs["a"] for case in suite.cases}) == 1
    gauss = RULE.format([0.5 - 12**-0.5, 0.5 + 12**-0.5], [1, 1])
    assert graded(suite, gauss).status == "passed"
    trapezoid = graded(suite, RULE.format([0, 1], [1, 1]))
    assert (trapezoid.score, trapezoid.headline.text) == (0, "The order is below 4.")
    assert graded(suite, "def f(a, n): return 'area'").score == 0


@pytest.mark.parametrize("beside", ["{a: ", "{n: "])
def test_a_function_as_input_may_read_what_the_group_shares(tmp_path, beside):
    spec = INTEGRATE.replace("f(a, n)", "f(g, n)")
    line = next(line for line in spec.splitlines() if beside in line)
    spec = spec.replace(line, line[:-1] + ', g: "lambda x: np.exp(a * x)"}')
    code = SIMPSON.replace("f(a, n)", "f(g, n)").replace("np.exp(a * ", "g(")
    assert graded(prepared(tmp_path, spec, code), code).status == "passed"


def test_practice_cases_hold_a_whole_group(tmp_path):
    suite = prepared(tmp_path, INTEGRATE, SIMPSON, practice=True)
    assert graded(suite, RULE.format([0.5], [1])).status == "failed"


def test_a_reference_that_fails_its_own_group_is_the_courses_fault(tmp_path):
    with pytest.raises(CourseError, match="the reference itself fails `growing`"):
        prepared(tmp_path, SORT, INSERTION_SORT)


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("(x.double() - x.double().logsumexp(0)).exp()", None),
        ("x.softmax(0).detach()", "cut_gradient"),
        ("x.softmax(0).tolist()", "cut_gradient"),
        ("x.softmax(0).numpy()", "cut_gradient"),
        ("x.exp() / x.exp().sum().item()", "partly_cut_gradient"),
    ],
)
def test_a_cut_gradient_is_named(tmp_path, body, mistake):
    pytest.importorskip("torch")
    suite = prepared(tmp_path, SOFTMAX, "def f(x): return x.softmax(0)")
    result = graded(suite, f"def f(x): return {body}")
    assert (result.mistake, result.status == "passed") == (mistake, mistake is None)


def test_draws_are_judged_by_their_distribution(tmp_path):
    suite = prepared(tmp_path, COIN, FLIP)
    other = "import numpy as np\ndef f(p): return np.random.default_rng({}).binomial(1, {})"
    assert graded(suite, other.format("", "p")).status == "passed"
    assert "of 2000 calls" in graded(suite, other.format("", "1 - p")).headline.text


@pytest.mark.parametrize(
    ("top", "body", "mistake"),
    [
        ("rng = np.random.default_rng(0)", "return rng.random() < p", None),
        ("np.random.seed(0)", "return np.random.rand() < p", None),
        ("", "np.random.seed(None); return np.random.rand() < p", None),
        ("", "return np.random.default_rng(0).random() < p", "same_draw"),
        ("", "np.random.seed(0); return np.random.rand() < p", "same_draw"),
        (
            "import itertools; clock = itertools.count()",
            "np.random.seed(next(clock) // 200); return np.random.rand() < p",
            "same_draw",
        ),
    ],
)
def test_a_seed_may_be_set_once_but_not_in_each_call(tmp_path, top, body, mistake):
    suite = prepared(tmp_path, COIN, FLIP)
    result = graded(suite, f"import numpy as np\n{top}\ndef f(p): {body}")
    assert (result.mistake, result.status == "passed") == (mistake, mistake is None)


def test_the_expected_sample_does_not_share_the_students_seed(tmp_path):
    exercise = write_course(tmp_path, f=(COIN, FLIP)).exercises["f"]
    case = prepare(exercise, Seeds(b"")).cases[0]
    with solving(exercise) as solver:
        mine, again = (solver.outcome(case.call).value.draws for _ in range(2))
    assert mine == again != case.expected["result"].draws


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (COIN.replace("count: 2", "count: 101"), "at most 100 cases"),
        (COIN.replace("distribution", "{a: distribution, b: close}"), "the only result"),
        (COIN.replace("distribution", "{a: figure, b: close}"), "the last result"),
        (COIN.replace("distribution", "{a: close, b: {gradient: q}}"), "to name an input"),
        (COIN.replace("count: 2", "cost: vectorised"), "a `count` of 2 or more"),
        (COIN.replace("count: 2", "same: {p: 1}"), "under `same` too"),
        (COIN.replace("count: 2", "count: 2, cost: p - 1"), "a positive number"),
    ],
)
def test_keys_that_cannot_work_are_refused(tmp_path, spec, message):
    with pytest.raises(CourseError, match=message):
        prepared(tmp_path, spec, FLIP)
