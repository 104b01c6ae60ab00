import math

import numpy as np
import pytest

from tests.grading.diagnosis.running import assessed, small_suite


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return small_suite(tmp_path_factory.mktemp("course"), "lambda X: X", {"X": "np.ones((2, 3))"})


def in_place(X):
    total = np.zeros(X.shape, dtype=int)
    total += X


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("lambda: 0", "wrong_arguments"),
        ("lambda X, Y: 0", "wrong_arguments"),
        ("lambda X: (lambda: 0)(X)", "wrong_call"),
        ("lambda X: np.int(1)", "removed_numpy_alias"),
        ("lambda X: np.mena(X)", "unknown_attribute"),
        ("lambda X: numpy.sum(X)", "missing_import"),
        ("lambda X: Y", "undefined_name"),
        ("lambda X: __import__('no_such_module')", "missing_module"),
        ("lambda X: X @ X", "shape_mismatch"),
        ("lambda X: X.dot(X)", "shape_mismatch"),
        ("lambda X: X @ 2", "shape_mismatch"),
        ("lambda X: X + X.T", "shape_mismatch"),
        ("lambda X: X.reshape(5)", "shape_mismatch"),
        ("lambda X: X[X[0] > 0]", "shape_mismatch"),
        ("lambda X: np.linalg.inv(X)", "shape_mismatch"),
        ("lambda X: np.linalg.inv(X @ X.T)", "singular_matrix"),
        ("lambda X: np.linalg.svd(X * np.nan)", "not_finite"),
        ("lambda X: X if X > 0 else 0", "array_as_condition"),
        ("lambda X: X[:0].max()", "empty_sequence"),
        ("lambda X: math.sqrt(-1)", "domain_error"),
        ("lambda X: math.sqrt(X)", "array_as_number"),
        ("lambda X: X.item()", "array_as_number"),
        ("lambda X: math.exp(1000)", "overflow"),
        ("lambda X: X.sum(axis=2)", "wrong_axis"),
        ("lambda X: X[0, 0, 0]", "too_many_indices"),
        ("lambda X: X[0.5]", "non_integer_index"),
        ("lambda X: range(len(X) / 2)", "non_integer_index"),
        ("lambda X: X ^ 2", "caret_as_power"),
        ("lambda X: X.sort() + 1", "none_used"),
        ("lambda X: X.shape(0)", "not_callable"),
        ("lambda X: [1] * 0.5", "list_arithmetic"),
        ("lambda X: len(X.size)", "not_a_sequence"),
        ("lambda X: input()", "reads_input"),
        ("lambda X: (x for x in X).throw(PermissionError())", "not_permitted"),
        ("in_place", "integer_array"),
    ],
)
def test_what_python_and_numpy_really_raise_is_explained(suite, code, mistake):
    result = assessed(suite, eval(code, {"np": np, "math": math, "in_place": in_place}))
    assert (result.status, result.mistake) == ("error", mistake)
    assert result.headline.advice


def test_an_exception_that_the_task_asks_for(tmp_path):
    spec = {"n": "index"}
    refusal = "examples: [{n: -1, raises: ZeroDivisionError}]"
    result = assessed(
        small_suite(tmp_path, "lambda n: 1 / (n + 1)", spec, refusal), lambda n: 1 / max(1, n + 1)
    )
    assert result.mistake == "missing_exception"
    assert "should raise `ZeroDivisionError`" in result.headline.text
