import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.values import (
    Rule,
    Target,
    as_results,
    as_shown,
    as_stated,
    compare,
    conform,
    nudged_inputs,
)
from grader.values.codec import plain
from grader.values.description import write_value

pd = pytest.importorskip("pandas")

FRAME = pd.DataFrame(
    {"mass": [3e6, 2e6, 1e6], "share": [0.5, 0.25, np.nan], "site": ["x", None, "z"]},
    index=["a", "b", "c"],
)
SERIES = FRAME["mass"]


def said(actual, expected=FRAME, *how, **options):
    difference = compare(Rule(*how, **options), plain(actual), plain(expected))
    return difference and difference.sentence("t")


@pytest.mark.parametrize(
    "same",
    [
        FRAME[["site", "share", "mass"]],
        FRAME.convert_dtypes(),
        FRAME.astype(object),
        FRAME.astype({"site": "category", "mass": int}),
        FRAME.rename_axis("name"),
        FRAME.assign(mass=SERIES + 1),
    ],
)
def test_storage_names_and_the_order_of_columns_are_free(same):
    assert said(same) is None


@pytest.mark.parametrize(
    ("wrong", "sentence"),
    [
        (FRAME.drop(columns="share"), "`t` lacks the column 'share'."),
        (FRAME.reset_index(), "`t` has the extra column 'index'."),
        (FRAME.reset_index(drop=True), "`t` lacks the row 'a', and has the extra row 0."),
        (pd.concat([FRAME, FRAME[:1]]), "`t` has another row 'a'."),
        (FRAME[::-1], "`t` has its rows in the wrong order: 'c' stands where 'a' should."),
        (
            FRAME.assign(share=[0.5, 0.26, None]),
            "`t.loc['b', 'share']` is 0.26, but should be 0.25.",
        ),
        (FRAME.fillna({"share": 0}), "`t.loc['c', 'share']` is 0, but should be nan."),
        (FRAME.replace("z", "y"), "`t.loc['c', 'site']` is 'y', but should be 'z'."),
        (SERIES, "`t` is a Series of length 3, but should be a DataFrame of shape (3, 3)."),
        (np.eye(3), "`t` is an array of shape (3, 3), but should be a DataFrame of shape (3, 3)."),
    ],
)
def test_the_difference_names_the_label_or_the_cell(wrong, sentence):
    assert said(wrong) == sentence


def test_right_numbers_under_the_wrong_labels_are_wrong():
    swapped = SERIES.set_axis(["b", "a", "c"])
    assert "wrong order" in said(swapped, SERIES)
    assert said(swapped, SERIES, row_order=False) == (
        "`t.loc['b']` is 3000000, but should be 2000000."
    )
    assert said(swapped, SERIES, row_labels=False) is None


def test_each_order_can_be_free_or_not():
    assert said(FRAME[::-1], row_order=False) is None
    assert said(FRAME[::-1], FRAME, "permutation") is None
    assert "columns in the wrong order" in said(FRAME.iloc[:, ::-1], column_order=True)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.permutations(range(6)), st.booleans())
def test_rows_in_any_order_are_matched_through_ties_and_rounding(order, row_labels):
    right = pd.DataFrame({"x": [0.3, 0.3, 0.3, 1, np.nan, 1], "y": [1, 2, 3, 4, 5, 5]}, [7] * 6)
    mine = right.iloc[order].assign(x=lambda frame: frame.x + np.arange(6) * 1e-12)
    assert said(mine, right, row_order=False, row_labels=row_labels) is None
    assert said(mine.replace(3, 2), right, row_order=False, row_labels=row_labels)


def test_without_labels_the_missing_row_is_quoted():
    mine = FRAME.replace("z", "y")[::-1]
    assert said(mine, row_order=False, row_labels=False) == (
        "`t` lacks a row that holds 1000000, nan, 'z'."
    )


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2026-01-01", periods=3),
        pd.period_range("2026-01", periods=3, freq="M"),
        pd.to_timedelta([1, 2, 3], unit="h"),
        pd.cut([1, 5, 9], 3),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), (None, 1)]),
        [0.1, 0.3, np.nan],
    ],
)
def test_labels_of_any_type_are_kept(index):
    series = pd.Series([1, 2, 3], index)
    assert said(series.copy(), series) is None
    assert said(series[::-1], series, row_order=False) is None
    assert said(series.set_axis(series.index[::-1]), series, row_order=False)


def test_rules_about_vectors_apply_after_labels_are_matched():
    right = pd.DataFrame({"u": [0.6, 0.8], "v": [0.8, -0.6]}, ["a", "b"])
    mine = pd.DataFrame({"v": [-0.8, 0.6], "u": [0.6, 0.8]}, ["a", "b"])
    assert said(mine, right, "up_to_sign", each="column") is None
    assert said(mine.replace(-0.8, -0.9), right, "up_to_sign", each="column") == (
        "`t.loc['a', 'v']` is -0.9, but should be -0.8 (allowing for sign)."
    )


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (SERIES, SERIES.to_numpy()),
        (SERIES.to_frame(), SERIES.tolist()),
        ([SERIES, SERIES], np.array([SERIES, SERIES])),
        (pd.Series(["p", "q"]), ["p", "q"]),
        (pd.DataFrame({"n": [1], "s": ["p"]}), [[1, "p"]]),
        ({"k": pd.Series([2.0])}, {"k": 2.0}),
        (np.array([4, 5]), pd.Series([4, 5])),
    ],
)
def test_a_table_still_stands_for_an_array_or_a_list(actual, expected):
    assert said(actual, expected) is None
    assert Target(Rule(), plain(expected)).accepts(plain(actual))


def test_a_series_unpacks_into_several_results():
    assert as_results(plain(SERIES)) == [3e6, 2e6, 1e6]


def test_the_expected_table_is_shown_in_the_students_order():
    mine = FRAME.iloc[::-1, :0:-1].assign(share=[np.nan, 1e-17, 0.5])
    shown = as_shown(Rule(row_order=False), plain(mine), plain(FRAME.iloc[:, 1:]))
    assert [write_value(table).splitlines()[:3] for table in shown] == [
        ["   site  share", "c   'z'    nan", "b   nan      0"],
        ["   site  share", "c   'z'    nan", "b   nan   0.25"],
    ]


def test_a_check_sees_pandas_with_the_expected_order_of_columns():
    seen = conform(plain(FRAME.iloc[:, ::-1]), plain(FRAME))
    pd.testing.assert_frame_equal(seen.iloc[:, :2], FRAME.iloc[:, :2])
    pd.testing.assert_series_equal(conform(plain(SERIES), plain(SERIES)), SERIES)


@pytest.mark.parametrize(
    "stated",
    [[[1, 3], [2, 4]], {"y": [3, 4], "x": [1, 2]}, {"x": {"a": 1, "b": 2}, "y": {"b": 4, "a": 3}}],
)
def test_an_example_states_a_table_with_lists_or_mappings(stated):
    right = plain(pd.DataFrame({"x": [1, 2], "y": [3, 4]}, ["a", "b"]))
    assert compare(Rule(), as_stated(stated, right), right) is None


def test_a_nudge_moves_floats_and_keeps_equal_cells_equal():
    frame = pd.DataFrame({"x": [0.5, 0.5, 2, np.nan], "n": [1, 2, 3, 4], "s": list("abcd")})
    before = pickle.dumps(frame)
    up, down = nudged_inputs({"f": frame, "s": frame.x}, 1e-10, None, np.random.default_rng(0))
    for moved in (up, down):
        pd.testing.assert_frame_equal(moved["f"], frame)
        pd.testing.assert_series_equal(moved["s"], frame.x)
        assert moved["f"].x[0] == moved["f"].x[1] != 0.5
    assert (up["s"][2] - 2) * (down["s"][2] - 2) < 0
    assert pickle.dumps(frame) == before


def test_large_integers_beside_a_missing_cell_are_not_rounded():
    mine, right = (pd.Series([2**60 + n, None], dtype="Int64") for n in (0, 1))
    assert said(mine, right, "exact")


def test_a_check_gets_no_nan_that_the_reference_does_not_give():
    assert said(FRAME.assign(mass=7), FRAME, "shape") is None
    assert said(FRAME.assign(mass=np.nan), FRAME, "shape") == "`t['mass']` holds NaN or inf."


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(),
        FRAME[:0],
        FRAME[[]],
        FRAME[["mass", "mass"]],
        FRAME.groupby("site").agg(["mean", "max"]),
        FRAME.groupby("site").mass.agg(list),
        FRAME.describe(include="all"),
        SERIES.astype(np.longdouble),
        pd.Series([True, None], dtype="boolean"),
    ],
)
def test_any_table_equals_itself_and_can_be_shown(table):
    assert said(table, table, "exact") is None
    assert said(table[::-1], table, row_order=False, row_labels=False) is None
    assert write_value(table) == write_value(plain(table))
