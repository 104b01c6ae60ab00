"""pandas' DataFrame and Series, which keep their labels and are compared by them.

Names of axes, a Series' name and the types in which cells are stored are free.
"""

import datetime
import sys
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from ..comparison import as_shown, compare
from ..description import DIGITS, GAP, MOST_ITEMS, quote, shorten, write_part
from ..difference import Difference, wrong_kind
from ..kind import Kind, Opaque, Record, Siblings
from ..numbers import Array, as_inexact, as_numbers, is_finite, tolerance_for
from ..rule import FREEDOMS, Rule

MOST_COLUMNS = 8
LONGEST_CELL = 30
# Labels that are computed floats match to this many digits.
LABEL_DIGITS = 8

# Numbers as an array, in which NaN is a missing cell. Anything else as a list, in which None is.
Cells = Array | list[Any]


@dataclass(frozen=True, eq=False)
class Table(Record):
    """`cells` has a column for each label in `columns`. A Series has one, labelled by its name."""

    index: Cells
    columns: list[Any]
    cells: list[Cells]
    is_series: bool = False

    def __post_init__(self) -> None:
        if not (
            type(self.columns) is type(self.cells) is list
            and type(self.is_series) is bool
            and len(self.columns) == len(self.cells)
            and (len(self.cells) == 1 or not self.is_series)
            and all(map(_is_column, [self.index, *self.cells]))
            and all(len(column) == len(self.index) for column in self.cells)
        ):
            raise ValueError("expected a label for each column, and a cell in it for each row")

    def bare(self) -> Any:
        if self.is_series:
            return self.cells[0]
        if not self.cells:
            return np.zeros((len(self.index), 0))
        if all(isinstance(column, np.ndarray) for column in self.cells):
            return np.column_stack(self.cells)
        return [list(row) for row in zip(*map(_listed, self.cells), strict=True)]

    def take(self, rows: Any, columns: Any) -> "Table":
        """The rows and columns at these positions."""
        labels, cells = [self.columns[j] for j in columns], [self.cells[j] for j in columns]
        taken = [_taken(column, rows) for column in cells]
        return Table(_taken(self.index, rows), labels, taken, self.is_series)

    def has_labels(self) -> bool:
        """Whether the rows or columns have labels other than 0, 1, 2, …"""
        axes = [self.index] if self.is_series else [self.index, self.columns]
        return any(_keys(labels) != list(range(len(labels))) for labels in axes)


class Tables(Kind):
    types = (Table,)
    library = ("pandas.DataFrame", "pandas.Series")

    def to_plain(self, value: Any) -> Any:
        if value.ndim == 1:
            return Table(_column(value.index), [_cell(value.name)], [_column(value)], True)
        cells = [_column(column) for _, column in value.items()]
        return Table(_column(value.index), _listed(_column(value.columns)), cells)

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        if not isinstance(actual, Table):
            if expected.has_labels():
                return wrong_kind(actual, self.describe(expected))
            return compare(rule, actual, expected.bare(), siblings)
        if actual.is_series != expected.is_series and (
            rule.strict_shape or len(actual.cells) != 1 or len(expected.cells) != 1
        ):
            return wrong_kind(actual, self.describe(expected))
        if rule.compare == "any":
            return None
        right = _aligned(rule, actual, expected)
        if isinstance(right, Difference):
            return right
        if rule.judges_value:
            return _compare_cells(rule, actual, right, siblings)
        # A check gets numbers where the reference gives them, and no NaN that it does not.
        for label, mine, cells in zip(actual.columns, actual.cells, right.cells, strict=True):
            if (
                isinstance(cells, np.ndarray)
                and is_finite(cells)
                and (found := compare(rule, mine, cells))
            ):
                return found if actual.is_series else replace(found, where=f"[{quote(label)}]")
        return None

    def describe(self, value: Any) -> str:
        if value.is_series:
            return f"a Series of length {len(value.index)}"
        return f"a DataFrame of shape {len(value.index), len(value.columns)}"

    def show(self, value: Any, digits: int, depth: int) -> str:
        table = value if isinstance(value, Table) else self.to_plain(value)
        if depth > 2:
            return GAP

        def label(cell: Any) -> str:
            text = _write_cell(cell, digits)
            return text.strip("'") if isinstance(cell, str) else text

        texts = [["", *map(label, _listed(table.index[:MOST_ITEMS]))]]
        for name, cells in zip(table.columns[:MOST_COLUMNS], table.cells, strict=False):
            written = (_write_cell(cell, digits) for cell in _listed(cells[:MOST_ITEMS]))
            texts.append(["" if table.is_series else label(name), *written])
        columns = [[text.rjust(max(map(len, column))) for text in column] for column in texts]
        wider = [GAP] * (len(table.cells) > MOST_COLUMNS)
        lines = ["  ".join([*row, *wider]) for row in zip(*columns, strict=True)][table.is_series :]
        lines += [GAP] * (len(table.index) > MOST_ITEMS)
        return "\n".join([*lines, self.describe(table).removeprefix("a ")])

    def as_shown(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> tuple[Any, Any]:
        right = _aligned(rule, actual, expected) if isinstance(actual, Table) else None
        if not isinstance(right, Table):
            return actual, _without_noise(rule, expected)
        if _is_one_array(rule, actual, right):
            mine, nearest = as_shown(rule, _matrix(actual, right), right.bare(), siblings)
            return _with_cells(actual, mine), _with_cells(right, nearest)
        by_cell = _rule_for_cells(rule)
        pairs = [as_shown(by_cell, *pair) for pair in zip(actual.cells, right.cells, strict=True)]
        mine, nearest = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return replace(actual, cells=mine), replace(right, cells=nearest)

    def conform(self, value: Any, expected: Any) -> Any:
        if not isinstance(value, Table):
            value = self.as_stated(value, expected)
        if not isinstance(value, Table):
            return value
        # Only a course whose reference uses pandas ever comes here.
        pandas = import_module("pandas")
        index = pandas.Index(value.index, copy=True)
        if expected.is_series and len(value.cells) == 1:
            return pandas.Series(value.cells[0], index, name=value.columns[0], copy=True)
        frame = pandas.DataFrame(dict(enumerate(value.cells)), index)
        frame.columns = pandas.Index(value.columns)
        mine, right = _keys(value.columns), _keys(expected.columns)
        return frame.iloc[:, _positions(right, mine)] if _same_labels(mine, right) else frame

    def as_stated(self, stated: Any, expected: Any) -> Any:
        """Rows as lists, a Series as `{label: cell}`, or a DataFrame as `{column: cells}`."""
        if isinstance(stated, np.ndarray):
            stated = stated.tolist()
        try:
            if expected.is_series:
                columns, cells = expected.columns, [stated]
            elif isinstance(stated, dict):
                columns, cells = list(stated), list(stated.values())
            else:
                columns, cells = expected.columns, list(zip(*stated, strict=True))
            if not all(isinstance(column, dict) for column in cells):
                return Table(expected.index, columns, list(map(list, cells)), expected.is_series)
            index = list(cells[0])
            return Table(index, columns, [[c[i] for i in index] for c in cells], expected.is_series)
        except (LookupError, TypeError, ValueError):
            return stated

    def to_source(self, value: Any, write: Callable[[Any], str], imports: set[str]) -> str | None:
        """A call of the constructor, if that rebuilds the table exactly."""
        pandas, is_series = import_module("pandas"), value.ndim == 1
        parts = {"data": value.tolist() if is_series else value.to_dict("list")}
        parts |= {"name": value.name} if is_series else {}
        if not value.index.equals(pandas.RangeIndex(len(value))):
            parts["index"] = value.index.tolist()
        kind = "Series" if is_series else "DataFrame"
        source = f"pd.{kind}({', '.join(f'{key}={write(part)}' for key, part in parts.items())})"
        is_named = any(name is not None for axis in value.axes for name in axis.names)
        if is_named or "pickle.loads" in source or not value.equals(getattr(pandas, kind)(**parts)):
            return None
        imports.add("import pandas as pd")
        return source

    def numbers(self, value: Any) -> list[Array]:
        """Each distinct number once, so that equal cells stay equal and still group or join."""
        return [np.unique(column) for column in _number_columns(value).values()]

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        frame = value.to_frame().copy() if value.ndim == 1 else value.copy()
        for (place, column), moved in zip(_number_columns(value).items(), numbers, strict=True):
            frame.isetitem(place, moved[np.unique(column, return_inverse=True)[1]])
        return frame.iloc[:, 0].rename(value.name) if value.ndim == 1 else frame


# From pandas.


def _column(series: Any) -> Cells:
    """The cells of a Series or an Index."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biufc":
        return np.asarray(series)
    cells = [cell if type(cell) is str else _cell(cell) for cell in series.tolist()]
    # Nullable, categorical and object columns may hold nothing but numbers.
    if any(cell is not None for cell in cells) and all(map(_is_small_number, cells)):
        return np.array([np.nan if cell is None else cell for cell in cells])
    return cells


def _cell(cell: Any) -> Any:
    pandas = sys.modules["pandas"]
    if isinstance(cell, tuple):
        return tuple(map(_cell, cell))
    if pandas.api.types.is_scalar(cell) and pandas.isna(cell):
        return None
    times = datetime.date | datetime.time | datetime.timedelta | pandas.Period
    if isinstance(cell, times | pandas.Interval):
        return str(cell).removesuffix(" 00:00:00")
    return cell.item() if isinstance(cell, np.number | np.bool_) else cell


def _is_small_number(cell: Any) -> bool:
    return cell is None or isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 2**53)


def _number_columns(value: Any) -> dict[int, Array]:
    columns = [value] if value.ndim == 1 else [column for _, column in value.items()]
    return {
        place: column.to_numpy()
        for place, column in enumerate(columns)
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf"
    }


# Matching rows and columns.


def _aligned(rule: Rule, actual: Table, expected: Table) -> Table | Difference:
    """The expected table in the student's order, or what is wrong with the labels."""
    mine, right = _keys(actual.columns), _keys(expected.columns)
    if expected.is_series and len(mine) == 1:
        mine = right
    if not _same_labels(mine, right):
        return _wrong_labels(actual.columns, expected.columns, "column")
    if rule.column_order and mine != right:
        return _wrong_order(actual.columns, expected.columns, "column")
    expected = expected.take(np.arange(len(expected.index)), _positions(mine, right))
    if rule.row_labels:
        mine, right = _keys(actual.index), _keys(expected.index)
    else:
        mine, right = [0] * len(actual.index), [0] * len(expected.index)
        if mine != right:
            return Difference("shape", f"has {len(mine)} rows, but should have {len(right)}")
    if not _same_labels(mine, right):
        return _wrong_labels(actual.index, expected.index, "row")
    if rule.row_order and rule.compare != "permutation":
        return expected if mine == right else _wrong_order(actual.index, expected.index, "row")
    return _rows_matched(rule, actual, expected, [mine, *actual.cells], [right, *expected.cells])


def _rows_matched(
    rule: Rule, actual: Table, expected: Table, mine: list[Cells], right: list[Cells]
) -> Table | Difference:
    """The expected table with its rows in the student's order, or a row that the student lacks.

    Sorting both by label, and then by their cells, puts matching rows at equal positions.
    """
    ranks = [_ranks(rule, *pair) for pair in zip(mine, right, strict=True)]
    # Each column's rough rank comes before any column's exact one.
    keys = np.array([rough for rough, _ in ranks] + [exact for _, exact in ranks])
    my_order, right_order = (np.lexsort(keys[::-1, side]) for side in (0, 1))
    if not rule.row_labels and rule.judges_value:
        rows = [list(map(tuple, keys[: len(ranks), side].T.tolist())) for side in (0, 1)]
        if lacking := Counter(rows[1]) - Counter(rows[0]):
            row = expected.take([rows[1].index(next(iter(lacking)))], range(len(expected.cells)))
            cells = ", ".join(_write_cell(_listed(cell)[0], DIGITS) for cell in row.cells)
            return Difference("value", f"lacks a row that holds {shorten(cells, 200)}")
    return expected.take(right_order[my_order.argsort()], range(len(expected.cells)))


def _ranks(rule: Rule, mine: Cells, right: Cells) -> tuple[list[Any], list[Any]]:
    """For both columns, sort keys that are equal for cells within tolerance, and exact ones."""
    numbers = as_numbers(mine)
    if not isinstance(right, np.ndarray) or numbers is None or numbers.shape != right.shape:
        known = {key: rank for rank, key in enumerate(_keys(right))}
        ranks = [[known.get(key, -1) for key in _keys(column)] for column in (mine, right)]
        return ranks, ranks
    both = [as_inexact(numbers).real, as_inexact(right).real]
    tolerance = 0.0 if rule.compare == "exact" else tolerance_for(rule, both[1])
    rising = np.unique(both[1])
    apart = ~(np.diff(rising) <= 2 * tolerance)
    borders = np.nan_to_num((rising[:-1] / 2 + rising[1:] / 2)[apart], nan=np.finfo(float).max)
    return [borders.searchsorted(column) for column in both], both


def _keys(labels: Cells) -> list[Hashable]:
    return [label if type(label) in (str, int) else _key(label) for label in _listed(labels)]


def _key(label: Any) -> Hashable:
    if isinstance(label, float):
        if label != label:
            return None
        return float(f"{label:.{LABEL_DIGITS}g}") if label % 1 else label
    if isinstance(label, tuple | list):
        return tuple(map(_key, label))
    return label if label is None or isinstance(label, int | str | bytes) else quote(label)


def _same_labels(mine: list[Hashable], right: list[Hashable]) -> bool:
    # Only expected labels go into a hash table: a student's could be chosen to collide.
    known = Counter(right)
    return len(mine) == len(right) and known == Counter(key for key in mine if key in known)


def _positions(wanted: list[Hashable], among: list[Hashable]) -> list[int]:
    """Where each wanted label is. Repeats of one label are paired in their order."""
    places: dict[Hashable, list[int]] = {}
    for place in reversed(range(len(among))):
        places.setdefault(among[place], []).append(place)
    return [places[key].pop() for key in wanted]


def _wrong_labels(mine: Cells, right: Cells, axis: str) -> Difference:
    left = Counter(_keys(right))
    extra: list[str] = []
    for key, label in zip(_keys(mine), _listed(mine), strict=True):
        if left[key]:
            left[key] -= 1
        elif not extra:
            extra.append(f"has {'another' if key in left else 'the extra'} {axis} {quote(label)}")
    labels = zip(_keys(right), _listed(right), strict=True)
    lacking = next(([f"lacks the {axis} {quote(label)}"] for key, label in labels if left[key]), [])
    return Difference("labels", ", and ".join(lacking + extra))


def _wrong_order(mine: Cells, right: Cells, axis: str) -> Difference:
    pairs = enumerate(zip(_keys(mine), _keys(right), strict=True))
    place = next(place for place, (key, wanted) in pairs if key != wanted)
    found, wanted = quote(_listed(mine)[place]), quote(_listed(right)[place])
    return Difference(
        "labels", f"has its {axis}s in the wrong order: {found} stands where {wanted} should"
    )


# Comparing and showing cells, once they are aligned.


def _compare_cells(
    rule: Rule, actual: Table, right: Table, siblings: Siblings
) -> Difference | None:
    if _is_one_array(rule, actual, right):
        found = compare(rule, _matrix(actual, right), right.bare(), siblings)
        return _at_cell(found, actual, *found.index[:2]) if found and found.index else found
    by_cell = _rule_for_cells(rule)
    for column, (mine, wanted) in enumerate(zip(actual.cells, right.cells, strict=True)):
        if isinstance(mine, np.ndarray) and isinstance(wanted, np.ndarray):
            if found := compare(by_cell, mine, wanted):
                return _at_cell(found, actual, found.index[0], column)
            continue
        # Cells that are not all numbers: text mostly, which `==` settles.
        for row, (cell, right_cell) in enumerate(zip(_listed(mine), _listed(wanted), strict=True)):
            if type(cell) is str and type(right_cell) is str and cell == right_cell:
                continue
            if found := compare(by_cell, _missing_as_nan(cell), _missing_as_nan(right_cell)):
                return _at_cell(
                    replace(found, kind="value"), actual, row, column, within=found.where
                )
    return None


def _is_one_array(rule: Rule, actual: Table, right: Table) -> bool:
    """Whether the rule is about vectors, as `up_to_sign` is, and both tables hold only numbers."""
    whole = rule.compare in (*FREEDOMS, "clustering") and rule.compare != "permutation"
    columns = [*actual.cells, *right.cells]
    return whole and bool(columns) and all(isinstance(cells, np.ndarray) for cells in columns)


def _rule_for_cells(rule: Rule) -> Rule:
    return rule.compared_as("exact" if rule.compare == "exact" else "close")


def _matrix(actual: Table, right: Table) -> Any:
    return replace(actual, is_series=right.is_series).bare()


def _with_cells(table: Table, numbers: Array) -> Table:
    return replace(table, cells=list(numbers.T) if numbers.ndim == 2 else [numbers])


def _without_noise(rule: Rule, table: Table) -> Table:
    by_cell = _rule_for_cells(rule)
    return replace(table, cells=[as_shown(by_cell, None, column)[1] for column in table.cells])


def _at_cell(
    found: Difference, table: Table, row: int, column: int = 0, *, within: str = ""
) -> Difference:
    labels = [_listed(table.index[row : row + 1])[0], table.columns[column]]
    where = ", ".join(map(quote, labels[: 1 if table.is_series else 2]))
    return replace(found, where=f".loc[{where}]{within}", index=())


def _missing_as_nan(cell: Any) -> Any:
    return np.nan if cell is None else cell


def _write_cell(cell: Any, digits: int) -> str:
    if isinstance(cell, Record) and not isinstance(cell, Opaque):
        return GAP
    text = write_part(_missing_as_nan(cell), digits, 3)
    return shorten(text.replace("\n", " "), LONGEST_CELL)


def _is_column(cells: Any) -> bool:
    return type(cells) is list or (type(cells) is np.ndarray and cells.ndim == 1)


def _listed(cells: Cells) -> list[Any]:
    return cells if isinstance(cells, list) else cells.tolist()


def _taken(cells: Cells, rows: Any) -> Cells:
    return [cells[row] for row in rows] if isinstance(cells, list) else cells[rows]
