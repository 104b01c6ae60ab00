"""A value with its Python type, for an `assert` that is evaluated outside the student's process.

Plain data forgets that a number was NumPy's or a list an Index, and an author's `==` does not.
A snapshot is `(tag, *fields)`, and is plain data.
"""

import numbers
import sys
from collections.abc import KeysView
from dataclasses import dataclass
from decimal import Decimal
from importlib import import_module
from typing import Any

import numpy as np

from .comparison import conform
from .decoding import Decoder
from .encoding import Encoder
from .kind import library_kind

_AS_THEY_ARE = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_LONGEST_NAME = 100


class Undecidable(Exception):
    """Only the student's process could tell whether two of its objects are equal."""


@dataclass(frozen=True, eq=False)
class TypeName:
    """Stands for a class, and equals the class of that name."""

    module: str
    name: str

    def __eq__(self, other: object) -> bool:
        if isinstance(other, type):
            other = TypeName(other.__module__, other.__qualname__)
        return isinstance(other, TypeName) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return (
            self.name if self.module in ("builtins", "__main__") else f"{self.module}.{self.name}"
        )


@dataclass(frozen=True, eq=False)
class Foreign:
    """Stands for an object that is not data. It equals itself, and no data."""

    type_name: str
    identity: int

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Foreign) and other.identity != self.identity:
            raise Undecidable
        return isinstance(other, Foreign)

    def __hash__(self) -> int:
        return self.identity

    def __repr__(self) -> str:
        return f"an object of type {self.type_name}"


def snapshot(value: object, encoder: Encoder) -> bytes:
    """The value as it is now. Later changes to it do not reach the snapshot."""
    return b"".join(encoder.encode(_tagged(value)))


def restored(data: bytes, decoder: Decoder) -> Any:
    """The value that a snapshot was taken of. Raises an Exception if `data` is not one."""
    return _untagged(decoder.decode(memoryview(data)))


def _tagged(value: Any) -> tuple[Any, ...]:
    kind = type(value)
    if issubclass(kind, np.ndarray | np.generic):
        return _tagged_array(value)
    if issubclass(kind, _AS_THEY_ARE) or isinstance(value, numbers.Number | Decimal):
        return "plain", value
    for name, container in _CONTAINERS.items():
        if issubclass(kind, container):
            if {*map(type, value)} <= {*_AS_THEY_ARE}:
                return "flat", name, list(value)
            return "items", name, [_tagged(item) for item in value]
    if issubclass(kind, dict):
        return "dict", [(_tagged(key), _tagged(item)) for key, item in value.items()]
    if isinstance(value, KeysView):
        return "keys", [_tagged(key) for key in value]
    if issubclass(kind, type):
        return "type", str(value.__module__), value.__qualname__
    if issubclass(kind, np.dtype):
        return "dtype", value.str
    if kind is range:
        return "range", value.start, value.stop, value.step
    return ("...",) if value is ... else _tagged_object(value)


def _tagged_array(value: Any) -> tuple[Any, ...]:
    array, is_scalar = np.asarray(value), isinstance(value, np.generic)
    if array.dtype.kind in "biufc":
        return "numbers", array, is_scalar
    cells = array.astype(str) if array.dtype.kind in "mM" else array
    return "array", _tagged(cells.ravel().tolist()), array.shape, array.dtype.kind, is_scalar


def _tagged_object(value: Any) -> tuple[Any, ...]:
    pandas, torch = sys.modules.get("pandas"), sys.modules.get("torch")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
        types = list(value.dtypes) if value.ndim == 2 else [value.dtype]
        return "table", value, [*map(str, types)], list(value.index.names)
    if pandas and isinstance(value, pandas.Index):
        return "index", _tagged(value.tolist())
    if pandas and isinstance(value, pandas.api.extensions.ExtensionArray):
        return _tagged_array(value)
    if torch and isinstance(value, torch.Tensor) and library_kind(value):
        return "tensor", value
    return "object", type(value).__name__[:_LONGEST_NAME], id(value)


def _untagged(tagged: Any) -> Any:
    match tagged:
        case "plain", value:
            return value
        case "flat", name, items:
            return _CONTAINERS[name](items)
        case "items", name, items:
            return _CONTAINERS[name](map(_untagged, items))
        case "dict", pairs:
            return {_untagged(key): _untagged(item) for key, item in pairs}
        case "keys", keys:
            return dict.fromkeys(map(_untagged, keys)).keys()
        case "numbers", array, is_scalar:
            return array[()] if is_scalar else array
        case "array", items, shape, kind, is_scalar:
            array = np.fromiter(_untagged(items), object).reshape(shape)
            array = array.astype(kind) if kind in ("U", "S", "M") else array
            return array[()] if is_scalar else array
        case "type", str(module), str(name):
            return TypeName(module[:_LONGEST_NAME], name[:_LONGEST_NAME])
        case "dtype", str(code):
            return np.dtype(code[:8])
        case "range", start, stop, step if len(range(start, stop, step)) < 10**7:
            return range(start, stop, step)
        case ("...",):
            return ...
        case "table", table, types, index_names:
            return _table(table, types, index_names)
        case "index", labels:
            return import_module("pandas").Index(_untagged(labels))
        case "tensor", array:
            return import_module("torch").tensor(array)
        case "object", str(name), int(identity):
            return Foreign(name[:_LONGEST_NAME], identity)
    raise ValueError("not a snapshot")


def _table(table: Any, types: list[str], index_names: list[Any]) -> Any:
    frame = conform(table, table)
    # Only a type's usual name is passed on to pandas, as the student's process chose it.
    usual = ("category", "object", "str", "string", "Int64", "Float64", "boolean")
    for place, name in enumerate(types):
        if name in usual or name in {f"datetime64[{unit}]" for unit in ("s", "ms", "us", "ns")}:
            if table.is_series:
                frame = frame.astype(name)
            else:
                frame.isetitem(place, frame.iloc[:, place].astype(name))
    if len(index_names) == frame.index.nlevels:
        frame.index.names = index_names
    return frame
