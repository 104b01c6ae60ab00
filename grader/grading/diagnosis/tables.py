"""Slips with pandas that give a table the wrong labels or the wrong form."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import Any

import numpy as np

from ...values import Rule, compare
from ...values.kinds.tables import Table
from ..results import Headline
from .evidence import Diagnosis, Evidence

_MOST_LABELS_PERMUTED = 4
_SLIPS = {
    "index_reset": (
        "has the row labels in a column of their own, and 0, 1, 2, … as its index",
        "That is what `reset_index()` and `as_index=False` do. Leave that out, or put the labels "
        "back with `set_index`.",
    ),
    "transposed_table": (
        "has its rows and columns exchanged",
        "`.T` exchanges them again.",
    ),
    "index_not_reset": (
        "has in its index what should be a column",
        "`groupby` and `set_index` put labels there. `reset_index()` makes them a column again.",
    ),
    "index_dropped": (
        "has 0, 1, 2, … as its index, and has lost the row labels",
        "They go with `reset_index(drop=True)`, `ignore_index=True`, `.values` and `.to_numpy()`. "
        "Keep working on the labelled Series or DataFrame.",
    ),
    "index_not_renumbered": (
        "keeps the numbers that its rows had before",
        "`reset_index(drop=True)` numbers them from 0 again.",
    ),
    "columns_mislabelled": (
        "has the right columns of values, but under the wrong labels",
        "Columns are matched by their labels, so check which values each label is given.",
    ),
    "rows_out_of_order": (
        "has the right rows in the wrong order",
        "See what the task sorts by, and which way. `sort_values` rises by default, and returns a "
        "sorted copy, which you must keep.",
    ),
}


def reshaped_table(evidence: Evidence) -> Diagnosis | None:
    """Finds a table whose labels would be right after one step, in every case that it fails."""
    for name, wrong in evidence.wrong.items():
        rule = evidence.contract.results[name]
        if not isinstance(wrong[0].case.expected[name], Table):
            continue
        slips = (
            set(_slips(rule, answer.verdict.results[name], answer.case.expected[name]))
            for answer in wrong
        )
        if shared := set.intersection(*slips):
            mistake = next(slip for slip in _SLIPS if slip in shared)
            text, advice = _SLIPS[mistake]
            return Diagnosis(
                Headline("interface", f"Your `{name}` {text}.", advice, mistake), wrong[0]
            )
    return None


def _slips(rule: Rule, mine: Any, right: Any) -> Iterator[str]:
    if not isinstance(mine, Table) or not isinstance(right, Table):
        return
    exactly = rule.of_form()
    any_order = Rule("shape", row_order=False)

    def fits(table: Table, wanted: Table = right, how: Rule = any_order) -> bool:
        return compare(how, table, wanted) is None

    if fits(mine, how=exactly):
        if any(fits(each, how=rule) for each in _with_columns_relabelled(mine)):
            yield "columns_mislabelled"
        return
    if fits(mine):
        yield "rows_out_of_order"
        return
    if _is_numbered(mine) and any(map(fits, _indexed_by_a_column(mine, right))):
        yield "index_reset"
    if _is_numbered(right) and any(fits(mine, t) for t in _indexed_by_a_column(right, mine)):
        yield "index_not_reset"
    if not mine.is_series and (len(mine.index), len(mine.columns)) == _shape(right)[::-1]:
        cells: list[Any] = [np.zeros(len(mine.columns))] * len(mine.index)
        if fits(Table(mine.columns, list(mine.index), cells)):
            yield "transposed_table"
    if len(mine.index) == len(right.index) and _is_numbered(mine) != _is_numbered(right):
        relabelled = Table(right.index, mine.columns, mine.cells, mine.is_series)
        if _is_numbered(mine) and fits(relabelled):
            yield "index_dropped"
        elif fits(relabelled, how=rule):
            yield "index_not_renumbered"


def _with_columns_relabelled(table: Table) -> Iterator[Table]:
    """The table with its column labels reversed or, if they are few, in any other order."""
    labels = list(table.columns)
    orders = (
        permutations(labels) if len(labels) <= _MOST_LABELS_PERMUTED else [labels, labels[::-1]]
    )
    return (Table(table.index, list(order), table.cells) for order in islice(orders, 1, None))


def _shape(table: Table) -> tuple[int, int]:
    return len(table.index), len(table.columns)


def _is_numbered(table: Table) -> bool:
    index = table.index
    return isinstance(index, np.ndarray) and np.array_equal(np.sort(index), range(len(index)))


def _indexed_by_a_column(table: Table, other: Table) -> Iterator[Table]:
    """The table with the columns that `other` does not have as its index."""
    extra = len(table.columns) - len(other.columns)
    if not 0 < extra <= 3:
        return
    places = range(len(table.columns))
    named = [at for at in places if not any(_equal(table.columns[at], c) for c in other.columns)]
    for keys in (list(places[:extra]), named):
        if len(keys) == extra:
            rest = table.take(np.arange(len(table.index)), [at for at in places if at not in keys])
            levels = [table.cells[at] for at in keys]
            index = levels[0] if extra == 1 else list(zip(*levels, strict=True))
            yield Table(index, rest.columns, rest.cells)


def _equal(label: Any, other: Any) -> bool:
    return type(label) is type(other) and isinstance(label, str | int) and label == other
