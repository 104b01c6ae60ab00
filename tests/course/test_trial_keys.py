"""The keys that say how an answer is tried, and what else a call must keep to."""

import pickle

import numpy as np
import pytest

from grader import Grader
from grader.course.earlier import RightVersions
from grader.course.seeds import Seeds
from grader.course.suites import prepare
from grader.errors import CourseError
from grader.execution.sandbox import open_runner
from grader.execution.sandbox.support import can_confine
from grader.grading.results import Result
from grader.grading.reveal import revealed
from grader.handout.build import Handouts
from grader.handout.kit import pickles
from tests.courses import DOUBLE, DOUBLE_REFERENCE, upload, write_course
from tests.handout.students import python

PAIR = "def f(x):\n    return x + 1, x + 2, lambda: 0\n"
FIXED = "title: T\nstatement: S\nvariable: [rate, name]\n", "rate = 0.73519\nname = 'Zanzibar'\n"


def spec(extra="", x="rng.normal(size=3)"):
    cases = f'cases: {{all: {{count: 3, inputs: {{x: "{x}"}}}}}}'
    return f"title: T\nstatement: S\nfunction: f(x)\n{cases}\n{extra}"


@pytest.fixture(scope="module")
def runner():
    with open_runner(confined=can_confine()) as runner:
        yield runner


@pytest.fixture
def grade(tmp_path, runner):
    def grade(spec, reference, code):
        assignment = write_course(tmp_path, e=(spec, reference)).assignments["hw"]
        (result,) = Grader(assignment, runner=runner).grade(upload(code), "s").exercises
        assert result.staff_message is None
        return result

    return grade


def test_results_share_the_points_by_weight_and_one_without_is_not_looked_at(grade):
    weighted = spec("returns: {a: {weight: 3}, b: close, cache: {weight: 0}}")
    assert grade(weighted, PAIR, PAIR.replace("lambda: 0", "np.nan")).score == 10
    assert grade(weighted, PAIR, PAIR.replace("x + 2", "x")).score == 7.5
    assert grade(weighted, PAIR, PAIR.replace("x + 1", "x")).score == 2.5


@pytest.mark.parametrize(
    ("x", "change"),
    [
        ("rng.normal(size=(2, 3)).T", "x[0, 0] = 7"),
        ("[[rng.random()], [2]]", "x[1].append(3)"),
        ("dict(a=rng.normal(size=2))", "x['a'] *= 2"),
        ("set(rng.permutation(9)[:3].tolist())", "x.pop()"),
        ("pd.DataFrame(dict(a=rng.normal(size=2), b=['u', None]))", "x['c'] = 1"),
    ],
)
def test_a_changed_argument_earns_a_note_or_nothing_as_the_exercise_says(grade, x, change):
    reference = "def f(x):\n    return len(x)\n"
    changing = f"def f(x):\n    n = len(x)\n    {change}\n    return n\n"
    packages = "packages: [pandas]\n" * x.startswith("pd")
    free, strict = spec(packages, x), spec(f"{packages}unchanged: [x]", x)
    noted = grade(free, reference, changing)
    assert noted.score == 10 and "changes its argument `x`" in noted.notes[0]
    refused = grade(strict, reference, changing)
    assert (refused.score, refused.mistake, refused.notes) == (0, "changed_argument", ())
    assert grade(strict, reference, reference).score == 10


def test_helpers_and_packages_serve_inputs_run_and_checks(grade):
    extra = """
packages: [scipy.special]
helpers: |
  def shifted(by):
      return lambda t: scipy.special.expit(t + by)
run: return f(x) + shifted(0)(0)
returns: {y: shape}
check: return abs(y - x(1) - scipy.special.expit(0)) < 1e-9
"""
    given, right = spec(extra, "shifted(index)"), "def f(x):\n    return x(1)\n"
    assert grade(given, right, right).score == 10
    assert grade(given, right, right.replace("1", "2")).score == 0


def test_a_given_function_may_call_what_is_forbidden_to_the_student(grade):
    given = spec("forbidden: [np.linalg.norm]", "lambda v: np.linalg.norm(v) + index")
    right = "def f(x):\n    return x([3, 4])\n"
    assert grade(given, right, right).score == 10


def test_a_fixed_answer_is_graded_and_never_shown(grade):
    assert grade(*FIXED, FIXED[1]).score == 10
    half = grade(*FIXED, "rate = 0.7\nname = 'Zanzibar'")
    shown = revealed(Result("s", "hw", 0, (half,)), "everything")
    assert half.score == 5 and "0.73519" in repr(half) and "0.735" not in repr(shown)
    assert grade(*FIXED, "x = 1").headline.text == "No variable named `rate` was found."


def test_a_variable_that_is_not_filled_in_costs_only_its_own_share(grade):
    result = grade(*FIXED, "rate = ...\nname = 'Zanzibar'")
    assert result.score == 5 and result.headline.text == "`rate` is not filled in yet."


def test_a_handout_checks_only_the_form_of_a_fixed_answer(tmp_path):
    files = Handouts(write_course(tmp_path / "course", e=FIXED).assignments["hw"]).files()
    practice = repr(pickles.loads(files["_checks/hw.practice"]))
    assert "73519" not in practice and "Zanzibar" not in practice
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    cell = "from check import check\nrate, name = {}, 'x'\ncheck('rate')"
    assert "Only its form" in python(tmp_path, "-c", cell.format(0.1)).stdout
    assert "0 of 1 passed" in python(tmp_path, "-c", cell.format([1, 2])).stdout


@pytest.mark.parametrize(
    ("extra", "x", "message"),
    [
        ("changes: [y]", "1", "expected a parameter of `f"),
        ("changes: [x]\nunchanged: [x]", "1", "also under `changes`"),
        ("prints: text\nrun: return f(x)", "1", "neither `run`"),
        ("methods: [g()]", "1", "goes with `class`"),
        ("returns: {a: {weight: 0}}", "1", "some result to have a weight"),
        ("builds_on: [e]", "1", "builds on this one"),
        ("builds_on: [other]", "1", "is not in the course"),
        ("most_calls: {x: 1}", "1", "expected a function"),
        ("", "lambda t: rng.normal()", "draw it as an input of its own"),
        ("", "lambda t: reference.f(t)", "cannot reach student code"),
    ],
)
def test_keys_that_cannot_work_are_refused_with_their_line(tmp_path, extra, x, message):
    with pytest.raises(CourseError, match=rf"e\.yaml:\d+: .*{message}"):
        course = write_course(tmp_path, e=(spec(extra, x), "def f(x):\n    return 1\n"))
        prepare(course.exercises["e"], Seeds(b""))


def test_a_right_version_takes_no_path_and_its_errors_quote_nothing(tmp_path):
    later = spec("builds_on: [double]"), "def f(x):\n    return double(x)\n"
    course = write_course(tmp_path, double=(DOUBLE, DOUBLE_REFERENCE), e=later)
    answer = RightVersions(course.exercises["e"], [])

    def ask(*args):
        return pickle.loads(answer(("double", args, {})))

    assert ask(np.ones(1)) == ("returned", 2) and ask("ab") == ("returned", "abab")
    assert ask(["../secret"]) is None and pickle.loads(answer(("f", (1,), {}))) is None
    assert ask(None)[:2] == ("raised", "TypeError") and "operand" not in ask(None)[2]
    assert course.exercises["double"].reference_path in course.assignments["hw"].files


def test_signatures_in_a_list_need_no_quotes_and_results_need_only_names(grade):
    listed = spec("run: return f(x, x), g(x)\nreturns: [total, twice]").replace(
        "function: f(x)", "defines: [f(a, b, c=(1, 2)), g(a)]"
    )
    code = "def f(a, b, c=(1, 2)): return a + b\ndef g(a): return 2 * a\n"
    assert grade(listed, code, code.replace("2 * a", "a")).score == 5


def test_a_list_of_comparisons_is_not_taken_for_names(tmp_path):
    course = write_course(tmp_path, e=(spec("returns: [exact, up_to_sign]"), PAIR))
    with pytest.raises(CourseError, match="`name: comparison`"):
        course.exercises["e"]


def test_each_column_of_a_table_may_be_an_expression(tmp_path):
    pytest.importorskip("pandas")
    table = spec("types: {x: table}", "X").replace('"X"', "{a: index + np.arange(2), b: [u, v]}")
    exercise = write_course(tmp_path, e=(table, "def f(x): return x.a.sum()")).exercises["e"]
    last = prepare(exercise, Seeds(b"s")).cases[-1]
    assert last.inputs["x"].to_dict("list") == {"a": [2, 3], "b": ["u", "v"]}


def test_an_example_states_a_bar_chart_by_its_categories(tmp_path):
    pytest.importorskip("matplotlib")
    bars = "import matplotlib.pyplot as plt\ndef f(x): plt.bar(['cat', 'dog'], x[:2])\n"

    def prepared(names):
        example = f"examples: [{{x: [2, 1], returns: {{x: {names}, y: [2, 1]}}}}]"
        text = spec(f"packages: [matplotlib.pyplot]\nreturns: figure\n{example}")
        return prepare(write_course(tmp_path, e=(text, bars)).exercises["e"], Seeds(b"s"))

    assert prepared("[cat, dog]").cases[0].public
    with pytest.raises(CourseError, match="disagree"):
        prepared("[dog, cat]")


TOTALS = """\
title: T
statement: S
variable: [total, sign]
data: [x.txt]
cases: {other: {count: 3, files: {x.txt: "rng.uniform(1, 2, 3)"}}}
"""
TOTAL = "import numpy as np\nx = np.loadtxt('x.txt')\ntotal, sign = x.sum(), 1\n"
MEAN = """\
from grader import mistake
@mistake(of="total")
def mean():
    "That is the mean."
    return x.mean()
"""


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("total = x.mean()", "mean"),
        ("total = 3.0", "typed_in_value"),
        ("sign = 'plus'", "wrong_type"),
    ],
)
def test_a_wrong_variable_is_diagnosed_on_each_case_s_own_data(grade, tmp_path, line, named):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/x.txt").write_text("1\n2\n")
    assert grade(TOTALS, TOTAL + MEAN, TOTAL + line).headline.mistake == named


def test_a_handout_keeps_the_drawn_values_that_its_group_checks_read(tmp_path):
    text = """\
    title: T
    statement: S
    function: f(x)
    returns: {y: shape}
    cases:
      all:
        count: 2
        same: {a: rng.normal(), unread: rng.normal()}
        inputs: {n: 1 + index, x: a * n}
        cost: n
        across: return np.allclose(y, 2 * a * np.array([1, 2])) or "Not twice."
    """
    course = write_course(tmp_path, e=(text, "def f(x):\n    return 2 * x\n"))
    for name, content in Handouts(course.assignments["hw"]).files().items():
        (path := tmp_path / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    (tmp_path / "out/hw.py").write_text("def f(x):\n    return x + x\n")
    done = python(tmp_path / "out", "check.py", "hw.py")
    assert done.returncode == 0, done.stdout + done.stderr
