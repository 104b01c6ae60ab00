import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.values import Opaque, Rule, compare

CLOSE, EXACT = Rule(), Rule("exact")
VECTOR = np.array([1.0, 2.0, 3.0])


@pytest.mark.parametrize(
    "actual",
    [
        [1, 2, 3],
        (1.0, 2.0, 3.0),
        VECTOR[:, None],
        VECTOR[None],
        VECTOR + 0j,
        VECTOR.astype(np.uint8),
        [np.array([1.0]), np.array([2.0]), np.array([3.0])],
    ],
)
@pytest.mark.parametrize("rule", [CLOSE, EXACT])
def test_a_vector_is_the_same_in_any_wrapping(rule, actual):
    assert compare(rule, actual, VECTOR) is None


@pytest.mark.parametrize(
    ("actual", "expected", "kind"),
    [
        (1.0, np.ones(3), "shape"),
        (np.ones(3), 1.0, "shape"),
        (np.ones(3), np.ones((3, 3)), "shape"),
        (np.ones((1, 3)), np.ones((3, 1)), "shape"),
        (np.ones(6), np.ones((2, 3)), "shape"),
        ([], np.ones(1), "shape"),
        (None, 0.0, "missing"),
        ("1", 1.0, "type"),
        ([[1], [2, 3]], VECTOR, "type"),
        (Opaque("Anything"), 1.0, "type"),
        (Opaque("Anything"), Opaque("Anything"), "type"),
        (np.nan, 0.0, "not_finite"),
        ([1, np.inf, 3], VECTOR, "not_finite"),
        (0.0, np.nan, "value"),
        (1e308, np.inf, "value"),
        ([np.inf, 2.0], [np.inf, 1.0], "value"),
        (VECTOR + 1j, VECTOR, "value"),
        (np.array([0], np.uint8), np.array([1], np.uint8), "value"),
    ],
)
def test_what_differs(actual, expected, kind):
    assert compare(CLOSE, actual, expected).kind == kind


def test_strict_shape_refuses_a_column():
    assert compare(Rule(strict_shape=True), VECTOR[:, None], VECTOR).kind == "shape"


def test_tolerance_follows_the_largest_entry():
    assert compare(CLOSE, [1e6, 1e-7], [1e6, 0]) is None
    assert compare(CLOSE, [1e-3, 1e-7], [1e-3, 0]).where == "[1]"


@pytest.mark.parametrize("big", [2**53, 2**63, 2**80])
def test_exact_integers_are_never_rounded(big):
    assert compare(EXACT, float(big), big + 1)
    assert compare(EXACT, [float(big), 1], [big + 1, 1])
    assert compare(EXACT, [big + 2, 1.0], [big + 1, 1])
    assert compare(EXACT, [[big, 1]], [[big + 1, 1]])
    assert compare(EXACT, (big + 1, 1.0), [big + 1, 1]) is None


def test_a_difference_never_shows_two_equal_looking_values():
    assert compare(EXACT, 0.1 + 0.2, 0.3).text == ("is 0.30000000000000004, but should be 0.3")
    text = compare(EXACT, "a" * 500 + "x", "a" * 500 + "y").text
    assert "ax'" in text
    assert "ay'" in text


def test_nested_values_name_the_path():
    expected = {"name": "a", "rows": [{"mean": 1.5}, {"mean": 2.5}], "tags": {1, 2}, "no": None}
    same = {**expected, "rows": ({"mean": 1.5000001}, {"mean": 2.5})}
    assert compare(CLOSE, same, expected) is None
    wrong = {**expected, "rows": [{"mean": 1.5}, {"mean": 3}]}
    assert compare(CLOSE, wrong, expected).sentence("r") == (
        "`r['rows'][1]['mean']` is 3, but should be 2.5."
    )
    assert compare(CLOSE, {**expected, "tags": {1}}, expected).text == "lacks the member 2"
    assert compare(CLOSE, {**expected, 7: 1}, expected).text == "should not have the key 7"


def test_words_in_any_order_keep_their_counts():
    rule = Rule("permutation")
    assert compare(rule, ["b", "a", "a"], ["a", "a", "b"]) is None
    assert compare(rule, ["b", "b", "a"], ["a", "a", "b"]).where == "[1]"


leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(400, 500).map(lambda n: 10**n)
    | st.floats()
    | st.complex_numbers()
    | st.text(max_size=3)
    | st.just(Opaque("thing"))
    | st.lists(st.floats(), max_size=4).map(np.array)
    | st.lists(st.floats(), min_size=4, max_size=4).map(lambda x: np.reshape(x, (2, 2)))
    | st.lists(st.booleans(), min_size=3, max_size=3).map(np.array)
)
anything = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=6,
)
NAMES = "exact close up_to_sign up_to_scale permutation signed_permutation subspace clustering"


@pytest.mark.parametrize("name", NAMES.split())
@given(actual=anything)
def test_no_returned_value_breaks_the_comparison(name, actual):
    for expected in (np.array([[17.0, 19.0], [34.0, 38.0]]), [17.0, 17.0, 23.0], {"a": "bcde"}):
        difference = compare(Rule(name), actual, expected)
        if name in ("exact", "close"):
            assert difference is not None
        assert difference is None or difference.sentence("x").startswith("`x")


@pytest.mark.parametrize(("entry", "words"), [("2", "a string"), (None, "None")])
def test_an_entry_that_is_no_number_is_named(entry, words):
    difference = compare(CLOSE, [1, entry, 3], VECTOR)
    assert f"a list of length 3 that holds {words}, but" in difference.text
