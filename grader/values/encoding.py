"""Turning whatever a function returned into bytes that can only describe plain data.

A value is a one-byte tag and a body. `decoding` reads it back, trusting nothing.
"""

import numbers
import struct
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import fields
from decimal import Decimal
from typing import Any

import numpy as np

from .kind import RECORDS, Kind, Opaque, kind_of, library_kind
from .kinds.arrays import DTYPES

NONE, TRUE, FALSE, INT, FLOAT, COMPLEX, STR, BYTES = b"NTFifcsb"
LIST, TUPLE, SET, FROZENSET, DICT, END, FLOATS, INTS, ARRAY, RECORD = b"[({<:]DQAR"
SIZE = struct.Struct("<Q")
REAL = struct.Struct("<d")
MAX_DEPTH = 100
MAX_NAME = 100

# What the reader spends, in bytes of memory, on a value and on a number in a packed list.
ITEM_COST = 128
PACKED_COST = 40

_DTYPE_CODES = {dtype: code for code, dtype in enumerate(DTYPES)}
_WORTH_PACKING = 8
_WORTH_SHARING = 1 << 16

Chunk = bytes | bytearray | memoryview


class TooLarge(BaseException):
    """The values need more room than they were given."""


class _Unsendable(BaseException):
    """The whole value is sent as an `Opaque` with these fields."""


class Encoder:
    """Encodes values that may take `room` bytes of the reader's memory between them."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._chunks: list[Chunk] = []
        self._out = bytearray()

    def encode(self, value: object) -> list[Chunk]:
        """The value's bytes. Raises TooLarge, or whatever a generator's own code raises.

        Where a kind fails to convert part of it, the value is sent as an `Opaque` with a `fault`.
        """
        self._chunks, self._out = [], bytearray()
        try:
            self._value(value, 0, False)
        except _Unsendable as error:
            self._chunks, self._out = [], bytearray()
            self._opaque(
                *error.args or [f"{type(value).__name__} nested more than {MAX_DEPTH} deep"]
            )
        chunks, self._chunks = self._chunks, []
        return [*chunks, self._out]

    def _spend(self, cost: int) -> None:
        self._room -= cost
        if self._room < 0:
            raise TooLarge

    def _value(self, value: Any, depth: int, is_key: bool) -> None:
        self._spend(ITEM_COST)
        if depth > MAX_DEPTH:
            raise _Unsendable
        # Not isinstance, which an object can answer for itself.
        kind = type(value)
        if value is None:
            self._out.append(NONE)
        elif issubclass(kind, float):
            self._out.append(FLOAT)
            self._out += REAL.pack(value)
        elif issubclass(kind, np.ndarray) and not is_key:
            self._array(value, depth)
        elif kind is bool:
            self._out.append(TRUE if value else FALSE)
        elif issubclass(kind, int):
            length = int.bit_length(value) // 8 + 1
            self._sized(INT, int.to_bytes(value, length, "little", signed=True))
        elif issubclass(kind, tuple):
            self._items(TUPLE, value, depth, is_key)
        elif issubclass(kind, list) and not is_key:
            self._list(value, depth)
        elif issubclass(kind, str):
            self._sized(STR, str.encode(value, errors="replace"))
        elif issubclass(kind, np.generic):
            self._value(_converted(kind_of(value), value), depth + 1, is_key)
        else:
            self._unusual(value, depth, is_key)

    def _unusual(self, value: Any, depth: int, is_key: bool) -> None:
        if isinstance(value, bytes | bytearray):
            self._sized(BYTES, bytes(value))
        elif isinstance(value, numbers.Integral):
            self._value(int(value), depth, is_key)
        elif isinstance(value, numbers.Real | Decimal):
            self._value(_as_float(value), depth, is_key)
        elif isinstance(value, complex):
            self._out.append(COMPLEX)
            self._out += REAL.pack(value.real) + REAL.pack(value.imag)
        elif isinstance(value, frozenset if is_key else set | frozenset):
            self._items(FROZENSET if is_key else SET, value, depth, True)
        elif (is_key and type(value) is not Opaque) or isinstance(value, type):
            self._opaque(type(value).__name__)
        elif RECORDS.get(type(value).__name__) is type(value):
            self._record(value, depth)
        elif kind := library_kind(value):
            self._value(_converted(kind, value), depth + 1, False)
        elif isinstance(value, Mapping):
            self._mapping(value, depth)
        elif hasattr(type(value), "__array__"):
            self._array(np.asarray(value), depth + 1)
        elif isinstance(value, Collection | Iterator):
            self._items(LIST, value, depth, False)
        else:
            self._opaque(type(value).__name__)

    def _sized(self, tag: int, body: Chunk) -> None:
        self._spend(len(body))
        self._out.append(tag)
        self._out += SIZE.pack(len(body))
        if len(body) < _WORTH_SHARING:
            self._out += body
        else:
            self._chunks += self._out, body
            self._out = bytearray()

    def _opaque(self, name: str, fault: str = "") -> None:
        self._record(Opaque(name[:MAX_NAME], fault[: 3 * MAX_NAME]), 0)

    def _record(self, record: Any, depth: int) -> None:
        parts = [getattr(record, field.name) for field in fields(record)]
        self._items(RECORD, [type(record).__name__, *parts], depth, False)

    def _items(self, tag: int, items: Iterable[object], depth: int, are_keys: bool) -> None:
        self._out.append(tag)
        for item in items:
            self._value(item, depth + 1, are_keys)
        self._out.append(END)

    def _mapping(self, mapping: Mapping[object, object], depth: int) -> None:
        self._out.append(DICT)
        for key, item in mapping.items():
            self._value(key, depth + 1, True)
            self._value(item, depth + 1, False)
        self._out.append(END)

    def _list(self, items: list[Any], depth: int) -> None:
        kinds = set(map(type, items)) if len(items) >= _WORTH_PACKING else set()
        if kinds and kinds <= {float, np.float64}:
            tag, packed = FLOATS, array("d", items).tobytes()
        elif kinds and kinds <= {int, np.int64} and -(2**63) <= min(items) <= max(items) < 2**63:
            tag, packed = INTS, array("q", items).tobytes()
        else:
            self._items(LIST, items, depth, False)
            return
        self._spend(PACKED_COST * len(items))
        self._sized(tag, packed)

    def _array(self, value: Any, depth: int) -> None:
        if type(value) is not np.ndarray or value.dtype not in _DTYPE_CODES:
            self._spend(0 if value.dtype in _DTYPE_CODES else value.size * PACKED_COST)
            self._value(_converted(kind_of(value), value), depth + 1, False)
            return
        if value.nbytes > self._room:
            raise TooLarge
        self._out += struct.pack(
            f"<BBB{value.ndim}Q", ARRAY, _DTYPE_CODES[value.dtype], value.ndim, *value.shape
        )
        small = value.nbytes < _WORTH_SHARING
        self._sized(BYTES, value.tobytes() if small else value.ravel().view(np.uint8).data)


def _converted(kind: Kind, value: Any) -> Any:
    """The value as plain data. An error is our fault, unless the student derived its class."""
    try:
        return kind.to_plain(value)
    except MemoryError:
        raise
    except Exception as error:
        libraries = {"numpy", *(name.partition(".")[0] for name in kind.library)}
        if type(value).__module__.partition(".")[0] not in libraries:
            raise
        raise _Unsendable(type(value).__name__, f"{type(error).__name__}: {error}") from None


def _as_float(number: Any) -> float | Opaque:
    try:
        return float(number)
    except (OverflowError, ValueError):
        return Opaque(f"{type(number).__name__[:MAX_NAME]} that no float can hold")
