"""Sets of numbers in one standard form, so that equal sets have equal values."""

import math

import numpy as np

from ....values.numbers import Array
from ..spelling import Unclear
from .vocabulary import MESSAGES

INFINITY = 1e99
MOST_PIECES = 12

# The lowest and highest numbers of an interval, and whether each belongs to it.
Piece = list[float]


def united(pieces: list[Array]) -> Array:
    """At each point, a row for each interval of the union, filled up with rows of zeros."""
    rows = np.concatenate(np.broadcast_arrays(np.zeros((2, 1, 1, 4)), *pieces), axis=-2).real
    return np.array([[_standard(point[1:]) for point in run] for run in rows.tolist()])


def _standard(pieces: list[Piece]) -> list[Piece]:
    if math.isnan(sum(map(sum, pieces))):
        return [[math.nan] * 4] * MOST_PIECES
    rows = [[*_end(low, a), *_end(high, b)] for low, high, a, b in _merged(pieces)]
    if len(rows) > MOST_PIECES:
        raise Unclear(MESSAGES["long"])
    return rows + [[0.0] * 4] * (MOST_PIECES - len(rows))


def _end(number: float, closed: float) -> tuple[float, float]:
    """An end of an interval, with 1 if it is open, 2 if closed and 3 if infinite."""
    return (number, 1 + closed) if abs(number) < INFINITY / 1e9 else (0, 3)


def _merged(pieces: list[Piece]) -> list[Piece]:
    merged: list[Piece] = []
    for low, high, *closed in sorted(pieces):
        has_low, has_high = map(round, closed)
        if not (has_low and has_high if _meet(low, high) else low < high):
            continue
        last = merged[-1] if merged else None
        if last and (last[3] or has_low if _meet(low, last[1]) else low < last[1]):
            last[2] = max(last[2], has_low * _meet(low, last[0]))
            if _meet(high, last[1]) or high > last[1]:
                last[1], last[3] = high, max(has_high, last[3] * _meet(high, last[1]))
        else:
            merged.append([low, high, has_low, has_high])
    return merged


def _meet(a: float, b: float) -> bool:
    return abs(a - b) <= 1e-9 * max(1, abs(a))
