import numpy as np
import pytest

from grader.grading.feedback_faults import feedback_faults
from tests.grading.diagnosis.running import assessed, small_suite, told

VECTOR = {"x": "np.arange(2.0 + index)"}
SUMS_TO_ZERO = "{measure: result.sum(), equals: 0, says: 'They add up to {value}, not {target}.'}"


def centring(tmp_path, more):
    return small_suite(tmp_path, "lambda x: x - x.mean()", VECTOR, more, count=20)


def wrong_when(test):
    return lambda x: np.cos(x) if test(x) else x - x.mean()


def test_a_broken_property_gives_the_number_of_the_case_shown(tmp_path):
    result = assessed(centring(tmp_path, f"properties: [{SUMS_TO_ZERO}]"), lambda x: x**3 + 2.25)
    assert result.headline.text == "They add up to 5.5, not 0."
    assert result.case.inputs == {"x": "[0, 1]"}


@pytest.mark.parametrize(
    ("more", "fault"),
    [
        ("properties: [{measure: result.oops, equals: 0, says: No.}]", "AttributeError"),
        ("properties: [{measure: oops + result, equals: 0, says: No.}]", "NameError"),
        ("properties: [{measure: str(result), equals: 0, says: No.}]", "to be numbers"),
        ("properties: [{measure: result.sum(), equals: 7, says: No.}]", "reference itself breaks"),
        ("conditions: {it is: x > 0}", "ValueError"),
        ("pictures: [{kind: images, caption: No., shows: {a: result}}]", "draw none of the cases"),
        ("pictures: [{kind: heatmap, caption: No., shows: {a: result + 1 // 0}}]", "ZeroDivision"),
    ],
)
def test_a_faulty_expression_is_skipped_at_grading_and_listed_for_the_author(tmp_path, more, fault):
    suite, answer = centring(tmp_path, more), wrong_when(lambda x: len(x) == 3)
    assert assessed(suite, answer) == assessed(centring(tmp_path / "plain", ""), answer)
    (listed,) = feedback_faults(suite)
    assert listed.startswith("exercises/f.yaml:5: ")
    assert fault in listed


@pytest.mark.parametrize(
    ("fails", "says"),
    [
        (lambda x: len(x) % 2, "fails when n is odd, and is right otherwise"),
        (lambda x: len(x) % 2 == 0, "is right whenever n is odd, and fails otherwise"),
        (lambda x: len(x) % 2 and len(x) > 3, "fails only when n is odd"),
        (lambda x: len(x) % 2 or len(x) == 2, "fails whenever n is odd"),
    ],
)
def test_what_the_failing_cases_share(tmp_path, fails, says):
    suite = centring(tmp_path, "conditions: {n is odd: len(x) % 2}")
    assert assessed(suite, wrong_when(fails)).headline.text == f"Your function {says}."


@pytest.mark.parametrize("sizes", [{3}, {3, 5, 7}, {3, 4, 5, 7, 9, 11, 13, 15, 17}])
def test_no_pattern_is_claimed_on_too_few_cases_or_against_one(tmp_path, sizes):
    suite = centring(tmp_path, "conditions: {n is odd: len(x) % 2, n is 3: len(x) == 3}")
    assert assessed(suite, wrong_when(lambda x: len(x) in sizes)).headline.kind == "difference"


def test_a_pattern_that_nobody_declared(tmp_path):
    inputs = {"X": "rng.normal(size=(3, 3 + index % 2))"}
    suite = small_suite(tmp_path, "lambda X: X.sum()", inputs)
    result = assessed(suite, lambda X: X[:, : len(X)].sum())
    assert "whenever `X` is square" in told(result)


def test_a_named_property_counts_only_where_it_accounts_for_most_failures(tmp_path):
    named = "{measure: result.max() > 99, equals: 'False', says: Large. Why?, mistake: large}"
    suite = centring(tmp_path, f"properties: [{named}]")
    headline = assessed(suite, lambda x: 100 + x**3).headline
    assert (headline.mistake, headline.text, headline.advice) == ("large", "Large.", "Why?")
    assert assessed(suite, lambda x: np.cos(x) + 200 * (len(x) < 6)).headline.kind == "difference"
