"""SciPy's sparse matrices and arrays. The format, stored zeros and repeated entries are free."""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..comparison import as_shown, compare
from ..description import GAP, MOST_ITEMS, write_part
from ..difference import Difference, wrong_kind
from ..kind import Kind, Record, Siblings
from ..numbers import Array, as_numbers, index_at
from ..rule import Rule

MOST_DIMENSIONS = 32


@dataclass(frozen=True, eq=False)
class Sparse(Record):
    """The non-zero `values`, and their `places` in the flattened matrix, in rising order."""

    shape: tuple[int, ...]
    places: Array
    values: Array

    def __post_init__(self) -> None:
        shape, places, values = self.shape, self.places, self.values
        if not (
            type(shape) is tuple
            and 0 < len(shape) <= MOST_DIMENSIONS
            and all(type(length) is int and 0 <= length < 2**63 for length in shape)
            and type(places) is type(values) is np.ndarray
            and places.dtype == np.int64
            and places.shape == values.shape == (places.size,)
            and (places[:-1] < places[1:]).all()
            and (not places.size or 0 <= places[0] <= int(places[-1]) < math.prod(shape) < 2**63)
        ):
            raise ValueError("expected rising places within the shape, and a value for each")

    def at(self, places: Array) -> Array:
        """The entries at rising `places`, among which are all of its own."""
        entries = np.zeros(len(places), self.values.dtype)
        entries[places.searchsorted(self.places)] = self.values
        return entries

    def dense(self) -> Array:
        return self.at(np.arange(math.prod(self.shape))).reshape(self.shape)

    def where(self, place: int) -> str:
        return str(list(index_at(place, self.shape)))


class SparseMatrices(Kind):
    types = (Sparse,)
    library = ("scipy.sparse.spmatrix", "scipy.sparse.sparray")

    def to_plain(self, value: Any) -> Any:
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        shape = tuple(map(int, entries.shape))
        indices = getattr(entries, "coords", None) or (entries.row, entries.col)
        places = np.asarray(np.ravel_multi_index(indices, shape), dtype=np.int64)
        kept = places.argsort()
        kept = kept[entries.data[kept] != 0]
        return Sparse(shape, places[kept], entries.data[kept])

    def compare(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> Difference | None:
        if not isinstance(actual, Sparse):
            return wrong_kind(actual, self.describe(expected))
        if rule.compare != "any" and actual.shape != expected.shape:
            return Difference("shape", f"has shape {actual.shape}, but should be {expected.shape}")
        if not rule.judges_value:
            return compare(rule, actual.values, actual.values)
        if rule.compare not in ("close", "exact"):
            return compare(rule, actual.dense(), expected.dense(), siblings)
        places = np.union1d(actual.places, expected.places)
        difference = compare(rule, actual.at(places), expected.at(places))
        if difference is None:
            return None
        return replace(difference, where=expected.where(places[difference.index[0]]))

    def describe(self, value: Any) -> str:
        return f"a sparse matrix of shape {value.shape}"

    def show(self, value: Any, digits: int, depth: int) -> str:
        value = value if isinstance(value, Sparse) else self.to_plain(value)
        if len(value.shape) <= 2 and 0 < min(value.shape) <= max(value.shape) <= MOST_ITEMS:
            return f"{write_part(value.dense(), digits, depth)}\nsparse"
        first = zip(value.places[:MOST_ITEMS], value.values, strict=False)
        lines = [f"{value.where(at)} = {write_part(entry, digits, depth)}" for at, entry in first]
        lines += [GAP] * (len(value.places) > MOST_ITEMS)
        return "\n".join([*lines, f"sparse, shape {value.shape}"])

    def as_shown(
        self, rule: Rule, actual: Any, expected: Any, siblings: Siblings
    ) -> tuple[Any, Any]:
        if not isinstance(actual, Sparse) or actual.shape != expected.shape:
            return actual, expected
        if rule.judges_value and rule.compare not in ("close", "exact"):
            mine, right = as_shown(rule, actual.dense(), expected.dense(), siblings)
            return _from_dense(mine), _from_dense(right)
        mine, right = as_shown(rule, actual.values, expected.values)
        return replace(actual, values=mine), replace(expected, values=right)

    def conform(self, value: Any, expected: Any) -> Any:
        if not isinstance(value, Sparse):
            return value
        # By name, since only a course whose reference uses SciPy ever comes here.
        sparse = importlib.import_module("scipy.sparse")
        indices = np.unravel_index(value.places, value.shape)
        matrix = sparse.coo_array((value.values.copy(), indices), value.shape)
        return matrix.tocsr() if value.shape == expected.shape and matrix.ndim <= 2 else matrix

    def as_stated(self, stated: Any, expected: Any) -> Any:
        numbers = as_numbers(stated)
        return _from_dense(numbers) if numbers is not None and numbers.ndim else stated

    def to_source(self, value: Any, write: Callable[[Any], str], imports: set[str]) -> str | None:
        if value.ndim != 2:
            return None
        imports.add("import scipy.sparse")
        entries, kind = value.tocoo(), type(value).__name__.rpartition("_")[2]
        parts = write((entries.data, (entries.row, entries.col)))
        return f"scipy.sparse.coo_{kind}({parts}, {value.shape}).asformat({value.format!r})"

    def numbers(self, value: Any) -> list[Array]:
        return [value.tocoo().data]

    def with_numbers(self, value: Any, numbers: list[Array]) -> Any:
        moved = value.tocoo(copy=True)
        moved.data = numbers[0]
        return moved.asformat(value.format)


def _from_dense(array: Array) -> Sparse:
    places = np.flatnonzero(array).astype(np.int64)
    return Sparse(array.shape, places, array.ravel()[places])
