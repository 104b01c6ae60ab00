import numpy as np
import pytest

from tests.grading.diagnosis.running import assessed, small_suite, told

MATRIX = {"X": "5 * rng.normal(size=(4 + index, 2 + index % 3))"}


def means(X):
    return X.mean(axis=0)


def suite_for(tmp_path, solution="lambda X: X.mean(axis=0)", rule="close"):
    return small_suite(tmp_path, solution, MATRIX, f"returns: {{m: {rule}}}")


@pytest.mark.parametrize(
    ("answer", "mistake", "says"),
    [
        (lambda X: -means(X), "negated", "opposite sign"),
        (lambda X: abs(means(X)), "absolute_value", "absolute value"),
        (lambda X: means(X) ** 2, "squared", "the square of"),
        (lambda X: 1 / means(X), "reciprocal", "1 divided by"),
        (lambda X: means(X)[::-1], "reversed", "reverse order"),
        (lambda X: np.roll(means(X), 1), "reordered", "wrong order"),
        (lambda X: means(X) - 1, "off_by_one", "too small by 1"),
        (lambda X: means(X) + 2.5, "shifted", "too large by 2.5"),
        (lambda X: means(X) * -3.2, "scaled", "-3.2 times"),
        (lambda X: X.sum(axis=0), "scaled", "multiplied by the number of rows of `X`"),
        (lambda X: means(X) / X.shape[1], "scaled", "divided by the number of columns of `X`"),
        (lambda X: X.sum(axis=0) / (len(X) - 1), "scaled", "N/(N − 1), where N is the number of"),
        (lambda X: means(X) * abs(X).max(), "scaled", "a factor that varies"),
        (lambda X: means(X).astype(int), "truncated", "fraction cut off"),
        (lambda X: means(X) // 1, "truncated", "rounded down"),
        (lambda X: means(X).round(1), "rounded", "rounded"),
        (lambda X: means(X) + 1e-4 * X[0], "imprecise", "within 1%"),
        (lambda X: means(X) / 0, "not_finite", "NaN or infinity"),
        (lambda X: 0 * means(X), "constant_answer", "zero whatever the input"),
        (lambda X: X, "returns_input", "just the input `X`"),
        (lambda X: X.mean(axis=1), "wrong_shape", "but should be a vector of length 2"),
        (lambda X: means(X) * (-1 if len(X) > 8 else 1), "negated", "Where your `m` is wrong"),
    ],
)
def test_relations_need_no_help_from_the_author(tmp_path, answer, mistake, says):
    result = assessed(suite_for(tmp_path), answer)
    assert result.mistake == mistake
    assert says in result.headline.text


@pytest.mark.parametrize(
    "answer",
    [
        lambda X: np.median(X, axis=0),
        lambda X: -means(X) if len(X) < 15 else X[0],
        lambda X: -means(X) if len(X) == 4 else means(X),
    ],
    ids=["unrelated", "all but one case", "a single case"],
)
def test_no_relation_is_named_without_all_the_evidence_and_enough_of_it(tmp_path, answer):
    assert assessed(suite_for(tmp_path), answer).mistake is None


def test_two_small_whole_numbers_are_a_coincidence(tmp_path):
    suite = small_suite(tmp_path, "lambda n: n", {"n": "index"}, "returns: {m: exact}")
    assert assessed(suite, lambda n: n + (n in (3, 7))).mistake is None
    assert assessed(suite, lambda n: n + (n in (3, 7, 9))).mistake == "off_by_one"


def test_relations_allow_for_the_freedom_that_a_right_answer_has(tmp_path):
    suite = suite_for(tmp_path, "lambda X: X", "{compare: signed_permutation, each: row}")
    assert assessed(suite, lambda X: -X[::-1].T).mistake == "transposed"
    assert "twice" in told(assessed(suite, lambda X: -2 * X[::-1]))


def test_columns_that_are_not_normalised(tmp_path):
    solution = "lambda X: X / np.linalg.norm(X, axis=0)"
    suite = suite_for(tmp_path, solution, "{compare: up_to_sign, each: column}")
    result = assessed(suite, lambda X: X / X[0])
    assert result.mistake == "not_normalised"
    assert "columns" in told(result)


def test_a_vector_that_is_not_normalised_is_measured_on_the_case_shown(tmp_path):
    suite = small_suite(tmp_path, "lambda x: x / np.linalg.norm(x)", {"x": "[3.0 + index, 4]"})
    result = assessed(suite, lambda x: [entry * x[0] for entry in x])
    assert "its length is 15, not 1" in result.headline.text
    assert result.case.actual == {"result": "[9, 12]"}


def test_the_case_shown_displays_the_relation(tmp_path):
    suite = small_suite(tmp_path, "lambda n: n * 1.5", {"n": "index"})
    result = assessed(suite, lambda n: (n * 1.5) ** 2)
    assert (result.mistake, result.case.inputs) == ("squared", {"n": "1"})
