import pytest

from grader.execution.runtime.live import run_live
from grader.grading.assess import assess
from tests.courses import write_course
from tests.grading.diagnosis.running import suite_of

pytest.importorskip("pandas")

SPEC = """\
title: Totals
function: totals(df)
statement: Add them up.
types: {df: table}
returns: {table: close}
cases:
  sales:
    count: 3
    inputs: {df: "{'shop': list('abcab'), 'cups': rng.normal(size=5), 'pies': rng.normal(size=5)}"}
"""
SUMS = "df.groupby('shop').sum()"
FLAT = f"{SUMS}.reset_index()"


def headline(tmp_path, right, mine):
    course = write_course(tmp_path, totals=(SPEC, f"def totals(df): return {right}"))
    suite = suite_of(course, "totals")
    result = assess(suite, run_live(suite.task, {"totals": eval(f"lambda df: {mine}")}), 1)
    assert result.staff_message is None
    return result.headline


@pytest.mark.parametrize(
    ("right", "mine", "mistake"),
    [
        (SUMS, FLAT, "index_reset"),
        (SUMS, f"{FLAT}[['cups', 'pies', 'shop']]", "index_reset"),
        (f"{SUMS}['cups']", f"{SUMS}['cups'].reset_index()", "index_reset"),
        (SUMS, f"{SUMS}.reset_index(drop=True)", "index_dropped"),
        (FLAT, SUMS, "index_not_reset"),
        (SUMS, f"{SUMS}.T", "transposed_table"),
        (SUMS, f"{SUMS}.set_axis(['pies', 'cups'], axis=1)", "columns_mislabelled"),
        (SUMS, f"{SUMS}[::-1]", "rows_out_of_order"),
        ("df[2:].reset_index(drop=True)", "df[2:]", "index_not_renumbered"),
    ],
)
def test_a_slip_with_labels_is_named(tmp_path, right, mine, mistake):
    assert headline(tmp_path, right, mine).mistake == mistake


@pytest.mark.parametrize(
    ("mine", "text"),
    [
        (f"{SUMS}[['cups']]", "lacks the column 'pies'"),
        (f"{SUMS}['cups']", "is a Series of length 3, but should be a DataFrame"),
        (f"{SUMS}.to_numpy()", "but should be a DataFrame"),
        ("df.groupby('shop').max()", "`table.loc['a', 'cups']` is"),
    ],
)
def test_advice_on_a_table_is_never_about_arrays(tmp_path, mine, text):
    told = headline(tmp_path, SUMS, mine)
    assert text in told.text
    assert "axis" not in told.advice
