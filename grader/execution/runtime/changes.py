"""Noticing which of its arguments a call has changed."""

import zlib
from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...values.encoding import MAX_DEPTH, Encoder
from ...values.kind import library_kind

_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})


class ArgumentWatch:
    """Records the contents of a call's arguments beforehand, to compare with them afterwards."""

    def __init__(self, arguments: Sequence[Any]) -> None:
        self._before = [
            (place, value, _state(value))
            for place, value in enumerate(arguments)
            if type(value) not in _SCALARS
        ]

    def changed(self) -> tuple[int, ...]:
        """The places of the arguments whose contents differ now."""
        return tuple(place for place, value, was in self._before if _differs(value, was))


def _differs(value: Any, was: object) -> bool:
    try:
        return bool(_state(value) != was)
    except MemoryError:
        raise
    except Exception:
        # It was readable before the call, so it has changed.
        return True


def _state(value: Any, depth: int = 0) -> object:
    """A value that changes when the contents do. For an object of unknown type, its identity."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.shape, value.dtype, zlib.crc32(value.ravel("K").view(np.uint8).data)
    if depth < MAX_DEPTH:
        if isinstance(value, list | tuple | deque):
            return _states(value, depth)
        if isinstance(value, dict):
            return dict(zip(value, _states(value.values(), depth), strict=True))
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, np.ndarray | bytearray) or library_kind(value):
        return [zlib.crc32(chunk) for chunk in Encoder(1 << 62).encode(value)]
    return value if type(value) in _SCALARS or isinstance(value, np.generic) else id(value)


def _states(items: Iterable[Any], depth: int) -> tuple[object, ...]:
    items = tuple(items)
    if _SCALARS.issuperset(map(type, items)):
        return items
    return tuple(_state(item, depth + 1) for item in items)
