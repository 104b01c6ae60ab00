"""Every number in a report's sentences and pictures is held to its boxes."""

import ast
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Course
from grader.execution.protocol import Located, Outcome, Run
from grader.grading.assess import assess
from grader.report.text import feedback_text
from tests.grading.diagnosis.running import assessed, small_suite, suite_of, told

NUMBER = r"-?(?:\d+\.?\d*(?:e[+-]\d+)?|inf|nan)"
EXERCISES = ["projection", "power_iteration", "msp", "kmeans_vq", "pca", "principal_subspace"]
CHANGES = [
    lambda v, rng: v,
    lambda v, rng: -v,
    lambda v, rng: v * rng.choice([1, -1], v.shape[-1:]),
    lambda v, rng: np.flip(v),
    lambda v, rng: v * 2,
    lambda v, rng: v * -1.425,
    lambda v, rng: v + 0.3,
    lambda v, rng: v * (1 + 3e-5),
    lambda v, rng: v * 0 - 8.88e-16,
    lambda v, rng: v + rng.normal(size=v.shape) / 9,
    lambda v, rng: v + (np.arange(v.size).reshape(v.shape) == v.size - 1) * (v.size > 12),
]


@cache
def suite(name):
    return suite_of(Course(), name)


def numbers_in(box):
    """The array that a box shows whole, or None."""
    text = re.match(rf"\[.*\](?=\n[a-z]|$)|{NUMBER}", box, re.DOTALL)[0]
    return None if "…" in box else np.array(ast.literal_eval(text), dtype=float)


def entry(box, where):
    if (numbers := numbers_in(box)) is None:
        return float(re.search(rf"{re.escape(where)} is ({NUMBER})", box)[1])
    return numbers[tuple(ast.literal_eval(where or "[]"))]


def assert_true(result):
    """Returns how many claims it could hold to the boxes."""
    case, said, claims = result.case, f"{result.headline.text} {result.case.difference}", 0
    pattern = rf"`(\w+)(\[[\d, ]+\])?` is ({NUMBER}), but (?:should be ({NUMBER}))?"
    for name, where, mine, right in re.findall(pattern, said):
        assert entry(case.actual[name], where) == float(mine)
        assert not right or entry(case.expected[name], where) == float(right) != float(mine)
        claims += 1
    named = re.search(r"[Yy]our `(\w+)`", result.headline.text)
    if named and named[1] in case.actual and "allowing for" not in result.headline.text:
        mine, right = (numbers_in(side[named[1]]) for side in (case.actual, case.expected))
        relations = {
            r"is twice()": lambda _: np.allclose(mine, 2 * right, 1e-4, 1e-4),
            r"opposite sign()": lambda _: np.allclose(mine, -right, 1e-4, 1e-4),
            rf"is ({NUMBER}) times": lambda n: np.allclose(mine, float(n) * right, 1e-3, 1e-4),
            rf"large by ({NUMBER})": lambda n: np.allclose(mine, right + float(n), 1e-3, 1e-4),
            rf"length is ({NUMBER})": lambda n: np.isclose(np.linalg.norm(mine), float(n), 1e-3),
        }
        for words, holds in relations.items():
            if mine is not None and (found := re.search(words, result.headline.text)):
                assert holds(found[1]), feedback_text(result)
                claims += 1
    assert not re.search(r"\de-(1[3-9]|[2-9]\d)", f"{said} {case.actual} {case.expected}")
    return claims


def written_in(figure):
    panels = ElementTree.fromstring(figure.markup).find("div")
    return [[text.text.replace("−", "-") for text in panel.iter("text")] for panel in panels]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(EXERCISES), st.lists(st.sampled_from(CHANGES), min_size=4, max_size=4))
def test_every_number_in_a_sentence_or_a_picture_agrees_with_the_boxes(name, changes):
    rng, outcomes = np.random.default_rng(0), []
    for case in suite(name).cases:
        values = [
            changes[2 + place % 2](changes[place % 2](np.asarray(value), rng), rng)
            for place, value in enumerate(case.expected.values())
        ]
        outcomes.append(Outcome(values if len(values) > 1 else values[0]))
    result = assess(suite(name), Run((Located(name, "found"),), tuple(outcomes)), 10)
    assert result.staff_message is None
    if result.case is None:
        return
    assert assert_true(result) or not re.search(r"` is -?\d", result.case.difference)
    for figure in result.figures:
        if (
            figure.caption.endswith("given your signs.")
            and len(numbers_in(result.case.actual["A"])) < 6
        ):
            mine, right = (
                numbers_in(side["A"]) for side in (result.case.actual, result.case.expected)
            )
            drawn = np.array(written_in(figure), dtype=float)
            assert drawn == pytest.approx(
                np.array([mine, right, mine - right]).reshape(3, -1), 0.01, 0.0051
            )


def test_the_expected_box_takes_the_students_sign(tmp_path):
    exercise = small_suite(tmp_path, "lambda x: x / 5", {"x": [3, 4]}, "returns: up_to_sign")
    case = assessed(exercise, lambda x: [-0.7, -0.8]).case
    assert "should be -0.6" in case.difference
    assert case.expected == {"result": "[-0.6, -0.8]\nsign matched to yours"}


def test_a_box_has_the_digits_and_the_entry_that_the_sentence_quotes(tmp_path):
    exercise = small_suite(tmp_path, "lambda x: x", {"x": "np.ones(40, int)"}, "returns: exact")
    result = assessed(exercise, lambda x: x + 1e-8 * (np.arange(40) == 30))
    assert result.case.actual["result"].endswith("\n[30] is 1.00000001")
    assert assert_true(result)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda x: x.var(ddof=1), "N − 1 where the task has N"),
        (lambda x: x.var() * (1 - 1 / len(x)), "N − 1 where the task has N"),
        (lambda x: x.var() * len(x), "A sum and a mean"),
        (lambda x: x.var() * len(x) ** 0.5, "Check what you multiply"),
    ],
)
def test_only_a_factor_of_n_is_called_a_sum_for_a_mean(tmp_path, answer, advice):
    exercise = small_suite(tmp_path, "lambda x: x.var()", {"x": "rng.normal(size=3 + index)"})
    said = told(assessed(exercise, answer))
    assert advice in said
    assert ("sum and a mean" in said) == ("sum and a mean" in advice)


def test_only_students_with_the_same_fault_share_a_failure_kind(tmp_path):
    exercise = small_suite(tmp_path, "lambda x: x", {"x": "rng.normal(size=3)"})
    answers = ["2 * x", "x + x", "3 * x", "y", "y if x[0] < 1 else x", "z"]
    kinds = [assessed(exercise, eval(f"lambda x: {code}", {})).failure_kind for code in answers]
    assert [kinds.index(kind) for kind in kinds] == [0, 0, 2, 3, 3, 5]


def test_a_case_is_called_the_smallest_only_if_it_is(tmp_path):
    exercise = small_suite(tmp_path, "lambda x: x", {"x": "rng.normal(size=1 + index)"})
    assert "Smallest failing" in feedback_text(assessed(exercise, np.cos))
    assert "A failing case" in feedback_text(assessed(exercise, lambda x: -x))


def mistake_of(exercise, name):
    return next(
        m.function for m in Course().exercises[exercise].reference.mistakes if m.name == name
    )


@pytest.mark.parametrize("name", ["empty_cluster_becomes_zero", "empty_cluster_becomes_nan"])
def test_an_empty_cluster_is_drawn_on_a_case_in_which_it_can_be_seen(name):
    result = assessed(suite("kmeans_vq"), mistake_of("kmeans_vq", name))
    yours, expected = (
        {p.get("d").split("m")[0] for p in panel.iter("path") if "centre" in p.get("class")}
        for panel in ElementTree.fromstring(result.figures[0].markup).find("div")
    )
    assert len(expected) > 1 and yours != expected


@pytest.mark.parametrize(
    "name", ["smallest_first", "no_square_root", "u_not_rescaled", "returns_v"]
)
def test_wrong_factors_never_draw_a_difference_of_zeros(name):
    result = assessed(suite("svd_from_eigh"), mistake_of("svd_from_eigh", name))
    assert result.figures
    assert all(set(written_in(figure)[2]) != {"0"} for figure in result.figures)


def test_a_picture_writes_equal_numbers_alike_and_a_small_difference_as_it_is(tmp_path):
    picture = "pictures: [{kind: difference, caption: C, shows: {yours: result, expected: x}}]"
    exercise = small_suite(tmp_path, "lambda x: x", {"x": [1.425, 1.425, 9]}, picture)
    (figure,) = assessed(exercise, lambda x: x + np.array([-3e-16, 3e-16, 0.002])).figures
    yours, expected, difference = written_in(figure)
    assert len({*yours[:2], *expected[:2]}) == 1
    assert difference == ["0", "0", "2e-3"]
    (figure,) = assessed(exercise, lambda x: x * 1e15).figures
    assert written_in(figure)[1] == expected
