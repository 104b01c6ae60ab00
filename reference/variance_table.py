import statistics

import pandas as pd

from grader import alternative, mistake


def variance_table(df):
    variances = df.var(numeric_only=True).sort_values(ascending=False)
    return pd.DataFrame({"variance": variances, "share": variances / variances.sum()})


@alternative
def column_by_column(df):
    names = [name for name in df if pd.api.types.is_numeric_dtype(df[name])]
    variances = {name: statistics.variance(df[name].tolist()) for name in names}
    total = sum(variances.values())
    rows = [(name, variance / total, variance) for name, variance in variances.items()]
    table = pd.DataFrame(rows, columns=["column", "share", "variance"])
    return table.set_index("column").sort_values("share").iloc[::-1]


def _table(variances):
    variances = variances.sort_values(ascending=False)
    return pd.DataFrame({"variance": variances, "share": variances / variances.sum()})


@mistake
def divides_by_n(df):
    """Your variances divide by n, as NumPy's `var` does. The task asks for n - 1, which is what
    pandas uses and what `ddof=1` gives."""
    return _table(df.var(numeric_only=True, ddof=0))


@mistake
def standard_deviations(df):
    """Your table holds standard deviations. The variance is the square of one."""
    return _table(df.std(numeric_only=True))


@mistake
def smallest_first(df):
    """Your rows go from the smallest variance up. `sort_values` rises unless you pass
    `ascending=False`."""
    return variance_table(df).iloc[::-1]


@mistake
def not_sorted(df):
    """Your rows are in the order of the columns of `df`. `sort_values` returns a sorted copy, so
    keep what it returns."""
    return variance_table(df).loc[df.select_dtypes("number").columns]


@mistake
def floats_only(df):
    """You leave out the columns of whole numbers. `select_dtypes("number")` keeps those too."""
    return _table(df.select_dtypes("float").var())


@mistake
def share_in_percent(df):
    """Your shares are percentages. They should add up to 1."""
    return variance_table(df).assign(share=lambda table: 100 * table["share"])


@mistake
def cumulative_share(df):
    """Your shares are running totals. Each row should hold only its own column's share."""
    return variance_table(df).assign(share=lambda table: table["share"].cumsum())
