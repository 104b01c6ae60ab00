"""Turning whatever a function returned into bytes that can only describe plain data.

A value is a one-byte tag and a body. `decoding` reads it back, trusting nothing.
"""

import numbers
import struct
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

NONE, TRUE, FALSE, INT, FLOAT, COMPLEX, STR, BYTES = b"NTFifcsb"
LIST, TUPLE, SET, FROZENSET, DICT, END, FLOATS, INTS, ARRAY, OPAQUE = b"[({<:]DQAO"
SIZE = struct.Struct("<Q")
REAL = struct.Struct("<d")
DTYPES = tuple(np.dtype(code) for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())  # noqa: SIM905
MAX_DEPTH = 100
MAX_NAME = 100

# What the reader spends, in bytes of memory, on a value and on a number in a packed list.
ITEM_COST = 128
PACKED_COST = 40

_DTYPE_CODES = {dtype: code for code, dtype in enumerate(DTYPES)}
_WIDEST = {"f": np.float64, "c": np.complex128}
_WORTH_PACKING = 8
_WORTH_SHARING = 1 << 16

Chunk = bytes | bytearray | memoryview


class TooLarge(BaseException):
    """The values need more room than they were given."""


class _TooDeep(BaseException):
    pass


class Encoder:
    """Encodes values that may take `room` bytes of the reader's memory between them."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._chunks: list[Chunk] = []
        self._out = bytearray()

    def encode(self, value: object) -> list[Chunk]:
        """This runs the value's own code if it is, say, a generator, so it may raise anything."""
        self._chunks, self._out = [], bytearray()
        try:
            self._value(value, 0, False)
        except _TooDeep:
            self._chunks, self._out = [], bytearray()
            self._opaque(f"{type(value).__name__} nested more than {MAX_DEPTH} deep")
        chunks, self._chunks = self._chunks, []
        return [*chunks, self._out]

    def _spend(self, cost: int) -> None:
        self._room -= cost
        if self._room < 0:
            raise TooLarge

    def _value(self, value: Any, depth: int, is_key: bool) -> None:
        self._spend(ITEM_COST)
        if depth > MAX_DEPTH:
            raise _TooDeep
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
            self._numpy_scalar(value, depth, is_key)
        else:
            self._unusual(value, depth, is_key)

    def _unusual(self, value: Any, depth: int, is_key: bool) -> None:
        if isinstance(value, bytes | bytearray):
            self._sized(BYTES, bytes(value))
        elif isinstance(value, numbers.Integral):
            self._value(int(value), depth, is_key)
        elif isinstance(value, numbers.Real | Decimal):
            self._value(float(value), depth, is_key)
        elif isinstance(value, complex):
            self._out.append(COMPLEX)
            self._out += REAL.pack(value.real) + REAL.pack(value.imag)
        elif isinstance(value, frozenset if is_key else set | frozenset):
            self._items(FROZENSET if is_key else SET, value, depth, True)
        elif is_key or isinstance(value, type):
            self._opaque(type(value).__name__)
        elif isinstance(value, Mapping):
            self._mapping(value, depth)
        elif hasattr(type(value), "__array__"):
            self._array(np.asarray(value), depth + 1)
        elif isinstance(value, Collection | Iterator):
            self._items(LIST, value, depth, False)
        else:
            self._opaque(type(value).__name__)

    def _numpy_scalar(self, value: np.generic, depth: int, is_key: bool) -> None:
        widest = _WIDEST.get(value.dtype.kind)
        self._value((widest(value) if widest else value).item(), depth + 1, is_key)

    def _sized(self, tag: int, body: Chunk) -> None:
        self._spend(len(body))
        self._out.append(tag)
        self._out += SIZE.pack(len(body))
        if len(body) < _WORTH_SHARING:
            self._out += body
        else:
            self._chunks += self._out, body
            self._out = bytearray()

    def _opaque(self, name: str) -> None:
        self._sized(OPAQUE, name[:MAX_NAME].encode(errors="replace"))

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
        if type(value) is not np.ndarray:
            value = _bare_array(value)
        if value.dtype not in _DTYPE_CODES:
            self._spend(value.size * PACKED_COST)
            if value.dtype.kind not in "iufc":
                self._value(value.tolist(), depth + 1, False)
                return
            native = value.dtype.newbyteorder("=")
            value = value.astype(native if native in _DTYPE_CODES else _WIDEST[native.kind])
        if value.nbytes > self._room:
            raise TooLarge
        self._out += struct.pack(
            f"<BBB{value.ndim}Q", ARRAY, _DTYPE_CODES[value.dtype], value.ndim, *value.shape
        )
        small = value.nbytes < _WORTH_SHARING
        self._sized(BYTES, value.tobytes() if small else value.ravel().view(np.uint8).data)


def _bare_array(value: Any) -> Any:
    """The data of an array subclass. What a mask hides is no number, so it becomes NaN."""
    data = np.asarray(value)
    if hasattr(value, "filled") and np.any(value.mask):
        return np.where(value.mask, np.nan, data)
    return data
