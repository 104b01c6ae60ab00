"""The submissions that `make demo` grades get what examples/README.md says they do."""

from pathlib import Path

import pytest

from grader import Course, Grader

SUBMISSIONS = Path(__file__).parents[1] / "examples" / "submissions"


@pytest.fixture(scope="module")
def grade():
    with Grader(Course(secret="secret").assignments["headline"]) as grader:
        yield lambda name: grader.grade({name: (SUBMISSIONS / name).read_bytes()}, "student")


@pytest.mark.parametrize("name", ["all_right.py", "untidy_but_right.ipynb"])
def test_the_right_examples_earn_full_marks(grade, name):
    assert grade(name).score == 50


def test_each_of_the_five_mistakes_is_named_with_a_failing_case(grade):
    exercises = grade("five_mistakes.py").exercises
    assert [bool(each.mistake and each.case) for each in exercises] == [True] * 5
