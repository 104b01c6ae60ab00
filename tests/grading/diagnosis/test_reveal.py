"""At `hints`, nothing of a hidden case gets out through a headline or a picture."""

import numpy as np
import pytest

from grader.grading.results import Result
from grader.grading.results_json import result_to_json
from grader.grading.reveal import revealed
from grader.report.html import feedback_html
from tests.grading.diagnosis.running import assessed, small_suite

MORE = """
examples: [{x: [1]}]
properties: [{measure: "result[0]", equals: "x[0] / np.linalg.norm(x)", says: "{value} {target}"}]
pictures: [{kind: plane, caption: Drawn., shows: {data: x, yours: result}}]
"""


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    inputs = {"x": "np.array([4271.0, index + 0 * rng.random()])"}
    solution = "lambda x: x / np.linalg.norm(x)"
    return small_suite(tmp_path_factory.mktemp("course"), solution, inputs, MORE)


def throw(error):
    raise error


def at(level, exercise):
    return revealed(Result("s", "hw", 0, (exercise,)), level)


@pytest.mark.parametrize(
    "leak",
    [
        lambda x: x,
        lambda x: x * (1 + 1e-9 * x[1]),
        lambda x: x[0] * x / np.linalg.norm(x),
        lambda x: x[0] + x / np.linalg.norm(x),
        lambda x: x + np.array([0, 1e4]),
        lambda x: np.zeros(int(x[0])) + x[1],
        lambda x: (x,) * int(x[0]),
        lambda x: throw(ValueError(x[0])),
        lambda x: throw(NameError(f"name 'n{x[0]:.0f}' is not defined")),
        lambda x: throw(AttributeError(f"module 'numpy' has no attribute 'n{x[0]:.0f}'")),
        lambda x: throw(type(f"E{x[0]:.0f}", (Exception,), {})()),
        lambda x: type(f"T{x[0]:.0f}", (), {})(),
    ],
)
def test_hidden_values_are_withheld_but_a_headline_stays(suite, leak):
    result = assessed(suite, lambda x: leak(x) if len(x) == 2 else x)
    assert "4271" in str(result_to_json(at("everything", result)))
    hints = at("hints", result)
    assert "4271" not in str(result_to_json(hints))
    assert hints.exercises[0].headline.text


def test_a_picture_of_a_hidden_case_is_withheld_beside_a_public_example(suite):
    result = assessed(suite, lambda x: x[0] * np.cos(x + 1))
    assert result.case.public
    assert "another failing case" in feedback_html(result)
    (hints,) = at("hints", result).exercises
    assert hints.case == result.case
    assert hints.figures == ()
