"""Which code counts as the same."""

import pytest

from grader.grades.answer_groups import code_form

CODE = "def f(a, b):\n    c = a - b  # gap\n    return np.sum(c, axis=0)\n"


def test_names_and_spacing_make_no_difference():
    other = "def g(x,y):\n\n  axis=x-y #gap\n  return np.sum(axis,\n    axis = 0)"
    assert code_form(other) == code_form(CODE)


@pytest.mark.parametrize(
    "edit", [("a - b", "b - a"), ("sum", "max"), ("=0", "=1"), ("gap", "sum"), ("axis", "out")]
)
def test_anything_else_does(edit):
    assert code_form(CODE.replace(*edit)) != code_form(CODE)


@pytest.mark.parametrize("code", ["def f(:", "\0", "(" * 5000, "x = " + "-" * 5000 + "1"])
def test_code_that_does_not_parse_is_only_like_itself(code):
    assert code_form(code) != code_form(code + "1")
