"""Reading values that student code may have forged. Nothing in them is ever run."""

import math
import struct
from collections import Counter
from typing import Any

import numpy as np

from . import encoding as tags
from .encoding import ITEM_COST, MAX_DEPTH, PACKED_COST, REAL, SIZE, TooLarge
from .kind import RECORDS
from .kinds.arrays import DTYPES

_CONSTANTS = {tags.NONE: None, tags.TRUE: True, tags.FALSE: False}
_MAX_EQUAL_HASHES = 256
_MAX_EMPTY_ROWS = 1 << 20


class Malformed(Exception):
    """Bytes that the encoder cannot have written."""


class Decoder:
    """Decodes values that may take `room` bytes of memory between them."""

    def __init__(self, room: int) -> None:
        self.room = room
        self._data = memoryview(b"")
        self._at = 0

    def decode(self, data: tags.Chunk) -> Any:
        self._data, self._at = memoryview(data), 0
        try:
            value = self._value(0)
            if self._at != len(data):
                raise Malformed
        except (LookupError, OverflowError, TypeError, ValueError, struct.error) as error:
            raise Malformed from error
        finally:
            self._data = memoryview(b"")
        return value

    def _spend(self, cost: int) -> None:
        self.room -= cost
        if self.room < 0:
            raise TooLarge

    def _take(self, count: int) -> memoryview:
        start = self._at
        self._at += count
        if self._at > len(self._data):
            raise Malformed
        return self._data[start : self._at]

    def _sized(self) -> memoryview:
        body = self._take(SIZE.unpack(self._take(SIZE.size))[0])
        self._spend(len(body))
        return body

    def _value(self, depth: int) -> Any:
        self._spend(ITEM_COST)
        # An `Opaque` at the deepest level holds its fields one deeper.
        if depth > MAX_DEPTH + 1:
            raise Malformed
        tag = self._data[self._at]
        self._at += 1
        match tag:
            case tags.ARRAY:
                return self._array()
            case tags.FLOAT:
                return REAL.unpack(self._take(8))[0]
            case tags.TUPLE:
                return tuple(self._items(depth))
            case tags.INT:
                return int.from_bytes(self._sized(), "little", signed=True)
            case tags.LIST:
                return self._items(depth)
            case tags.STR:
                return str(self._sized(), "utf-8", "replace")
            case tags.NONE | tags.TRUE | tags.FALSE:
                return _CONSTANTS[tag]
            case tags.FLOATS | tags.INTS:
                packed = self._sized()
                self._spend(PACKED_COST * (len(packed) // 8))
                return (packed.cast("d") if tag == tags.FLOATS else packed.cast("q")).tolist()
            case tags.DICT:
                items = self._items(depth)
                return dict(zip(_spread(items[::2]), items[1::2], strict=True))
            case tags.SET:
                return set(_spread(self._items(depth)))
            case tags.FROZENSET:
                return frozenset(_spread(self._items(depth)))
            case tags.COMPLEX:
                return complex(*struct.unpack("<dd", self._take(16)))
            case tags.BYTES:
                return bytes(self._sized())
            case tags.RECORD:
                name, *fields = self._items(depth)
                return RECORDS[name](*fields)
        raise Malformed

    def _items(self, depth: int) -> list[Any]:
        items = []
        while self._data[self._at] != tags.END:
            items.append(self._value(depth + 1))
        self._at += 1
        return items

    def _array(self) -> Any:
        code, dimensions = self._take(2)
        *shape, tag = struct.unpack(f"<{dimensions}QB", self._take(8 * dimensions + 1))
        if tag != tags.BYTES:
            raise Malformed
        flat = np.frombuffer(self._sized(), DTYPES[code])
        # An array of shape (10**9, 0) is free to send, and ruinous to turn into lists.
        if not flat.size and math.prod(filter(None, shape)) > _MAX_EMPTY_ROWS:
            raise TooLarge
        owned = flat.view(np.uint8) != 0 if flat.dtype == bool else flat.copy()
        return owned.reshape(shape)


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys chosen to collide, which would make building a table take quadratic time."""
    if len(keys) > _MAX_EQUAL_HASHES and max(Counter(map(hash, keys)).values()) > _MAX_EQUAL_HASHES:
        raise Malformed
    return keys
