import numpy as np
import pytest

from grader import Course
from grader.course.seeds import Seeds
from grader.course.suites import prepare
from grader.errors import CourseError
from tests.courses import DOUBLE, DOUBLE_REFERENCE, write_course

SEEDS = Seeds(b"fixed")
ARGMAX = """\
title: Largest
function: largest(x)
statement: The index of the largest entry.
returns: {index: exact}
cases:
  often tied: {count: 40, inputs: {x: "whole(0, 2, 4)"}}
"""
ARGMAX_REFERENCE = "def largest(x):\n    return x.argmax()\n"


def suite_of(folder, spec=DOUBLE, reference=DOUBLE_REFERENCE, seeds=SEEDS, **options):
    return prepare(write_course(folder, e=(spec, reference)).exercises["e"], seeds, **options)


def hidden_inputs(suite):
    return [tuple(case.inputs["x"]) for case in suite.cases if not case.public]


def test_ties_are_rejected_unless_asked_for(tmp_path):
    def ties(spec):
        inputs = hidden_inputs(suite_of(tmp_path, spec, ARGMAX_REFERENCE))
        return sum(x.count(max(x)) > 1 for x in inputs)

    assert ties(ARGMAX) == 0
    assert ties(ARGMAX.replace("count: 40", "count: 40, stable: false")) > 5


def test_a_group_that_is_always_unstable_is_the_courses_fault(tmp_path):
    with pytest.raises(CourseError, match=r"e.yaml:6: no draw of `often tied`.*stable: false"):
        suite_of(tmp_path, ARGMAX.replace('"whole(0, 2, 4)"', "[1, 1]"), ARGMAX_REFERENCE)


def test_cases_depend_on_the_seeds_and_survive_edits_elsewhere(tmp_path):
    first = hidden_inputs(suite_of(tmp_path))
    edited = DOUBLE.replace("cases:", 'cases:\n  new: {inputs: {x: "rng.random(3)"}}')
    assert hidden_inputs(suite_of(tmp_path, edited))[1:] == first
    assert not {*first} & {*hidden_inputs(suite_of(tmp_path, seeds=Seeds(b"other")))}


def test_practice_cases_are_never_hidden_ones(tmp_path):
    spec = DOUBLE + "  edge: {inputs: {x: [0, 5]}}\n"
    practice = hidden_inputs(suite_of(tmp_path, spec, practice=True))
    assert len(practice) == 2
    assert not {*practice} & {*hidden_inputs(suite_of(tmp_path, spec))}


def test_a_reference_that_changes_its_input_changes_no_case(tmp_path):
    suite = suite_of(tmp_path, reference="def double(x):\n    x *= 2\n    return x\n")
    assert all(np.array_equal(c.expected["result"], 2 * c.inputs["x"]) for c in suite.cases)


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("def double(x)\n", r"reference/e.py:1: "),
        ("import not_a_module\n", r"reference/e.py:1: ModuleNotFoundError"),
        ("def triple(x): pass\n", r"expected it to define `double`"),
        ("def double(x):\n    return 2 * x[[0, 1]] + x[2]\n", r"reference/e.py:2: IndexError"),
        ("def double(x):\n    raise SystemExit\n", r"reference/e.py:2: SystemExit"),
        ("def double(x):\n    return 3 * x\n", r"e.yaml:5: the example and the reference disagree"),
        ("def double(x):\n    return object()\n", r"not plain data"),
    ],
)
def test_faults_of_the_reference(tmp_path, reference, message):
    with pytest.raises(CourseError, match=message):
        suite_of(tmp_path, reference=reference)


def test_a_reference_that_runs_too_long_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.course.suites.PREPARATION_ALLOWANCE", 0.05)
    slow = "def double(x):\n    for _ in range(10**8): pass\n    return 2 * x\n"
    with pytest.raises(CourseError, match="still running"):
        suite_of(tmp_path, reference=slow)


def test_the_secret_is_made_once_and_kept_private(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET")
    secret = write_course(tmp_path / "a").secret
    assert Course(tmp_path / "a").secret == secret != write_course(tmp_path / "b").secret
    assert (tmp_path / "a/.grader/secret").stat().st_mode & 0o077 == 0
    assert (tmp_path / "a/.grader/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    "given", ["reference.double", "'lambda x: reference.double(x)'", "'[reference.Box()]'"]
)
def test_an_input_that_cannot_reach_student_code_is_the_courses_fault(tmp_path, given):
    spec = DOUBLE.replace('"rng.normal(size=9)"', given)
    with pytest.raises(CourseError, match="cannot reach student code"):
        suite_of(tmp_path, spec, DOUBLE_REFERENCE + "class Box: pass\n")


def test_numpys_global_generator_follows_the_secret(tmp_path):
    spec = DOUBLE.replace("rng.normal", "np.random.normal")
    hidden = hidden_inputs(suite_of(tmp_path, spec))
    practice = hidden_inputs(suite_of(tmp_path, spec, practice=True))
    other = hidden_inputs(suite_of(tmp_path, spec, seeds=Seeds(b"other")))
    assert hidden == hidden_inputs(suite_of(tmp_path, spec))
    assert len({*hidden, *practice, *other}) == 6 + 2 + 6
