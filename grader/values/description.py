"""Plain data written out for a student to read."""

from collections.abc import Iterable, Sized
from itertools import islice
from typing import Any

import numpy as np

from .difference import write_number
from .numbers import Array
from .opaque import Opaque

MOST_ITEMS = 12
LONGEST_TEXT = 2000
_GAP = "…"


def write_value(value: Any) -> str:
    return shorten(_write(value, depth=0))


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else text[:longest] + _GAP


def _write(value: Any, depth: int) -> str:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if isinstance(value, np.ndarray):
        return _write_array(value)
    if isinstance(value, Opaque):
        return f"<{value.type_name}>"
    if isinstance(value, int | float | complex):
        return write_number(value)
    if isinstance(value, str | bytes):
        return repr(value[:LONGEST_TEXT])
    if depth > 3 and isinstance(value, Sized):
        return _GAP
    if isinstance(value, dict):
        pairs = (f"{_write(k, depth + 1)}: {_write(v, depth + 1)}" for k, v in value.items())
        return _enclose("{}", pairs, value)
    if isinstance(value, list | tuple | set) and value:
        items = (_write(item, depth + 1) for item in value)
        if isinstance(value, set):
            return _enclose("{}", sorted(items), value)
        return _enclose("[]" if isinstance(value, list) else "()", items, value)
    return repr(value)


def _enclose(brackets: str, items: Iterable[str], whole: Sized) -> str:
    shown = list(islice(items, MOST_ITEMS))
    if len(whole) > MOST_ITEMS:
        shown.append(f"{_GAP} {len(whole) - MOST_ITEMS} more")
    apart = ",\n " if any("\n" in item for item in shown) else ", "
    return brackets[0] + apart.join(shown) + brackets[1]


def _write_array(array: Array) -> str:
    """A small array whole; of a large one, the first corner and the shape."""
    small = array.size and array.ndim <= 2 and max(array.shape) <= MOST_ITEMS
    text = _write_axes(array, MOST_ITEMS if small or array.ndim == 1 else 4, 1)
    notes = [] if small else [f"shape {array.shape}"]
    if array.dtype.name not in ("float64", "int64", "bool"):
        notes.append(array.dtype.name)
    return f"{text}\n{', '.join(notes)}" if notes else text


def _write_axes(array: Array, most: int, indent: int) -> str:
    more = [_GAP] * (len(array) > most)
    if array.ndim == 1:
        return f"[{', '.join([*map(_write_entry, array[:most].tolist()), *more])}]"
    if array.ndim == 2 and array.size:
        cells = [[_write_entry(entry) for entry in row] for row in array[:most, :most].tolist()]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        wider = [_GAP] * (array.shape[1] > most)
        rows = [f"[{', '.join([*map(str.rjust, row, widths), *wider])}]" for row in cells]
    elif indent > 3:
        return _GAP
    else:
        rows = [_write_axes(part, most, indent + 1) for part in array[:most]]
    return "[" + (",\n" + " " * indent).join([*rows, *more]) + "]"


def _write_entry(entry: Any) -> str:
    return write_number(entry) if isinstance(entry, int | float | complex) else repr(entry)
